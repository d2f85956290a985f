"""What each view of the workbench costs to open, in searches.

    python -m benchmarks.interfaces_views STORE [--group NAME] [--rounds N]

The store is one that is already loaded. Requests go to the application in this process, and cost is CPU time.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from statistics import median

from fastapi.testclient import TestClient

from reverie.pool import MemoryPool
from reverie.server.app import Options, create_app

# What each view asks for as it opens, in web/src/views.
VIEWS = {
    "Ask": ["episodes?limit=1", "system2/graph?limit=10", "extent"],
    "Awake": ["episodes?limit=20", "channels?limit=500"],
    "Sleep": ["system2/graph?limit=18", "extent"],
    "Explorer": ["explore"],
    "Chat": ["chats", "config"],
    "Procedural": ["procedural/skills?limit=500", "procedural/patterns"],
    "Agents": ["experience/stats", "experience/sessions?limit=20"],
}
QUERIES = ["how to install a driver", "who is working on the deployment", "why does the test fail"]


def cost(action: Callable[[], object], rounds: int) -> float:
    """The median in milliseconds, after one round to warm up."""
    taken = []
    for _ in range(rounds + 1):
        start = time.process_time()
        action()
        taken.append(1000 * (time.process_time() - start))
    return median(taken[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store")
    parser.add_argument("--group", default="default")
    parser.add_argument("--rounds", type=int, default=5)
    given = parser.parse_args()
    options = Options(with_worker=False)
    headers = {"Authorization": f"Bearer {options.owner_secret}"}
    with (
        MemoryPool(given.store) as pool,
        TestClient(create_app(pool, options), "http://127.0.0.1", headers=headers) as client,
    ):

        def get(path: str) -> None:
            client.get(f"/api/{path}{'&' if '?' in path else '?'}group_id={given.group}").raise_for_status()

        print(pool.get(given.group).status())
        search = median(cost(partial(get, f"search?limit=10&query={text}"), given.rounds) for text in QUERIES)
        print(f"A search: {search:.1f} ms")
        for view, paths in VIEWS.items():
            costs = {path: cost(partial(get, path), given.rounds) for path in paths}
            parts = ", ".join(f"{path} {taken:.0f} ms" for path, taken in costs.items())
            print(f"{view}: {sum(costs.values()) / search:.1f} searches ({parts})")


if __name__ == "__main__":
    main()
