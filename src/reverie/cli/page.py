"""Writes to a terminal or a pipe. All text passes through here, so none of it can act as a control."""

import json
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, tzinfo
from typing import TextIO

from rich.console import Console
from rich.text import Text

from reverie.serialise import jsonable

Part = str | tuple[str, str]  # plain, or with a style

_WIDEST = 100
_NARROWEST = 16
_DIRECTION_MARKS = "\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"
_REORDERING = re.compile(f"[{_DIRECTION_MARKS}]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_LEFT_RAW_BY_JSON = re.compile(f"[\x7f-\x9f\u2028\u2029\ud800-\udfff{_DIRECTION_MARKS}]")
_IN_ASCII = str.maketrans("│┃·•✓✗‘’“”–—", "||-*+x''\"\"--") | {ord("…"): "...", ord("→"): "->"}


class Page:
    """Lines wrap on a terminal, and stay whole in a pipe so that they can be searched."""

    def __init__(self, stream: TextIO, zone: tzinfo = UTC) -> None:
        self.zone = zone
        self.console = Console(file=stream, markup=False, emoji=False, highlight=False, soft_wrap=True)
        self._is_unicode = not self.console.options.ascii_only
        self._width = min(self.console.width, _WIDEST) if self.console.is_terminal else None
        self._is_started = self._wants_gap = False

    def line(self, *parts: Part, lead: Part = "", hang: Part | None = None) -> None:
        """`lead` starts the line. `hang` starts its continuations, by default as spaces of that width."""
        text, first = self._text(*parts), self._text(lead)
        rest = Text(" " * first.cell_len) if hang is None else self._text(hang)
        rows = (
            text.wrap(self.console, max(self._width - first.cell_len, _NARROWEST)) if self._width else [text]
        )
        for number, row in enumerate(rows):
            self._print(Text.assemble(rest if number else first, row))

    def block(self, text: str, *, style: str = "", margin: Part = "") -> None:
        """Keeps the text's line breaks. The margin on every line shows where it ends."""
        for row in text.expandtabs(4).splitlines():
            if row.strip():
                self.line((row, style), lead=margin, hang=margin)

    def unbroken(self, text: str, style: str, *, lead: str = "") -> None:
        """For a link or a command, which must stay whole to be followed or copied."""
        self._print(self._text(lead, (text, style)))

    def gap(self) -> None:
        """One blank line, if something came before and something follows."""
        self._wants_gap = self._is_started

    def heading(self, title: str) -> None:
        self.gap()
        self.line((title, "bold magenta"))

    def pairs(self, rows: Iterable[tuple[str, object]], *, indent: str = "") -> None:
        """Labels and values in two columns, without the rows whose value is None or empty."""
        filled = [(label, str(value)) for label, value in rows if value not in (None, "")]
        width = max((len(label) for label, _ in filled), default=0)
        for label, value in filled:
            self.line(value, lead=(f"{indent}{label:{width}}  ", "dim"))

    def hint(self, advice: str) -> None:
        self.line((advice, "dim"))

    def warning(self, message: str) -> None:
        self.line(message, lead=("Warning: ", "yellow"), hang="")

    def error(self, message: str) -> None:
        self.line(message, lead=("Error: ", "bold red"), hang="")

    def json(self, value: object) -> None:
        text = json.dumps(jsonable(value), indent=2, ensure_ascii=not self._is_unicode)
        escaped = _LEFT_RAW_BY_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
        print(escaped, file=self.console.file, flush=True)

    def day(self, at: datetime | None) -> str:
        return f"{at.astimezone(self.zone):%Y-%m-%d}" if at else "undated"

    def minute(self, at: datetime | None) -> str:
        return f"{at.astimezone(self.zone):%Y-%m-%d %H:%M}" if at else "undated"

    def _print(self, row: Text) -> None:
        if self._wants_gap:
            self.console.line()
        self._is_started, self._wants_gap = True, False
        row.rstrip()
        if self._width:
            self.console.print(row)
        else:
            print(row.plain, file=self.console.file, flush=True)  # much faster, for long lists

    def _text(self, *parts: Part) -> Text:
        styled = ((part, "") if isinstance(part, str) else part for part in parts)
        return Text.assemble(*((self._inert(words), style) for words, style in styled))

    def _inert(self, words: str) -> str:
        one_line = " ".join(words.expandtabs(1).splitlines())
        shown = _CONTROL.sub("\ufffd", _REORDERING.sub("", one_line))
        return shown if self._is_unicode else shown.translate(_IN_ASCII)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def dotted(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))


def some_of(names: Sequence[str], most: int) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
