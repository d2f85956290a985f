import re
import shlex
import tomllib
from pathlib import Path

import pytest

from reverie import Memory, Settings
from reverie.chat import Chats
from reverie.cli import main
from reverie.curation import Graph
from reverie.experience import Agent
from reverie.skills import Skills

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
EXAMPLES = [
    pytest.param(code, id=page.name)
    for page in PAGES
    for code in re.findall(
        r"```python\n(from reverie import Memory\b.*?)```", page.read_text("utf-8"), re.DOTALL
    )
    if not re.search("base_url=|builder", code)  # these need a server or a graph of the reader's own
]


def page_text(name):
    return (ROOT / name).read_text("utf-8")


@pytest.mark.parametrize("code", EXAMPLES)
def test_an_example_runs(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(code, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading_that_exist(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings}


def test_the_quickstart_prints_what_it_shows(tmp_path, monkeypatch, capsys):
    page = page_text("docs/quickstart.md")
    monkeypatch.chdir(tmp_path)
    Path("team.jsonl").write_text(re.search(r"```json\n(.*?)```", page, re.DOTALL)[1], "utf-8")
    steps = re.findall(r"^\$ reverie (.*)\n((?:[^$`].*\n)*)", page, re.MULTILINE)

    assert len(steps) == page.count("\n$ ") > 0
    for command, shown in steps:
        assert main(shlex.split(command)) == 0
        printed = capsys.readouterr().out.splitlines()
        assert [line for line in printed if line in shown.splitlines()] == shown.splitlines(), command


def test_the_index_lists_every_page():
    index = page_text("docs/index.md")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"({page.name}" not in index] == ["index.md"]


def test_the_architecture_shows_the_layers_that_are_enforced():
    contract, _ = tomllib.loads(page_text("pyproject.toml"))["tool"]["importlinter"]["contracts"]
    rows = re.findall(r"^\| (`.*?) \|", page_text("docs/architecture.md"), re.MULTILINE)
    assert ["__main__", *(row.replace("`", "").replace(",", " |") for row in rows)] == contract["layers"]


def test_every_setting_is_documented():
    page = page_text("docs/settings.md")
    assert [name for name in Settings.model_fields if f"`{name.upper()}`" not in page] == []


@pytest.mark.parametrize(
    ("area", "page"),
    [(Memory, "library"), (Graph, "library"), (Agent, "experience"), (Chats, "chat"), (Skills, "skills")],
)
def test_every_method_is_documented(area, page):
    text = page_text(f"docs/{page}.md")
    assert [name for name in vars(area) if name[0] != "_" and not re.search(rf"\b{name}\b", text)] == []
