"""Entities as a reader sees them, with the names that they may see."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from reverie.assertions import FINISHED
from reverie.errors import InputError, NotFoundError
from reverie.graph.linking import named_exactly
from reverie.graph.names import Family, for_display, read_name
from reverie.graph.view import GraphView
from reverie.language.redaction.values import redact_within
from reverie.records import Entity
from reverie.store import corrections, mentions, nodes
from reverie.store.nodes import Node
from reverie.store.transaction import Transaction


def listed(view: GraphView, type_name: str | None) -> list[Entity]:
    types = view.ontology.types if type_name is None else view.ontology.with_subtypes(type_name)
    in_facts = {
        key for period in view.everything() if period.predicate != FINISHED for key in period.edge[1:]
    }
    wanted = [
        node for node in nodes.of_types(view.tx, types) if node.key in in_facts or node.properties is not None
    ]
    return shown(view.tx, sorted(wanted, key=lambda node: (node.name.casefold(), node.key)))


def shown(tx: Transaction, found: Sequence[Node]) -> list[Entity]:
    spellings = defaultdict(set)
    for key, text in mentions.wordings(tx, [node.key for node in found]):
        spellings[key].add(for_display(text))
    return [
        Entity(
            node.id,
            node.name,
            node.type,
            sorted(spellings[node.key] - {node.name}),
            node.properties or {},
            node.profile,
        )
        for node in found
    ]


def named_or_numbered(tx: Transaction, wanted: str | int) -> Node:
    if isinstance(wanted, str):
        return only(tx, wanted)
    if found := wanted in tx.group.ids and nodes.by_id(tx, [wanted]):
        return found[0]
    raise NotFoundError(f"There is no entity {wanted}: take an id from a node of the graph.")


def only(tx: Transaction, name: str) -> Node:
    found = _called(tx, tx.group.redact(name), list(Family))
    if not found:
        raise NotFoundError(f"No entity is called {name!r}: `reverie entities` lists them.")
    if found[1:]:
        raise _ambiguous(name, found)
    return found[0]


def spelling_of(tx: Transaction, key: str) -> str | None:
    if uses := mentions.occurrences(tx, "key", [key]) or mentions.occurrences(tx, "entity", [key]):
        return for_display(uses[0].text)
    return next((node.name for node in nodes.by_key(tx, [key]).values()), None)


def describe(tx: Transaction, name: str, type_name: str, properties: Mapping[str, Any]) -> Entity:
    """Properties that are not given are kept."""
    if not (name := tx.group.redact(name).strip()):
        raise InputError("The entity's name is empty: give one.")
    ontology = corrections.ontology(tx)
    family = Family.of_type(ontology, type_name)
    key = read_name(name, family).key
    known = _called(tx, name, [family])
    if not known and nodes.by_key(tx.unrestricted(), [key]):
        raise InputError(f"{name!r} cannot be described by this reader: choose another name.")
    if known[1:]:
        raise _ambiguous(name, known)
    node = known[0] if known else Node(tx.group.new_id(), key, type_name, name)
    try:
        given = json.loads(json.dumps(dict(properties), allow_nan=False))
    except (TypeError, ValueError):
        raise InputError("A property is not JSON: use text, numbers, booleans and lists of them.") from None
    node = node._replace(
        type=type_name, properties={**(node.properties or {}), **redact_within(given, tx.group.redact)}
    )
    if faults := ontology.validate_node(type_name, node.properties or {}):
        raise InputError(f"{name!r} cannot be a {type_name}: {'; '.join(faults)}.")
    nodes.save(tx, [node])
    return shown(tx, [node])[0]


def _called(tx: Transaction, name: str, families: list[Family]) -> list[Node]:
    keys = named_exactly(tx, name, families) or {read_name(name, family).key for family in families}
    return list(nodes.by_key(tx, keys).values())


def _ambiguous(name: str, found: list[Node]) -> InputError:
    listing = " or ".join(sorted(node.name for node in found))
    return InputError(f"{name!r} could be {listing}: use the full name.")
