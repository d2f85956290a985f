import re
from pathlib import Path

import pytest

from reverie import Memory, Settings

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


def test_the_readme_lists_every_page():
    readme = page_text("README.md")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []


def test_every_setting_is_documented():
    page = page_text("docs/settings.md")
    assert [name for name in Settings.model_fields if f"`{name.upper()}`" not in page] == []


def test_every_method_of_memory_is_documented():
    page = page_text("docs/library.md")
    assert [name for name in vars(Memory) if name[0] != "_" and not re.search(rf"\b{name}\b", page)] == []
