"""Real stores for every test: SQLite always, and PostgreSQL where REVERIE_TEST_POSTGRES holds its URL."""

import itertools
import json
import os
import shutil
import uuid
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest
from hypothesis import HealthCheck, settings
from sqlalchemy import make_url

from reverie import Memory, Settings

POSTGRES = os.environ.get("REVERIE_TEST_POSTGRES")

settings.register_profile(
    "repeatable", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("repeatable")


@pytest.fixture(scope="session", autouse=True)
def _own_environment(tmp_path_factory):
    """No test reaches the developer's own store or model servers."""
    with pytest.MonkeyPatch.context() as patch:
        for name in (*map(str.upper, Settings.model_fields), "REVERIE_DB", "REVERIE_GROUP"):
            patch.delenv(name, raising=False)
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        yield


@contextmanager
def postgres_database(template="template1"):
    name = f"reverie_test_{uuid.uuid4().hex}"
    with psycopg.connect(POSTGRES, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        yield make_url(POSTGRES).set(database=name).render_as_string(hide_password=False)
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="session")
def _migrated_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("template") / "empty.db"
    Memory(path).close()
    return path


@pytest.fixture(scope="session")
def _migrated_database():
    with postgres_database() as url:
        Memory(url).close()
        yield make_url(url).database


@pytest.fixture
def sqlite_db(tmp_path, _migrated_file):
    """An empty store's path, for what is particular to SQLite or too slow to test twice."""
    return str(shutil.copy(_migrated_file, tmp_path / "memory.db"))


@pytest.fixture(params=["sqlite", "postgresql"] if POSTGRES else ["sqlite"])
def db(request):
    """An empty store's path or URL, on each database in turn."""
    if request.param == "sqlite":
        yield request.getfixturevalue("sqlite_db")
    else:
        with postgres_database(request.getfixturevalue("_migrated_database")) as url:
            yield url


@pytest.fixture
def memory(db):
    with Memory(db) as opened:
        yield opened


@pytest.fixture
def jsonl(tmp_path):
    """Writes dictionaries to a new JSON Lines file, and returns its path."""
    numbers = itertools.count()

    def write(*lines):
        path = tmp_path / f"messages-{next(numbers)}.jsonl"
        path.write_text("".join(json.dumps(line) + "\n" for line in lines), "utf-8")
        return path

    return write


@pytest.fixture
def disk_bytes():
    """Reads a SQLite store with its log, in lower case."""

    def read(db):
        files = Path(db).parent.glob(f"{Path(db).name}*")
        return b"".join(file.read_bytes() for file in files).lower()

    return read
