"""The `reverie` command. Only the command that was asked for is imported, so that each starts quickly."""

import sys

from reverie.cli.catalogue import overview


def main(arguments: list[str] | None = None) -> int:
    """Returns the exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        if arguments in ([], ["-h"], ["--help"], ["help"]):
            print(overview(), flush=True)
            return 0
        from reverie.cli.running import run

        return run(arguments)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        sys.stdout = None  # or Python would try to flush it on the way out, and complain
        return 1
