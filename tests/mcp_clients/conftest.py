import pytest

from reverie import Memory


@pytest.fixture
def team(sqlite_db, jsonl):
    """Dana owns billing, and only Ines knows who owns payroll."""
    with Memory(sqlite_db, "acme") as memory:
        said = {"channel": "board", "private": True, "members": ["Ines"], "author": "Ines", "text": "Hello"}
        memory.import_path(jsonl(said), include_private=True)
        memory.state("Dana", "owns", "billing", author="Sam", at="2026-01-05")
        memory.state("Quentin", "owns", "payroll", author="Ines", at="2026-01-06", channel="board")
        yield memory
