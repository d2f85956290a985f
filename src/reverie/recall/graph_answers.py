"""Puts a question to the graph, and words what it finds."""

import json
from hashlib import blake2b
from typing import NamedTuple

from reverie.graph.linking import link
from reverie.graph.names import Family
from reverie.graph.periods import Period
from reverie.graph.view import GraphView
from reverie.recall import decisions
from reverie.recall.asking import Asked, Asking, Tense
from reverie.recall.quoting import LONGEST_ANSWER
from reverie.recall.relations import Finding, Relations
from reverie.recall.search import Found
from reverie.records import Citation
from reverie.store.transaction import within_group

_MOST_CITATIONS = 8
_ACT_FOR = {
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
    if asking.act in decisions.ACTS:
        decision = decisions.decision_meant(view, asking, asked.subject, found, present)
        return about_entities(view, asking, [decision], present) if decision else None
    family = Family.PARTY if (asking.via or asking.act) == "work" else Family.THING
    # "The service that checkout needs for refunds" names two things, and only one has such a link.
    for phrase in (asked.subject, *(asked.phrases if asking.via else ())):
        for entities in link(view.tx, phrase, family)[:1]:
            if answer := about_entities(view, asking, sorted(entities), present):
                return answer
    return None


def what_followed(view: GraphView, outdated: Period, moment: int, present: int) -> GraphAnswer | None:
    """What held in its place at the `moment` that is asked about."""
    if not (act := _ACT_FOR.get(outdated.predicate)):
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
    proof = view.cite(finding.proof)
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


def _as_sentence(words: str) -> str:
    """Only an article gets a capital: a name keeps the case that people gave it."""
    if words.startswith(("the ", "a ", "an ", "our ")):
        words = words[0].upper() + words[1:]
    return words if words.endswith("”") else words.rstrip(".") + "."
