"""Detecting and reviewing skills."""

from dataclasses import dataclass
from difflib import ndiff
from typing import Literal

from fastapi import APIRouter

from reverie.server.services import Reading, Reviewing, Writing
from reverie.server.shapes import Body, Id, Page, Paging
from reverie.skills.markdown import as_markdown
from reverie.skills.records import Pattern, Skill, SkillSpec, SkillStatus

router = APIRouter(prefix="/procedural", tags=["skills"])

_Change = Literal["kept", "added", "removed"]
_CHANGES: dict[str, _Change] = {" ": "kept", "+": "added", "-": "removed"}


class Review(Body):
    """The status "candidate" resets it."""

    status: SkillStatus


@dataclass(frozen=True, slots=True)
class DiffLine:
    change: _Change
    text: str


@dataclass(frozen=True, slots=True)
class SkillDiff:
    """Between two versions as Markdown. The first version has no `against_id`, and all its lines are new."""

    against_id: int | None
    lines: list[DiffLine]


@router.post("/detect")
def detect_skills(memory: Writing) -> list[Skill]:
    """Proposes a candidate for each pattern whose procedure is new, and returns those."""
    return memory.skills.detect()


@router.get("/patterns")
def list_patterns(memory: Reading, paging: Paging) -> Page[Pattern]:
    """What has succeeded at least twice, with the evidence."""
    return paging.of(memory.skills.patterns())


@router.get("/skills")
def list_skills(memory: Reading, paging: Paging, status: SkillStatus | None = None) -> Page[Skill]:
    """Every version of every skill, by name and then oldest first."""
    return paging.of(memory.skills.versions(status))


@router.get("/specs")
def list_skill_specs(memory: Reading, paging: Paging) -> Page[SkillSpec]:
    """What agents are given: the newest approved version of each skill."""
    return paging.of(memory.skills.specs())


@router.get("/skills/{id}")
def get_skill(memory: Reading, id: Id) -> Skill:  # noqa: A002
    return memory.skills.get(id)


@router.get("/skills/{id}/diff")
def diff_skill(memory: Reading, id: Id, against_id: Id | None = None) -> SkillDiff:  # noqa: A002
    """By default, against the version before."""
    skill = memory.skills.get(id)
    earlier = [s for s in memory.skills.versions() if s.name == skill.name and s.version < skill.version]
    against = next(reversed(earlier), None) if against_id is None else memory.skills.get(against_id)
    lines = ndiff(as_markdown(against).splitlines() if against else [], as_markdown(skill).splitlines())
    changes = [DiffLine(_CHANGES[line[0]], line[2:]) for line in lines if line[0] in _CHANGES]
    return SkillDiff(against.id if against else None, changes)


@router.post("/skills/{id}/status")
def review_skill(memory: Reviewing, id: Id, body: Review) -> Skill:  # noqa: A002
    """Approves, rejects or resets one version."""
    return memory.skills.review(id, body.status)
