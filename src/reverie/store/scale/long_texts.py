"""Moves long messages and experience to the bucket, and deletes from it what no row points to any more."""

from collections.abc import Collection, Iterator, Sequence
from hashlib import blake2b

from sqlalchemy import Column, LargeBinary, func, select, update

from reverie.store.movable_text import LONG_TEXT_BYTES, Stub, as_stored, at_hand
from reverie.store.scale.following import EVERYTHING
from reverie.store.schema import experience, messages, revisions
from reverie.store.scope import Scope
from reverie.store.transaction import Transaction, chunks

# Each column of text, and whose it is. Messages and experience have ids in different ranges.
_PLACES = (
    (messages.c.text, messages.c.id),
    (revisions.c.text, revisions.c.message_id),
    (experience.c.content, experience.c.id),
)


def bring_up(scope: Scope, key: int, items: Sequence[int]) -> None:
    """Objects are written and deleted under the group's lock, so none is deleted on its way into a row."""
    bucket, prefix = scope.database.engines.bucket, f"{key:x}/"
    bucket.check()  # an outage must not hold the lock
    if EVERYTHING in items:
        with scope.reading() as tx:
            items = sorted({id_ for place in _PLACES for id_ in _with_long_text(tx, *place)})
        for names in chunks(bucket.names(prefix), 100):
            with scope.writing() as tx:
                bucket.delete(_unused(tx, names))
    for owner_id in items:
        with scope.writing() as tx:
            for text, row_id, stored in _texts(tx, [owner_id]):
                if len(content := stored.encode()) > LONG_TEXT_BYTES:
                    digest = blake2b(content, key=tx.group.secret, digest_size=16).hexdigest()
                    stub = Stub(f"{prefix}{owner_id}/{digest}", at_hand(stored))
                    bucket.put(stub.name, stub.opening)
                    tx.run(update(text.table).where(text.table.c.id == row_id).values({text: stub.written()}))
            bucket.delete(_unused(tx, bucket.names(f"{prefix}{owner_id}/")))


def _unused(tx: Transaction, names: Collection[str]) -> set[str]:
    owners = {int(name.split("/")[1]) for name in names}
    stubs = (Stub.read(stored) for _, _, stored in _texts(tx, owners))
    return set(names) - {stub.name for stub in stubs if stub}


def _with_long_text(tx: Transaction, text: Column[str], owner: Column[int]) -> list[int]:
    stored = as_stored(text)
    size = func.length(stored.cast(LargeBinary)) if tx.is_sqlite else func.octet_length(stored)
    return tx.values(select(owner).where(tx.owns(owner), size > LONG_TEXT_BYTES))


def _texts(tx: Transaction, owner_ids: Collection[int]) -> Iterator[tuple[Column[str], int, str]]:
    for text, owner in _PLACES:
        query = select(text.table.c.id, as_stored(text)).where(owner.in_(owner_ids))
        yield from ((text, row_id, stored) for row_id, stored in tx.rows(query))
