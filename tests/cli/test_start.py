"""What a command loads decides how soon it answers."""

import subprocess
import sys

import pytest

from reverie import Memory

_HEAVY = ("alembic", "fastapi", "huggingface_hub.hf_api", "mcp", "openai", "phonenumbers")
_OTHER_AREAS = ("reverie.chat", "reverie.sleep.extract", "reverie.sources")
_RUN = "import sys, reverie.cli; assert reverie.cli.main() == 0; print(*sys.modules, file=sys.stderr)"


def loaded_by(*arguments):
    ran = subprocess.run([sys.executable, "-c", _RUN, *arguments], capture_output=True, text=True, check=True)
    return set(ran.stderr.split())


@pytest.fixture
def db(tmp_path):
    with Memory(tmp_path / "team.db") as memory:
        memory.remember("Priya owns billing.", author="Sam", extract=True)
    return f"--db={tmp_path / 'team.db'}"


def test_the_overview_loads_no_library():
    assert not loaded_by("--help") & {"numpy", "pydantic", "rich", "sqlalchemy", "typer"}


def test_asking_loads_nothing_that_only_other_commands_need(db):
    assert not loaded_by("ask", "Who owns billing?", db) & {*_HEAVY, *_OTHER_AREAS, "reverie.experience"}


def test_listing_facts_loads_no_model(db):
    assert not loaded_by("facts", db) & {*_HEAVY, *_OTHER_AREAS, "onnxruntime"}
