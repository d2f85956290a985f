"""Finds out which source reads each file of an export."""

import codecs
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from importlib.metadata import entry_points

from reverie.errors import InputError
from reverie.incoming import Skipped
from reverie.sources import (
    chatgpt,
    claude_ai,
    claude_code,
    codex,
    discord,
    jsonl,
    mail,
    meetings,
    notes,
    slack,
    spreadsheet,
)
from reverie.sources.files import NOT_UTF8, File, Files
from reverie.sources.reader import DamageError, Options, Reader, Source

ENTRY_POINT = "reverie.sources"

# A file goes to the first source that claims it.
_APPLICATIONS: tuple[Source, ...] = (claude_code, codex, chatgpt, claude_ai, discord, slack)
_DOCUMENTS: tuple[Source, ...] = (meetings, mail, jsonl, spreadsheet, notes)
_ALWAYS_TEXT = (".json", ".jsonl", ".ndjson", ".vtt", ".eml", ".mbox")


@dataclass(slots=True)
class Recognised:
    readers: list[Reader] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    unreadable: list[Skipped] = field(default_factory=list)


def recognise(files: Files, options: Options) -> Recognised:
    """Documents beside an application's export are its attachments and logs, so they are not read."""
    found = _among(_APPLICATIONS, files.all, options)
    if not found.readers:
        found = _among((*_installed(), *_DOCUMENTS), files.all, options)
    if not found.readers:
        problem = next((skipped.problem for skipped in found.unreadable), None)
        raise InputError(problem or f"{files.path} {_why_unknown(files.all)}.")
    return found


def _among(sources: Sequence[Source], files: Sequence[File], options: Options) -> Recognised:
    found = Recognised()
    claimed: list[list[File]] = [[] for _ in sources]
    for file in files:
        try:
            head, fault = file.head(), None
        except DamageError as damage:
            head, fault = b"", damage.skipped(file.label)  # a source that knows it by name must hear of it
        for source, its_files in zip(sources, claimed, strict=True):
            if source.claims(file, head):
                its_files.append(file)
                break
        else:
            is_utf16 = b"\0" in head[:4]  # in which no source knows its format
            if is_utf16 and file.suffix in _ALWAYS_TEXT:
                fault = DamageError(NOT_UTF8).skipped(file.label)
            found.unreadable += [fault] if fault else []
    for source, its_files in zip(sources, claimed, strict=True):
        if its_files and (reader := source.reader(its_files, options)):
            found.readers.append(reader)
            found.files += its_files
    return found


def _installed() -> Iterator[Source]:
    for entry in sorted(entry_points(group=ENTRY_POINT), key=lambda entry: entry.name):
        try:
            source = entry.load()
        except Exception as error:  # another package's code can raise anything
            raise InputError(
                f"The source {entry.name} cannot be loaded ({error}): repair or uninstall its package."
            ) from error
        if not isinstance(source, Source):
            raise InputError(
                f"The source {entry.name} lacks `claims` or `reader`: repair or uninstall its package."
            )
        yield source


def _why_unknown(files: Sequence[File]) -> str:
    head = files[0].head() if len(files) == 1 else b""
    if len(files) > 1 and any(slack.is_day_file(file.head()) for file in files[:3]):
        return "has Slack's day files, but no channels.json or users.json above them: import the whole export"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return NOT_UTF8
    if head and claude_ai.is_manifest(files[0], head):
        return (
            "only lists the parts of a Claude.ai export: download the zips that it links to and import those"
        )
    if slack.is_day_file(head):
        return "is one file of a Slack export, without channel or people: import the whole zip or folder"
    if jsonl.is_array(head):
        return "is one JSON array, not JSON Lines: put each object on a line of its own, without the commas"
    if any(file.suffix == ".zip" for file in files):
        return "holds other zip archives: unpack it if it is an archive itself, and import each of those"
    return (
        "holds no messages in a known format: give an export of Slack, Discord, ChatGPT or Claude.ai, "
        "a transcript of Claude Code, Codex, Zoom or Teams, e-mail, .md or .txt notes, CSV or JSON Lines"
    )
