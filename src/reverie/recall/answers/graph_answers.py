"""Puts a question to the graph, and words what it finds."""

import json
from dataclasses import replace
from hashlib import blake2b
from typing import NamedTuple

from reverie.graph.periods import Period
from reverie.graph.view import GraphView
from reverie.language.terms import words
from reverie.recall.answers import decisions
from reverie.recall.answers.quoting import LONGEST_ANSWER
from reverie.recall.answers.readings import readings
from reverie.recall.answers.relations import Finding, Relations, answering, day_of, far_side
from reverie.recall.questions.asking import Asked, Asking, Tense, Turn
from reverie.recall.search.searcher import Found
from reverie.records import Citation
from reverie.store.transaction import within_group

_MOST_CITATIONS = 8
ACT_FOR = {
    "owns": "holder",
    "assigned_to": "status",
    "due": "deadline",
    "blocks": "blocker",
    "depends_on": "needs",
    "decided": "decision",
}


class GraphAnswer(NamedTuple):
    asking: Asking
    entities: list[str]
    text: str
    citations: list[Citation]

    @property
    def digest(self) -> str:
        """Equal for two questions only if they mean the same entity and date, and have the same answer."""
        cited = [(within_group(citation.message_id), citation.quote) for citation in self.citations]
        content = json.dumps(
            [self.asking.act, self.asking.via, self.asking.window, self.entities, self.text, cited]
        )
        return blake2b(content.encode(), digest_size=16).hexdigest()


def from_graph(view: GraphView, asked: Asked, found: Found, present: int) -> GraphAnswer | None:
    asking = asked.asking
    if asked.about_delay:
        blocked = replace(asking, act="blocker", tense=Tense.PAST)
        held_up = asked._replace(asking=blocked, is_plain=False, about_delay=False)
        if answer := from_graph(view, held_up, found, present):
            return answer
    if asking.act in decisions.ACTS:
        decision = decisions.decision_meant(view, asked, found, present)
        return about_entities(view, asking, [decision], present) if decision else None
    if not asked.subject:
        listed = _listed(view, asking, present)
        return about_entities(view, Asking(asking.act, None, Tense.PRESENT, None), listed, present)
    for meant, entities in readings(view, asked, found):
        timed = _at_turn(view, meant, asked.turn, entities) if asked.turn else meant
        if timed and (answer := about_entities(view, timed, sorted(entities), present)):
            return answer
    return None


def _listed(view: GraphView, asking: Asking, present: int) -> list[str]:
    """All that is blocked, or that is due in the days asked about."""
    standing = [period for period in view.everything() if period.holds_at(present)]
    if asking.act == "blocker":
        return sorted({period.object.key for period in standing if period.predicate == "blocks"})
    first, last = (day_of(view, moment) for moment in asking.window) if asking.window else ("0", "9")
    due = [period for period in standing if period.predicate == "due" and first <= period.object.name <= last]
    return sorted({period.subject.key for period in due})


def _at_turn(view: GraphView, asking: Asking, turn: Turn, entities: set[str]) -> Asking | None:
    """With the moment that "before Ines" means. None if she never had it."""
    named = set(words(turn.person))
    periods = answering("holder", entities, view.about(entities))
    theirs = [period for period in periods if named <= set(words(far_side(period, "holder").name))]
    if not theirs:
        return None
    last = theirs[-1]
    if turn.side == "before":
        beside = periods[: periods.index(last)][-1:]
    else:
        beside = periods[periods.index(theirs[0]) + 1 :][:1] if turn.side == "after" else [last]
    return replace(asking, window=(beside[0].start, beside[0].start)) if beside else None


def what_followed(view: GraphView, outdated: Period, moment: int, present: int) -> GraphAnswer | None:
    """What held in its place at the `moment` that is asked about."""
    if not (act := ACT_FOR.get(outdated.predicate)):
        return None
    thing = outdated.object if outdated.predicate in ("owns", "blocks", "decided") else outdated.subject
    asking = Asking(act, None, Tense.PRESENT, None if moment == present else (moment, moment))
    return about_entities(view, asking, [thing.key], present)


def about_entities(view: GraphView, asking: Asking, entities: list[str], present: int) -> GraphAnswer | None:
    if asking.act in decisions.ACTS:
        finding = decisions.answer_about(view, asking, entities, present)
    else:
        finding = Relations(view, asking, present).answer(entities)
    if not finding:
        return None
    proof = [*view.cite(finding.proof), *finding.also_quoted]
    proven = {(citation.message_id, citation.quote) for citation in proof}
    replaced = view.cite(finding.replaced, superseded=True)
    history = [old for old in replaced if (old.message_id, old.quote) not in proven and old.quote[-1] != "?"]
    citations = [*proof, *history[: max(0, _MOST_CITATIONS - len(proof))]]
    return GraphAnswer(asking, entities, _text(finding), citations)


def _text(finding: Finding) -> str:
    """As many whole sentences as fit."""
    sentences = list(map(_as_sentence, dict.fromkeys(finding.sentences)))
    for kept in range(len(sentences), 0, -1):
        more = [f"And {len(sentences) - kept} more."] if kept < len(sentences) else []
        if len(text := " ".join([*sentences[:kept], *more])) <= LONGEST_ANSWER:
            return text
    return sentences[0][: LONGEST_ANSWER - 1] + "…"


def _as_sentence(said: str) -> str:
    """Only an article gets a capital: a name keeps the case that people gave it."""
    if said.startswith(("the ", "a ", "an ", "our ")):
        said = said[0].upper() + said[1:]
    return said if said.endswith("”") else said.rstrip(".") + "."
