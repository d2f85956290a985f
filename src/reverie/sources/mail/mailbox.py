"""Splits mailboxes into messages, and joins those into threads."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import TYPE_CHECKING

from reverie.incoming import Channel, Message, Origin, Person, Record, Skipped
from reverie.language.text import storable
from reverie.sources import limits
from reverie.sources.files import File, too_large
from reverie.sources.keys import key_of
from reverie.sources.mail.quoting import html_text, own_words
from reverie.sources.reader import EMPTY, DamageError, Options, Reader

if TYPE_CHECKING:
    from fast_mail_parser import PyAddress, PyLazyMail

_FIELD = rb"[!-9;-~]+:"
# A line of the body can start with "From " too, but has no time in it, or no header after it.
_SEPARATOR = re.compile(rb"\nFrom [^\n]{0,300}[0-9]:[0-9]{2}[^\n]{0,40}\n(?=" + _FIELD + rb")")
_LONGEST_SEPARATOR = 1000
_START = re.compile(rb"\s*(?:From [^\n]*\n)?" + _FIELD)
_SENDER = re.compile(rb"^From:", re.MULTILINE | re.IGNORECASE)
_TRANSPORT = re.compile(
    rb"^(?:Message-ID|MIME-Version|Received|Content-Type):|\AFrom ", re.MULTILINE | re.IGNORECASE
)
_END_OF_HEADERS = re.compile(rb"\n\r?\n")
_LINK = re.compile(
    rb"^(Message-ID|References|In-Reply-To):\s*+(?:[^<\n]*+<)?([^<>\s]+)", re.MULTILINE | re.IGNORECASE
)
_ESCAPED_FROM = re.compile(rb"\n>(>*From )")
_LIST_NAME = re.compile(r"<([^<>.]+)[^<>]*>|^([^<>.\s]+)[^<>\s]*$")
_REPLY_SUBJECT = re.compile(r"(?:\[[^\]]*\] *)?(?:re|aw|sv|antw) ?:", re.IGNORECASE)
_UNWANTED_LABELS = {"Spam", "Trash", "Drafts"}


def claims(file: File, head: bytes) -> bool:
    if not _START.match(head):
        return False
    headers = _headers(head.lstrip())
    return bool(
        _SENDER.search(headers) and (_TRANSPORT.search(headers) or file.suffix not in (".md", ".txt"))
    )


def reader(files: Sequence[File], options: Options) -> Reader:
    return Reader.of_each("mail", files, _Mailboxes(files).records)


class _Mailboxes:
    def __init__(self, files: Sequence[File]) -> None:
        self._channel = cache(lambda name: Channel("mail", name, name))
        self._parents: dict[str, str] = {}
        for file in files:  # a reply can be filed before what it answers
            with suppress(DamageError):  # `records` reports all damage
                for own, parent in map(_links, _split(file)):
                    if own and parent:
                        self._parents[own] = parent

    def records(self, file: File) -> Iterator[Record]:
        from fast_mail_parser import ParseError, parse_email

        for number, content in enumerate(_split(file), 1):
            try:
                yield self._record(parse_email(content, mode="lazy"), *_links(content))
            except ParseError:
                damage = DamageError("is not well-formed e-mail: export it again")
                yield damage.skipped(f"Message {number} of {file.label}")

    def _record(self, mail: "PyLazyMail", own: str | None, parent: str | None) -> Record:
        headers = {name.lower(): values[0] for name, values in mail.headers.items()}
        if _UNWANTED_LABELS.intersection(headers.get("x-gmail-labels", "").split(",")):
            return Skipped("spam, trash or draft")
        body = "\n".join(mail.text_plain).strip() or "\n".join(map(html_text, mail.text_html))
        subject = "" if parent or _REPLY_SUBJECT.match(mail.subject) else mail.subject.strip()
        names = [
            attachment.filename for attachment in mail.attachments if attachment.disposition == "attachment"
        ]
        files = "\n".join(f"[file: {name}]" for name in names if name)
        if not (text := "\n\n".join(filter(None, (subject, own_words(body), files)))):
            return EMPTY
        by_machine = headers.get("auto-submitted", "no").lower() != "no"
        mailing_list = _LIST_NAME.search(storable(headers.get("list-id", "")[-255:]))
        return Message(
            self._channel((mailing_list[1] or mailing_list[2]) if mailing_list else "mail"),
            storable(text),
            source_id=own,
            author=_person(mail.from_, by_machine) if mail.from_ else None,
            at=_sent_at(mail),
            thread=self._root(parent or own or key_of(mail.date, mail.subject)),
            origin=Origin.AGENT if by_machine else Origin.PERSON,
            files=len(names),
        )

    def _root(self, key: str) -> str:
        path = {key}
        while key in self._parents:
            if (key := self._parents[key]) in path:
                return min(path)
            path.add(key)
        self._parents.update(dict.fromkeys(path - {key}, key))
        return key


def _sent_at(mail: "PyLazyMail") -> datetime | None:
    try:
        return mail.date_parsed
    except (ValueError, OverflowError):  # a year past 9999 is no date, like any other that cannot be read
        return None


def _person(sender: "PyAddress", by_machine: bool) -> Person:
    address = storable(sender.address).lower()
    return Person(address, storable(sender.display_name or address), bot=by_machine)


def _links(content: bytes) -> tuple[str | None, str | None]:
    """The keys of a message and of the earliest one that it refers to. The ids themselves hold addresses."""
    ids = {name.lower(): key_of(value) for name, value in _LINK.findall(_headers(content))}
    return ids.get(b"message-id"), ids.get(b"references") or ids.get(b"in-reply-to")


def _headers(content: bytes) -> bytes:
    end = _END_OF_HEADERS.search(content)
    return content[: end.start()] if end else content


def _split(file: File) -> Iterator[bytes]:
    """Python's `mailbox` needs a plain file on disk, and these may be zipped."""
    if not file.head().lstrip().startswith(b"From "):
        yield file.read().lstrip()
        return
    pending = bytearray(b"\n")
    for chunk in file.chunks():
        searched, start = max(0, len(pending) - _LONGEST_SEPARATOR), 0
        pending += chunk
        for separator in _SEPARATOR.finditer(pending, searched):
            if content := bytes(pending[start : separator.start()]).strip():
                yield _ESCAPED_FROM.sub(rb"\n\1", content)
            start = separator.end()
        del pending[:start]
        if len(pending) > limits.LARGEST_DOCUMENT:
            raise too_large(f"A message in {file.label}", limits.LARGEST_DOCUMENT)
    yield _ESCAPED_FROM.sub(rb"\n\1", bytes(pending).strip())
