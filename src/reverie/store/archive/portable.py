"""Rows as plain JSON that is the same in any store and under any group name."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import JSON, Column, Integer, LargeBinary

from reverie.store.archive.manifest import EXPORTED
from reverie.store.transaction import Group

Fields = dict[str, Any]

_HOME, _EXPERIENCE = "conversations", "experience"
_LARGEST_INTEGER = 2**63 - 1


class RowError(ValueError):
    """The row cannot be one that was exported. The message completes "It ..."."""


class Numbering(NamedTuple):
    """An id is written as its place in the group's range, and that of experience as the negative of it."""

    home: Group
    experience: Group

    def relative(self, id_: int) -> int:
        if (offset := id_ - self.home.ids.start) in _OFFSETS:
            return offset
        offset = id_ - self.experience.ids.start
        return -offset if offset in _OFFSETS else 0

    def absolute(self, number: int) -> int:
        if type(number) is not int or abs(number) not in _OFFSETS:
            raise RowError("holds an id that cannot be one")
        return number and (self.home if number > 0 else self.experience).ids.start + abs(number)


_OFFSETS = Group(0, "", b"").ids


def outgoing(table: str, row: Fields, numbering: Numbering) -> Fields:
    layout = _layout(table)
    for path in layout.id_paths:
        _renumber(row, path, numbering.relative)
    for name in layout.binary:
        row[name] = row[name].hex()
    if "group_id" in row:
        row["group_id"] = _HOME if row["group_id"] == numbering.home.id else _EXPERIENCE
    return row


def incoming(table: str, row: Fields, numbering: Numbering) -> Fields:
    """Raises `RowError`."""
    layout = _layout(table)
    if row.keys() != layout.types.keys():
        raise RowError(f"lacks or adds the field {min(row.keys() ^ layout.types.keys())[:40]!r}")
    for name, value in row.items():
        kind = type(value)
        if kind not in layout.types[name] or (kind is int and abs(value) > _LARGEST_INTEGER):
            raise RowError(f"has a wrong value for {name!r}")
    if "id" in row and not -numbering.experience.last_id <= row["id"] <= numbering.home.last_id:
        raise RowError("has an id that the group had not given out")
    for path in layout.id_paths:
        _renumber(row, path, numbering.absolute)
    if row[layout.first_key] == 0:
        raise RowError("has the id 0")
    try:
        row.update({name: bytes.fromhex(row[name]) for name in layout.binary})
    except ValueError:
        raise RowError("has a mark that is not hexadecimal") from None
    if "group_id" in row:
        row["group_id"] = (numbering.experience if row["group_id"] == _EXPERIENCE else numbering.home).id
    return row


class _Layout(NamedTuple):
    types: Mapping[str, frozenset[type]]
    id_paths: Sequence[Sequence[str]]
    binary: Sequence[str]
    first_key: str


@cache
def _layout(name: str) -> _Layout:
    exported = EXPORTED[name]
    columns = exported.table.columns
    ids = [
        column.name
        for column in columns
        if isinstance(column.type, Integer)
        and f"_{column.name}".endswith("_id")
        and column.name != "group_id"
    ]
    ids += [f"{column.name}.*" for column in columns if column.name.endswith("_ids")]
    return _Layout(
        {column.name: _json_types(column) for column in columns},
        [path.split(".") for path in (*ids, *exported.ids)],
        [column.name for column in columns if isinstance(column.type, LargeBinary)],
        exported.table.primary_key.columns.keys()[0],
    )


def _json_types(column: Column[Any]) -> frozenset[type]:
    kinds: set[type]
    if isinstance(column.type, JSON):
        kinds = {list, dict}
    elif isinstance(column.type, LargeBinary) or column.name == "group_id":
        kinds = {str}
    else:
        kinds = {float, int} if column.type.python_type is float else {column.type.python_type}
    return frozenset({*kinds, type(None)} if column.nullable else kinds)


def _renumber(within: Any, path: Sequence[str], new_id: Callable[[int], int]) -> None:
    """In place. A path that leads nowhere is no fault: a column's rows differ in shape."""
    step, rest = path[0], path[1:]
    places: Sequence[Any]
    if isinstance(within, dict):
        places = list(within) if step == "**" else [step] if step in within else []
    elif isinstance(within, list):
        every = range(len(within))
        places = every if step in ("*", "**") else every[int(step) :][:1] if step.isdigit() else []
    else:
        return
    if step == "**":
        _renumber(within, rest, new_id)
        rest = path
    for place in places:
        if rest:
            _renumber(within[place], rest, new_id)
        elif within[place] is not None:
            within[place] = new_id(within[place])
