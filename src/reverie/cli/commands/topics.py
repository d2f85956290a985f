"""context and explore."""

from typing import Annotated

from typer import Argument, Option

from reverie.cli.invocation import Invocation, Models, command
from reverie.cli.options import AsOf, Limit
from reverie.cli.views import topics

_LABEL_WAIT_SECONDS = 10


@command(models=Models.ENCODER)
def context(
    call: Invocation,
    query: Annotated[list[str], Argument(metavar="QUERY")],
    budget: Annotated[int, Option(min=0, metavar="TOKENS", help="At most this many tokens.")] = 2000,
    as_of: AsOf = None,
) -> None:
    """When nothing is relevant, it prints nothing, so that its output can go straight into a prompt."""
    call.show(call.memory.context(" ".join(query), budget, as_of=as_of), topics.context)


@command()
def explore(
    call: Invocation,
    query: Annotated[list[str] | None, Argument(metavar="[QUERY]")] = None,
    limit: Limit = 12,
) -> None:
    """With no query, the topics of the most salient recent conversations."""
    bubbles = call.memory.explore(" ".join(query or ()), limit, wait=_LABEL_WAIT_SECONDS)
    call.show(bubbles, topics.bubbles, if_empty="No topic was found.")
