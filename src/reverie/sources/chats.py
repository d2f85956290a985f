"""What the exports of chat assistants share: a list of conversations, each a tree of edits and retries."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime

from reverie.incoming import Person, Record, Skipped
from reverie.sources.files import File
from reverie.sources.reader import DamageError
from reverie.sources.streaming import JsonItems

USER = Person("user", "User")
OTHER_BRANCH = Skipped("other branch")

_DOCUMENT = re.compile(rb'\s*(?:\[\s*)?\{\s*"')


def has_field(head: bytes, pattern: bytes) -> bool:
    """Whether JSON starts here, with such a field. Quotes in a string are escaped, so text cannot pass."""
    return bool(_DOCUMENT.match(head) and re.search(pattern, head))


def conversations(read: Callable[[object, str], Iterable[Record]], file: File) -> Iterator[Record]:
    """Calls `read` with each conversation and the words that name it."""
    for number, conversation in enumerate(JsonItems(file, "conversations"), 1):
        where = f"conversation {number} of {file.label}"
        try:
            yield from read(conversation, where)
        except DamageError as damage:
            yield damage.skipped(f"The {where}")


def not_before(at: datetime | None, previous: datetime | None) -> datetime | None:
    """Keeps a turn in its place: some are undated, and an answer can be stamped just before its question."""
    return max(at, previous, key=datetime.timestamp) if at and previous else at or previous


def branch(parents: Mapping[str, str | None], leaf: str | None) -> list[str]:
    """The ids from the root down to `leaf`. A missing parent or a cycle ends the walk."""
    path: dict[str, None] = {}
    while leaf is not None and leaf in parents and leaf not in path:
        path[leaf] = None
        leaf = parents[leaf]
    return list(reversed(path))
