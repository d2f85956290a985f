"""Edges that an agent states, between experience and other experience or an entity."""

from typing import NamedTuple

from reverie import moments
from reverie.errors import InputError, NotFoundError
from reverie.experience import cleaning, writing
from reverie.graph import entities
from reverie.store import nodes as entity_nodes
from reverie.store.experience import edges
from reverie.store.experience.edges import Origin, StoredEdge
from reverie.store.experience.nodes import NO_CHANNEL
from reverie.store.experience.partition import Partition

LIGHTEST, HEAVIEST = -1.0, 2.0


class End(NamedTuple):
    id: int
    type: str
    is_entity: bool
    channel_id: int = NO_CHANNEL


def end_of(tx: Partition, given: int | str) -> End:
    if isinstance(given, str):
        entity = entities.only(tx.home, given)
    elif (
        type(given) is int and given in tx.home.group.ids and (found := entity_nodes.by_id(tx.home, [given]))
    ):
        entity = found[0]
    else:
        node = writing.existing(tx, given)
        return End(node.id, node.type, False, node.channel_id)
    return End(entity.id, entity.type, True)


def link(
    tx: Partition, author: str, source: int | str, kind: str, target: int | str, weight: float = 1
) -> StoredEdge:
    start, end = end_of(tx, source), end_of(tx, target)
    if start.is_entity and end.is_entity:
        raise InputError("An edge between two entities is a fact, which needs a quote: state it instead.")
    if start.id == end.id:
        raise InputError("A node cannot be linked to itself: give two different ends.")
    if not LIGHTEST <= weight <= HEAVIEST:
        raise InputError(f"The weight is {weight}: give one from {LIGHTEST:g} to {HEAVIEST:g}.")
    if faults := tx.ontology.validate_edge(kind, start.type, end.type):
        raise InputError(f"The two cannot be linked: {'; '.join(faults)}.")
    by = cleaning.label(tx, "agent's name", author)
    edge = StoredEdge(start.id, kind, end.id, weight, Origin.STATED, by, moments.now())
    edges.save(tx, [edge])
    return edge


def unlink(tx: Partition, source: int | str, kind: str, target: int | str) -> None:
    ends = end_of(tx, source).id, end_of(tx, target).id
    if kind not in tx.ontology.predicates or not edges.remove(tx, ends[0], kind, ends[1]):
        raise NotFoundError(f"There is no such edge from {source} to {target}: explore one to see its edges.")
