"""Skills' versions, and the log of recalls that some are drawn from. Both stay small."""

from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import bindparam, delete, insert, select, update

from reverie.store.schema import recalls, skills
from reverie.store.transaction import Transaction

_RECALLS_PER_FAMILY = 100


class LoggedRecall(NamedTuple):
    id: int
    family: str
    aspects: list[str]
    question: str | None
    reader: str | None
    at: int
    message_ids: list[int]
    channel_ids: list[int]


class StoredSkill(NamedTuple):
    id: int
    name: str
    version: int
    body: dict[str, Any]
    evidence: list[list[int]]
    source_ids: list[int]
    channel_ids: list[int]
    created_at: int
    status: str
    reviewer: str | None = None
    reviewed_at: int | None = None


_FIRST, _LAST = bindparam("first", type_=skills.c.id.type), bindparam("last", type_=skills.c.id.type)
_RECALLS = select(recalls).where(recalls.c.id.between(_FIRST, _LAST)).order_by(recalls.c.id)
_SKILLS = select(skills).where(skills.c.id.between(_FIRST, _LAST)).order_by(skills.c.name, skills.c.version)
_WITH_STATUS = _SKILLS.where(skills.c.status == bindparam("status"))


def log(tx: Transaction, recall: LoggedRecall) -> None:
    """The oldest of its family make room."""
    tx.run_each(insert(recalls), [recall._asdict()])
    alike = select(recalls.c.id).where(tx.owns(recalls.c.id), recalls.c.family == recall.family)
    surplus = alike.order_by(recalls.c.id.desc()).offset(_RECALLS_PER_FAMILY)
    tx.run(delete(recalls).where(recalls.c.id.in_(surplus)))


def logged(tx: Transaction) -> list[LoggedRecall]:
    """Oldest first."""
    found = (LoggedRecall(*row) for row in tx.rows(_RECALLS, **_range(tx)))
    return [recall for recall in found if tx.hidden_channels.isdisjoint(recall.channel_ids)]


def versions(tx: Transaction, status: str | None = None) -> list[StoredSkill]:
    """By name, then oldest first."""
    rows = tx.rows(_WITH_STATUS, status=status, **_range(tx)) if status else tx.rows(_SKILLS, **_range(tx))
    found = (StoredSkill(*row) for row in rows)
    return [skill for skill in found if tx.hidden_channels.isdisjoint(skill.channel_ids)]


def add(tx: Transaction, skill: StoredSkill) -> None:
    tx.run_each(insert(skills), [skill._asdict()])


def review(tx: Transaction, skill: StoredSkill) -> None:
    """Nothing else of a version ever changes."""
    verdict = {"status": skill.status, "reviewer": skill.reviewer, "reviewed_at": skill.reviewed_at}
    tx.run(update(skills).where(skills.c.id == skill.id).values(verdict))


def erase_derived(tx: Transaction, source_ids: Collection[int]) -> None:
    """Removes what rests on these messages or nodes, and every question, as any may repeat their words."""
    everything, gone = tx.unrestricted(), set(source_ids)
    citing = [recall.id for recall in logged(everything) if not gone.isdisjoint(recall.message_ids)]
    drawn = [skill.id for skill in versions(everything) if not gone.isdisjoint(skill.source_ids)]
    tx.run(delete(recalls).where(recalls.c.id.in_(citing)))
    tx.run(update(recalls).where(tx.owns(recalls.c.id)).values(question=None))
    tx.run(delete(skills).where(skills.c.id.in_(drawn)))


def _range(tx: Transaction) -> dict[str, int]:
    return {"first": tx.group.ids.start, "last": tx.group.ids.stop - 1}
