"""Removes experience with all that hangs on it."""

from collections.abc import Collection, Mapping

from sqlalchemy import func, select

from reverie.store import changes, messages, passages, schema
from reverie.store.experience import edges, names, nodes
from reverie.store.experience.partition import Partition
from reverie.store.schema import experience
from reverie.store.transaction import chunks


def stranded(tx: Partition, leaving: Mapping[int, int]) -> list[int]:
    """The imported nodes of each channel that has no more messages than the number that are leaving it."""
    channel = schema.messages.c.channel_id
    sizes = select(channel, func.count()).group_by(channel)
    imported = select(experience.c.id).where(experience.c.imported)
    found = []
    for some in chunks(leaving):
        emptied = [id_ for id_, size in tx.rows(sizes.where(channel.in_(some))) if size <= leaving[id_]]
        found += tx.values(imported.where(nodes.visible(tx), experience.c.channel_id.in_(emptied)))
    return found


def erase(tx: Partition, ids: Collection[int]) -> None:
    """The bytes stay on disk until the scrub that this asks for. What was imported will not come in again."""
    if ids:
        imported = (node for node in nodes.openings(tx, ids).values() if node.imported)
        messages.mark_forgotten(tx.home, (bytes.fromhex(node.key) for node in imported))
        passages.remove(tx, ids, experience)
        names.remove(tx, ids)
        edges.remove_at(tx, ids)
        nodes.remove(tx, ids)
        changes.owe_scrub(tx.home)
