"""A store and an export of every format, as the release of the time wrote them."""

import json
from importlib.resources import files
from pathlib import Path
from zipfile import ZipFile

import pytest
from whole_memory import FORGOTTEN, contents

from reverie import Memory

MIGRATIONS = files("reverie.store") / "migrations" / "versions"
FORMATS = sorted(each.name[:4] for each in MIGRATIONS.iterdir() if each.name[:4].isdigit())


@pytest.fixture(params=FORMATS)
def old(request, tmp_path):
    """A format without a fixture fails here: make.py writes one."""
    with ZipFile(Path(__file__).with_name(f"{request.param}.zip")) as archive:
        archive.extractall(tmp_path / "old")
    return tmp_path / "old"


def limited_to(expected, found):
    """Later releases may add fields."""
    if isinstance(expected, dict) and isinstance(found, dict):
        return {name: limited_to(expected[name], found[name]) for name in expected if name in found}
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        return list(map(limited_to, expected, found))
    return found


def assert_whole(memory, old, jsonl):
    expected = json.loads((old / "contents.json").read_text("utf-8"))
    assert limited_to(expected, contents(memory)) == expected
    assert memory.search("lunch", channel="eng")[0].text == "Lunch is at two."
    assert memory.import_path(jsonl(FORGOTTEN), embed=False).skipped == {"forgotten": 1}
    memory.remember("It still takes new messages.", embed=False)


def test_a_store_of_each_format_opens_whole(old, jsonl):
    with Memory(old / "store.db", "team") as memory:
        assert_whole(memory, old, jsonl)


def test_an_export_of_each_format_restores_whole(old, memory, jsonl):
    assert memory.import_path(old / "export.jsonl", embed=False).problems == []
    assert_whole(memory, old, jsonl)
