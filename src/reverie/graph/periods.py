"""Folds claims into the periods in which each relation held. The result depends on their times alone."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field

from reverie.assertions import FINISHED
from reverie.moments import UNDATED
from reverie.ontology import Ontology, Predicate
from reverie.store.assertions import Claim, Side

_NO_OBJECT = Side("=", "")


@dataclass(eq=False)
class Period:
    """`FINISHED` has periods too, from when a task is done until someone takes it up again."""

    predicate: str
    subject: Side
    object: Side
    claims: list[Claim]  # the one that opened it, then those that repeated it
    ended_by: Claim | None = None
    contested_by: list[Claim] = field(default_factory=list)  # agents' claims that would have ended it

    @property
    def start(self) -> int:
        return self.claims[0].at

    @property
    def end(self) -> int:
        return self.ended_by.at if self.ended_by else UNDATED

    @property
    def edge(self) -> tuple[str, str, str]:
        return self.predicate, self.subject.key, self.object.key

    @property
    def reason(self) -> str | None:
        return next((claim.reason for claim in self.claims if claim.reason), None)

    def holds_at(self, moment: int) -> bool:
        return self.start <= moment < self.end

    def involves(self, keys: set[str]) -> bool:
        return self.subject.key in keys or self.object.key in keys


def fold(claims: Iterable[Claim], ontology: Ontology, unconfirmed: Container[int] = ()) -> list[Period]:
    """In order of their starts. Whatever is dated comes after whatever is not.

    `unconfirmed` is the ids of agents' claims. One of those has no effect if it would end a person's.
    """
    dated = (
        claim._replace(at=-UNDATED, said_at=-UNDATED) if claim.at == UNDATED else claim for claim in claims
    )
    in_order = sorted(dated, key=lambda claim: (claim.at, claim.said_at, claim.spans[-1], claim.id))
    timeline = _Timeline(ontology, unconfirmed)
    for claim in _without_cancelled(list(_mirrored_alike(in_order, ontology)), ontology, unconfirmed):
        timeline.apply(claim)
    return timeline.periods


def slot(rule: Predicate, subject: Side | None, object_: Side | None) -> Side | None:
    """The side for which a single-valued predicate has one value at a time."""
    return {"subject": object_, "object": subject, None: None}[rule.single]


class _Timeline:
    def __init__(self, ontology: Ontology, unconfirmed: Container[int]) -> None:
        self._unconfirmed = unconfirmed
        self._rules = ontology.predicates
        self._open: defaultdict[tuple[str, str, str], dict[Period, None]] = defaultdict(dict)
        self.periods: list[Period] = []

    def apply(self, claim: Claim) -> None:
        subject, object_ = claim.subject, claim.object
        if claim.ends:
            self._close(self._matching(claim.predicate, subject, object_), claim)
        elif claim.predicate == FINISHED and subject:
            self._finish(subject, claim)
        elif (
            subject and object_ and subject.key != object_.key and (rule := self._rules.get(claim.predicate))
        ):
            self._start(rule, subject, object_, claim)

    def _start(self, rule: Predicate, subject: Side, object_: Side, claim: Claim) -> None:
        ending = []
        if rule.single:
            sides = (None, object_) if rule.single == "subject" else (subject, None)
            edge = (rule.name, subject.key, object_.key)
            ending += [rival for rival in self._matching(rule.name, *sides) if rival.edge != edge]
        for side in rule.while_unfinished:
            ending += self._matching(FINISHED, getattr(claim, side), None)
        if self._close(ending, claim):
            self._open_or_repeat(subject, object_, claim)

    def _finish(self, task: Side, claim: Claim) -> None:
        ending = [
            period
            for rule in self._rules.values()
            for side in rule.while_unfinished
            for period in self._open[rule.name, side, task.key]
        ]
        if self._close(ending, claim):
            self._open_or_repeat(task, _NO_OBJECT, claim)

    def _open_or_repeat(self, subject: Side, object_: Side, claim: Claim) -> None:
        if standing := self._matching(claim.predicate, subject, object_):
            standing[0].claims.append(claim)
            return
        period = Period(claim.predicate, subject, object_, [claim])
        self.periods.append(period)
        for index in self._indexes(period):
            index[period] = None

    def _close(self, periods: list[Period], claim: Claim) -> bool:
        """Closes all of them, or none if the claim must wait for a person."""
        if claim.id in self._unconfirmed and any(
            backing.id not in self._unconfirmed for period in periods for backing in period.claims
        ):
            for period in periods:
                period.contested_by.append(claim)
            return False
        for period in dict.fromkeys(periods):
            period.ended_by = claim
            for index in self._indexes(period):
                del index[period]
        return True

    def _matching(self, predicate: str, subject: Side | None, object_: Side | None) -> list[Period]:
        given = (("subject", subject), ("object", object_))
        indexes = sorted((self._open[predicate, name, side.key] for name, side in given if side), key=len)
        return [period for period in indexes[0] if period in indexes[-1]] if indexes else []

    def _indexes(self, period: Period) -> tuple[dict[Period, None], dict[Period, None]]:
        predicate, subject, object_ = period.edge
        return self._open[predicate, "subject", subject], self._open[predicate, "object", object_]


def _mirrored_alike(claims: list[Claim], ontology: Ontology) -> Iterator[Claim]:
    """Talk does not keep owning apart from being assigned, so a thing's first wording stands for all."""
    first_wording: dict[tuple[str, str], str] = {}
    for claim in claims:
        rule = ontology.predicates.get(claim.predicate)
        if rule and rule.mirror and (thing := slot(rule, claim.subject, claim.object)):
            key = (thing.key, min(rule.name, rule.mirror))
            wording = (
                first_wording.get(key, rule.name) if claim.ends else first_wording.setdefault(key, rule.name)
            )
            if wording != rule.name and not claim.stated:
                yield claim._replace(predicate=wording, subject=claim.object, object=claim.subject)
                continue
        yield claim


def _without_cancelled(claims: list[Claim], ontology: Ontology, unconfirmed: Container[int]) -> list[Claim]:
    """A change announced for later is off if, before it is due, it is withdrawn or another is announced."""
    announced: dict[tuple[str, str], Claim] = {}
    cancelled = set()
    for claim in sorted(claims, key=lambda claim: claim.said_at):
        rule = ontology.predicates.get(claim.predicate)
        if not (rule and (thing := slot(rule, claim.subject, claim.object))):
            continue
        announces = claim.at > claim.said_at and not claim.ends
        if (plan := announced.get((rule.name, thing.key))) and plan.said_at < claim.said_at < plan.at:
            if claim.id in unconfirmed and plan.id not in unconfirmed:
                continue
            withdraws = claim.ends and (claim.subject, claim.object) == (plan.subject, plan.object)
            if announces or (withdraws and claim.at <= plan.at):
                cancelled.add(plan.id)
        if announces:
            announced[rule.name, thing.key] = claim
    return [claim for claim in claims if claim.id not in cancelled]
