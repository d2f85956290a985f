"""The `reverie` command. Only the command that was asked for is imported, so that each starts quickly."""

import atexit
import gc
import os
import sys

from reverie.cli.catalogue import overview


def main(arguments: list[str] | None = None) -> int:
    """Returns the exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        if arguments in ([], ["-h"], ["--help"], ["help"]):
            print(overview(), flush=True)
            return 0
        _start_quickly()
        from reverie.cli.running import run

        status = run(arguments)
        return 0 if arguments[0] == "hook" else status  # a usage error's 2 would block the user's prompt
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        sys.stdout = None  # or Python would try to flush it on the way out, and complain
        return 1


def _start_quickly() -> None:
    """Most commands take less time than their imports do, and these save a sixth of it."""
    gc.set_threshold(500_000)  # imports make many objects and little garbage
    atexit.register(gc.freeze)  # nor is there any point in looking for some on the way out
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and its idle threads spin
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # or it reads every installed package's metadata
