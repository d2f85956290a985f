"""serve and worker."""

import signal
import sys
from contextlib import closing
from typing import Annotated
from urllib.parse import urlencode

from typer import Option

from reverie.cli.invocation import Db, Group
from reverie.cli.page import Page

_POOLED = 256  # pairs of group and reader

Verbose = Annotated[bool, Option("--verbose", help="Log every request and sleep, not only faults.")]


def serve(
    port: Annotated[int, Option(min=0, max=65_535, metavar="N", help="0 takes any that is free.")] = 8000,
    host: Annotated[str, Option(metavar="ADDRESS", help="Any but loopback needs tokens.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A name that it goes by, such as a proxy's. Repeatable."),
    ] = None,
    rate_limit: Annotated[int, Option(min=1, metavar="N", help="Requests a minute for each token.")] = 3_000,
    no_worker: Annotated[bool, Option("--no-worker", help="Leave upkeep to `reverie worker`.")] = False,
    verbose: Verbose = False,
    db: Db = None,
    group: Group = None,
) -> None:
    """Serves every group of the store. --group is the one that the printed link opens."""
    from reverie.pool import MemoryPool
    from reverie.server import logs, running
    from reverie.server.app import Options, create_app

    options = Options(host, allow_host or (), rate_limit=rate_limit, with_worker=not no_worker)

    def announce(address: str) -> None:
        query = f"?{urlencode({'group': group})}" if group else ""
        print(f"Reverie is at {address}/{query}#token={options.owner_secret}", flush=True)
        Page(sys.stderr).hint(f"The link opens everything: keep it to yourself. The API is at {address}/docs")

    with MemoryPool(db, size=_POOLED) as pool:
        app = create_app(pool, options)
        logs.log_as_json(verbose=verbose)
        running.run(app, host, port, announce)


def worker(
    interval: Annotated[
        float, Option(min=0.05, max=3_600, metavar="SECONDS", help="How often to look for work.")
    ] = 5,
    verbose: Verbose = False,
    db: Db = None,
) -> None:
    """Works on every group of the store until it is stopped. Several may share one store."""
    from reverie.server import logs, running
    from reverie.settings import Settings
    from reverie.store.migrate import open_store
    from reverie.worker import Worker

    with closing(open_store(db)) as database:
        background = Worker(database, Settings(), interval)

        def stop(*_: object) -> None:
            running.exit_soon()
            background.stop()

        for name in (signal.SIGINT, signal.SIGTERM):
            signal.signal(name, stop)
        logs.log_as_json(verbose=verbose)
        background.run()
