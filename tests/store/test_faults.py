import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from interfaces import INTERFACES, RefusedError

from reverie import InputError, LimitError, Memory, NotFoundError
from reverie.doctor import examine

PAGE = 4096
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


def test_writers_killed_in_every_step_leave_what_an_undisturbed_run_does():
    small = ["--kills", "5", "--writers", "2", "--messages", "8"]
    command = [sys.executable, "-m", "benchmarks.faults", *small]
    trial = subprocess.run(
        command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False
    )
    assert trial.stdout.endswith("\n0 faults\n"), trial.stdout + trial.stderr


DAMAGE = {
    "cut short": lambda whole: whole[: len(whole) // 2],
    "overwritten": lambda whole: whole[:PAGE] + b"\xff" * (len(whole) - PAGE),
    "without its header": lambda whole: bytes(100) + whole[100:],
    "with a garbled schema": lambda whole: whole.replace(
        b"CREATE TABLE messages", b"CREATE \xff\xfeBLE messages"
    ),
    "with garbled text": lambda whole: whole.replace(b"Mondays", b"\xff" * 7),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
@pytest.mark.parametrize("interface", INTERFACES)
def test_a_damaged_store_says_what_to_do_and_quotes_nothing(sqlite_db, damage, interface):
    with Memory(sqlite_db) as memory:
        memory.remember("The kiln is fired on Mondays.", embed=False)
    Path(sqlite_db).write_bytes(damage(Path(sqlite_db).read_bytes()))
    with pytest.raises(RefusedError, match="restore a backup") as refusal:
        interface(sqlite_db).ask("When is the kiln fired?")
    assert "kiln" not in str(refusal.value)


def test_the_doctor_finds_damage_that_no_query_has_met(sqlite_db):
    with closing(sqlite3.connect(sqlite_db)) as connection:
        [page] = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'audit'").fetchone()
    with Path(sqlite_db).open("r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(b"\xff" * PAGE)
    assert "restore a backup" in examine(sqlite_db)[0].detail


@pytest.mark.parametrize("number", [10**30, 2**63])
def test_a_number_too_large_for_a_store_is_refused(memory, number):
    for call in (memory.episodes, memory.runs, memory.audit, memory.graph.statements, memory.agent.sessions):
        with pytest.raises(LimitError):
            call(limit=number)
    for call in (memory.episodes, memory.audit, memory.agent.sessions):
        with pytest.raises(InputError):
            call(offset=number)


@pytest.mark.parametrize("id_", [10**30, -1, "1", 1.5, None])
def test_what_cannot_be_an_id_names_nothing(memory, id_):
    for call in (memory.episode, memory.chat.get, memory.chat.messages, memory.graph.confirm):
        with pytest.raises(NotFoundError):
            call(id_)
