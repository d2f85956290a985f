"""Asks a model for the relations in a stretch of talk, and keeps those that the words bear out.

What is kept is places in messages, never the model's own wording.
"""

from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, create_model

from reverie.assertions import FINISHED, Span
from reverie.graph.names import Family
from reverie.language.terms import words
from reverie.models.chat import ChatModel
from reverie.models.prompts import ONLY_DATA, bounded, locate
from reverie.ontology import DEFAULT_ONTOLOGY, LITERALS, Ontology
from reverie.sleep.extract.people import answers_to
from reverie.sleep.llm.stretches import Line, Stretch, message_ids, shown
from reverie.store.verdicts import Kind, Verdict

_INSTRUCTIONS = f"""List the relations that a team's messages state as settled. {ONLY_DATA}
Questions, suggestions, hypotheticals, denials, jokes and requests that nobody accepted state nothing. \
Most messages state nothing: then give an empty list.
message, quote: the number and exact words of the message that settles it; for a request, the acceptance.
subject, object: copied exactly from the messages. For "I" or "you" give that author's name, and for "it" \
the thing meant. Give a date as it was written, and a decision as the words that say what was chosen.
ends: true if the relation stops holding (given up, unblocked, reversed); an unnamed side is then "".
reason: the exact words that say why, or "". starts: the exact words for a later or earlier start, or "".
Predicates, as subject, predicate, object:
task {FINISHED} "" (done or cancelled)
"""
_MOST_RELATIONS, _CHARS_A_RELATION = 12, 25
_TOKENS_A_RELATION, _SPARE_TOKENS = 130, 300  # with the longest prompt, this fits a context of 4,096
_NAME_CHARS, _QUOTE_CHARS = 120, 200
_OTHER_TYPES = ("knowledge", "concept", "decision")
_WORK_PREDICATES = (
    *("owns", "assigned_to", "due", "blocks", "depends_on", "decided"),
    *("part_of", "member_of", "works_at", "builds", "has_domain"),
)
_SPEAKER = frozenset({"i", "me", "we", "us"})


class Relation(BaseModel):
    message: int
    quote: str = bounded(maxLength=_QUOTE_CHARS)
    subject: str = bounded(maxLength=_NAME_CHARS)
    subject_type: str
    predicate: str
    object: str = bounded(maxLength=_NAME_CHARS)
    object_type: str
    ends: bool
    reason: str = bounded(maxLength=_QUOTE_CHARS)
    starts: str = bounded(maxLength=_NAME_CHARS)


class Relations(BaseModel):
    relations: list[Relation]


def find_relations(stretch: Stretch, ontology: Ontology, digest: str, model: ChatModel) -> list[Verdict]:
    most = min(_MOST_RELATIONS, 2 + sum(len(line.text) for line in stretch.own) // _CHARS_A_RELATION)
    ontology = _for_conversation(ontology)
    rules = "\n".join(
        f"{rule.domain[0]} {name} {rule.range[0]}" for name, rule in ontology.predicates.items()
    )
    tokens = most * _TOKENS_A_RELATION + _SPARE_TOKENS
    reply = model.ask(_INSTRUCTIONS + rules, shown(stretch.lines), _shape(ontology, most), tokens)
    read = Verdict(Kind.READ, digest, stretch.own[0].message_id, message_ids(stretch.lines), {})
    grounded = (_ground(each, stretch, ontology, digest) for each in reply.relations[:_MOST_RELATIONS])
    return [read, *filter(None, grounded)]


def _for_conversation(ontology: Ontology) -> Ontology:
    """The group's own definitions, and the built-in ones less those that serve agents' experience."""
    built_in = DEFAULT_ONTOLOGY
    types = {
        name: kind
        for name, kind in ontology.types.items()
        if name not in built_in.types or ontology.is_a(name, "entity") or name in _OTHER_TYPES
    }
    predicates = {
        name: rule
        for name, rule in ontology.predicates.items()
        if name not in built_in.predicates or name in _WORK_PREDICATES
    }
    return Ontology(types, predicates)


def _shape(ontology: Ontology, most: int) -> type[Relations]:
    relation = create_model(
        "Relation",
        __base__=Relation,
        subject_type=(str, bounded(enum=list(ontology.types))),
        predicate=(str, bounded(enum=[*ontology.predicates, FINISHED])),
        object_type=(str, bounded(enum=[*ontology.types, *LITERALS])),
    )
    listed: Any = list[relation]  # type: ignore[valid-type]  # made at run time from the group's ontology
    return create_model("Relations", __base__=Relations, relations=(listed, bounded(maxItems=most)))


def _ground(relation: Relation, stretch: Stretch, ontology: Ontology, digest: str) -> Verdict | None:
    index = relation.message - 1
    sides = _sides(relation, ontology)
    if not sides or not len(stretch.earlier) <= index < len(stretch.lines):
        return None
    nearest_first = stretch.lines[index::-1]
    if not (quote := _place(relation.quote, nearest_first[:1])):
        return None
    named = {
        side: _mention(name, kind, ontology, nearest_first, stretch.lines)
        for side, (name, kind) in sides.items()
    }
    mentions = {side: mention for side, mention in named.items() if mention}
    if mentions != named:
        return None
    details = {
        "reason": _place(relation.reason, nearest_first),
        "starts": _place(relation.starts, nearest_first[:1]),
    }
    places = [quote, *filter(None, details.values()), *(mention["place"] for mention in mentions.values())]
    body = {"predicate": relation.predicate, "ends": relation.ends, "quote": quote, **mentions, **details}
    return Verdict(Kind.RELATION, digest, quote.message_id, sorted({place[0] for place in places}), body)


def _sides(relation: Relation, ontology: Ontology) -> dict[str, tuple[str, str]]:
    """The name and type of each side that is given. Empty if the ontology refuses the relation."""
    subject = (relation.subject.strip(), relation.subject_type)
    target = (relation.object.strip(), relation.object_type)
    if relation.predicate == FINISHED:
        is_work = not ontology.validate_edge("due", relation.subject_type, "date")
        return {"subject": subject} if is_work and subject[0] and not relation.ends else {}
    if not (rule := ontology.predicates.get(relation.predicate)):
        return {}
    given = {side: named for side, named in (("subject", subject), ("object", target)) if named[0]}
    types = (subject[1] if subject[0] else rule.domain[0], target[1] if target[0] else rule.range[0])
    if ontology.validate_edge(rule.name, *types) or (len(given) < 2 and not relation.ends):
        return {}
    return given


def _mention(
    name: str, kind: str, ontology: Ontology, nearest_first: list[Line], everyone: list[Line]
) -> dict[str, Any] | None:
    """Where the name is written or, for someone who takes part, a message that they wrote."""
    written = _place(name, nearest_first)
    if Family.of_type(ontology, kind) is Family.PARTY:
        is_speaker = name.casefold() in _SPEAKER
        for line in nearest_first[:1] if is_speaker else _written_by(name, everyone, loosely=not written):
            return {"type": kind, "place": Span(line.message_id, 0, 0), "is_author": True}
    return {"type": kind, "place": written, "is_author": False} if written else None


def _written_by(name: str, lines: list[Line], *, loosely: bool) -> Iterator[Line]:
    """A line by the one participant who has this name, or `loosely` answers to it."""
    authors = {line.turn.speaker: line for line in reversed(lines) if line.turn.speaker}
    fitting = [author for author in authors if words(author.text) == words(name)]
    if loosely and not fitting:
        fitting = [author for author in authors if answers_to(author, name)]
    if len(fitting) == 1:
        yield authors[fitting[0]]


def _place(quote: str, lines: list[Line]) -> Span | None:
    for line in lines:
        if found := locate(quote, line.turn.text, (line.start, line.end)):
            return Span(line.message_id, *found)
    return None
