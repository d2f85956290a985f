"""`memory.skills`: detect what worked repeatedly, review it, and hand out what was approved."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from reverie import moments
from reverie.errors import InputError, NotFoundError
from reverie.recall.context import SkillNote
from reverie.settings import NOBODY
from reverie.skills import markdown, sequences, workflows
from reverie.skills.records import TOOL_SEQUENCE, Draft, Evidence, Pattern, Skill, SkillSpec, SkillStatus
from reverie.store import audit, skills
from reverie.store.experience import nodes, partition
from reverie.store.scope import Scope
from reverie.store.skills import StoredSkill
from reverie.store.transaction import Transaction


class Skills:
    """`specs` and `spec` are for agents. All else is for the person who reviews."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._public = Scope(scope.database, scope.group, NOBODY)  # a skill is for everyone

    def patterns(self) -> list[Pattern]:
        """What has succeeded at least twice, outside private channels."""
        with self._public.reading() as tx:
            drafts = _drafts(tx)
        with self._scope.reading() as tx:
            newest = {skill.name: skill for skill in skills.versions(tx)}
            exhibits = _Exhibits(tx)
            return [_pattern(draft, newest.get(draft.name), exhibits) for draft in drafts]

    def detect(self) -> list[Skill]:
        """Proposes a candidate for each pattern whose procedure is new, and returns those."""
        with self._public.writing() as tx:
            known = skills.versions(tx.unrestricted())
            proposed = {skill.id for draft in _drafts(tx) if (skill := _propose(tx, draft, known))}
        return [skill for skill in self.versions() if skill.id in proposed]

    def versions(self, status: str | None = None) -> list[Skill]:
        """Every version of every skill, by name and then oldest first."""
        with self._scope.reading() as tx:
            return shown(tx, skills.versions(tx, None if status is None else _status(status)))

    def get(self, skill: int | str) -> Skill:
        """By id, or the newest version of that name."""
        with self._scope.reading() as tx:
            return shown(tx, [_existing(tx, skill)])[0]

    def review(self, skill_id: int, status: str, *, reviewer: str | None = None) -> Skill:
        """Sets one version to "approved" or "rejected", or back to "candidate"."""
        verdict = _status(status)
        with self._scope.writing() as tx:
            stored = _existing(tx, skill_id)._replace(status=verdict, reviewer=None, reviewed_at=None)
            if verdict is not SkillStatus.CANDIDATE:
                by = reviewer or self._scope.reader
                stored = stored._replace(reviewer=by and tx.group.redact(by), reviewed_at=moments.now())
            skills.review(tx, stored)
            audit.note(tx, f"skill.{verdict}", stored.id, author=reviewer)
            return shown(tx, [stored])[0]

    def specs(self) -> list[SkillSpec]:
        """The newest approved version of each skill."""
        with self._scope.reading() as tx:
            return _approved(tx)

    def spec(self, name: str) -> SkillSpec:
        approved = {spec.name: spec for spec in self.specs()}
        if name not in approved:
            remedy = f"use one of {', '.join(approved)}" if approved else "a person has yet to approve one"
            raise NotFoundError(f"No approved skill is called {name[:80]!r}: {remedy}.")
        return approved[name]

    def export(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Writes `<name>/SKILL.md` for each approved skill, and returns the files."""
        return markdown.write_folders(self.specs(), Path(folder))


def shown(tx: Transaction, stored: Iterable[StoredSkill]) -> list[Skill]:
    exhibits = _Exhibits(tx)
    return [
        Skill(
            skill.name,
            skill.version,
            **skill.body,
            id=skill.id,
            status=SkillStatus(skill.status),
            evidence=exhibits.of(skill.body["family"], skill.evidence),
            created_at=moments.to_datetime(skill.created_at),
            reviewer=skill.reviewer,
            reviewed_at=moments.to_datetime(skill.reviewed_at),
        )
        for skill in stored
    ]


def notes_for(tx: Transaction, query: str) -> list[SkillNote]:
    """The approved skills that bear on a query, best first."""
    if not (approved := _approved(tx)):
        return []
    family, aspects = workflows.classify(query) or (None, ())
    fits = {
        spec.name: len(aspects) if spec.family == family else sequences.fit(spec, query) for spec in approved
    }
    return [
        SkillNote(spec.name, " ".join([*spec.steps, *spec.guardrails]))
        for spec in sorted(approved, key=lambda spec: -fits[spec.name])
        if fits[spec.name]
    ]


class _Exhibits:
    """A question is shown only to the reader who asked it, and to one who sees everything."""

    def __init__(self, tx: Transaction) -> None:
        self._experience = partition.reading(tx)
        reader = tx.reader_name
        self._questions = {
            recall.id: recall.question for recall in skills.logged(tx) if reader in (None, recall.reader)
        }

    def of(self, family: str, evidence: Sequence[Sequence[int]]) -> list[Evidence]:
        kind, texts = "recall", self._questions
        if family == TOOL_SEQUENCE:
            sessions = nodes.by_id(self._experience, (id_ for id_, _ in evidence))
            kind, texts = "session", {id_: session.title for id_, session in sessions.items()}
        return [Evidence(kind, id_, moments.to_datetime(at), texts.get(id_)) for id_, at in evidence]


def _drafts(tx: Transaction) -> list[Draft]:
    return [*workflows.drafts(skills.logged(tx)), *sequences.drafts(partition.reading(tx))]


def _pattern(draft: Draft, skill: StoredSkill | None, exhibits: _Exhibits) -> Pattern:
    evidence = exhibits.of(draft.family, [(each.id, each.at) for each in draft.evidence])
    review = (skill.id, SkillStatus(skill.status)) if skill else (None, None)
    return Pattern(draft.name, draft.family, draft.description, draft.occurrences, evidence, *review)


def _propose(tx: Transaction, draft: Draft, known: list[StoredSkill]) -> StoredSkill | None:
    earlier = [skill for skill in known if skill.name == draft.name]
    if any(
        skill.body == draft.body and tx.hidden_channels.isdisjoint(skill.channel_ids) for skill in earlier
    ):
        return None
    skill = StoredSkill(
        id=tx.group.new_id(),
        name=draft.name,
        version=earlier[-1].version + 1 if earlier else 1,
        body=draft.body,
        evidence=[[each.id, each.at] for each in draft.evidence],
        source_ids=sorted({id_ for each in draft.evidence for id_ in each.source_ids}),
        channel_ids=sorted({id_ for each in draft.evidence for id_ in each.channel_ids}),
        created_at=moments.now(),
        status=SkillStatus.CANDIDATE,
    )
    skills.add(tx, skill)
    return skill


def _approved(tx: Transaction) -> list[SkillSpec]:
    newest = {skill.name: skill for skill in skills.versions(tx, SkillStatus.APPROVED)}
    return [SkillSpec(skill.name, skill.version, **skill.body) for skill in newest.values()]


def _existing(tx: Transaction, wanted: int | str) -> StoredSkill:
    if found := [skill for skill in skills.versions(tx) if wanted in (skill.id, skill.name)]:
        return found[-1]
    raise NotFoundError(f"There is no skill {str(wanted)[:80]}: `reverie skills list` shows them.")


def _status(name: str) -> SkillStatus:
    if name not in tuple(SkillStatus):
        raise InputError(f"{name[:80]!r} is not a status: use one of {', '.join(SkillStatus)}.")
    return SkillStatus(name)
