"""The one door into the store: redacts a message and gives it its key."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC
from functools import cache
from hashlib import blake2b
from typing import Any, NamedTuple

from reverie import moments
from reverie.awake.echoes import Echoes
from reverie.incoming import Channel, Message, Person, Relation, Skipped
from reverie.language.redaction import Redactor
from reverie.language.text import storable
from reverie.ontology.model import is_iso_date
from reverie.store import corrections
from reverie.store.transaction import Group, Transaction

LONGEST_MESSAGE = 1_000_000
LONGEST_KEY = 500


class Draft(NamedTuple):
    """A message that is safe to store."""

    channel: Channel
    source_id: str
    author: Person | None
    at: int
    edited_at: int  # -UNDATED if it never was
    thread: str
    origin: str
    url: str | None
    reactions: int
    files: int
    claims: list[dict[str, Any]] | None
    text: str
    zoneless: bool = False  # the source gave its time without a zone
    fingerprint: bytes = b""  # keyed, and empty if the source gave none


class Intake:
    """Serves one import, within which it counts the repeats of messages that have no id."""

    def __init__(self, tx: Transaction, *, keep_links: bool = False) -> None:
        group = tx.group
        self._group = group
        self._zone = group.zone
        self._ontology = corrections.ontology(tx)
        self._strict = Redactor(group.secret)
        self._keeping_links = Redactor(group.secret, keep_links=True)
        self._redactor = self._keeping_links if keep_links else self._strict
        self._occurrences: Counter[bytes] = Counter()
        self._echoes = Echoes()
        self.person = cache(self._redact_person)
        self.channel = cache(self._redact_channel)

    def draft(self, message: Message) -> Draft | Skipped:
        at = moments.from_datetime(message.at, self._zone)
        channel = self.channel(message.channel)
        if fault := _past_limit(message, at):
            return Skipped(
                "past a limit", f"A message in {channel.name[:80]} {fault}: correct it and try again."
            )
        message = self._echoes.silenced(message)
        author = message.author and self.person(message.author)
        text = self._redactor.redact(message.text)
        claims = [self._claim(relation, text) for relation in message.relations]
        if faults := [fault for claim in claims for fault in self._faults_of(claim)]:
            return Skipped(
                "invalid relation", f"A relation in {channel.name[:80]} is not valid: {faults[0]}."
            )
        return Draft(
            channel,
            message.source_id or self._derived_id(channel, author, message, text),
            author,
            at,
            moments.from_datetime(message.edited_at, self._zone) if message.edited_at else -moments.UNDATED,
            message.thread or "",
            message.origin,
            message.url and self._keeping_links.redact(message.url),
            message.reactions,
            message.files,
            claims or None,
            text,
            zoneless=bool(message.at and not message.at.tzinfo),
            fingerprint=self._fingerprint(message),
        )

    def _fingerprint(self, message: Message) -> bytes:
        given = message.fingerprint
        return forgotten_mark(self._group, message.channel.source, "", f"copy\0{given}") if given else b""

    def _claim(self, relation: Relation, text: str) -> dict[str, Any]:
        def redact(given: str) -> str:
            return self._redactor.redact(storable(given))

        rule = self._ontology.predicates.get(relation.predicate)
        quote = redact(relation.quote) if relation.quote else text
        return {
            "subject": redact(relation.subject).strip(),
            "predicate": relation.predicate,
            "object": redact(relation.object).strip(),
            "subject_type": relation.subject_type or (rule and rule.domain[0]),
            "object_type": relation.object_type or (rule and rule.range[0]),
            "ends": relation.ends,
            "reason": relation.reason and redact(relation.reason),
            "start": text.find(quote),
            "length": len(quote),
            "at": relation.at and moments.from_datetime(relation.at, self._zone),
        }

    def _faults_of(self, claim: dict[str, Any]) -> Iterator[str]:
        yield from self._ontology.validate_edge(
            claim["predicate"], claim["subject_type"], claim["object_type"]
        )
        if not all(0 < len(claim[side]) <= LONGEST_KEY for side in ("subject", "object")):
            yield f"its subject and object must each have 1 to {LONGEST_KEY} characters"
        if claim["object_type"] == "date" and not is_iso_date(claim["object"]):
            yield f"the object of {claim['predicate']} must be a date such as 2026-03-14"
        if claim["start"] < 0:
            yield "its quote must be words of the message"
        if not moments.is_plausible(claim["at"] or 0):
            yield "it must take effect between the years 1000 and 9000"

    def _derived_id(self, channel: Channel, author: Person | None, message: Message, redacted: str) -> str:
        text = redacted if self._redactor is self._strict else self._strict.redact(message.text)
        at = moments.from_datetime(message.at, UTC)  # not the group's zone, which may change
        content = f"{channel.key}\0{author and author.key}\0{at}\0{text}"
        digest = blake2b(content.encode(), digest_size=8).digest()
        self._occurrences[digest] += 1
        count = self._occurrences[digest]
        return digest.hex() if count == 1 else f"{digest.hex()}-{count}"

    def _redact_person(self, person: Person) -> Person:
        redact = self._strict.redact
        return replace(
            person,
            key=redact(person.key),
            name=redact(person.name),
            aliases=tuple(map(redact, person.aliases)),
        )

    def _redact_channel(self, channel: Channel) -> Channel:
        redact = self._strict.redact
        members = tuple(map(self.person, channel.members))
        return replace(channel, key=redact(channel.key), name=redact(channel.name), members=members)


def _past_limit(message: Message, at: int) -> str | None:
    if len(message.text) > LONGEST_MESSAGE:
        return f"is longer than {LONGEST_MESSAGE:,} characters"
    if not moments.is_plausible(at):
        return "is dated outside the years 1000 to 9000"
    keys = (message.source_id, message.thread, message.channel.key, message.author and message.author.key)
    if any(key and len(key) > LONGEST_KEY for key in keys):
        return f"has an id, thread, channel or author longer than {LONGEST_KEY} characters"
    return None


def forgotten_mark(group: Group, source: str, channel_key: str, source_id: str) -> bytes:
    """Recognises a forgotten message when it comes in again, and says nothing of it."""
    return blake2b(
        f"{source}\0{channel_key}\0{source_id}".encode(), key=group.secret, digest_size=16
    ).digest()


def member_mark(group: Group, source: str, person_key: str) -> bytes:
    """Recognises a forgotten person in a list of members."""
    return forgotten_mark(group, source, "", person_key)
