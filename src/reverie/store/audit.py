"""The audit log. An entry holds no stored text, so it can outlast what it is about."""

from sqlalchemy import insert, select

from reverie import moments
from reverie.records import AuditEntry
from reverie.store.schema import audit
from reverie.store.transaction import Transaction


def note(
    tx: Transaction, action: str, item_id: int | None = None, *, count: int = 1, author: str | None = None
) -> None:
    """In the transaction of the act itself, so that neither can be without the other."""
    actor = tx.reader_name or (author and tx.group.redact(author))
    entry = {"at": moments.now(), "action": action, "actor": actor, "item_id": item_id}
    tx.run(insert(audit).values(group_name=tx.group.name, count=count, **entry))


def latest(tx: Transaction, limit: int, offset: int) -> list[AuditEntry]:
    query = select(audit).where(audit.c.group_name == tx.group.name).order_by(audit.c.id.desc())
    return [
        AuditEntry(moments.to_datetime(row.at), row.action, row.actor, row.item_id, row._mapping["count"])
        for row in tx.rows(query.limit(limit).offset(offset))
    ]
