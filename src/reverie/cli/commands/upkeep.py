"""status, sleep, runs, reindex and timezone."""

from typing import Annotated

from typer import Argument, Option

from reverie.cli.invocation import Invocation, command
from reverie.cli.options import Limit
from reverie.cli.page import counted
from reverie.cli.progress import progress
from reverie.cli.views import upkeep as views
from reverie.records import Stage


@command()
def status(call: Invocation) -> None:
    call.show(call.memory.status(), views.status)


@command(takes_reader=False)
def sleep(
    call: Invocation,
    purge_dormant: Annotated[
        bool, Option("--purge-dormant", help="Delete the experience that agents have long left unused.")
    ] = False,
) -> None:
    """Works through the episodes that are new or changed, and shows what changed."""
    with progress(Stage.SLEEPING) as report:
        run = call.memory.sleep(report, purge_dormant=purge_dormant)
    call.show(run, views.sleep_diff)


@command()
def runs(call: Invocation, limit: Limit = 20) -> None:
    call.show(call.memory.runs(limit), views.runs, if_empty="Sleep has not run yet.")


@command(takes_reader=False)
def reindex(call: Invocation) -> None:
    """Makes the vectors that are pending. If EMBEDDING_MODEL has changed, makes them all again."""
    with progress(Stage.EMBEDDING) as report:
        embedded = call.memory.reindex(report)
    done = f"Embedded {counted(embedded, 'passage')}. None is pending."
    call.show({"embedded": embedded}, lambda page, _: page.line(done))


@command(takes_reader=False)
def timezone(
    call: Invocation,
    zone: Annotated[str | None, Argument(metavar="ZONE", help="A name such as Europe/Berlin.")] = None,
) -> None:
    """Times are shown in this zone, and "tomorrow", "in March" and times without an offset are read in it."""
    if zone is not None:
        call.may_create = True
        call.memory.set_time_zone(zone)
    name = call.memory.time_zone
    call.show({"time_zone": name}, lambda page, _: page.line(name))
