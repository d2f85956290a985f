"""Times import and search on real chat, beside mempalace, the fastest of the peers at this size.

    python -m benchmarks.speed DATA_FOLDER PEER_PYTHON [--stores FOLDER]

PEER_PYTHON is an interpreter with mempalace 3.11.0 and tokenizers 0.22.2. Whatever is compared takes turns,
so that both sides meet the same load.
"""

import argparse
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.corpora import Case, Line, chat_volume, imported, write_lines
from reverie import Memory
from reverie.models.encoder import unit
from reverie.models.local_encoder import LocalEncoder
from reverie.settings import DEFAULT_ENCODER

SMALL = 20_000
_QUESTIONS = 200
_ADDED_TO_PEER = 300
_EMBEDDED_AT_ONCE, _EMBEDDING_TURNS = 2_000, 3
_QUIET = {"ANONYMIZED_TELEMETRY": "False", "ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
_IMPORT = "import sys, reverie; reverie.Memory(sys.argv[1]).import_path(sys.argv[2], embed=False)"


class Seconds(NamedTuple):
    wall: float
    cpu: float


def timed(work: Callable[..., object], *arguments: Any) -> Seconds:
    wall, cpu = time.perf_counter(), time.process_time()
    work(*arguments)
    return Seconds(time.perf_counter() - wall, time.process_time() - cpu)


@contextmanager
def mempalace(python: Path, scratch: Path) -> Iterator[Callable[..., Seconds]]:
    command = [python, Path(__file__).with_name("mempalace_peer.py"), scratch / "palace"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=os.environ | _QUIET
    ) as peer:

        def call(*request: object) -> Seconds:
            print(json.dumps(request), file=peer.stdin, flush=True)
            wall, cpu, count = json.loads(peer.stdout.readline())
            if not count:
                raise RuntimeError(f"mempalace's {request[0]} came back empty.")
            return Seconds(wall, cpu)

        yield call


def report(measure: str, ours: np.ndarray, other: str, theirs: np.ndarray) -> None:
    cells = (f"{a:,.1f} | {b:,.1f} | {a / b:.2f}" for a, b in zip(ours, theirs, strict=True))
    print(f"| {measure} | {other} | {' | '.join(cells)} |", flush=True)


def import_by_keyword(data: Path, scratch: Path, peer: Callable[..., Seconds], texts: list[str]) -> None:
    """In a process of its own, start-up included, to see its peak memory."""
    peer("add", texts[:1])
    theirs = np.array(peer("add", texts[1:]))
    store, source = scratch / "keywords.db", data / "chat-volume" / "messages.jsonl.gz"
    wall = timed(partial(subprocess.run, check=True), [sys.executable, "-c", _IMPORT, store, source]).wall
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    with Memory(store) as memory:
        count = memory.status().messages
    ours = count / np.array([wall, usage.ru_utime + usage.ru_stime])
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    report(
        f"Messages a second, until searchable by keyword ({count:,}, in {megabytes:.0f} MB)",
        ours,
        "mempalace",
        (len(texts) - 1) / theirs,
    )


def import_with_vectors(lines: list[Line], scratch: Path) -> None:
    encoder, ours, bare = LocalEncoder.load(DEFAULT_ENCODER), np.zeros(2), np.zeros(2)
    with Memory(scratch / "vectors.db") as memory:
        memory.import_path(write_lines(scratch / "first.jsonl", lines[-10:]))
        for turn in range(_EMBEDDING_TURNS):
            some = lines[turn * _EMBEDDED_AT_ONCE :][:_EMBEDDED_AT_ONCE]
            ours += timed(memory.import_path, write_lines(scratch / "some.jsonl", some))
            bare += timed(encoder.encode, [line["text"] for line in some])
    count = _EMBEDDED_AT_ONCE * _EMBEDDING_TURNS
    report("Messages a second, with vectors", count / ours, "the bare encoder", count / bare)


def search(small: Memory, large: Memory, peer: Callable[..., Seconds], questions: list[str]) -> None:
    turns = [
        (timed(small.search, text), peer("search", text), timed(large.search, text)) for text in questions
    ]
    ours, theirs, at_size = 1000 * np.array(turns[1:]).swapaxes(0, 1)  # the first turn loads the models
    report(f"Search p50 at {SMALL:,}, ms", np.median(ours, 0), "mempalace", np.median(theirs, 0))
    for percentile in (50, 95):
        report(
            f"Search p{percentile} on all, ms",
            np.percentile(at_size, percentile, 0),
            f"at {SMALL:,}",
            np.percentile(ours, percentile, 0),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="holds chat-volume/messages.jsonl.gz")
    parser.add_argument("peer_python", type=Path)
    parser.add_argument("--stores", type=Path, help="keeps the embedded stores between runs")
    given = parser.parse_args()
    first = list(islice(chat_volume(given.data), SMALL))
    texts = [f"{line['author']}: {line['text']}" for line in first]
    print(
        "| Measure | Beside | Clock: ours | theirs | ratio | CPU: ours | theirs | ratio |\n"
        + "|---" * 8
        + "|"
    )
    with (
        tempfile.TemporaryDirectory() as folder,
        mempalace(given.peer_python, scratch := Path(folder)) as peer,
    ):
        import_by_keyword(given.data, scratch, peer, texts[:_ADDED_TO_PEER])
        import_with_vectors(first, scratch)
        rest = [line["text"] for line in first[_ADDED_TO_PEER:]]
        np.save(scratch / "rest.npy", unit(LocalEncoder.load(DEFAULT_ENCODER).encode(rest)))
        peer("load", texts[_ADDED_TO_PEER:], str(scratch / "rest.npy"))
        everything = list(chat_volume(given.data))
        asked = [
            line["text"]
            for line in everything
            if line["text"].endswith("?") and 5 <= len(line["text"].split()) <= 20
        ]
        with (
            imported(Case("chat-first", first, []), given.stores) as small,
            imported(Case("chat-all", everything, []), given.stores) as large,
        ):
            search(small, large, peer, random.Random(0).sample(asked, _QUESTIONS + 1))


if __name__ == "__main__":
    main()
