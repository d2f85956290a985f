"""An endless history: real chat, and among it an invented team's facts, so that the graph grows with it."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count, islice
from pathlib import Path

from benchmarks.corpora import Line, chat_volume

MESSAGES_FOR_EACH_PROJECT = 500
LEAD = "Marisol Quintero"  # takes part in every project, so her facts grow with the store

_CHAT_FOR_EACH_STATEMENT = 99  # and a project has five statements
_SYLLABLES = [
    "bar",
    "cen",
    "dov",
    "fal",
    "gim",
    "hux",
    "jor",
    "kel",
    "lum",
    "mav",
    "nix",
    "pol",
    "ruk",
    "tez",
]
_KINDS = ["gateway", "pipeline", "dashboard", "scheduler", "database", "exporter", "service"]
_PROJECTS_FOR_EACH_TEAM = 8
_FIRST_DAY = datetime(2024, 1, 1, tzinfo=UTC)


def history(data: Path) -> Iterator[Line]:
    chat = _chat(data)
    for statement in _statements():
        yield statement
        yield from islice(chat, _CHAT_FOR_EACH_STATEMENT)


def system(project: int) -> str:
    return f"{_word(project)} {_KINDS[project % len(_KINDS)]}"


def person(number: int) -> str:
    return f"{_word(number)}a {_word(number + 1_000)}son".title()


def _chat(data: Path) -> Iterator[Line]:
    """When the chat runs out it starts again, a year later, in other channels."""
    for lap in count():
        for line in chat_volume(data):
            at = datetime.fromisoformat(line["at"]) + timedelta(days=365 * lap)
            yield line | {"id": f"{lap}-{line['id']}", "channel": f"{line['channel']}-{lap}", "at": str(at)}


def _statements() -> Iterator[Line]:
    hours = count()
    for project in count():
        team, thing = project // _PROJECTS_FOR_EACH_TEAM, system(project)
        first, second = (person(3 * team + (project + turn) % 3) for turn in (0, 1))
        for author, text in (
            (first, f"I own the {thing}."),
            (first, f"The {thing} depends on the {system(project // 2 if project else 1)}."),
            (LEAD, f"We decided to move the {thing} to Postgres because the queries are too slow."),
            (second, f"The {_word(project)} migration is blocked by the {thing}."),
            (LEAD, f"{second} owns the {thing} now."),
        ):
            hour = next(hours)
            at = _FIRST_DAY + timedelta(hours=hour)
            yield {"id": f"s{hour}", "channel": f"team-{team}", "author": author, "at": str(at), "text": text}


def _word(number: int) -> str:
    """Another for each number below 38,416, and unlike its neighbours'."""
    base = len(_SYLLABLES)
    scattered = (number + 1) * 7_919 % base**4
    return "".join(_SYLLABLES[scattered // base**place % base] for place in range(4))
