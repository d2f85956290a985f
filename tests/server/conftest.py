import pytest
from http_server import in_process


@pytest.fixture
def owner(db):
    with in_process(db) as api:
        yield api


@pytest.fixture
def guest(owner):
    return owner.using(None)


@pytest.fixture
def handover(owner):
    """Dana owned billing, and Omar does."""
    for name, at in (("Dana", "2026-01-05"), ("Omar", "2026-03-09")):
        fact = {"subject": name, "predicate": "owns", "object": "billing"}
        owner.post("facts", {**fact, "author": "Sam", "at": at})
