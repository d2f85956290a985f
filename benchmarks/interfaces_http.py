"""What HTTP adds to a recall, when the server is idle and while it imports.

    python -m benchmarks.interfaces_http FOLDER [--rounds N] [--upload FILE]

The folder holds messages.jsonl and questions.jsonl. Each question goes to the library, then to the
server with a stored token on a kept connection, so that both meet the same load on the machine.
"""

import argparse
import json
import os
import tempfile
import time
from collections.abc import Callable
from functools import partial
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles
from typing import Any
from urllib.parse import urlencode

import numpy as np

from benchmarks.corpora import json_lines
from benchmarks.load import serving
from reverie import Memory
from reverie.access import Tokens
from reverie.pool import MemoryPool

READER = "A Reader"


class Api:
    def __init__(self, address: str, token: str) -> None:
        self._connection = HTTPConnection(address)
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def call(self, path: str, body: bytes | None = None, **query: str) -> Any:
        address = f"/api/{path}?{urlencode({'group_id': 'default', **query})}"
        self._connection.request("POST" if body else "GET", address, body, self._headers)
        response = self._connection.getresponse()
        result = json.load(response)
        assert response.status < 300, result
        return result

    def cpu_seconds(self) -> float:
        self._connection.request("GET", "/metrics", headers=self._headers)
        lines = self._connection.getresponse().read().decode().splitlines()
        return next(float(line.split()[1]) for line in lines if line.startswith("process_cpu_seconds_total"))

    def recall(self, question: str) -> Any:
        return self.call("recall", json.dumps({"query": question}).encode())


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def compare(memory: Memory, api: Api, questions: list[str], rounds: int) -> None:
    """On a busy machine a question's fastest round is the one that other programs disturbed least."""

    def one_round() -> list[list[float]]:
        return [[milliseconds(partial(way.recall, each)) for way in (memory, api)] for each in questions]

    one_round()  # to warm up
    cpu_before = np.array([time.process_time(), api.cpu_seconds()])
    taken = np.array([one_round() for _ in range(rounds)])
    here, there = 1000 * ([time.process_time(), api.cpu_seconds()] - cpu_before) / (len(questions) * rounds)
    for name, pairs in (("median round", np.median(taken, axis=0)), ("fastest round", taken.min(axis=0))):
        own, served = np.median(pairs, axis=0)
        print(f"{name}: library {own:.1f} ms, HTTP {served:.1f} ms, added {np.median(np.diff(pairs)):.1f} ms")
    print(f"CPU for each recall: library and client {here:.1f} ms, server {there:.1f} ms")


def during_import(api: Api, questions: list[str], export: Path, seconds: float = 30) -> None:
    job = api.call("imports", export.read_bytes(), filename=export.name)
    taken, asked, deadline = [], cycle(questions), time.monotonic() + seconds
    while job["state"] in ("queued", "running") and time.monotonic() < deadline:
        taken.append(milliseconds(partial(api.recall, next(asked))))
        job = api.call(f"jobs/{job['id']}")
    print(
        f"during an import ({job['progress']}): {len(taken)} recalls, median {median(taken):.0f} ms, "
        f"p95 {quantiles(taken, n=20, method='inclusive')[-1]:.0f} ms, slowest {max(taken):.0f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--upload", type=Path, help="a large export to import meanwhile")
    options = parser.parse_args()
    questions = [line["question"] for line in json_lines(options.folder / "questions.jsonl")]
    with tempfile.TemporaryDirectory() as scratch, MemoryPool(db := f"{scratch}/memory.db") as pool:
        memory = pool.get("default", READER)
        memory.import_path(options.folder / "messages.jsonl")
        memory.sleep()
        token = Tokens(pool.database).create("default", "benchmark", "review", READER)
        with serving(db) as address:
            api = Api(address, token)
            compare(memory, api, questions, options.rounds)
            if options.upload:
                during_import(api, questions, options.upload)
    print(f"{len(questions)} questions, load average {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
