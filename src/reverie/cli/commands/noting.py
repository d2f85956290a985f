"""remember and state."""

import sys
from typing import Annotated

from typer import Argument, Option

from reverie.cli.invocation import Invocation, Models, command
from reverie.cli.options import By
from reverie.cli.views import messages
from reverie.errors import InputError
from reverie.incoming import Origin

At = Annotated[str | None, Option(metavar="TIME", help="When it was said, if not now.")]
InChannel = Annotated[str, Option(metavar="NAME", help="The channel to store it in.")]
OfType = Annotated[str | None, Option(metavar="TYPE", help="Its type, if not the predicate's usual one.")]


@command(creates_store=True, takes_reader=False, models=Models.ENCODER)
def remember(
    call: Invocation,
    text: Annotated[list[str], Argument(metavar="TEXT", help="Or - to read standard input.")],
    author: By = None,
    at: At = None,
    channel: InChannel = "notes",
    thread: Annotated[
        str | None, Option(metavar="ID", help="The id of the message that it replies to.")
    ] = None,
    source_id: Annotated[str | None, Option(metavar="ID", help="An id of your own for it.")] = None,
    origin: Annotated[Origin, Option(help="Who produced the words.")] = Origin.PERSON,
) -> None:
    """It can be found and asked about at once."""
    said = _piped_text() if text == ["-"] else " ".join(text)
    message = call.memory.remember(
        said, author=author, at=at, channel=channel, thread=thread, source_id=source_id, origin=origin
    )
    call.show(message, messages.stored)


@command(creates_store=True, takes_reader=False)
def state(
    call: Invocation,
    subject: Annotated[str, Argument(metavar="SUBJECT")],
    predicate: Annotated[str, Argument(metavar="PREDICATE", help="One that `reverie ontology show` lists.")],
    object_: Annotated[str, Argument(metavar="OBJECT")],
    ends: Annotated[bool, Option("--ends", help="It stops being true.")] = False,
    reason: Annotated[str | None, Option(metavar="TEXT", help="Why.")] = None,
    author: By = None,
    at: At = None,
    channel: InChannel = "notes",
    subject_type: OfType = None,
    object_type: OfType = None,
) -> None:
    """As in: reverie state Dana owns "the billing service"."""
    message = call.memory.state(
        subject,
        predicate,
        object_,
        author=author,
        at=at,
        channel=channel,
        ends=ends,
        reason=reason,
        subject_type=subject_type,
        object_type=object_type,
    )
    call.show(message, messages.stored)


def _piped_text() -> str:
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig").strip()
    except UnicodeDecodeError:
        raise InputError("Standard input is not text in UTF-8: convert it first.") from None
