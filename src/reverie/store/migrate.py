"""Brings a database to the current format, and refuses what it does not know without touching it."""

import os
import threading
from pathlib import Path

from sqlalchemy import Connection, column, func, inspect, select, table

from reverie.errors import StoreError
from reverie.settings import Settings, default_database
from reverie.store.database import Database

FORMAT = "0002"
VERSION_TABLE = "reverie_format"

_MIGRATION_LOCK = 0x5245_5645  # any number that other applications do not use
_ALEMBIC_IN_USE = threading.Lock()  # it keeps its state in module globals


def open_store(location: str | os.PathLike[str] | None, settings: Settings | None = None) -> Database:
    database = Database(default_database() if location is None else location, settings)
    try:
        migrate(database)
    except BaseException:
        database.close()
        raise
    return database


def migrate(database: Database) -> None:
    with database.transaction(write=False) as connection:
        found = _format_of(connection, database)
    if found == FORMAT:
        return
    try:
        _upgrade(database)
    except StoreError as error:
        if found is None:
            raise
        raise StoreError(f"Format {found} must be upgraded to {FORMAT} before any use. {error}") from error


def _upgrade(database: Database) -> None:
    # Alembic takes longer to import than most commands take to run.
    from alembic import command
    from alembic.config import Config

    database.use_write_ahead_log()
    with database.transaction(write=True) as connection:
        if not database.is_sqlite:
            connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        config = Config(attributes={"connection": connection})
        config.set_main_option(
            "script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%")
        )
        with _ALEMBIC_IN_USE:
            command.upgrade(config, FORMAT)


def _format_of(connection: Connection, database: Database) -> str | None:
    tables = inspect(connection).get_table_names()
    if VERSION_TABLE not in tables:
        if tables:
            raise StoreError(f"{database.name} is another program's database: point --db at a new one.")
        return None
    found: str | None = connection.scalar(select(table(VERSION_TABLE, column("version_num"))))
    if found is None:
        raise StoreError(f"The store {database.name} has lost its format number: restore a backup.")
    if found > FORMAT:
        raise StoreError(
            f"The store {database.name} has format {found}, newer than this program's {FORMAT}: "
            "upgrade Reverie."
        )
    return found
