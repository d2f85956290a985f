import subprocess
import sys
from pathlib import Path

import pytest

from reverie import Memory, StoreError

WRITER = """
import sys, time
from reverie import Memory

with Memory(sys.argv[1]) as memory:
    for number in range(100):
        print(memory.remember(f"note {sys.argv[2]} {number}", embed=False).source_id, flush=True)
        time.sleep(0.02)  # lets the other writers in
"""
FILLS_THE_DISK = """
import resource, signal, sys
from reverie import Memory, StoreError

signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))
with Memory(sys.argv[1]) as memory:
    try:
        while True:
            print(memory.remember("filler " * 2000, embed=False).source_id)
    except StoreError as error:
        sys.exit(str(error))
"""


def python(program, *arguments):
    command = [sys.executable, "-c", program, *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def stored_ids(db):
    with Memory(db) as memory:
        return {message.source_id for episode in memory.episodes(1000) for message in episode.messages}


def test_every_acknowledged_write_survives_killing_the_writers(db):
    writers = [python(WRITER, db, name) for name in "abc"]
    acknowledged = set()
    for count, writer in enumerate(writers, 1):
        with writer:
            acknowledged.update(writer.stdout.readline().strip() for _ in range(5 * count))
            writer.kill()
            acknowledged.update(writer.stdout.read().split())
    assert len(acknowledged) >= 30
    assert acknowledged <= stored_ids(db)


def test_a_full_disk_says_what_to_do_and_keeps_what_was_stored(sqlite_db):
    acknowledged, error = python(FILLS_THE_DISK, sqlite_db).communicate()
    assert "space" in error
    assert set(acknowledged.split()) == stored_ids(sqlite_db) != set()


def test_a_damaged_store_says_what_to_do(sqlite_db):
    whole = Path(sqlite_db).read_bytes()
    Path(sqlite_db).write_bytes(whole[:4096] + b"\xff" * (len(whole) - 4096))
    with pytest.raises(StoreError, match="restore a backup"):
        stored_ids(sqlite_db)
