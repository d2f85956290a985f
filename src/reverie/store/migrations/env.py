"""Alembic's entry point: runs the migrations inside the transaction that `migrate` opened."""

from alembic import context

from reverie.store.migrate import VERSION_TABLE

context.configure(
    connection=context.config.attributes["connection"], version_table=VERSION_TABLE, render_as_batch=True
)
context.run_migrations()
