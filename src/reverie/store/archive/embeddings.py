"""Passages' vectors in an export. A model's output varies a little, so new ones would reorder close hits."""

from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import func, select

from reverie.store import vectors
from reverie.store.archive.portable import Fields, Numbering, RowError
from reverie.store.archive.rows import streamed
from reverie.store.experience.index import type_code
from reverie.store.experience.partition import Partition
from reverie.store.passages import of_message
from reverie.store.schema import PASSAGE_BITS, experience, messages, nodes, passages
from reverie.store.vectors import Unembedded

TABLE = "vectors"

Model = tuple[str, int]  # its name, and the vectors' dimensions

_PLACE = (passages.c.start, passages.c.stop, passages.c.id)
_OF_MESSAGES = select(
    messages.c.id, *_PLACE, messages.c.channel_id, func.coalesce(messages.c.author_id, 0), messages.c.at
).join_from(messages, passages, of_message(messages.c.id))
_OF_NODES = (
    select(experience.c.id, *_PLACE, experience.c.channel_id, nodes.c.type, experience.c.updated_at)
    .join_from(experience, passages, of_message(experience.c.id))
    .join(nodes, nodes.c.id == experience.c.id)
)


def model_of(tx: Partition) -> Model | None:
    groups = (tx.home.group, tx.group)
    return next(
        ((each.encoder, each.dimensions) for each in groups if each.encoder and each.dimensions), None
    )


def outgoing(tx: Partition) -> Iterator[Fields]:
    numbering = Numbering(tx.home.group, tx.group)
    for part in (tx.home, tx):
        if (part.group.encoder, part.group.dimensions) == model_of(tx):
            query = select(*_PLACE, passages.c.vector).where(passages.c.vector.is_not(None))
            query = query.where(part.owns(passages.c.id, PASSAGE_BITS)).order_by(passages.c.id)
            for start, stop, id_, vector in streamed(tx, query):
                owner = numbering.relative(id_ >> PASSAGE_BITS)
                yield {"of": owner, "start": start, "stop": stop, "int8": b64encode(vector).decode()}


def add(tx: Partition, rows: Sequence[Fields], model: Model) -> None:
    """A passage that is now cut otherwise is left to be embedded. Raises `RowError`."""
    numbering = Numbering(tx.home.group, tx.group)
    try:
        given = {
            (numbering.absolute(row["of"]), row["start"], row["stop"]): _decoded(row["int8"], model[1])
            for row in rows
        }
    except (KeyError, TypeError, ValueError):
        raise RowError("ends a run of vectors of which one is malformed") from None
    for part, query, owner_id in ((tx.home, _OF_MESSAGES, messages.c.id), (tx, _OF_NODES, experience.c.id)):
        stored = tx.rows(query.where(owner_id.in_({place[0] for place in given})))
        fitting = {
            Unembedded(id_, owner, channel, type_code(by) if part is tx else by, at, ""): vector
            for owner, start, stop, id_, channel, by, at in stored
            if (vector := given.get((owner, start, stop))) is not None
        }
        if fitting:
            part.group.encoder, part.group.dimensions = model
            vectors.add(part, list(fitting), np.array(list(fitting.values()), np.float32))


def _decoded(text: str, dimensions: int) -> NDArray[np.int8]:
    return np.frombuffer(b64decode(text), np.int8).reshape(dimensions)
