"""The measures. Whatever is timed takes turns, so that every system meets the same load on the machine."""

import json
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from shutil import rmtree
from statistics import mean, median
from tempfile import TemporaryDirectory

from benchmarks.corpora import Case, Line, write_lines
from benchmarks.peers.adapters.for_reverie import STORE_FILE
from benchmarks.peers.systems import Call, System
from benchmarks.recall import recall_at

_IMPORT_TURNS, _IMPORTED_IN_A_TURN = 3, 100
_ENCODER_TURNS, _ENCODED_IN_A_TURN = 3, 2_000
_COLD_STARTS = 5


def recall(peer: System, cases: Iterable[Case]) -> list[float]:
    """At 5 and at 10, in percent. Each conversation's values are kept for later runs."""
    values = []
    for case in cases:
        if not (kept := peer.folder / f"recall-{case.name}.json").exists():
            kept.write_text(json.dumps(_recall_in(peer, case)))
        values += json.loads(kept.read_text())
    return [100 * mean(column) for column in zip(*values, strict=True)]


def import_rates(systems: Sequence[System], lines: Sequence[Line], scratch: Path) -> dict[System, float]:
    """Messages a second into a new store, vectors included, once the models are loaded."""
    seconds = defaultdict(float)
    with ExitStack() as stack:
        calls = {each: stack.enter_context(each.opened(scratch / each.adapter)) for each in systems}
        for call in calls.values():
            call("add", lines[-2:])
        for turn in range(_IMPORT_TURNS):
            for system, call in calls.items():
                seconds[system] += call("add", _share(lines, turn, _IMPORTED_IN_A_TURN)).seconds
    return {system: _IMPORT_TURNS * _IMPORTED_IN_A_TURN / spent for system, spent in seconds.items()}


def keyword_import_rate(reverie: System, lines: Sequence[Line], store: Path) -> float:
    with reverie.opened(store) as call:
        return len(lines) / call("add_without_vectors", lines).seconds


def fill_beside_encoder(reverie: System, lines: Sequence[Line], store: Path) -> tuple[float, float]:
    """Fills Reverie's large store. Returns the rate at its start, and the bare encoder's on those texts."""
    timed = _ENCODER_TURNS * _ENCODED_IN_A_TURN
    importing = encoding = 0.0
    with reverie.opened(store) as call:
        call("encode_only", lines[:1])
        for turn in range(_ENCODER_TURNS):
            some = _share(lines, turn, _ENCODED_IN_A_TURN)
            importing += call("add", some).seconds
            encoding += call("encode_only", some).seconds
        call("add", lines[timed:])
    return timed / importing, timed / encoding


def filled(peer: System, name: str, lines: Sequence[Line]) -> Path:
    """A peer's store of these messages, which is kept for later runs."""
    store = peer.folder / name
    if not (done := store / "filled").exists():
        rmtree(store, ignore_errors=True)
        with peer.opened(store) as call:
            call("load", lines)
        done.touch()
    return store


def search_seconds(stores: dict[System, Path], questions: Sequence[str]) -> dict[System, list[float]]:
    """The first question, which loads models and indexes, is not counted."""
    seconds = defaultdict(list)
    with ExitStack() as stack:
        calls = {system: stack.enter_context(system.opened(store)) for system, store in stores.items()}
        for question in questions:
            for system, call in calls.items():
                seconds[system].append(_search(system, call, question))
    return {system: spent[1:] for system, spent in seconds.items()}


def cold_starts(reverie: System, peers: Sequence[System], case: Case, scratch: Path) -> dict[System, float]:
    """Median seconds from starting a process to its answer, with a new question each time."""
    scratch.mkdir()
    database = ["--db", scratch / STORE_FILE]
    with reverie.start(
        "reverie", "import", write_lines(scratch / "talk.jsonl", case.messages), *database
    ) as run:
        run.communicate()
    stores = {peer: filled(peer, case.name, case.messages) for peer in peers}
    seconds = defaultdict(list)
    for question in case.questions[:_COLD_STARTS]:
        started = time.perf_counter()
        with reverie.start("reverie", "ask", question.text, *database) as run:
            run.stdout.readline()
            seconds[reverie].append(time.perf_counter() - started)
            run.communicate()
        if run.returncode:
            sys.exit("`reverie ask` failed: see its error above.")
        for peer, store in stores.items():
            started = time.perf_counter()
            with peer.opened(store) as call:
                _search(peer, call, question.text)
                seconds[peer].append(time.perf_counter() - started)
    return {system: median(spent) for system, spent in seconds.items()}


def _recall_in(peer: System, case: Case) -> list[list[float]]:
    with TemporaryDirectory() as store, peer.opened(Path(store)) as call:
        call("add", case.messages)
        found = [
            (call("search", asked.text).result, asked.evidence) for asked in case.questions if asked.evidence
        ]
    return [[recall_at(count, hits, evidence) for count in (5, 10)] for hits, evidence in found]


def _search(system: System, call: Call, question: str) -> float:
    seconds, hits = call("search", question)
    if not hits:
        print(f"{system.name} found nothing for {question!r}.", file=sys.stderr)
    return seconds


def _share(lines: Sequence[Line], turn: int, size: int) -> Sequence[Line]:
    return lines[turn * size :][:size]
