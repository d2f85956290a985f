"""Removes experience with all that hangs on it."""

from collections.abc import Collection

from reverie.store import changes, messages, passages
from reverie.store.changes import Consumer
from reverie.store.experience import edges, names, nodes
from reverie.store.experience.partition import Partition
from reverie.store.schema import experience


def erase(tx: Partition, ids: Collection[int]) -> None:
    """The bytes stay on disk until the scrub that this asks for. What was imported will not come in again."""
    if ids:
        imported = (node for node in nodes.by_id(tx, ids).values() if node.imported)
        messages.mark_forgotten(tx.home, (bytes.fromhex(node.key) for node in imported))
        passages.remove(tx, ids, experience)
        names.remove(tx, ids)
        edges.remove_at(tx, ids)
        nodes.remove(tx, ids)
        changes.record(tx.home, [Consumer.SCRUB], {0: 0})
