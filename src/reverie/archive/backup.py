"""A copy of a whole SQLite store, from one snapshot."""

import os

from reverie.archive import files
from reverie.errors import InputError
from reverie.records import ExportReport
from reverie.store.scope import Scope


def back_up(scope: Scope, to: str | os.PathLike[str], *, overwrite: bool) -> ExportReport:
    if scope.reader is not None:
        raise InputError(
            "A backup holds every group and channel: make it without a reader, or export instead."
        )
    if not scope.database.is_sqlite:
        raise InputError(
            "PostgreSQL has its own backups: run `pg_dump --format=custom` on the database, "
            "or `reverie export` for one group."
        )
    path = files.named(to)
    with files.replacing(path, scope.database.path, overwrite=overwrite, is_backup=True) as draft:
        scope.database.copy_to(draft)
        size = draft.stat().st_size
    return ExportReport("backup", str(path), size, restores_whole=True)
