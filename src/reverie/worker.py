"""Embeds and sleeps in the background, for every group of a store."""

import logging
import threading
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from reverie import moments
from reverie.errors import ModelError, ReverieError, StoreError
from reverie.memory import Memory
from reverie.records import Progress
from reverie.settings import Settings
from reverie.store import workers
from reverie.store.changes import Consumer
from reverie.store.database import Database
from reverie.store.scale.following import COPIES
from reverie.store.workers import Backlog

DEFAULT_INTERVAL = 5.0

_CONSUMERS = (Consumer.VECTORS, Consumer.SLEEP, Consumer.NAMES, Consumer.SCRUB, *COPIES)
_BEAT_SECONDS = 15
_DEAD_AFTER = 4 * _BEAT_SECONDS * moments.SECOND
_LONGEST_WAIT_SECONDS = 60  # for a group that is never quiet
_RETRY_SECONDS = 300  # for work that a sleep left undone
_AGEING_SECONDS = 6 * 3_600

log = logging.getLogger("reverie")


class StoppedError(ReverieError):
    """Raised from a progress callback, which long work calls only between transactions."""

    def __init__(self) -> None:
        super().__init__("The process was stopped: what was done is kept, so start the work again.")


@dataclass(frozen=True, slots=True)
class Heartbeat:
    workers: int
    last_at: datetime | None


def heartbeat(database: Database) -> Heartbeat:
    """The workers that are alive, in any process."""
    with database.transaction(write=False) as connection:
        beats = workers.heartbeats(connection, moments.now() - _DEAD_AFTER)
    return Heartbeat(len(beats), moments.to_datetime(max(beats, default=None)))


class _Visit(NamedTuple):
    revision: int | None
    at: float


class Worker:
    """Looks for work every `interval` seconds. A group is taken once nobody wrote to it for that long."""

    def __init__(self, database: Database, settings: Settings, interval: float = DEFAULT_INTERVAL) -> None:
        self._database = database
        self._settings = settings
        self._interval = interval
        self._name = uuid.uuid4().hex
        self._stopping = threading.Event()
        self._seen: dict[str, Backlog] = {}
        self._visits: dict[str, _Visit] = {}

    def run(self) -> None:
        """Returns after `stop`."""
        beating = threading.Thread(target=self._beat, name="heartbeat", daemon=True)
        beating.start()
        while not self._stopping.wait(self._interval):
            try:
                self._round()
            except StoreError as error:
                log.warning(str(error))
        beating.join()

    def stop(self) -> None:
        """The batch in hand is finished first."""
        self._stopping.set()

    def _round(self) -> None:
        with self._database.transaction(write=False) as connection:
            backlogs = workers.backlogs(connection, _CONSUMERS)
        for group, backlog in backlogs.items():
            if not self._stopping.is_set() and self._is_due(group, backlog):
                with workers.claim(self._database, group) as is_ours:
                    if is_ours and self._tend(group):
                        self._visits[group] = _Visit(backlog.revision, time.monotonic())
        self._seen = backlogs

    def _is_due(self, group: str, backlog: Backlog) -> bool:
        visit = self._visits.setdefault(group, _Visit(None, time.monotonic()))
        waited = time.monotonic() - visit.at
        if not backlog.has_work:
            return waited > _AGEING_SECONDS
        if backlog.revision == visit.revision:
            return waited > _RETRY_SECONDS
        if backlog == self._seen.get(group):
            return True
        if group not in self._seen or not self._seen[group].has_work:
            self._visits[group] = visit._replace(at=time.monotonic())
            return False
        return waited > _LONGEST_WAIT_SECONDS

    def _tend(self, group: str) -> bool:
        """False if it should be tried again soon. One group's fault must not stop the others' upkeep."""
        try:
            memory = Memory(self._database, group, settings=self._settings)
            try:
                memory.embed(self._check)
            except ModelError as error:  # facts need no vectors
                log.warning("%s", error)
            run = memory.sleep(self._check)
            log.info("slept", extra={"group": group, "episodes": run.episodes, "failures": len(run.failures)})
        except StoppedError:
            return False
        except StoreError as error:
            log.warning(str(error), extra={"group": group})
            return False
        except Exception:
            log.exception("upkeep failed", extra={"group": group})
        return True

    def _check(self, _: Progress) -> None:
        if self._stopping.is_set():
            raise StoppedError

    def _beat(self) -> None:
        while not self._stopping.is_set():
            with suppress(StoreError), self._database.transaction(write=True) as connection:
                workers.remove_silent(connection, moments.now() - _DEAD_AFTER)
                workers.beat(connection, self._name, moments.now())
            self._stopping.wait(_BEAT_SECONDS)
        with suppress(StoreError), self._database.transaction(write=True, wait=False) as connection:
            workers.leave(connection, self._name)
