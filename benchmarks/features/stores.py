"""Grows one store through the sizes, and keeps a copy at each."""

import shutil
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from itertools import cycle, islice
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.corpora import write_lines
from benchmarks.experience import Run, opening, read_runs, tool_calls
from benchmarks.features.history import history
from reverie import Memory
from reverie.models.encoder import Vectors, load_encoder, unit
from reverie.models.local_encoder import LocalEncoder
from reverie.settings import Settings

SIZES = (1_000, 20_000, 100_000, 1_000_000)
ALWAYS_EMBEDDED = 20_000
_MESSAGES_FOR_EACH_SESSION = 500
_MODELS_OF_STAND_INS = 2_000


def store_at(folder: Path, size: int) -> Path:
    return folder / f"{size}.db"


def build(data: Path, folder: Path, largest: int, *, stand_in: bool) -> None:
    """Makes the stores that the folder lacks, each from the one before."""
    folder.mkdir(parents=True, exist_ok=True)
    for before, size in zip((0, *SIZES), SIZES, strict=False):
        if size > largest or store_at(folder, size).exists():
            continue
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            growing = Path(scratch, "growing.db")
            if before:
                shutil.copy(store_at(folder, before), growing)
            lines = write_lines(Path(scratch, "messages.jsonl"), islice(history(data), before, size))
            runs = islice(
                cycle(read_runs(data)), *(each // _MESSAGES_FOR_EACH_SESSION for each in (before, size))
            )
            with Memory(growing) as memory:
                _grow(memory, lines, runs, _StandIns(data) if stand_in and size > ALWAYS_EMBEDDED else None)
                memory.backup(store_at(folder, size))


class _StandIns:
    """Another message's real vector plus noise, so that a query has neighbours all over the store."""

    def __init__(self, data: Path) -> None:
        texts = [line["text"] for line in islice(history(data), _MODELS_OF_STAND_INS)]
        self._real = unit(load_encoder(Settings()).encode(texts))
        self._random = np.random.default_rng(0)

    def encode(self, texts: Sequence[str]) -> Vectors:
        real = self._real[[zlib.crc32(text.encode()) % len(self._real) for text in texts]]
        return real + unit(self._random.standard_normal(real.shape, np.float32))


def _grow(memory: Memory, lines: Path, runs: Iterator[Run], stand_ins: _StandIns | None) -> None:
    steps = {
        "import": lambda: memory.import_path(lines, embed=False),
        "experience": lambda: [record(memory, run) for run in runs],
        "embed": memory.embed,
        "sleep": memory.sleep,
    }
    with patch.object(LocalEncoder, "encode", stand_ins.encode) if stand_ins else nullcontext():
        for name, step in steps.items():
            start = time.process_time()
            step()
            print(f"{name}: {time.process_time() - start:.0f} s of processor time", file=sys.stderr)


def record(memory: Memory, run: Run) -> None:
    session = memory.agent.start_session(description=opening(run)).id
    for name, arguments, result in tool_calls(run):
        memory.agent.log_action(session, name, arguments, result, success=not result.startswith("Error"))
    memory.agent.end_session(session, success=run["reward"] == 1)
