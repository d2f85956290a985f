"""Times every feature at every size, and prints Markdown tables. Linux only.

    python -m benchmarks.features DATA_FOLDER STORES_FOLDER [--stand-in-vectors] [--largest N]

The stores are built on the first run and kept. Each run works on copies of them.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.features import clients, stores
from benchmarks.features.catalogue import CHAT, FEATURES, STREAMED_RECALL, VIEWS, Feature
from benchmarks.features.history import LEAD
from benchmarks.features.inputs import Inputs, Samples
from reverie import Memory

_SEARCH_ONLY = 20_000
_THROUGH_EVERY_INTERFACE = (1_000, 100_000)
_MOST_TURNS, _SECONDS_FOR_A_FEATURE = 21, 1
_NEEDS_NO_WARMING = 5  # seconds

Table = dict[str, dict[int, float]]  # a row's figure at each size


def milliseconds(feature: Feature, interface: str, client: object, inputs: Inputs) -> float:
    """The median of the turns after the first, which warms up. A very slow call is made only once."""
    taken: list[float] = []
    deadline = None
    for turn in range(1 + _MOST_TURNS):
        given = feature.given(inputs, turn)
        start = time.perf_counter()
        result = getattr(feature, interface)(client, given)
        taken.append(time.perf_counter() - start)
        if isinstance(result, Iterator):
            deque(result, maxlen=0)
        if taken[0] > _NEEDS_NO_WARMING or (deadline and time.monotonic() > deadline):
            break
        deadline = deadline or time.monotonic() + _SECONDS_FOR_A_FEATURE
    return 1_000 * median(taken[1:] or taken)


def through(
    client: AbstractContextManager[object], interface: str, features: Iterable[Feature], inputs: Inputs
) -> dict[str, float]:
    inputs.settle()
    with client as connected:
        offered = (feature for feature in features if getattr(feature, interface))
        return {feature.name: milliseconds(feature, interface, connected, inputs) for feature in offered}


def contents(memory: Memory, store: Path) -> dict[str, float]:
    status = memory.status()
    return {
        "People": status.people,
        "Channels": status.channels,
        "Facts": len(memory.facts(history=True)),
        "Nodes of experience": memory.agent.stats().nodes,
        "File, MB": store.stat().st_size / 1e6,
    }


def searching(store: Path, questions: Sequence[str]) -> dict[str, float]:
    command = [sys.executable, "-m", "benchmarks.features.searching", store]
    found = json.loads(subprocess.check_output(command, input=json.dumps(questions), text=True))
    return {
        "Median, ms": np.median(found["others"]),
        "p95, ms": np.percentile(found["others"], 95),
        "First search, ms": found["first"],
        "Peak memory, MB": found["megabytes"],
    }


def measure(store: Path, size: int, samples: Samples) -> Iterator[tuple[str, dict[str, float]]]:
    """Each table's title, and figures for this size's column."""
    with Memory(store) as memory, clients.chat_model() as with_model:
        yield "Stores", contents(memory, store)
        yield "Search alone", searching(store, samples.questions)
        if size == _SEARCH_ONLY:
            return
        on = partial(through, inputs=Inputs(samples, memory, size, store))
        yield "Workbench, ms", on(clients.http(store), "http", VIEWS)
        chat = on(clients.library(store, LEAD, **with_model), "library", [CHAT])
        yield "Library, ms", on(clients.library(store), "library", FEATURES) | chat
        if size in _THROUGH_EVERY_INTERFACE:
            yield "HTTP, ms", on(clients.http(store), "http", FEATURES)
            yield "HTTP, ms", on(clients.http(store, **with_model), "http", [CHAT])
            yield "MCP, ms", on(clients.mcp(store), "mcp", FEATURES)
            yield "MCP, ms", on(clients.mcp_over_http(store), "mcp", [STREAMED_RECALL])
            yield "Command line, ms", on(clients.cli(store), "cli", FEATURES)


def markdown(title: str, table: Table) -> str:
    sizes = list(next(iter(table.values())))
    rows = [[title, *(f"{size:,}" for size in sizes)], ["---", *["--:"] * len(sizes)]]
    rows += [[name, *(_figure(row[size]) for size in sizes)] for name, row in table.items()]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _figure(value: float) -> str:
    return f"{value:.1f}" if isinstance(value, float) and value < 10 else f"{value:,.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="holds chat-volume/ and agent-runs/")
    parser.add_argument("stores", type=Path, help="where the stores are kept between runs")
    parser.add_argument("--largest", type=int, choices=stores.SIZES, default=stores.SIZES[-1])
    parser.add_argument(
        "--stand-in-vectors",
        action="store_true",
        help=f"when building, embed only the first {stores.ALWAYS_EMBEDDED:,} messages with the model",
    )
    given = parser.parse_args()
    stores.build(given.data, given.stores, given.largest, stand_in=given.stand_in_vectors)
    samples, started = Samples(given.data), time.monotonic()
    tables: defaultdict[str, Table] = defaultdict(lambda: defaultdict(dict))
    for size in (size for size in stores.SIZES if size <= given.largest):
        with tempfile.TemporaryDirectory(dir=given.stores) as scratch:
            store = Path(shutil.copy(stores.store_at(given.stores, size), scratch))
            for title, column in measure(store, size, samples):
                print(f"{time.monotonic() - started:4.0f} s: {title} at {size:,}", file=sys.stderr)
                for name, figure in column.items():
                    tables[title][name][size] = figure
    print("\n".join(markdown(title, table) for title, table in tables.items()))
    print(f"Load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
