"""Long work that a request starts and later requests watch. Jobs live in the process that took them."""

import logging
import threading
import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http import HTTPStatus
from typing import Literal, NamedTuple

from reverie.errors import NotFoundError, ReverieError, told_remotely
from reverie.records import ImportReport, OnProgress, Progress, SleepRun
from reverie.server.errors import RefusedError
from reverie.worker import StoppedError

_AT_ONCE = 2
_MOST_UNFINISHED = 8  # for each owner
_MOST_KEPT = 200

log = logging.getLogger("reverie")


@dataclass(slots=True)
class Job:
    """`report` is there once an export has been read, and `run` from sleep until the next correction."""

    id: str
    kind: Literal["preview", "import", "sleep"]
    state: Literal["queued", "running", "done", "failed"] = "queued"
    progress: Progress | None = None
    report: ImportReport | None = None
    run: SleepRun | None = None
    error: str | None = None

    @property
    def is_over(self) -> bool:
        return self.state in ("done", "failed")


class Owner(NamedTuple):
    group: str
    reader: str | None


Work = Callable[[Job, OnProgress], None]


class Jobs:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(_AT_ONCE, "job")
        self._jobs: dict[str, tuple[Owner, Job]] = {}
        self._lock = threading.Lock()
        self._stopping = threading.Event()

    def start(self, owner: Owner, kind: Literal["preview", "import", "sleep"], work: Work) -> Job:
        if sum(not job.is_over for job in self.of(owner)) >= _MOST_UNFINISHED:
            raise RefusedError(
                HTTPStatus.TOO_MANY_REQUESTS, f"{_MOST_UNFINISHED} jobs are unfinished: wait for one to end."
            )
        job = Job(uuid.uuid4().hex, kind)
        with self._lock:
            for old in [id_ for id_, (_, each) in self._jobs.items() if each.is_over][:-_MOST_KEPT]:
                del self._jobs[old]
            self._jobs[job.id] = owner, job
        self._threads.submit(self._run, job, work)
        return job

    def of(self, owner: Owner) -> list[Job]:
        """Newest first."""
        with self._lock:
            return [job for whose, job in reversed(self._jobs.values()) if whose == owner]

    def get(self, owner: Owner, job_id: str) -> Job:
        if job := next((job for job in self.of(owner) if job.id == job_id), None):
            return job
        raise NotFoundError("There is no such job on this server: it may have restarted, so start it again.")

    def stop(self) -> None:
        """Each job ends after the batch in hand."""
        self._stopping.set()
        self._threads.shutdown()

    def _run(self, job: Job, work: Work) -> None:
        def on_progress(progress: Progress) -> None:
            if self._stopping.is_set():
                raise StoppedError
            job.progress = progress

        job.state = "running"
        try:
            work(job, on_progress)
            job.state = "done"
        except ReverieError as error:
            job.error, job.state = told_remotely(error), "failed"
        except Exception:
            log.exception("job failed", extra={"kind": job.kind})
            job.error, job.state = "Reverie failed: see the server's log.", "failed"
