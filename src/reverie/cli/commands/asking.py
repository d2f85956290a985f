"""ask and search."""

from typing import Annotated

from typer import Argument, Option

from reverie.cli.invocation import Invocation, Models, command
from reverie.cli.options import AsOf, Authors, Channels, Limit, Since, Until
from reverie.cli.views import messages


@command(models=Models.ENCODER_AND_TAGGER)
def ask(
    call: Invocation,
    question: Annotated[list[str], Argument(metavar="QUESTION")],
    as_of: AsOf = None,
    channel: Channels = None,
    author: Authors = None,
    since: Since = None,
    until: Until = None,
    no_learn: Annotated[bool, Option("--no-learn", help="Do not write the answer back to memory.")] = False,
) -> None:
    """When nothing answers, it says so. That is not an error."""
    answer = call.memory.recall(
        " ".join(question),
        as_of,
        channel=channel,
        author=author,
        since=since,
        until=until,
        learn=not no_learn,
    )
    call.show(answer, messages.answer)
    if answer.answer is None and not call.as_json:
        call.explain_emptiness("`reverie search` shows the messages that come closest.")


@command(models=Models.ENCODER)
def search(
    call: Invocation,
    query: Annotated[list[str], Argument(metavar="QUERY")],
    limit: Limit = 10,
    channel: Channels = None,
    author: Authors = None,
    since: Since = None,
    until: Until = None,
) -> None:
    """By words and by meaning, best first. One that states a fact that no longer holds is marked."""
    hits = call.memory.search(
        " ".join(query), limit, channel=channel, author=author, since=since, until=until
    )
    call.show(hits, messages.hits, if_empty="No message matches.")
