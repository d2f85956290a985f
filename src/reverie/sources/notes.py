"""Markdown and plain text. A note is a channel, and each of its sections a message."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from reverie.incoming import Channel, Message, Record
from reverie.language.text import storable
from reverie.sources.files import File
from reverie.sources.keys import key_of, person_called
from reverie.sources.reader import EMPTY, DamageError, Options, Reader
from reverie.sources.times import time_in_name
from reverie.sources.written_dates import DateColumn

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MARKDOWN = (".md", ".markdown")
_FRONT_MATTER = re.compile(
    r"\s*---[ \t]*\n(?=\s*[\w\"'-]+ ?:)(.{0,20000}?\n)[ \t]*(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL
)
# A date later in a heading is more often a deadline than the day of writing.
_DATED = re.compile(r"\W*[0-9]{4}-[0-9]{2}-[0-9]{2}")
_LONG_SECTION, _LONGEST_SECTION = 2_000, 20_000


class _Section(NamedTuple):
    heading: str
    at: datetime | None
    lines: list[str]


def claims(file: File, head: bytes) -> bool:
    """Any text could be a note, so the extension has to say so."""
    return file.suffix in (*_MARKDOWN, ".txt", ".text")


def reader(files: Sequence[File], options: Options) -> Reader:
    return Reader.of_each("notes", files, partial(_records, options.date, _keys_around(files)))


def _key(file: File) -> str:
    """Many notes share a name, and their content changes, so only its place tells a note from others."""
    return key_of(Path(file.label).resolve())


def _keys_around(files: Sequence[File]) -> frozenset[str]:
    """Of these files and of all beside them: a note that is still in its place has not moved."""
    folders = {Path(file.label).parent for file in files}
    beside = (key_of(path) for folder in folders for path in folder.resolve().glob("*"))
    return frozenset((*map(_key, files), *beside))


def _records(given: datetime | None, files_seen: frozenset[str], file: File) -> Iterator[Record]:
    fields, body = _split_front_matter(file.text())
    key = _key(file)
    channel = Channel("notes", key, fields.get("title") or file.stem, files_seen=files_seen)
    author = person_called(name) if (name := fields.get("author")) else None
    dates = DateColumn()
    dates.note(written := fields.get("date") or fields.get("created", ""))
    note_at = dates.read(written) or time_in_name(file.stem)
    lines = [line.rstrip() for line in body.split("\n")]
    uses: Counter[str] = Counter()
    for section in _sections(lines) if file.suffix in _MARKDOWN else [_Section("", None, lines)]:
        own_date = section.at or note_at
        at = own_date or given
        for text in _parts(section.lines):
            uses[name_key := key_of(key, section.heading, at, fields.get("author"))] += 1
            source_id = f"{name_key}-{uses[name_key]}"
            fingerprint = key_of(text, own_date, author and author.key)
            yield Message(channel, text, source_id, author, at, key_of(key, at), fingerprint=fingerprint)
    if not uses:
        yield EMPTY


def _split_front_matter(text: str) -> tuple[dict[str, str], str]:
    if not (found := _FRONT_MATTER.match(text)):
        return {}, text
    import yaml

    try:
        fields: Any = yaml.load(found[1], yaml.BaseLoader)  # builds nothing but strings, lists and maps
    except (yaml.YAMLError, RecursionError):
        raise DamageError(
            "has front matter that is not valid YAML: put values with a colon in quotes"
        ) from None
    pairs = fields.items() if isinstance(fields, dict) else ()
    texts = {key.lower(): storable(value) for key, value in pairs if isinstance(value, str)}
    return texts, text[found.end() :]


def _sections(lines: list[str]) -> Iterator[_Section]:
    """A heading with nothing under it joins the next. A date in a heading holds for those below it."""
    tokens = _parser().parse("\n".join(lines))
    heading, start, body = "", 0, 0
    dates: dict[str, datetime | None] = {}  # by the tag of each heading that is open
    at = None
    for token, title in pairwise(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map:
            if any(lines[body : token.map[0]]):
                yield _Section(heading, at, lines[start : token.map[0]])
                start = token.map[0]
            heading, body = title.content, token.map[1]
            dates = {tag: day for tag, day in dates.items() if tag < token.tag}
            dates[token.tag] = time_in_name(heading) if _DATED.match(heading) else None
            at = next(filter(None, reversed(dates.values())), None)
    yield _Section(heading, at, lines[start:])


def _parts(lines: list[str]) -> Iterator[str]:
    """A long section is cut between paragraphs, and a very long one between lines."""
    start = size = 0
    for end, line in enumerate(lines, 1):
        size += len(line)
        if end == len(lines) or size > (_LONGEST_SECTION if line else _LONG_SECTION):
            if text := "\n".join(lines[start:end]).strip():
                yield text
            start, size = end, 0


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return (
        MarkdownIt("zero")
        .enable(["heading", "lheading", "fence", "code", "hr"])
        .disable(["inline", "text_join"])
    )
