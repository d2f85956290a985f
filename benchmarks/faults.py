"""Eight processes write to one store while one is killed at random. docs/operations.md gives the method.

python -m benchmarks.faults [--postgres URL] [--kills N] [--writers N] [--messages N] [--seed N]
"""

import argparse
import multiprocessing
import os
import random
import re
import signal
import sqlite3
import sys
import tempfile
import threading
import time
import uuid
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from itertools import cycle, islice
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from sqlalchemy import Engine, event, make_url

from benchmarks.corpora import Line, json_lines, write_lines
from reverie import Memory, NotFoundError, ReverieError
from reverie.models import local_encoder

_HISTORY = Path(__file__).with_name("histories") / "studio"
_FIRST_FORMAT = Path(__file__).parents[1] / "tests" / "store" / "formats" / "0001.zip"
_GROUP, _OLD_GROUP = "faults", "team"
_STEPS = ("create", "upgrade", "import", "sleep", "forget")
_WRITING = re.compile(r"\s*(?:INSERT|UPDATE|DELETE|CREATE|ALTER|DROP|VACUUM|PRAGMA (?:wal_|journal_))")
_LONGEST_DELAY = 0.002  # seconds after a statement starts, so that some kills fall within it or its commit
_QUESTIONS = 12
_PRELOADED = [  # so that a writer is soon replaced
    "alembic.command",
    "reverie.archive.importing",
    "reverie.memory",
    "reverie.sources.recognition",
    "tokenizers",
]
_PROCESSES = multiprocessing.get_context("forkserver")


class Aim(NamedTuple):
    step: str
    statement: int
    delay: float


@dataclass(frozen=True)
class Job:
    """One writer's share: import `lines`, leave a note, sleep, forget a line and the note, import again."""

    number: int
    lines: Sequence[Line]
    file: Path
    store: str = ""
    opening: str = "create"
    aim: Aim | None = None
    inherited: "Receipts | None" = None  # from the writer that died on this job

    @property
    def secret(self) -> str:
        return f"zanzibar{self.number}quokka"

    @property
    def doomed(self) -> tuple[str, str]:
        return self.lines[len(self.lines) // 2]["id"], f"secret-{self.number}"


@dataclass
class Receipts:
    """What a writer had been told when it finished or died."""

    step: str = ""
    stored: set[str] = field(default_factory=set)
    forgetting: set[str] = field(default_factory=set)
    forgotten: set[str] = field(default_factory=set)
    statements: Counter[str] = field(default_factory=Counter)
    error: str | None = None
    is_done: bool = False


class Shift:
    """One job in a writer's process. Each acknowledgement leaves the process before the next step."""

    def __init__(self, job: Job, pipe: Connection) -> None:
        self._job, self._pipe, self._receipts = job, pipe, job.inherited or Receipts()

    def run(self) -> None:
        event.listen(Engine, "before_cursor_execute", watch := self._watch)
        try:
            self._work()
        except ReverieError as error:
            self._receipts.error = str(error)
        event.remove(Engine, "before_cursor_execute", watch)
        if self._job.aim:
            time.sleep(10 * _LONGEST_DELAY)  # a kill that is on its way belongs to this job
        self._receipts.is_done = True
        self._begin("")

    def _work(self) -> None:
        job, receipts = self._job, self._receipts
        receipts.step = job.opening
        with Memory(job.store, _GROUP) as memory:
            self._begin("import")
            memory.import_path(job.file)
            receipts.stored |= {line["id"] for line in job.lines}
            for kind, text in (("note", f"Locker {job.number} is free."), ("secret", job.secret)):
                self._begin("import")
                name = f"{kind}-{job.number}"
                if name not in receipts.stored:
                    memory.remember(text, source_id=name, at=f"2026-01-01T09:{job.number:02}", thread=name)
                receipts.stored.add(name)
            self._begin("sleep")
            memory.sleep()
            for name in job.doomed:
                receipts.forgetting.add(name)
                self._begin("forget")
                with suppress(NotFoundError):  # by the writer that this one stands in for
                    memory.forget(source_id=name)
                receipts.forgotten.add(name)
            self._begin("import again")
            memory.import_path(job.file)

    def _begin(self, step: str) -> None:
        self._receipts.step = step
        self._pipe.send(self._receipts)

    def _watch(self, _connection: object, _cursor: object, statement: str, *_: object) -> None:
        if not _WRITING.match(statement):
            return
        step, aim = self._receipts.step, self._job.aim
        self._receipts.statements[step] += 1
        if self._receipts.statements.total() == 1:
            self._begin(step)
        if aim and (aim.step, aim.statement) == (step, self._receipts.statements[step]):
            threading.Timer(aim.delay, os.kill, [os.getpid(), signal.SIGKILL]).start()


def _serve(pipe: Connection) -> None:
    # A quantised model's vector varies a little with its batch, which would hide a real change in search.
    local_encoder._BATCH_TOKENS = 1
    with suppress(EOFError):
        while True:
            Shift(pipe.recv(), pipe).run()


class Writer:
    """A process that lives from round to round, so that the models load once, and is replaced if killed."""

    def __init__(self) -> None:
        self._spawn()

    def start(self, job: Job) -> None:
        self._receipts = Receipts()
        self._pipe.send(job)

    def await_news(self) -> bool:
        """False once the process is dead."""
        try:
            self._receipts = self._pipe.recv()
        except EOFError:
            return False
        return True

    def finish(self) -> Receipts:
        while not self._receipts.is_done:
            if not self.await_news():
                self._process.join()
                if self._process.exitcode != -signal.SIGKILL:
                    self._receipts.error = f"it crashed with status {self._process.exitcode}"
                self._spawn()
                break
        return self._receipts

    def close(self) -> None:
        self._pipe.close()
        self._process.join()

    def _spawn(self) -> None:
        self._pipe, theirs = _PROCESSES.Pipe()
        self._process = _PROCESSES.Process(target=_serve, args=[theirs], daemon=True)
        self._process.start()
        theirs.close()


@contextmanager
def new_store(postgres: str | None, opening: str) -> Iterator[str]:
    if postgres:
        import psycopg

        name = f"reverie_faults_{uuid.uuid4().hex}"
        with psycopg.connect(postgres, autocommit=True) as server:
            server.execute(f"CREATE DATABASE {name}")
            try:
                yield make_url(postgres).set(database=name).render_as_string(hide_password=False)
            finally:
                server.execute(f"DROP DATABASE {name} WITH (FORCE)")
    else:
        with tempfile.TemporaryDirectory() as folder, ZipFile(_FIRST_FORMAT) as fixture:
            yield fixture.extract("store.db", folder) if opening == "upgrade" else str(Path(folder, "new.db"))


def stored_texts(memory: Memory) -> dict[str, str]:
    return {said.source_id: said.text for episode in memory.episodes(10**6) for said in episode.messages}


def facts_of(memory: Memory) -> list[str]:
    return sorted(
        f"{fact.subject} {fact.predicate} {fact.object} {fact.valid_at} {fact.invalid_at} "
        f"{sorted((cited.source_id, cited.quote) for cited in fact.evidence)}"
        for fact in memory.facts(history=True)
    )


def final_state(store: str) -> dict[str, object]:
    questions = [each["question"] for each in islice(json_lines(_HISTORY / "questions.jsonl"), _QUESTIONS)]
    with Memory(store, _GROUP) as memory, Memory(store, _OLD_GROUP) as old:
        memory.sleep()
        status = memory.status()
        return {
            "messages": stored_texts(memory),
            "facts": facts_of(memory),
            "searches": [[hit.source_id for hit in memory.search(question)] for question in questions],
            "pending work": (status.pending_vectors, status.pending_sleep),
            "older group": (stored_texts(old), facts_of(old)),
        }


def broken_promises(job: Job, receipts: Receipts, stored: set[str]) -> Iterator[str]:
    if receipts.error:
        yield f"writer {job.number} failed: {receipts.error}"
    if lost := receipts.stored - receipts.forgetting - stored:
        yield f"acknowledged writes were lost: {sorted(lost)}"
    if back := receipts.forgotten & stored:
        yield f"forgotten messages came back: {sorted(back)}"
    if job.doomed[1] in receipts.forgotten and "://" not in job.store:
        files = Path(job.store).parent.iterdir()
        if any(job.secret.encode() in file.read_bytes() for file in files):
            yield f"the forgotten text of writer {job.number} is on disk"


def damage(store: str) -> Iterator[str]:
    if "://" not in store:
        with closing(sqlite3.connect(store)) as connection:
            if (verdict := connection.execute("PRAGMA integrity_check").fetchone()[0]) != "ok":
                yield f"the file is damaged: {verdict}"


class Trial:
    def __init__(self, writers: Sequence[Writer], jobs: Sequence[Job], postgres: str | None) -> None:
        self._writers, self._jobs, self._postgres = writers, jobs, postgres
        self._expected: dict[str, dict[str, object]] = {}
        self.statements = Counter[str]()  # the most that one writer makes in each step
        self.kills = Counter[str]()
        self.acknowledged = Counter[str]()
        self.rounds = 0
        self.faults = 0

    def run_undisturbed(self, opening: str) -> None:
        """One process does every job in turn."""
        with new_store(self._postgres, opening) as store:
            for job in self._jobs:
                self.statements |= self._alone(replace(job, store=store, opening=opening)).statements
            self._expected[opening] = final_state(store)

    def run_disturbed(self, victim: int, aim: Aim) -> Receipts:
        """Returns the victim's receipts."""
        self.rounds += 1
        opening = "upgrade" if aim.step == "upgrade" else "create"
        with new_store(self._postgres, opening) as store:
            jobs = [replace(job, store=store, opening=opening) for job in self._jobs]
            self._writers[victim].start(replace(jobs[victim], aim=aim))
            self._writers[victim].await_news()  # or another would do the migration that it is to die in
            for writer, job in zip(self._writers, jobs, strict=True):
                if job.number != victim:
                    writer.start(job)
            told = [writer.finish() for writer in self._writers]
            faults = [*self._audit(jobs, told), *damage(store)]
            if not told[victim].is_done:
                self.kills[told[victim].step] += 1
                again = replace(jobs[victim], inherited=told[victim])
                faults += self._audit([again], [self._alone(again)])
            state = final_state(store)
        faults += [f"the {part} differ" for part in state if state[part] != self._expected[opening][part]]
        for fault in faults:
            self.faults += 1
            print(f"{aim}: {fault}", flush=True)
        return told[victim]

    def _alone(self, job: Job) -> Receipts:
        self._writers[0].start(job)
        return self._writers[0].finish()

    def _audit(self, jobs: Sequence[Job], told: Sequence[Receipts]) -> Iterator[str]:
        with Memory(jobs[0].store, _GROUP) as memory:
            stored = set(stored_texts(memory))
        for job, receipts in zip(jobs, told, strict=True):
            if receipts.is_done:
                self.acknowledged.update(writes=len(receipts.stored), forgets=len(receipts.forgotten))
            yield from broken_promises(job, receipts, stored)


def run(postgres: str | None, kills: int, writers: int, messages: int, seed: int) -> Trial:
    _PROCESSES.set_forkserver_preload(_PRELOADED)
    chance, lines = random.Random(seed), list(islice(json_lines(_HISTORY / "messages.jsonl"), messages))
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        shares = [lines[number::writers] for number in range(writers)]
        jobs = [Job(at, share, write_lines(folder / f"{at}.jsonl", share)) for at, share in enumerate(shares)]
        trial = Trial([stack.enter_context(closing(Writer())) for _ in jobs], jobs, postgres)
        for opening in ("create",) if postgres else ("create", "upgrade"):
            trial.run_undisturbed(opening)
        steps = cycle(step for step in _STEPS if trial.statements[step])
        for step in islice(steps, kills):
            most, has_survived = trial.statements[step], True
            while has_survived:  # as it does if the others leave it too little to do
                aim = Aim(step, chance.randint(1, most), chance.uniform(0, _LONGEST_DELAY))
                victim = trial.run_disturbed(chance.randrange(writers), aim)
                most, has_survived = max(1, victim.statements[step]), victim.is_done
            print(f"killed in {victim.step}, {trial.faults} faults so far", file=sys.stderr, flush=True)
    return trial


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--postgres", metavar="URL", help="a server on which databases may be created")
    for name, default in {"kills": 50, "writers": 8, "messages": 32, "seed": 0}.items():
        parser.add_argument(f"--{name}", type=int, default=default, metavar="N")
    trial = run(**vars(parser.parse_args()))
    print(f"{trial.rounds} rounds\nkills: {dict(trial.kills)}\nacknowledged: {dict(trial.acknowledged)}")
    print(f"{trial.faults} faults")
    sys.exit(bool(trial.faults))


if __name__ == "__main__":
    main()
