import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from reverie import InputError, Memory, StoreError
from reverie.store.database import Database
from reverie.store.migrate import VERSION_TABLE
from reverie.store.schema import metadata


def execute(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchone()


def test_the_migrations_make_the_schema_that_the_queries_use(db):
    def is_declared(name, *_):
        return not (name or "").startswith("keywords")  # each database has its own kind of full-text index

    with closing(Database(db)) as database, database.transaction(write=False) as connection:
        options = {"version_table": VERSION_TABLE, "include_name": is_declared}
        assert compare_metadata(MigrationContext.configure(connection, opts=options), metadata) == []


def test_a_new_store_is_for_its_owner_only_and_has_a_write_ahead_log(tmp_path):
    path = tmp_path / "new" / "team.db"
    with Memory(path) as memory:
        memory.remember("hello", embed=False)
        assert {stat.S_IMODE(file.stat().st_mode) for file in path.parent.iterdir()} == {0o600}
    assert execute(path, "PRAGMA journal_mode") == ("wal",)


def test_a_newer_store_is_refused_untouched(sqlite_db):
    execute(sqlite_db, f"UPDATE {VERSION_TABLE} SET version_num = '9999'")
    before = Path(sqlite_db).read_bytes()
    with pytest.raises(StoreError, match="upgrade Reverie"):
        Memory(sqlite_db)
    assert Path(sqlite_db).read_bytes() == before


def test_another_programs_database_is_refused_untouched(tmp_path):
    path = tmp_path / "shop.db"
    execute(path, "CREATE TABLE orders (id)")
    before = path.read_bytes()
    with pytest.raises(StoreError, match="another program"):
        Memory(path)
    assert path.read_bytes() == before


def test_a_file_that_is_no_database_is_refused(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("my notes\n" * 100)
    with pytest.raises(StoreError, match="point --db at a Reverie store"):
        Memory(path)


@pytest.mark.parametrize(
    ("location", "group"), [("mysql://host/db", None), (":memory:", ""), (":memory:", "a\nb")]
)
def test_a_bad_location_or_group_is_refused(location, group):
    with pytest.raises(InputError):
        Memory(location, group)


def test_a_closed_memory_says_so(memory):
    memory.close()
    with pytest.raises(StoreError, match="closed"):
        memory.status()


def test_each_memory_sees_what_another_wrote(db):
    with Memory(db) as one, Memory(db) as other:
        one.remember("the kiln is fired on Mondays")
        assert len(other.search("kiln")) == 1
        one.remember("our dog likes long walks", channel="pets")
        assert other.search("puppy")[0].channel == "pets"


def test_threads_share_a_memory_and_lose_nothing(memory):
    with ThreadPoolExecutor(4) as pool:
        stored = list(pool.map(lambda number: memory.remember(f"note {number}", embed=False), range(24)))
    assert len({message.id for message in stored}) == memory.status().messages == 24


def test_processes_that_create_one_store_at_once_all_succeed(tmp_path):
    path = tmp_path / "team.db"
    program = "import sys, reverie; reverie.Memory(sys.argv[1]).remember(sys.argv[2], embed=False)"
    writers = [subprocess.Popen([sys.executable, "-c", program, path, str(number)]) for number in range(3)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    with Memory(path) as memory:
        assert memory.status().messages == 3


def test_a_store_that_lost_its_format_number_is_refused(sqlite_db):
    with closing(sqlite3.connect(sqlite_db)) as connection, connection:
        connection.execute("DELETE FROM reverie_format")
    with pytest.raises(StoreError, match="restore a backup"):
        Memory(sqlite_db)
