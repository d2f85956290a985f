"""How far each channel of a live source has been read."""

from sqlalchemy import select, update

from reverie.incoming import Channel
from reverie.store import directory
from reverie.store.schema import channels, messages
from reverie.store.transaction import Transaction


def synced_at(tx: Transaction, channel: Channel) -> int | None:
    stored = directory.find_channel(tx, channel)
    return tx.values(select(channels.c.synced_at).where(channels.c.id == stored.id))[0] if stored else None


def advance(tx: Transaction, channel: Channel, moment: int) -> None:
    """Also keeps the channel's name and members current while nothing is said in it."""
    channel_id = directory.save_channel(tx, channel)
    tx.run(update(channels).where(channels.c.id == channel_id).values(synced_at=moment))


def threads_since(tx: Transaction, channel: Channel, moment: int) -> dict[str, str]:
    """The thread of each message from that moment on, by its id in the source."""
    if not (stored := directory.find_channel(tx, channel)):
        return {}
    recent = (messages.c.channel_id == stored.id, tx.may_see(messages.c.channel_id), messages.c.at >= moment)
    return {row[0]: row[1] for row in tx.rows(select(messages.c.source_id, messages.c.thread).where(*recent))}
