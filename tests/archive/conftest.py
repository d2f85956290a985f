import shutil

import pytest
from whole_memory import fill

from reverie import Memory


@pytest.fixture(scope="session")
def _filled(tmp_path_factory):
    """Not the store's first group, so that an id which is left as it was stands out."""
    path = tmp_path_factory.mktemp("filled") / "filled.db"
    for earlier in ("first", "second", "third"):
        with Memory(path, earlier) as memory:
            memory.remember("Another group's walrus.", embed=False)
    fill(path, "team")
    with Memory(path, "team") as memory:
        memory.export(path.with_name("team.jsonl"))
    return path


@pytest.fixture
def original_db(_filled, tmp_path):
    return shutil.copy(_filled, tmp_path / "original.db")


@pytest.fixture
def original(original_db):
    with Memory(original_db, "team") as memory:
        yield memory


@pytest.fixture
def exported(_filled, tmp_path):
    return shutil.copy(_filled.with_name("team.jsonl"), tmp_path / "team.jsonl")
