"""Adds fingerprints, and the indexes and tallies that keep a large store quick.

A message that was stored before gets its fingerprint when it is next imported.
"""

import sqlalchemy as sa
from alembic import op

from reverie.language.names import headings

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "fingerprints",
        sa.Column("message_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("mark", sa.LargeBinary(), autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("message_id", "mark"),
        sqlite_with_rowid=False,
    )
    op.create_index("fingerprints_by_mark", "fingerprints", ["mark"])
    # Experience may now move to a bucket, so content that starts with a stub's mark has it doubled.
    double = sa.text("UPDATE experience SET content = :mark || content WHERE substr(content, 1, 1) = :mark")
    op.execute(double.bindparams(mark="\ufdd0"))
    op.create_index("edges_by_origin", "edges", ["origin"])
    op.create_index("people_by_key", "people", ["group_id", "key"])
    _file_people()
    _tally_authors()


def _file_people() -> None:
    person_names = op.create_table(
        "person_names",
        sa.Column("group_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("heading", sa.Text(), primary_key=True),
        sa.Column("person_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sqlite_with_rowid=False,
    )
    people = op.get_bind().execute(
        sa.text("SELECT id, group_id, name, aliases FROM people").columns(aliases=sa.JSON)
    )
    op.bulk_insert(
        person_names,
        [
            {"group_id": person.group_id, "heading": heading, "person_id": person.id}
            for person in people
            for heading in headings(person.name, person.aliases)
        ],
    )
    op.create_index("person_names_by_person", "person_names", ["person_id"])


def _tally_authors() -> None:
    op.create_table(
        "authorship",
        sa.Column("group_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("author_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("channel_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("messages", sa.BigInteger(), nullable=False),
        sqlite_with_rowid=False,
    )
    op.execute(
        "INSERT INTO authorship (group_id, author_id, channel_id, messages) "
        "SELECT channel_id >> 32, coalesce(author_id, 0), channel_id, count(*) FROM messages GROUP BY 2, 3"
    )
