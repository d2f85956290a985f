"""What holds for every command."""

import os
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from reverie import Memory
from reverie.cli.catalogue import COMMANDS
from reverie.cli.running import load

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = (DOCS / "cli.md").read_text("utf-8")


def leaves(name, parser):
    if not hasattr(parser, "commands"):
        yield name, parser
    for word, inner in getattr(parser, "commands", {}).items():
        yield from leaves(f"{name} {word}", inner)


def python(*arguments, **options):
    return subprocess.Popen(
        [sys.executable, *arguments], stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options
    )


@pytest.mark.parametrize("name", COMMANDS)
def test_the_manual_names_every_command_and_the_docs_every_option(name):
    every_page = "".join(page.read_text("utf-8") for page in DOCS.glob("**/*.md"))
    assert re.search(rf"reverie {name}\b", MANUAL)
    for spelled, parser in leaves(name, load(name)):
        assert re.search(rf"reverie {spelled}\b", every_page)
        options = [flag for each in parser.params for flag in each.opts if flag.startswith("--")]
        assert [flag for flag in options if not re.search(rf"{flag}(?![\w-])", every_page)] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_is_listed_and_explains_itself(reverie, name):
    assert f"\n  {name} " in reverie.ok("--help")
    assert reverie.ok("help", name).startswith(f"Usage: reverie {name}")


def test_help_loads_no_library():
    out, imports = python("-X", "importtime", "-m", "reverie", "--help", text=True).communicate()
    assert "Get started" in out
    assert "reverie.cli" in imports
    assert not re.search("typer|rich|numpy|sqlalchemy|pydantic", imports)


def test_the_version_is_the_packages(reverie):
    assert reverie.ok("--version") == f"reverie {version('reverie')}\n"


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["serach", "x"], "did you mean `reverie search`"),
        (["--db", "x.db", "status"], "command comes before --db"),
        (["ask"], "QUESTION"),
        (["facts", "--histroy"], "--history"),
        (["facts", "--as-of", "soon"], "'soon' is not a usable date"),
        (["facts", "--predicate", "likes"], "owns"),
        (["episodes", "--intent", "joke"], "decision"),
        (["episode", "404"], "no episode 404"),
        (["episode", "9" * 30], "ID"),
        (["search", "x", "--limit", "0"], "--limit"),
        (["remember", " "], "empty"),
        (["timezone", "Mars"], "Europe/Berlin"),
        (["status", "--db", ""], "empty"),
        (["forget", "--source-id", "caf\udce9"], "UTF-8"),
    ],
)
def test_bad_input_gets_one_line_that_says_what_to_do(reverie, arguments, said):
    assert said in reverie.refused(*arguments)


@pytest.mark.parametrize(
    "arguments", [["ask", "why"], ["status"], ["sleep"], ["forget", "--everything", "-y"]]
)
def test_a_mistyped_store_is_named_and_not_created(reverie, tmp_path, arguments):
    typo = tmp_path / "taem.db"
    assert str(typo) in reverie.refused(*arguments, "--db", typo)
    assert not typo.exists()


def test_a_file_that_is_no_store_is_refused_untouched(reverie, tmp_path):
    letter = tmp_path / "letter.txt"
    letter.write_text("Dear all, " * 20)
    assert "letter.txt" in reverie.refused("remember", "hello", "--db", letter)
    assert letter.read_text() == "Dear all, " * 20


def test_the_group_comes_from_the_option_or_else_the_environment(reverie, monkeypatch):
    monkeypatch.setenv("REVERIE_GROUP", "north")
    reverie.ok("remember", "The kiln is fired on Mondays")
    assert reverie.json("status")["messages"] == 1
    assert "The group south is empty" in reverie.ok("search", "kiln", "--group", "south")


def test_a_closed_pipe_ends_the_command_quietly(sqlite_db):
    for arguments in (["--help"], ["ontology", "show", "--db", sqlite_db]):
        with python("-m", "reverie", *arguments) as process:
            process.stdout.close()
            assert process.stderr.read() == b""


def test_an_ascii_terminal_gets_ascii(sqlite_db):
    with Memory(sqlite_db) as memory:
        episode = memory.remember("배포 is done", author="Zoë", embed=False).episode_id
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    out, err = python(
        "-m", "reverie", "episode", str(episode), "--db", sqlite_db, env=ascii_only
    ).communicate()
    assert (b"  | ?? is done" in out, err) == (True, b"")
