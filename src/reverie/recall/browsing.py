"""What a group holds, for a reader who looks through it without a question."""

from reverie import moments
from reverie.awake.observe import Intent
from reverie.errors import InputError, NotFoundError
from reverie.recall.answers.written_back import retrieval_episode
from reverie.records import Episode, Extent, Status
from reverie.store import authorship, changes, directory, episodes
from reverie.store.changes import Consumer
from reverie.store.experience import partition
from reverie.store.transaction import Transaction


def episode(tx: Transaction, episode_id: int) -> Episode:
    if current := episodes.current_id(tx, episode_id):
        return episodes.by_id(tx, current)
    if retrieval := retrieval_episode(tx, episode_id):
        return retrieval
    raise NotFoundError(f"There is no episode {episode_id}: take an id from a citation or a hit.")


def newest_episodes(
    tx: Transaction, limit: int, offset: int, channel: str | None, intent: str | None
) -> list[Episode]:
    if intent not in (None, *Intent):
        raise InputError(f"{intent!r} is not an intent: use one of {', '.join(Intent)}.")
    named = {each.id for each in directory.all_channels(tx) if each.answers_to(channel)} if channel else None
    return episodes.newest(tx, channel_ids=named, intent=intent, limit=max(limit, 0), offset=max(offset, 0))


def channel_names(tx: Transaction) -> list[str]:
    return sorted({channel.name for channel in directory.all_channels(tx)})


def extent(tx: Transaction) -> Extent:
    return Extent(*map(moments.to_datetime, (episodes.earliest_at(tx), episodes.latest_at(tx))))


def status(tx: Transaction, store: str) -> Status:
    totals, covered = authorship.totals(tx), extent(tx)
    return Status(
        store=store,
        group=tx.group.name,
        time_zone=tx.group.time_zone,
        messages=totals.messages,
        episodes=episodes.count(tx),
        channels=totals.channels,
        people=totals.people,
        first_message_at=covered.first,
        last_message_at=covered.last,
        embedding_model=tx.group.encoder,
        pending_vectors=sum(
            part.passage_count - part.vector_count for part in (tx.group, partition.reading(tx).group)
        ),
        pending_sleep=changes.count(tx, Consumer.SLEEP),
    )
