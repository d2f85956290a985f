"""A caller's values, checked against the limits and redacted."""

import json
from collections.abc import Collection
from typing import Any

from reverie import moments
from reverie.errors import InputError, LimitError
from reverie.language.nesting import is_deeper_than
from reverie.language.redaction.values import redact_within
from reverie.moments import When
from reverie.store.experience.partition import Partition

LONGEST_TITLE = 500
LONGEST_CONTENT = 1_000_000
LONGEST_PROPERTIES = 100_000
LONGEST_LABEL = 200
MOST_LABELS = 50
MOST_RESULTS = 1_000
DEEPEST_VALUE = 32


def title(tx: Partition, given: str) -> str:
    return _line(tx, "title", given, LONGEST_TITLE)


def label(tx: Partition, what: str, given: str) -> str:
    return _line(tx, what, given, LONGEST_LABEL)


def labels(tx: Partition, what: str, given: Collection[str]) -> list[str]:
    listed = [given] if isinstance(given, str) else given
    if len(listed) > MOST_LABELS:
        raise LimitError(f"{len(listed):,} is too many for one {what} list: give {MOST_LABELS} at most.")
    return list(dict.fromkeys(label(tx, what, each) for each in listed))


def content(tx: Partition, given: Any) -> str:
    """Anything but text is stored as JSON."""
    if isinstance(given, str):
        return tx.redact(_within_limit("content", given, LONGEST_CONTENT))
    return (
        "" if given is None else json.dumps(value(tx, "content", given, LONGEST_CONTENT), ensure_ascii=False)
    )


def value(tx: Partition, what: str, given: Any, longest: int = LONGEST_PROPERTIES) -> Any:
    try:
        encoded = json.dumps(given, allow_nan=False, ensure_ascii=False)
    except (TypeError, ValueError, RecursionError):
        raise InputError(f"The {what} is not JSON: use text, numbers, booleans, lists and objects.") from None
    plain = json.loads(_within_limit(what, encoded, longest))
    if is_deeper_than(plain, DEEPEST_VALUE):
        raise LimitError(f"The {what} is nested more than {DEEPEST_VALUE} deep: flatten it.")
    return redact_within(plain, tx.redact)


def moment(tx: Partition, when: When | None) -> int:
    return moments.now() if when is None else moments.start_of(when, tx.home.group.zone)


def count(what: str, given: int, least: int = 1, most: int = MOST_RESULTS) -> int:
    if not least <= given <= most:
        raise LimitError(f"The {what} is {given}: ask for {least} to {most:,}.")
    return given


def _line(tx: Partition, what: str, given: str, longest: int) -> str:
    if not isinstance(given, str):
        raise InputError(f"The {what} is not text: give it as a string.")
    if not (line := " ".join(tx.redact(_within_limit(what, given, longest)).split())):
        raise InputError(f"The {what} is empty: give one.")
    return line


def _within_limit(what: str, text: str, longest: int) -> str:
    if len(text) > longest:
        raise LimitError(f"The {what} is longer than {longest:,} characters: shorten it.")
    return text
