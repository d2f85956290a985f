"""Serves one adapter on one store: a JSON request and a timed reply a line."""

import json
import sys
import time
from importlib import import_module
from pathlib import Path


def main() -> None:
    module, store = sys.argv[1:]
    replies, sys.stdout = sys.stdout, sys.stderr  # some libraries print
    adapter = import_module(f"{__package__}.{module}").Adapter(Path(store))
    try:
        for line in sys.stdin:
            action, argument = json.loads(line)
            started = time.perf_counter()
            result = getattr(adapter, action)(argument)
            print(json.dumps([time.perf_counter() - started, result]), file=replies, flush=True)
    finally:
        adapter.close()


if __name__ == "__main__":
    main()
