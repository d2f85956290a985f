"""Reads a JSON document of any size, one item of its long array at a time."""

import re
from collections.abc import Iterator
from typing import Any

from reverie.sources import limits
from reverie.sources.files import NOT_UTF8, File, too_large
from reverie.sources.parsing import storable_escapes, too_deep
from reverie.sources.reader import DamageError

_Events = Iterator[tuple[str, Any]]
# ijson's C parser crashes on an integer with more digits than Python will convert.
_LONG_NUMBER = re.compile(rb"([0-9](?<![0-9]{2})[0-9]{3999})[0-9]+")


class JsonItems:
    """The items of a top-level array, or of the array at `key` in a top-level object, or else that object.

    `header` holds the object's other fields, as far as they have been read. Fractions are `Decimal`s.
    """

    def __init__(self, file: File, key: str) -> None:
        self.header: dict[str, Any] = {}
        self._file = file
        self._key = key
        self._item_size = 0

    def __iter__(self) -> Iterator[Any]:
        import ijson

        count = 0
        try:
            for item in self._items(self._events()):
                self._item_size = 0
                count += 1
                yield item
        except (ijson.JSONError, ValueError, ArithmeticError) as error:
            if isinstance(error, UnicodeDecodeError) or "UTF8" in str(error):
                raise DamageError(NOT_UTF8) from None
            # The parser's own message quotes the text around the fault, which is unredacted.
            raise DamageError(
                f"is cut short or not valid JSON after {count:,} of its {self._key}: export it again"
            ) from None

    def _items(self, events: _Events) -> Iterator[Any]:
        for event, _ in events:
            if event == "start_array":
                yield from self._elements(events, 2)
            elif event == "start_map":
                yield from self._items_of_object(events)

    def _items_of_object(self, events: _Events) -> Iterator[Any]:
        has_items = False
        for event, key in events:
            if event == "end_map":
                break
            event, value = next(events)
            if key == self._key and event == "start_array":
                has_items = True
                yield from self._elements(events, 3)
            else:
                self.header[key] = self._value(events, event, value, 2)
        if not has_items:
            yield self.header

    def _elements(self, events: _Events, depth: int) -> Iterator[Any]:
        for event, value in events:
            if event == "end_array":
                return
            yield self._value(events, event, value, depth)

    def _value(self, events: _Events, event: str, value: Any, depth: int) -> Any:
        """ijson builds values too, but without a bound on depth, and in memory that grows with its square."""
        if value is not None or event == "null":
            return value
        if depth > limits.DEEPEST_NESTING:
            raise too_deep(self._file.label)
        if event == "start_array":
            return list(self._elements(events, depth + 1))
        fields = {}
        for _, key in events:
            if key is None:
                break
            event, value = next(events)
            fields[key] = value if value is not None else self._value(events, event, value, depth + 1)
        return fields

    def _events(self) -> _Events:
        import ijson

        parsed = ijson.sendable_list()
        parser = ijson.basic_parse_coro(parsed)  # with floats, it would also refuse integers past 64 bits
        value_size, rest = 0, b""
        for chunk in self._file.chunks():
            self._item_size += len(chunk)
            value_size += len(chunk)
            if self._item_size > limits.LARGEST_DOCUMENT:
                raise too_large(f"A record of {self._file.label}", limits.LARGEST_DOCUMENT)
            if value_size > limits.LONGEST_LINE:
                raise too_large(f"A value in {self._file.label}", limits.LONGEST_LINE)
            content = rest + chunk
            cut = max(content.rfind(b'"'), content.rfind(b" ")) + 1  # never inside an escape
            rest = content[cut:]
            if cut:  # to send nothing would end the document
                yield from _sent(parser, storable_escapes(content[:cut]), parsed)
            if parsed:
                value_size = 0
                parsed.clear()
        yield from _sent(parser, rest + b" ", parsed)
        parser.close()


def _sent(parser: Any, content: bytes, parsed: list[tuple[str, Any]]) -> _Events:
    """The events before a fault come first, and then the fault."""
    try:
        parser.send(_LONG_NUMBER.sub(rb"\1", content))
    except Exception:
        yield from parsed
        raise
    yield from parsed
