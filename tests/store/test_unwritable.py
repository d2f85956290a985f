"""A store that is read-only, or on a disk with no room left, as a process without root's rights meets it."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from reverie import Memory

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it drops Linux capabilities")

# Runs each line of its input, and prints the value or the refusal.
USER = """
import ctypes, json, resource, signal, sys
assert not ctypes.CDLL(None).capset((ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)())
from interfaces import INTERFACES, Library, RefusedError
from reverie import Memory, ReverieError

def leave_room(size):
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

db = sys.argv[1]
for line in sys.stdin:
    try:
        print(json.dumps(eval(line), default=str), flush=True)
    except (RefusedError, ReverieError) as error:
        print(json.dumps(f"refused: {error}"), flush=True)
"""


@contextmanager
def user_of(db):
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", USER, db], env=environment, text=True, **pipes) as process:

        def run(expression):
            print(expression, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield run


@pytest.fixture
def store(sqlite_db):
    with Memory(sqlite_db) as memory:
        memory.state("Dana", "owns", "billing", author="Sam", at="2026-01-05")
        memory.remember("The kiln is fired on Mondays.", channel="pottery", source_id="kiln")  # not slept on
    yield Path(sqlite_db)
    Path(sqlite_db).parent.chmod(0o700)


def assert_answers_and_refuses_to_write(run, remedy):
    for number in range(run("len(INTERFACES)")):
        assert "Dana" in run(f"INTERFACES[{number}](db).ask('Who owns billing?')['answer']")
        assert remedy in run(f"INTERFACES[{number}](db).remember('Hello')")


def test_a_store_in_a_read_only_folder_answers_and_says_how_to_write(store):
    store.parent.chmod(0o500)
    with user_of(store) as run:
        assert_answers_and_refuses_to_write(run, "make the file and its folder writable")
        assert "Mondays" in run("Memory(db).context('kiln').text")
        assert "read-only" in run("Memory(db).forget(source_id='kiln')")


def test_a_store_on_a_full_disk_answers_and_says_how_to_write(store):
    with user_of(store) as run:
        run("leave_room(0)")
        assert_answers_and_refuses_to_write(run, "free some disk space")


def test_an_open_store_follows_its_permissions_and_its_owners_writes(store):
    with user_of(store) as run:
        store.chmod(0o400)
        assert run("(memory := Memory(db)).status().messages") == 2
        assert list(store.parent.iterdir()) == [store]
        store.chmod(0o600)
        with Memory(store) as owner:
            owner.remember("This is only in the log so far.", embed=False)
            store.chmod(0o400)
            assert run("memory.status().messages") == 3
            store.chmod(0o600)
            assert run("memory.remember('Hello', embed=False).text") == "Hello"


def test_a_read_without_locks_is_refused_if_the_file_changes_under_it(store):
    store.parent.chmod(0o500)
    with user_of(store) as run:
        changing = "type('Sink', (), {'write': lambda *_: __import__('os').utime(db)})()"
        assert "changed while it was being read" in run(f"Memory(db).export({changing}, 'markdown')")


def test_a_read_only_copy_never_hides_what_is_in_its_log(store, tmp_path_factory):
    copies = tmp_path_factory.mktemp("copies")
    with Memory(store) as memory:
        memory.remember("This is only in the log so far.", embed=False)
        for file in (store, f"{store}-wal"):
            shutil.copy(file, copies)
    copies.chmod(0o500)
    with user_of(copies / store.name) as run:
        assert "copy it with its -wal file" in run("Memory(db).status()")
        copies.chmod(0o700)
        assert run("Memory(db).status().messages") == 3


def test_a_forget_without_room_to_scrub_says_that_the_text_is_hidden(store, disk_bytes):
    with closing(sqlite3.connect(store)) as connection:
        connection.executescript("CREATE TABLE ballast AS SELECT zeroblob(2000000)")
    with user_of(store) as run:
        run("leave_room(1_000_000)")
        assert "is hidden, but stays on disk until `reverie sleep`" in run(
            "Memory(db).forget(source_id='kiln')"
        )
    with Memory(store) as memory:
        assert memory.status().messages == 1
        memory.sleep()
    assert b"mondays" not in disk_bytes(store)
