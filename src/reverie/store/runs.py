"""The record of sleep runs."""

from dataclasses import dataclass, field

from sqlalchemy import select

from reverie.store.schema import runs
from reverie.store.transaction import Transaction


@dataclass
class Diff:
    """Periods, each by the id of the assertion that opens it, and the ids of new nodes."""

    opened: list[int] = field(default_factory=list)
    closed: list[int] = field(default_factory=list)
    revived: list[int] = field(default_factory=list)
    nodes: list[int] = field(default_factory=list)

    def extend(self, later: "Diff") -> None:
        for name, ids in vars(later).items():
            getattr(self, name).extend(ids)


@dataclass
class StoredRun:
    started_at: int
    id: int | None = None
    finished_at: int | None = None
    episodes: int = 0
    failures: list[str] = field(default_factory=list)
    diff: Diff = field(default_factory=Diff)


def save(tx: Transaction, run: StoredRun) -> None:
    run.id = run.id or tx.group.new_id()
    tx.upsert(runs, [{**vars(run), "diff": vars(run.diff)}])


def latest(tx: Transaction, limit: int) -> list[StoredRun]:
    rows = tx.rows(select(runs).where(tx.owns(runs.c.id)).order_by(runs.c.id.desc()).limit(limit))
    return [StoredRun(**{**row._asdict(), "diff": Diff(**row.diff)}) for row in rows]
