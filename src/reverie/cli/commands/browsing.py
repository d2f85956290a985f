"""entities, episodes, episode, reflections and statements."""

from typing import Annotated

from typer import Argument, Option

from reverie.cli.invocation import Invocation, command
from reverie.cli.options import LARGEST, About, Id, Limit
from reverie.cli.views import facts, messages


@command()
def entities(
    call: Invocation,
    name: Annotated[str | None, Argument(metavar="NAME", help="Show this one, with its properties.")] = None,
    kind: Annotated[
        str | None, Option("--type", metavar="TYPE", help="Only this type and its subtypes.")
    ] = None,
) -> None:
    if name is None:
        call.show(call.memory.graph.entities(kind), facts.entities, if_empty="No entity matches.")
    else:
        call.show(call.memory.graph.entity(name), facts.entity)


@command()
def episodes(
    call: Invocation,
    limit: Limit = 20,
    offset: Annotated[int, Option(min=0, max=LARGEST, metavar="N", help="Skip this many.")] = 0,
    channel: Annotated[str | None, Option(metavar="NAME", help="Only this channel.")] = None,
    intent: Annotated[str | None, Option(metavar="NAME", help="Only this intent, such as decision.")] = None,
) -> None:
    """An episode is a thread, or a run of messages close in time."""
    found = call.memory.episodes(limit, offset, channel=channel, intent=intent)
    call.show(found, messages.episodes, if_empty="No episode matches.")


@command()
def episode(call: Invocation, episode_id: Id) -> None:
    """Every quote gives the id of its episode."""
    call.show(call.memory.episode(episode_id), messages.episode)


@command()
def reflections(call: Invocation, about: About = None) -> None:
    """A blocker that keeps returning is one."""
    call.show(call.memory.graph.reflections(about), facts.reflections, if_empty="No pattern has shown yet.")


@command()
def statements(call: Invocation, limit: Limit = 20) -> None:
    call.show(call.memory.graph.statements(limit), messages.quotes, if_empty="No statement has been kept.")
