"""What `memory.skills` returns. Times are in UTC."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

TOOL_SEQUENCE = "tool_sequence"


class SkillStatus(StrEnum):
    CANDIDATE = "candidate"
    APPROVED = "approved"
    REJECTED = "rejected"


@dataclass(frozen=True, slots=True)
class Evidence:
    """A "recall" or an agent's "session". `text` is the question or task, where the reader may see it."""

    kind: str
    id: int
    at: datetime | None
    text: str | None


@dataclass(frozen=True, slots=True)
class SkillSpec:
    """A procedure as an agent gets it. `family` is a recall workflow's, or "tool_sequence".

    `cues` are words that mark the tasks for which a tool sequence worked.
    """

    name: str
    version: int
    family: str
    description: str
    steps: list[str]
    guardrails: list[str]
    cues: list[str]


@dataclass(frozen=True, slots=True)
class Skill(SkillSpec):
    """One version, as a reviewer gets it. Only its review ever changes."""

    id: int
    status: SkillStatus
    evidence: list[Evidence]
    created_at: datetime | None
    reviewer: str | None
    reviewed_at: datetime | None


@dataclass(frozen=True, slots=True)
class Pattern:
    """Something that worked repeatedly. `skill_id` and `status` are those of its skill's newest version."""

    name: str
    family: str
    description: str
    occurrences: int
    evidence: list[Evidence]
    skill_id: int | None
    status: SkillStatus | None


class Occurrence(NamedTuple):
    """One success, with the messages or nodes that show it and the channels that they are in."""

    id: int
    at: int
    source_ids: list[int]
    channel_ids: list[int]


class Draft(NamedTuple):
    """A pattern with its procedure, which is drawn from its `evidence` and nothing else."""

    name: str
    family: str
    description: str
    steps: list[str]
    guardrails: list[str]
    cues: list[str]
    occurrences: int
    evidence: list[Occurrence]

    @property
    def body(self) -> dict[str, Any]:
        """What a person approves. Another body is another version."""
        return {
            name: getattr(self, name) for name in ("family", "description", "steps", "guardrails", "cues")
        }
