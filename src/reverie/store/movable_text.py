"""A column of text whose value may be in a bucket. Whoever selects it gets the whole text either way."""

from collections.abc import Callable
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from sqlalchemy import ColumnElement, Dialect, Text, TypeDecorator, case, func, type_coerce

LONG_TEXT_BYTES = 100_000  # a longer text goes to the bucket, if there is one

# A value that starts with this noncharacter is a stub. Text that starts with it is stored with it doubled.
_MARK = "\ufdd0"
_OPENING_CHARS = 2_000

# Each open database has a dialect object of its own, which is all that a column's type is given.
fetchers: WeakKeyDictionary[Dialect, Callable[[str], str]] = WeakKeyDictionary()


class Stub(NamedTuple):
    """What stays in the row of a text that was moved."""

    name: str
    opening: str

    @classmethod
    def read(cls, stored: str) -> "Stub | None":
        is_stub = stored.startswith(_MARK) and not stored.startswith(_MARK, 1)
        return cls(*stored[1:].split("\n", 1)) if is_stub else None

    def written(self) -> ColumnElement[str]:
        return type_coerce(f"{_MARK}{self.name}\n{self.opening[:_OPENING_CHARS]}", Text)


class MovableText(TypeDecorator[str]):
    impl = Text
    cache_ok = True
    python_type = str

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return _MARK + value if value and value[0] == _MARK else value

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        if not value or value[0] != _MARK:
            return value
        return fetchers[dialect](stub.name) if (stub := Stub.read(value)) else value[1:]


def as_stored(column: ColumnElement[str]) -> ColumnElement[str]:
    return type_coerce(column, Text)


def at_hand(stored: str) -> str:
    """The text, or its opening if it was moved."""
    return stub.opening if (stub := Stub.read(stored)) else stored.removeprefix(_MARK)


def may_have_object(column: ColumnElement[str]) -> ColumnElement[bool]:
    """It was moved, or is long enough for a move to have been cut short. A character has up to 4 bytes."""
    stored = as_stored(column)
    return (func.substr(stored, 1, 1) == _MARK) | (func.length(stored) > LONG_TEXT_BYTES // 4)


def part_of(column: ColumnElement[str], start: ColumnElement[int], stop: ColumnElement[int]) -> Any:
    """Null where the database cannot cut it, so that the whole must be selected."""
    stored = as_stored(column)
    return case((func.substr(stored, 1, 1) != _MARK, func.substr(stored, start + 1, stop - start)))
