import json
from typing import NamedTuple

import pytest

from reverie import Memory
from reverie.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


class Shell:
    """Runs the command in this process. `ok`, `json` and `refused` also check how it ended."""

    def __init__(self, capsys):
        self._capsys = capsys

    def __call__(self, *arguments):
        return Outcome(main([str(each) for each in arguments]), *self._capsys.readouterr())

    def ok(self, *arguments):
        outcome = self(*arguments)
        assert outcome.status == 0, outcome.err
        return outcome.out

    def json(self, *arguments):
        return json.loads(self.ok(*arguments, "--json"))

    def refused(self, *arguments):
        status, out, err = self(*arguments)
        assert (status != 0, out, err.count("\n")) == (True, "", 1), (status, out, err)
        return err


@pytest.fixture
def reverie(db, capsys, monkeypatch):
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE", "NO_COLOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("REVERIE_DB", db)
    return Shell(capsys)


@pytest.fixture
def terminal(reverie, monkeypatch):
    """Makes the output a colour terminal of a given width."""

    def of_width(columns):
        monkeypatch.setenv("TTY_COMPATIBLE", "1")
        monkeypatch.setenv("TERM", "xterm")
        monkeypatch.setenv("COLUMNS", str(columns))

    return of_width


@pytest.fixture
def handover(db):
    with Memory(db) as memory:
        memory.state("Dana", "owns", "billing", author="Sam Lee", at="2026-01-05T10:00", channel="eng")
        memory.state("Omar", "owns", "billing", author="Ines Roy", at="2026-03-09T23:30", channel="ops")
