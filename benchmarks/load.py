"""Reverie at a team's size, on SQLite and on PostgreSQL. Each store that is named must be new or empty.

    python -m benchmarks.load clients DATA_FOLDER STORE [--restart COMMAND]
    python -m benchmarks.load search DATA_FOLDER SQLITE POSTGRESQL [--messages N]
    python -m benchmarks.load locomo DATA_FOLDER SQLITE POSTGRESQL
    python -m benchmarks.load groups DATA_FOLDER CROWDED_STORE OTHER_STORE

Whatever is compared takes turns, so that both sides meet the same load on the machine.
"""

import argparse
import json
import os
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import count, cycle, islice
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import numpy as np

from benchmarks.corpora import Line, chat_volume, locomo, questions_in, write_lines
from reverie import Memory, Settings
from reverie.access import Tokens
from reverie.pool import MemoryPool

_CLIENTS, _SECONDS, _PRELOADED = 32, 60, 5_000
_WRITE_EVERY = 4
_PAUSE_AFTER_ERROR = 1  # second
_GROUPS, _IN_A_GROUP, _POOLED = 1_000, 20, 256
_ALWAYS_HNSW, _NEVER_HNSW = Settings(hnsw_from=1), Settings(hnsw_from=10**12)


class Call(NamedTuple):
    written: str | None  # the id of the message, unless it was a recall
    started: float
    seconds: float
    error: str | None


def fill(memory: Memory, lines: Iterable[Line], *, embed: bool = True) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        memory.import_path(write_lines(Path(scratch, "messages.jsonl"), lines), embed=embed)


def compare_searches(stores: dict[str, Memory], questions: Sequence[str]) -> None:
    """Prints each store's time, and how many of the first store's hits it shares."""
    times, hits = ({name: [] for name in stores} for _ in range(2))
    for question in [questions[0], *questions]:
        for name, memory in stores.items():
            started = time.perf_counter()
            hits[name].append({hit.source_id for hit in memory.search(question)})
            times[name].append(1000 * (time.perf_counter() - started))
    first = hits[next(iter(stores))]
    for name in stores:
        p50, p95 = np.percentile(times[name][1:], [50, 95])
        shared = sum(len(a & b) for a, b in zip(first, hits[name], strict=True)) / sum(map(len, first))
        print(f"{name}: p50 {p50:.1f} ms, p95 {p95:.1f} ms, {shared:.1%} of the same hits")


def search(given: argparse.Namespace) -> None:
    lines = list(islice(chat_volume(given.data), given.messages))
    with (
        Memory(given.stores[0]) as sqlite,
        Memory(given.stores[1], settings=_NEVER_HNSW) as scanned,
        Memory(given.stores[1], settings=_ALWAYS_HNSW) as indexed,
    ):
        for memory in (sqlite, scanned):
            if not memory.status().messages:
                started = time.perf_counter()
                fill(memory, lines, embed=False)
                print(f"{memory.status().store}: imported in {time.perf_counter() - started:.0f} s")
            memory.embed()
        started = time.perf_counter()
        print(indexed.sync_copies(), f"in {time.perf_counter() - started:.0f} s")
        stores = {"SQLite": sqlite, "PostgreSQL, scan": scanned, "PostgreSQL, HNSW": indexed}
        compare_searches(stores, questions_in(lines))


def recall_on_locomo(given: argparse.Namespace) -> None:
    with (
        MemoryPool(given.stores[0]) as sqlite,
        MemoryPool(given.stores[1], settings=_NEVER_HNSW) as scanned,
        MemoryPool(given.stores[1], settings=_ALWAYS_HNSW) as indexed,
    ):
        pools = {"SQLite": sqlite, "PostgreSQL, scan": scanned, "PostgreSQL, HNSW": indexed}
        found = {name: [] for name in pools}
        for case in locomo(given.data):
            for pool in (sqlite, indexed):
                fill(pool.get(case.name), case.messages)
            for question in (each for each in case.questions if each.evidence):
                for name, pool in pools.items():
                    hits = {hit.source_id for hit in pool.get(case.name).search(question.text)}
                    found[name].append(len(hits & question.evidence) / len(question.evidence))
    for name, shares in found.items():
        print(f"{name}: recall@10 {100 * np.mean(shares):.1f} on {len(shares):,} questions")


def groups(given: argparse.Namespace) -> None:
    lines = list(islice(chat_volume(given.data), _GROUPS * _IN_A_GROUP))
    with MemoryPool(given.stores[0], size=_POOLED) as pool, Memory(given.stores[1]) as alone:
        for number in range(_GROUPS):
            own = lines[number * _IN_A_GROUP :][:_IN_A_GROUP]
            fill(pool.get(str(number)), own)
            pool.get(str(number)).search(own[0]["text"][:200])
            if number == _GROUPS // 2:
                fill(alone, own)
                questions = [line["text"][:100] for line in own]
            if (number + 1) % (_GROUPS // 4) == 0:
                peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
                    1e6 if sys.platform == "darwin" else 1e3
                )
                print(f"{number + 1} groups written and searched: {peak:.0f} MB at most", flush=True)
        compare_searches({"alone": alone, "crowded": pool.get(str(_GROUPS // 2))}, questions * 10)


@contextmanager
def serving(store: str, *options: str, environment: Mapping[str, str] | None = None) -> Iterator[str]:
    command = [
        sys.executable,
        "-m",
        "reverie",
        "serve",
        "--db",
        store,
        "--port",
        "0",
        "--rate-limit",
        "999999",
        *options,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            yield urlsplit(server.stdout.readline().split()[-1]).netloc
        finally:
            server.terminate()


def client(address: str, token: str, number: int, questions: Sequence[str], until: float) -> list[Call]:
    calls, asked = [], islice(cycle(questions), number * 7, None)
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    with closing(HTTPConnection(address, timeout=120)) as connection:
        for turn in count(number):
            if (started := time.monotonic()) > until:
                break
            written = None if turn % _WRITE_EVERY else f"{number}-{turn}"
            note = {"text": next(asked), "source_id": written, "channel": "load", "thread": str(number)}
            route, body = ("remember", note) if written else ("recall", {"query": note["text"]})
            connection.request("POST", f"/api/{route}?group_id=default", json.dumps(body), headers)
            reply = connection.getresponse()
            content = reply.read()
            error = f"{reply.status} {content.decode()}" if reply.status >= 300 else None
            calls.append(Call(written, started, time.monotonic() - started, error))
            if error:
                time.sleep(_PAUSE_AFTER_ERROR)
    return calls


def clients(given: argparse.Namespace) -> None:
    lines = list(islice(chat_volume(given.data), _PRELOADED))
    with MemoryPool(given.stores[0]) as pool:
        fill(memory := pool.get("default"), lines)
        memory.sleep()
        token = Tokens(pool.database).create("default", "load", "write")
        with serving(given.stores[0]) as address, ThreadPoolExecutor(_CLIENTS) as threads:
            questions = questions_in(lines)
            client(address, token, _CLIENTS + 1, questions[:1], time.monotonic() + 0.01)  # loads the models
            start = time.monotonic()
            running = [
                threads.submit(client, address, token, n, questions, start + _SECONDS)
                for n in range(_CLIENTS)
            ]
            if given.restart:
                time.sleep(_SECONDS / 3)
                subprocess.run(shlex.split(given.restart), check=True)
                print(f"restarted from {_SECONDS / 3:.1f} s to {time.monotonic() - start:.1f} s")
            calls = [call for each in running for call in each.result()]
        stored = {
            said.source_id for episode in memory.episodes(10**6, channel="load") for said in episode.messages
        }
    report(calls, stored, start)


def report(calls: Sequence[Call], stored: set[str], start: float) -> None:
    good = [call for call in calls if not call.error]
    print(f"{len(good) / (max(call.started + call.seconds for call in calls) - start):.1f} requests a second")
    for name, is_write in (("recalls", False), ("writes", True)):
        taken = [1000 * call.seconds for call in good if bool(call.written) == is_write]
        print(f"{len(taken)} {name}: p50 {np.median(taken):.0f} ms, p95 {np.percentile(taken, 95):.0f} ms")
    lost = {call.written for call in good if call.written} - stored
    print(f"{len(lost)} acknowledged writes lost, {len(calls) - len(good)} errors")
    if failed := [call.started + call.seconds - start for call in calls if call.error]:
        print(f"errors from {min(failed):.1f} s to {max(failed):.1f} s")
    for error, times in Counter(call.error for call in calls if call.error).most_common():
        print(f"{times} x {error}")


def main() -> None:
    measures = {"clients": clients, "search": search, "locomo": recall_on_locomo, "groups": groups}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("data", type=Path, help="holds chat-volume/ and locomo/")
    parser.add_argument("stores", nargs="+", help="paths or postgresql:// URLs")
    parser.add_argument("--messages", type=int, default=100_000)
    parser.add_argument("--restart", help="a command that restarts the database, run a third of the way in")
    given = parser.parse_args()
    measures[given.measure](given)
    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
