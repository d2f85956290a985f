"""Finds the entities that a question may be about, the likeliest first."""

import re
from collections.abc import Iterator
from dataclasses import replace

from reverie.graph.linking import link, named_exactly
from reverie.graph.names import TICKET, Family, telling_words
from reverie.graph.view import GraphView
from reverie.language.passages import sentences
from reverie.language.terms import terms
from reverie.recall.answers.relations import OF_A_PERSON
from reverie.recall.questions.asking import Asked, Asking
from reverie.recall.search.searcher import Found

_HITS_THAT_DESCRIBE = 5
_WAITING = re.compile(r"(?i) (?:waiting|blocked|stuck)$")
_HUMPED = re.compile(r"\b[A-Z]?[a-z]+[A-Z]\w*")


def readings(view: GraphView, asked: Asked, found: Found) -> Iterator[tuple[Asking, set[str]]]:
    """Each is what is asked, and of which entities."""
    asking, tx = asked.asking, view.tx
    family = Family.PARTY if (asking.via or asking.act) in OF_A_PERSON else Family.THING
    linked = link(tx, _as_written(asked.subject, found), family)[:1]
    if (
        not linked
        and asking.act == "blocker"
        and not asking.via
        and (people := _who_waits(view, asked.subject))
    ):
        asking, linked = replace(asking, via="work"), people
    elif not linked and family is Family.THING and (wanted := telling_words(asked.subject)):
        linked = _tickets_described(view, wanted, found)[:1]
    yield from ((asking, entities) for entities in linked)
    # "The service that checkout needs for refunds" names two things, and only one has such a link.
    for phrase in asked.phrases if asking.via else ():
        yield from ((asking, entities) for entities in link(tx, phrase, family)[:1])


def _as_written(subject: str, found: Found) -> str:
    """With "GitLab" for "gitlab", since a name's words are cut at its capitals."""
    humped = {word.lower(): word for hit in found.hits for word in _HUMPED.findall(hit.quote)}
    return " ".join(humped.get(word.lower(), word) for word in subject.split())


def _who_waits(view: GraphView, subject: str) -> list[set[str]]:
    """Asking what Ines is waiting for is asking about her tasks."""
    return link(view.tx, _WAITING.sub("", subject), Family.PARTY)[:1]


def _tickets_described(view: GraphView, wanted: frozenset[str], found: Found) -> list[set[str]]:
    """Those who work on a ticket know it by its number, and others by the sentence that opened it."""
    described = [
        keys[0]
        for hit in found.hits[:_HITS_THAT_DESCRIBE]
        for start, end in sentences(hit.quote)
        if len(keys := TICKET.findall(hit.quote[start:end])) == 1
        and wanted <= set(terms(hit.quote[start:end]))
    ]
    return [entities for key in described if (entities := named_exactly(view.tx, key, [Family.THING]))]
