from datetime import UTC, datetime, timedelta

import pytest

from reverie import Memory

START = datetime(2025, 3, 4, 9, tzinfo=UTC)
WORK = {"owns", "assigned_to", "due", "blocks", "depends_on", "decided"}


@pytest.fixture
def hear(sqlite_db, jsonl):
    """Sleeps on a thread of (author, text) or (author, text, day), and returns every period of its facts."""

    def hear(*said, channel="team", **fields):
        lines = [
            {
                "id": f"m{number}",
                "channel": channel,
                "thread": "m0",
                "author": author,
                "text": text,
                "at": (START + timedelta(days=sum(day), minutes=number)).isoformat(),
                **fields,
            }
            for number, (author, text, *day) in enumerate(said)
        ]
        with Memory(sqlite_db) as memory:
            memory.import_path(jsonl(*lines), embed=False)
            memory.sleep()
            return [fact for fact in memory.facts("2026-01-01", history=True) if fact.predicate in WORK]

    return hear
