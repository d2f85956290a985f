"""A memory as one document for people: facts, conversations, chats, skills and experience."""

from collections.abc import Iterator
from datetime import datetime
from itertools import chain, groupby
from operator import attrgetter

from reverie import moments
from reverie.chat.journal import Journal
from reverie.experience import exporting
from reverie.graph import reports
from reverie.graph.view import GraphView
from reverie.language.markdown import inline, verbatim
from reverie.records import Fact
from reverie.skills.records import SkillStatus
from reverie.store import chats, skills
from reverie.store.archive import rows
from reverie.store.experience import nodes, partition
from reverie.store.scope import Scope
from reverie.store.transaction import Transaction


def document(scope: Scope, tx: Transaction) -> Iterator[bytes]:
    sections = {
        "Facts": _facts(tx),
        "Conversations": _conversations(tx),
        "Chats": _chats(Journal(scope, silence=0), tx),
        "Approved skills": _skills(tx),
    }
    yield f"The memory of {inline(scope.group)}. Times are in {inline(tx.group.time_zone)}.\n\n".encode()
    for heading, blocks in sections.items():
        if first := next(blocks, None):
            for block in chain([f"# {heading}", first], blocks):
                yield f"{block}\n\n".encode(errors="replace")
    if nodes.counts(recorded := partition.reading(tx)):
        yield exporting.export(recorded, "markdown").encode(errors="replace")


def _facts(tx: Transaction) -> Iterator[str]:
    facts = reports.facts(GraphView(tx), moments.now(), history=True, about=None, predicate=None)
    for heading, is_current in (("Now", True), ("At other times", False)):
        if listed := [_fact(tx, fact) for fact in facts if fact.current is is_current]:
            yield f"## {heading}"
            yield "\n".join(listed)


def _fact(tx: Transaction, fact: Fact) -> str:
    verb = inline(fact.predicate.replace("_", " "))
    relation = f"**{inline(fact.subject)}** {verb} **{inline(fact.object)}**"
    ends = (("from", fact.valid_at), ("until", fact.invalid_at))
    lines = [", ".join([f"- {relation}", *(f"{word} {_time(tx, at)}" for word, at in ends if at)])]
    lines += [f"  - Why: {inline(fact.reason)}"] if fact.reason else []
    lines += (
        f"  - “{inline(cited.quote)}” ({_byline(tx, cited.author, cited.at)}, {inline(cited.channel)})"
        for cited in fact.evidence
    )
    return "\n".join([*lines, *(f"  - Note: {inline(note)}" for note in fact.notes)])


def _conversations(tx: Transaction) -> Iterator[str]:
    for _, in_channel in groupby(rows.conversations(tx), attrgetter("channel_id")):
        episode_id = None
        for said in in_channel:
            at = moments.to_datetime(said.at)
            if episode_id is None:
                yield f"## {inline(said.channel)}{' (private)' if said.private else ''}"
            if said.episode_id != episode_id:
                episode_id = said.episode_id
                yield f"### Episode {episode_id}, {_time(tx, at)}"
            yield f"**{_byline(tx, said.author or said.origin, at)}**"
            yield verbatim(said.text)


def _chats(journal: Journal, tx: Transaction) -> Iterator[str]:
    for chat in reversed(chats.of_reader(tx, tx.reader_name)):
        for thread in chats.threads(tx, [chat.id]):
            yield f"{'###' if thread.parent_id else '##'} {inline(thread.title) or 'Untitled'}"
            for entry in journal.history(tx, thread):
                if entry.text and entry.thread_id == thread.id:
                    yield f"**{_byline(tx, entry.role, moments.to_datetime(entry.at))}**"
                    yield verbatim(entry.text)


def _skills(tx: Transaction) -> Iterator[str]:
    for skill in skills.versions(tx, SkillStatus.APPROVED):
        yield f"## {inline(skill.name)}, version {skill.version}"
        yield inline(skill.body["description"])
        yield "\n".join(f"{number}. {inline(step)}" for number, step in enumerate(skill.body["steps"], 1))
        yield "\n".join(f"- {inline(guardrail)}" for guardrail in skill.body["guardrails"])


def _byline(tx: Transaction, author: str | None, at: datetime | None) -> str:
    return f"{inline(author or 'unknown')}, {_time(tx, at)}"


def _time(tx: Transaction, at: datetime | None) -> str:
    return f"{at.astimezone(tx.group.zone):%Y-%m-%d %H:%M}" if at else "undated"
