"""Reads back what an edited export restored: JSON of the wrong shape would fail only when it is used."""

from collections import deque

from reverie.archive import markdown
from reverie.chat.journal import Journal
from reverie.skills import workbench
from reverie.sleep import cycle
from reverie.store import chats, runs, skills
from reverie.store.scope import Scope
from reverie.store.transaction import Transaction


def is_readable(scope: Scope, tx: Transaction) -> bool:
    journal = Journal(scope, silence=0)
    try:
        deque(markdown.document(scope, tx), maxlen=0)
        workbench.shown(tx, skills.versions(tx))
        for run in runs.latest(tx, tx.group.last_id):
            cycle.describe(tx, run)
        for thread in (thread for chat in journal.trees(tx, chats.everyones(tx)) for thread in chat.threads):
            for entry in chats.entries(tx, thread.id):
                journal.shown(entry)
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        return False
    return True
