"""pgvector: sign codes under an HNSW index, in a table for each large group, so that none crowds another."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import BigInteger, Connection, TableClause, column, delete, func, select, table, text
from sqlalchemy.exc import ProgrammingError

from reverie.errors import StoreError
from reverie.store.changes import Consumer
from reverie.store.filters import MessageFilter
from reverie.store.scale import following
from reverie.store.scale.protocols import Points, failing_as
from reverie.store.transaction import Transaction

if TYPE_CHECKING:
    from reverie.store.database import Database

_ABOUT = ("id", "channel_id", "author_id", "at")
_WIDEST_SEARCH = 1_000  # pgvector's limit; the iterative scan goes on from there
_VERSION = text("SELECT extversion FROM pg_extension WHERE extname = 'vector'")
_OLDEST_VERSION = [0, 8]  # which added iterative scans
# Planned for its own filter, a selective search takes a B-tree and is exact, and any other takes the graph.
_TUNING = text(
    "SELECT set_config('hnsw.ef_search', :width, true), "
    "set_config('hnsw.iterative_scan', 'relaxed_order', true), "
    "set_config('plan_cache_mode', 'force_custom_plan', true)"
)


class Hnsw:
    def __init__(self, database: "Database") -> None:
        self._database = database

    def version(self) -> str | None:
        """Of pgvector, if it is installed in this database and recent enough."""
        with self._database.transaction(write=False) as connection:
            found: str | None = connection.scalar(_VERSION)
        return found if found and [int(part) for part in found.split(".")[:2]] >= _OLDEST_VERSION else None

    def install(self) -> bool:
        """Whether pgvector can be used. The server may lack it, and the role the right to add it."""
        try:
            with self._database.transaction(write=True) as connection:
                connection.exec_driver_sql("CREATE EXTENSION IF NOT EXISTS vector")
        except StoreError:
            return False
        return self.version() is not None

    def nearest(
        self, tx: Transaction, query: NDArray[np.float32], limit: int, only: MessageFilter
    ) -> NDArray[np.int64]:
        codes = _table(following.keys(tx)[Consumer.HNSW])
        distance = text("signs <~> CAST(:code AS varbit)").bindparams(code=_bits(query[None])[0])
        wanted = select(codes.c.id).where(only.by_columns().condition(codes)).order_by(distance).limit(limit)
        # Leaving the savepoint undoes the tuning, and keeps a failure from ending the reader's transaction.
        with failing_as("pgvector", "its tables", ProgrammingError), closing(tx.connection.begin_nested()):
            tx.value(_TUNING, width=str(min(limit, _WIDEST_SEARCH)))
            return np.array(tx.values(wanted), np.int64)

    def replace(self, key: int, pages: Iterable[Points]) -> None:
        """Indexing a full table is several times faster than filling an indexed one."""
        name, is_made = _table(key).name, False
        with self._writing(key) as connection:
            run = connection.exec_driver_sql
            run(f"DROP TABLE IF EXISTS {name}")
            for page in pages:
                if not is_made:
                    about = ", ".join(f"{each} bigint NOT NULL" for each in _ABOUT)
                    run(f"CREATE TABLE {name} ({about}, signs bit({page.vectors.shape[1]}) NOT NULL)")
                    is_made = True
                _insert(connection, name, page)
            if is_made:
                run(f"ALTER TABLE {name} ADD PRIMARY KEY (id)")
                for each in _ABOUT[1:]:
                    run(f"CREATE INDEX ON {name} ({each})")
                run(f"CREATE INDEX ON {name} USING hnsw (signs bit_hamming_ops)")
                run(f"ANALYZE {name}")

    def update(self, key: int, stored: Points, gone: Sequence[int]) -> None:
        codes = _table(key)
        with self._writing(key) as connection:
            connection.execute(delete(codes).where(codes.c.id.in_([*gone, *stored.about[:, 0].tolist()])))
            _insert(connection, codes.name, stored)

    def count(self, key: int) -> int:
        codes = _table(key)
        with self._database.transaction(write=False) as connection:
            if not connection.scalar(select(func.to_regclass(codes.name))):
                return 0
            return connection.execute(select(func.count()).select_from(codes)).scalar_one()

    @contextmanager
    def _writing(self, key: int) -> Iterator[Connection]:
        with self._database.transaction(write=True) as connection:
            connection.execute(select(func.pg_advisory_xact_lock(key)))
            yield connection


@lru_cache(256)
def _table(key: int) -> TableClause:
    return table(f"hnsw_{key:x}", *(column(name, BigInteger) for name in _ABOUT))


def _insert(connection: Connection, name: str, points: Points) -> None:
    arrays = ", ".join(["CAST(%s AS bigint[])"] * len(_ABOUT))
    connection.exec_driver_sql(
        f"INSERT INTO {name} SELECT * FROM unnest({arrays}, CAST(%s AS varbit[]))",
        (*points.about.T.tolist(), _bits(points.vectors)),
    )


def _bits(vectors: NDArray[Any]) -> list[str]:
    return [row.tobytes().decode() for row in (vectors > 0).astype(np.uint8) + ord("0")]
