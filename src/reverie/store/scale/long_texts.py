"""Moves long messages to the bucket, and deletes from it what no row points to any more."""

from collections.abc import Collection, Iterator, Sequence
from hashlib import blake2b

from sqlalchemy import Column, LargeBinary, func, select, update

from reverie.store.movable_text import LONG_TEXT_BYTES, Stub, as_stored, at_hand
from reverie.store.scale.following import EVERYTHING
from reverie.store.schema import messages, revisions
from reverie.store.scope import Scope
from reverie.store.transaction import Transaction, chunks

_PLACES = (messages.c.id, revisions.c.message_id)  # a message's texts: its own, and those before its edits


def bring_up(scope: Scope, key: int, items: Sequence[int]) -> None:
    """Objects are written and deleted under the group's lock, so none is deleted on its way into a row."""
    bucket, prefix = scope.database.engines.bucket, f"{key:x}/"
    bucket.check()  # an outage must not hold the lock
    if EVERYTHING in items:
        with scope.reading() as tx:
            items = sorted({id_ for place in _PLACES for id_ in _with_long_text(tx, place)})
        for names in chunks(bucket.names(prefix), 100):
            with scope.writing() as tx:
                bucket.delete(_unused(tx, names))
    for message_id in items:
        with scope.writing() as tx:
            for place, row_id, stored in _texts(tx, [message_id]):
                if len(content := stored.encode()) > LONG_TEXT_BYTES:
                    digest = blake2b(content, key=tx.group.secret, digest_size=16).hexdigest()
                    stub = Stub(f"{prefix}{message_id}/{digest}", at_hand(stored))
                    bucket.put(stub.name, stub.opening)
                    tx.run(update(place.table).where(place.table.c.id == row_id).values(text=stub.written()))
            bucket.delete(_unused(tx, bucket.names(f"{prefix}{message_id}/")))


def _unused(tx: Transaction, names: Collection[str]) -> set[str]:
    owners = {int(name.split("/")[1]) for name in names}
    stubs = (Stub.read(stored) for _, _, stored in _texts(tx, owners))
    return set(names) - {stub.name for stub in stubs if stub}


def _with_long_text(tx: Transaction, place: Column[int]) -> list[int]:
    stored = as_stored(place.table.c.text)
    size = func.length(stored.cast(LargeBinary)) if tx.is_sqlite else func.octet_length(stored)
    return tx.values(select(place).where(tx.owns(place), size > LONG_TEXT_BYTES))


def _texts(tx: Transaction, message_ids: Collection[int]) -> Iterator[tuple[Column[int], int, str]]:
    for place in _PLACES:
        query = select(place.table.c.id, as_stored(place.table.c.text)).where(place.in_(message_ids))
        yield from ((place, row_id, stored) for row_id, stored in tx.rows(query))
