"""Bundles messages into episodes. The result depends on the messages alone, not on when each was imported."""

import time
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from reverie.awake.observe import PROVIDER, observe
from reverie.moments import SECOND, UNDATED
from reverie.store import changes, episodes, messages
from reverie.store.changes import Consumer
from reverie.store.episodes import Lane, Member, Place
from reverie.store.transaction import Transaction

_SILENCE = 30 * 60 * SECOND
# Talk that never falls silent is cut at a pause once it is long, and anywhere once it is very long.
_PAUSE = 3 * 60 * SECOND
_LONG_RUN, _LONGEST_RUN, _LONGEST_THREAD = 40, 100, 200

_FOLLOWERS = (Consumer.VECTORS, Consumer.SLEEP, Consumer.CHAT_MODEL)


def ends_episode(size: int, previous_at: int, next_at: int, *, threaded: bool) -> bool:
    if threaded:
        return size >= _LONGEST_THREAD
    gap = next_at - previous_at
    return gap > _SILENCE or size >= (_LONG_RUN if gap > _PAUSE else _LONGEST_RUN)


def rebundle(tx: Transaction, touched: Mapping[Lane, Iterable[Place]], vacated: Iterable[int] = ()) -> None:
    """Updates the episodes around the places where messages came, changed or went.

    `vacated` names the episodes that messages were taken from.
    """
    former = set(vacated)
    bundles: list[tuple[Lane, list[Member]]] = []
    for lane, places in touched.items():
        for run in _runs_around(tx, lane, places):
            former.update(member.episode_id for member in run if member.episode_id)
            bundles.append((lane, run))
    messages.amend(tx, {member: place for _, run in bundles for member, place in _moves(run)})
    rows = list(_observed(bundles))
    episodes.save(tx, rows)
    changes.record(tx, _FOLLOWERS, {row["id"]: row["ended_at"] for row in rows})
    emptied = episodes.remove_empty(tx, former - {row["id"] for row in rows})
    changes.record(tx, _FOLLOWERS, dict.fromkeys(emptied, UNDATED))


def _runs_around(tx: Transaction, lane: Lane, places: Iterable[Place]) -> Iterator[list[Member]]:
    """The episodes that differ from those stored. Each walk stops where old and new cuts meet again."""
    pending = sorted(set(places), reverse=True)
    while pending:
        first = pending[-1]
        run: list[Member] = []
        is_touched = False
        for member in episodes.members_around(tx, lane, first):
            place = (member.at, member.id)
            while pending and pending[-1] < place:
                pending.pop()
                is_touched = True
            if run and ends_episode(len(run), run[-1].at, member.at, threaded=bool(lane.thread)):
                if is_touched or member.position or any(_moves(run)):
                    yield run
                run, is_touched = [], False
                if place > first and member.position == 0 and (not pending or pending[-1] > place):
                    break
            run.append(member)
        else:
            pending.clear()
            if run:
                yield run


def _episode_id(run: list[Member]) -> int:
    """The id of the member stored first, so that late replies never change it."""
    return min(member.anchor or member.id for member in run)


def _moves(run: list[Member]) -> Iterator[tuple[int, dict[str, int]]]:
    episode_id = _episode_id(run)
    for position, member in enumerate(run):
        if (member.episode_id, member.position) != (episode_id, position):
            yield member.id, {"episode_id": episode_id, "position": position}


def _observed(bundles: list[tuple[Lane, list[Member]]]) -> Iterator[dict[str, Any]]:
    started = time.perf_counter()
    observations = observe([[member.text for member in run] for _, run in bundles])
    elapsed = (time.perf_counter() - started) * 1000
    total = sum(len(run) for _, run in bundles)
    for (lane, run), observation in zip(bundles, observations, strict=True):
        yield {
            "id": _episode_id(run),
            "channel_id": lane.channel_id,
            "started_at": run[0].at,
            "ended_at": max((member.at for member in run if member.at != UNDATED), default=UNDATED),
            "intent": observation.intent,
            "salience": observation.salience,
            "summary": observation.summary,
            "mentions": observation.mentions,
            "tags": observation.tags,
            "provider": PROVIDER,
            "milliseconds": round(elapsed * len(run) / total, 3),
        }
