"""Links a piece of knowledge to those that it names and those that name it, whichever came first."""

import re

from reverie.experience.indexing import body
from reverie.language.terms import content_words, stem, words
from reverie.store import keywords
from reverie.store.experience import edges, names, nodes
from reverie.store.experience.edges import Origin, StoredEdge
from reverie.store.experience.nodes import StoredNode
from reverie.store.experience.partition import Partition
from reverie.store.filters import MessageFilter
from reverie.store.schema import PASSAGE_BITS

_MOST_MENTIONS = 50
_LONGEST_NAME = 12  # words
_QUALIFIER = re.compile(r" \([^()]*\)$")  # "Atlas (staging)" is called Atlas


def connect(tx: Partition, node: StoredNode) -> None:
    if not _is_knowledge(tx, node):
        return
    phrases = _phrases(node)
    named = {id_ for id_, _ in names.within(tx, stems(body(node)))}
    pairs = {(node.id, id_) for id_ in sorted(named)[-_MOST_MENTIONS:]}
    pairs |= {(id_, node.id) for phrase in phrases for id_ in _naming(tx, phrase)}
    pairs -= {(node.id, node.id), *((e.source_id, e.target_id) for e in _stated_mentions(tx, node))}
    by = node.editor or node.author
    edges.add(tx, [StoredEdge(a, "mentions", b, 1, Origin.MENTION, by, node.updated_at) for a, b in pairs])
    names.add(tx, node.id, phrases)


def reconnect(tx: Partition, node: StoredNode) -> None:
    names.remove(tx, [node.id])
    edges.remove_at(tx, [node.id], Origin.MENTION)
    connect(tx, node)


def stems(text: str) -> tuple[str, ...]:
    return tuple(map(stem, words(text)))


def _is_knowledge(tx: Partition, node: StoredNode) -> bool:
    return not tx.ontology.is_a(node.type, "agent_activity")


def _phrases(node: StoredNode) -> set[tuple[str, ...]]:
    called = (_QUALIFIER.sub("", node.title), *node.aliases)
    return {phrase for name in called if content_words(name) and len(phrase := stems(name)) <= _LONGEST_NAME}


def _naming(tx: Partition, phrase: tuple[str, ...]) -> list[int]:
    holders = keywords.postings(tx, phrase, _MOST_MENTIONS, MessageFilter()) >> PASSAGE_BITS
    needle = f" {' '.join(phrase)} "
    return [
        other.id
        for other in nodes.by_id(tx.unrestricted(), holders.tolist()).values()
        if _is_knowledge(tx, other) and needle in f" {' '.join(stems(body(other)))} "
    ]


def _stated_mentions(tx: Partition, node: StoredNode) -> list[StoredEdge]:
    if node.editor is None:
        return []  # it is new
    return [*edges.out_of(tx, [node.id], "mentions"), *edges.into(tx, [node.id], "mentions")]
