"""agent, and its subcommands."""

from typing import Annotated

from typer import Argument, Option, Typer

from reverie.cli.invocation import Invocation, command
from reverie.cli.options import Id, Limit
from reverie.cli.views import experience as views

app = Typer()


@app.command()
@command()
def search(
    call: Invocation,
    query: Annotated[str, Argument(metavar="QUERY")],
    intent: Annotated[
        str | None, Option(metavar="NAME", help="Such as past_failures. By default the query's words choose.")
    ] = None,
    types: Annotated[
        list[str] | None, Option("--type", metavar="TYPE", help="Only this. Repeatable.")
    ] = None,
    limit: Limit = 10,
) -> None:
    """Find what agents did and learnt. Looking does not count as use."""
    found = call.memory.agent.search(query, limit, intent=intent, types=types or (), learn=False)
    call.show(found, views.found)


@app.command()
@command()
def sessions(
    call: Invocation,
    session: Annotated[int | None, Argument(metavar="[ID]", help="Show this session's steps.")] = None,
    limit: Limit = 20,
) -> None:
    """List the latest sessions, or the steps of one."""
    agent = call.memory.agent
    listed = agent.sessions(limit) if session is None else agent.timeline(session)
    call.show(listed, views.nodes, if_empty="No agent has recorded anything here.")


@app.command()
@command()
def chain(call: Invocation, node: Id) -> None:
    """Follow a decision, outcome, lesson or session from reasons to results."""
    call.show(call.memory.agent.reasoning_chain(node), views.chains, if_empty="No decision is behind that.")


@app.command()
@command()
def stats(call: Invocation) -> None:
    """Count the nodes and the edges."""
    call.show(call.memory.agent.stats(), views.stats)
