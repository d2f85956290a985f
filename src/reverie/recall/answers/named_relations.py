"""Answers a question that is a predicate's own words and a name: "What does Fernhill build?".

It serves the predicates that the tagger knows no questions for, a group's own among them.
"""

from collections.abc import Iterator

from reverie import moments
from reverie.graph.linking import named_exactly
from reverie.graph.names import Family
from reverie.graph.view import GraphView
from reverie.language.dates import find_dates
from reverie.language.terms import STOP_WORDS, stem, words
from reverie.ontology import Predicate
from reverie.recall.answers.graph_answers import GraphAnswer, about_entities
from reverie.recall.answers.relations import WORDING, act_on
from reverie.recall.questions.asking import Asking, tense_and_window

_OPENINGS = frozenset({"who", "what", "which", "where", "whom"})
_FILLERS = STOP_WORDS | {"now", "currently", "today", "still", "previously", "formerly", "used"}
_PARTICLES = frozenset({"on", "for", "with", "about", "from", "into", "over", "up", "out"})
_PAST_FORMS = {"built": "build", "made": "make", "led": "lead", "ran": "run", "wrote": "write"}


def by_predicate(view: GraphView, question: str, present: int) -> GraphAnswer | None:
    """Every telling word must be the predicate's or the name's, or the question asks for something more."""
    if len(said := words(question)) < 3 or said[0] not in _OPENINGS:
        return None
    zone, stems = view.tx.group.zone, set(map(_stem, said))
    rules = [rule for rule in view.ontology.predicates.values() if _is_named(rule, stems)]
    if not rules:
        return None
    undated = question
    for date in find_dates(question, moments.to_day(present, zone), "past"):
        undated = undated[: date.start] + " " * (date.end - date.start) + undated[date.end :]
    for rule in rules:
        for name, side in _readings(rule, undated.replace("’", "'").replace("'s", "").split(), view):
            entities = sorted(named_exactly(view.tx, name, [Family.PARTY, Family.THING]))
            when = tense_and_window(question.replace(name, "it"), present, zone)
            asking = Asking(act_on(rule.name, side), None, *when)
            if entities and (answer := about_entities(view, asking, entities, present)):
                return answer
    return None


def _is_named(rule: Predicate, stems: set[str]) -> bool:
    telling = _telling(rule)
    return rule.name not in (*WORDING, "decided") and bool(telling) and telling <= stems


def _readings(rule: Predicate, tokens: list[str], view: GraphView) -> Iterator[tuple[str, str]]:
    """The name, and the side of the predicate that it is on. A name may itself hold the predicate's word."""
    tokens = [bare for token in tokens if (bare := token.strip("?,.!"))]
    stems = [_stem(token.lower()) for token in tokens]
    frame = _telling(rule) | ({stems[1]} & set(map(stem, view.ontology.types)))  # "which company"
    for verb in (place for place, word in enumerate(stems) if word in _telling(rule)):
        if _PARTICLES.difference(words(rule.name)).intersection(stems[verb + 1 : verb + 2]):
            continue  # to work on is not to work at
        is_reversed = "by" in stems[verb:] or (rule.name.startswith("has_") and "of" in stems[verb:])
        for side, own, other in (
            ("subject", range(1, verb), range(verb, len(tokens))),
            ("object", range(verb + 1, len(tokens)), range(1, verb)),
        ):
            telling = [place for place in own if tokens[place].lower() not in _FILLERS]
            if telling and side == "subject" and telling[0] == 1 and stems[1] in frame:
                telling = telling[1:]
            if telling and all(tokens[at].lower() in _FILLERS or stems[at] in frame for at in other):
                name = " ".join(tokens[telling[0] : telling[-1] + 1])
                yield name, {"subject": "object", "object": "subject"}[side] if is_reversed else side


def _telling(rule: Predicate) -> set[str]:
    return {stem(word) for word in words(rule.name) if word not in STOP_WORDS}


def _stem(word: str) -> str:
    return stem(_PAST_FORMS.get(word, word))
