"""The graph as one reader sees it in one transaction. Nothing here is stored, so nothing goes stale."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from reverie import moments
from reverie.assertions import ALIAS, FINISHED
from reverie.graph.names import is_literal, is_party
from reverie.graph.periods import Period, fold, slot
from reverie.moments import UNDATED
from reverie.ontology import Ontology
from reverie.records import Citation, Fact, StoredMessage
from reverie.store import assertions, corrections, messages
from reverie.store.assertions import Claim
from reverie.store.corrections import Kind, StoredCorrection
from reverie.store.transaction import Transaction


class GraphView:
    """What was said after `said_by` is left out."""

    def __init__(self, tx: Transaction, said_by: int = UNDATED) -> None:
        self.tx = tx
        self._said_by = said_by
        self._messages: dict[int, StoredMessage] = {}

    @cached_property
    def ontology(self) -> Ontology:
        return corrections.ontology(self.tx)

    def everything(self) -> list[Period]:
        return self._fold(assertions.everything(self.tx))

    def about(self, entities: Collection[str]) -> list[Period]:
        """Every period that involves one of these entities, reading only the claims that can bear on it."""
        keys = set(entities)
        claims = assertions.about(self.tx, keys)
        claims += assertions.about(self.tx, self.topics(claims) - keys)
        return [
            period
            for period in self._fold({claim.id: claim for claim in claims}.values())
            if period.involves(keys)
        ]

    def around(self, claims: Sequence[Claim]) -> list[Period]:
        """The periods that these claims open, repeat or end."""
        ids = {claim.id for claim in claims}
        return [
            period
            for period in (self.about(self.topics(claims)) if claims else [])
            if any(claim and claim.id in ids for claim in (*period.claims, period.ended_by))
        ]

    def topics(self, claims: Iterable[Claim]) -> set[str]:
        """The entities under which to find all that bears on these claims. People are hubs, so few are."""
        found = set()
        for claim in claims:
            sides = [side.key for side in (claim.subject, claim.object) if side and not is_literal(side.key)]
            found.update([key for key in sides if not is_party(key)] or sides)
            rule = self.ontology.predicates.get(claim.predicate)
            if rule and (holder := slot(rule, claim.subject, claim.object)):
                found.add(holder.key)
        return found

    def facts(self, periods: Iterable[Period], present: int) -> list[Fact]:
        shown = [period for period in periods if period.predicate != FINISHED]
        self.load_messages(claim for period in shown for claim in (*period.claims, period.ended_by) if claim)
        return [
            Fact(
                id=period.claims[0].id,
                subject=period.subject.name,
                predicate=period.predicate,
                object=period.object.name,
                valid_at=moments.to_datetime(period.start),
                invalid_at=moments.to_datetime(period.end),
                evidence=self.cite(period.claims, superseded=period.end <= present),
                current=period.holds_at(present),
                reason=period.reason,
                learnt_at=moments.to_datetime(min(claim.learnt_at for claim in period.claims)),
                ended_by=self.cite([period.ended_by] if period.ended_by else []),
                notes=list(
                    dict.fromkeys(note for claim in period.claims for note in self._notes[claim.signature])
                ),
            )
            for period in shown
        ]

    def cite(self, claims: Sequence[Claim], *, superseded: bool = False) -> list[Citation]:
        self.load_messages(claims)
        spans = dict.fromkeys(span for claim in claims for span in claim.spans)
        return [
            Citation.of(
                self._messages[message], self._messages[message].text[start:end], superseded=superseded
            )
            for message, start, end in spans
        ]

    def load_messages(self, claims: Iterable[Claim]) -> dict[int, StoredMessage]:
        cited = (span.message_id for claim in claims for span in claim.spans)
        if missing := {message_id for message_id in cited if message_id not in self._messages}:
            self._messages |= messages.by_id(self.tx, missing)
        return self._messages

    def rejects(self, claim: Claim) -> bool:
        return claim.signature in self._rejected or claim.spans[-1].message_id in self._undone_edits

    def _fold(self, claims: Iterable[Claim]) -> list[Period]:
        standing = [
            claim
            for claim in claims
            if claim.predicate != ALIAS
            and not self.rejects(claim)
            and (min(claim.at, claim.said_at) <= self._said_by or claim.said_at == UNDATED)
        ]
        return fold(standing, self.ontology, self._unconfirmed(standing) if standing[1:] else ())

    def _unconfirmed(self, claims: list[Claim]) -> set[int]:
        by_agents = assertions.said_by_agents(self.tx, {claim.spans[-1].message_id for claim in claims})
        return {
            claim.id
            for claim in claims
            if claim.spans[-1].message_id in by_agents and claim.signature not in self._confirmed
        }

    @cached_property
    def _corrections(self) -> list[StoredCorrection]:
        return corrections.history(self.tx)

    @cached_property
    def _rejected(self) -> set[str]:
        return self._targets_of(Kind.REJECT, Kind.EDIT)

    @cached_property
    def _confirmed(self) -> set[str]:
        return self._targets_of(Kind.CONFIRM)

    def _targets_of(self, *kinds: Kind) -> set[str]:
        return {
            signature
            for made in self._corrections
            if made.kind in kinds and not made.undone_at
            for signature in made.targets
        }

    @cached_property
    def _undone_edits(self) -> set[int | None]:
        return {made.replacement_id for made in self._corrections if made.undone_at}

    @cached_property
    def _notes(self) -> defaultdict[str, list[str]]:
        notes = defaultdict(list)
        for made in self._corrections:
            if made.kind == Kind.ANNOTATE and made.note and not made.undone_at:
                for signature in made.targets:
                    notes[signature].append(made.note)
        return notes
