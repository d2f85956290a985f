"""JSON with comments and trailing commas, as editors keep their settings, changed without losing either."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

_STRING = r'"(?:[^"\\]|\\.)*+"?'  # one that is left open is taken whole, not searched again
_COMMENT = re.compile(rf"({_STRING})|//[^\r\n]*|/\*.*?\*/|(/\*.*)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING}|[{{\[]\s*+,)|,(?=\s*[\]}}])")
_MEMBER = re.compile(rf"\s*[{{,]\s*({_STRING})\s*:\s*")
_INDENT = "  "


def loads(text: str) -> Any:
    return json.loads(_blanked(text))


def with_value(text: str, path: Sequence[str], value: Any) -> str:
    """Sets one member, under objects that are made if they are missing. All other text stays as it is."""
    plain = _blanked(text)
    start, stop = plain.index("{"), len(plain.rstrip())
    for depth, key in enumerate(path, 1):
        members = dict(_members(plain, start))
        if key not in members:
            for inner in reversed(path[depth:]):
                value = {inner: value}
            # It goes last, but its comma goes before any comment on the member above.
            last = max((end for _, end in members.values()), default=None)
            end = len(text[: stop - 1].rstrip())
            if last and "," not in _without(_COMMENT, text[last:end]):
                text, end, stop = f"{text[:last]},{text[last:]}", end + 1, stop + 1
            member = f"\n{_INDENT * depth}{json.dumps(key)}: {_written(value, depth)}"
            return f"{text[:end]}{member}\n{_INDENT * (depth - 1)}{text[stop - 1 :]}"
        start, stop = members[key]
    return f"{text[:start]}{_written(value, len(path))}{text[stop:]}"


def _members(plain: str, at: int) -> Iterator[tuple[str, tuple[int, int]]]:
    """Each key of the object that opens here, with where its value starts and stops."""
    while member := _MEMBER.match(plain, at):
        _, at = json.JSONDecoder().raw_decode(plain, member.end())
        yield json.loads(member[1]), (member.end(), at)


def _written(value: Any, depth: int) -> str:
    return json.dumps(value, indent=_INDENT, ensure_ascii=False).replace("\n", "\n" + _INDENT * depth)


def _blanked(text: str) -> str:
    """Plain JSON in which everything keeps its place."""
    return _without(_TRAILING_COMMA, _without(_COMMENT, text))


def _without(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: found[found.lastindex] if found.lastindex else " " * len(found[0]), text)
