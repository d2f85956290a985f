"""traverse, cypher, migrate and copies."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Exit, Option

from reverie.cli.invocation import Invocation, command
from reverie.cli.options import AsOf
from reverie.cli.page import Page, counted
from reverie.cli.views.facts import headline
from reverie.errors import InputError

if TYPE_CHECKING:
    from reverie.copies import Copy
    from reverie.graph.traversal import Step


@command()
def traverse(
    call: Invocation,
    start: Annotated[str, Argument(metavar="ENTITY")],
    hops: Annotated[int, Option(metavar="N", help="How many facts away to go.")] = 3,
    direction: Annotated[
        Literal["out", "in", "both"], Option(help="out is from subject to object.")
    ] = "both",
    predicate: Annotated[
        list[str] | None, Option(metavar="NAME", help="Only this relation. Repeatable.")
    ] = None,
    limit: Annotated[int, Option(metavar="N", help="At most this many facts.")] = 200,
    as_of: AsOf = None,
) -> None:
    steps = call.memory.graph.traverse(
        start, hops, direction=direction, predicates=predicate or (), as_of=as_of, limit=limit
    )
    call.show(steps, _steps, if_empty="No fact leads from there.")


@command()
def cypher(
    call: Invocation,
    query: Annotated[str, Argument(metavar="QUERY")],
    parameter: Annotated[list[str] | None, Option(metavar="NAME=TEXT", help="For $NAME. Repeatable.")] = None,
) -> None:
    """Prints the rows as JSON. Neo4j holds only what the whole group may see."""
    if not all("=" in each for each in parameter or ()):
        raise InputError("A --parameter has no value: write it as NAME=TEXT.")
    call.page.json(call.memory.graph.cypher(query, dict(each.split("=", 1) for each in parameter or ())))


@command(creates_store=True, takes_reader=False)
def migrate(call: Invocation) -> None:
    """Every command does this if need be. A deployment runs it first, so that a failure stops the rest."""
    store = call.memory.status().store
    call.show({"store": store}, lambda page, _: page.line(f"{store} is up to date."))


@command(takes_reader=False)
def copies(
    call: Invocation,
    rebuild: Annotated[bool, Option("--rebuild", help="Make each again from the store.")] = False,
    detach: Annotated[
        str | None, Option(metavar="ENGINE", help="Stop keeping track for qdrant or neo4j.")
    ] = None,
) -> None:
    """Exits with 1 if one could not be brought up to date."""
    found = call.memory.sync_copies(rebuild=rebuild, detach=detach)
    call.show(found, _copies, if_empty="The group has no copy outside its tables.")
    if any(copy.problem for copy in found):
        raise Exit(1)


def _steps(page: Page, steps: list["Step"]) -> None:
    for step in steps:
        headline(page, step.fact, lead=f"{step.hops}  ")


def _copies(page: Page, found: list["Copy"]) -> None:
    page.pairs(
        (
            copy.engine,
            copy.problem or (f"{counted(copy.waiting, 'change')} behind" if copy.waiting else "up to date"),
        )
        for copy in found
    )
