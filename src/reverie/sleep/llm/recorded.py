"""Makes assertions of the verdicts that were recorded for an episode. No model is asked."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import tzinfo
from typing import Any

from reverie.assertions import ALIAS, Assertion, Mention, Span
from reverie.graph.names import Family, read_name
from reverie.models.tagger import Frame
from reverie.ontology import Ontology
from reverie.sleep.extract import names, timing
from reverie.sleep.extract.mood import is_asked
from reverie.sleep.extract.moves import Move
from reverie.sleep.extract.own_words import turns_of
from reverie.sleep.extract.people import People
from reverie.sleep.shortening import overlap
from reverie.store.episodes import Transcript
from reverie.store.verdicts import Kind, Verdict


def with_recorded(
    local: Sequence[Assertion],
    verdicts: Sequence[Verdict],
    transcript: Transcript,
    ontology: Ontology,
    zone: tzinfo,
) -> list[Assertion]:
    """Where both read the same words, the local reading stands, so that corrections made to it still hold."""
    found = list(local)
    if not verdicts:
        return found
    reader = _Reader(transcript, ontology, zone)
    for verdict in verdicts:
        if verdict.kind == Kind.ALIAS:
            found.append(reader.alias(verdict.body))
        elif new := reader.relation(verdict):
            twin = next((index for index, old in enumerate(local) if _say_the_same(old, new, ontology)), None)
            if twin is None:
                found.append(new)
            elif new.reason and not found[twin].reason:
                spans = dict.fromkeys((*reader.sentences(verdict.body["reason"]), *found[twin].spans))
                found[twin] = replace(found[twin], reason=new.reason, spans=reader.in_order(spans))
    return found


class _Reader:
    def __init__(self, transcript: Transcript, ontology: Ontology, zone: tzinfo) -> None:
        turns = turns_of(transcript)
        self._turns = {turn.utterance.id: turn for turn in turns}
        self._people = People(turns)
        self._ontology = ontology
        self._zone = zone

    def alias(self, body: Mapping[str, Any]) -> Assertion:
        quote = Span(*body["quote"])
        said_at = self._turns[quote.message_id].utterance.at
        return Assertion(ALIAS, Mention(*body["name"]), Mention(*body["same_as"]), said_at, (quote,))

    def relation(self, verdict: Verdict) -> Assertion | None:
        body = verdict.body
        if not self._turns.keys() >= set(verdict.rests_on) or is_asked(self._move(body["quote"])):
            return None
        sides = {side: self._mention(body[side]) for side in ("subject", "object") if side in body}
        if not all(sides.values()):
            return None
        if body["predicate"] == "decided" and body["ends"] and "object" in sides:
            sides.pop("subject", None)  # whoever reverses a decision need not have made it
        places = [body["quote"], body["reason"], *(body[side]["place"] for side in sides)]
        return Assertion(
            body["predicate"],
            sides.get("subject"),
            sides.get("object"),
            timing.takes_effect(self._move(body["starts"]), self._zone)
            if body["starts"] and body["predicate"] != "due"
            else self._turns[verdict.message_id].utterance.at,
            self.in_order({span: None for place in places if place for span in self.sentences(place)}),
            body["ends"],
            body["reason"] and names.tidy(self._text(body["reason"])),
        )

    def sentences(self, place: Sequence[int]) -> tuple[Span, ...]:
        message_id, start, end = place
        return self._turns[message_id].spans((start, end))

    def in_order(self, spans: Mapping[Span, None]) -> tuple[Span, ...]:
        return tuple(sorted(spans, key=lambda span: (self._turns[span.message_id].index, span.start)))

    def _mention(self, side: Mapping[str, Any]) -> Mention | None:
        kind, turn, text = side["type"], self._turns[side["place"][0]], self._text(side["place"])
        if side["is_author"]:
            return turn.speaker
        if kind == "date":
            day = timing.deadline(self._move(side["place"]), self._zone)
            return Mention(day.isoformat(), kind) if day else None
        if Family.of_type(self._ontology, kind) is Family.PARTY:
            party = self._people.called(text, turn)
            return replace(party, type=kind) if party and party.person_id is None else party
        return Mention(names.tidy(text), kind) if names.says_something(text) else None

    def _text(self, place: Sequence[int]) -> str:
        message_id, start, end = place
        return " ".join(self._turns[message_id].text[start:end].split())

    def _move(self, place: Sequence[int]) -> Move:
        """The words as the local rules take them, so that mood and dates are read in one way."""
        message_id, start, end = place
        return Move(self._turns[message_id], Frame("hold", 1, start, end, {"date": [(start, end)]}))


def _say_the_same(local: Assertion, model: Assertion, ontology: Ontology) -> bool:
    rule = ontology.predicates.get(model.predicate)
    sides = [model.subject, model.object]
    if rule and local.predicate == rule.mirror:
        sides.reverse()
    elif local.predicate != model.predicate:
        return False
    return (
        local.ends == model.ends
        and any(span.message_id == model.spans[-1].message_id for span in local.spans)
        and all(
            _are_alike(one, other, ontology)
            for one, other in zip((local.subject, local.object), sides, strict=True)
            if one and other
        )
    )


def _are_alike(one: Mention, other: Mention, ontology: Ontology) -> bool:
    """Two readings that differ in the person or the date are rivals for one fact, and not two facts."""
    family = Family.of_type(ontology, one.type)
    if family is Family.PARTY or one.type == "date":
        return True
    first, second = (read_name(mention.text, family) for mention in (one, other))
    shared = max(overlap(first.words, second.words), overlap(second.words, first.words))
    return first.key == second.key or shared > (0.3 if family is Family.DECISION else 0.5)
