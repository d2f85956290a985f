"""facts, brief and changes."""

from typing import Annotated

from typer import Argument, Option

from reverie.cli.invocation import Invocation, Models, command
from reverie.cli.options import About, AsOf, Until
from reverie.cli.views import facts as views


@command()
def facts(
    call: Invocation,
    as_of: AsOf = None,
    history: Annotated[bool, Option("--history", help="Include the facts that have ended.")] = False,
    about: About = None,
    predicate: Annotated[str | None, Option(metavar="NAME", help="Only this relation, such as owns.")] = None,
    no_quotes: Annotated[bool, Option("--no-quotes", help="One line for each fact.")] = False,
) -> None:
    found = call.memory.facts(as_of, history, about=about, predicate=predicate)
    call.show(found, views.headlines if no_quotes else views.facts, if_empty="No fact matches.")


@command(models=Models.ENCODER)
def brief(
    call: Invocation, topic: Annotated[list[str], Argument(metavar="TOPIC")], as_of: AsOf = None
) -> None:
    call.show(call.memory.brief(" ".join(topic), as_of), views.brief)


@command()
def changes(
    call: Invocation,
    since: Annotated[str, Option(metavar="DATE", help="From this date on, as in 2026-03-14.")],
    until: Until = None,
) -> None:
    call.show(call.memory.changes(since, until), views.changes, if_empty="No fact started or ended then.")
