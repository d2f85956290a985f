import asyncio
from typing import TypedDict

import pytest
from langgraph.graph import START, StateGraph
from langgraph.store.base import BaseStore
from langgraph.store.memory import InMemoryStore

from reverie import Memory
from reverie.integrations.langgraph import ReverieStore


@pytest.fixture
def store(memory):
    return ReverieStore(memory)


class Turn(TypedDict, total=False):
    note: str
    question: str
    found: str


def remembering_graph(store):
    def step(state: Turn, *, store: BaseStore):
        if "note" in state:
            store.put(("notes",), state["note"][:8], {"text": state["note"]})
            return {}
        return {"found": store.search(("notes",), query=state["question"], limit=1)[0].value["text"]}

    return StateGraph(Turn).add_node(step).add_edge(START, "step").compile(store=store)


def test_a_graph_finds_by_meaning_what_an_earlier_one_stored(db):
    with Memory(db) as memory:
        for note in ("Sam is a vegetarian", "The office closes on Friday"):
            remembering_graph(ReverieStore(memory)).invoke({"note": note})
    with Memory(db) as memory:
        turn = asyncio.run(remembering_graph(ReverieStore(memory)).ainvoke({"question": "food without meat"}))
    assert turn["found"] == "Sam is a vegetarian"


def test_it_answers_as_langgraphs_own_store_does(store):
    def use(store):
        for number, namespace in enumerate([("a",), ("a", "b"), ("a", "b", "c"), ("ab",), ("A", "c")]):
            store.put(
                namespace, "k", {"n": number, "odd": bool(number % 2), "deep": {"x": None, "n": number}}
            )
        store.put(("a",), "b", {"n": 7})
        store.put(("a",), "b", {"n": 8})
        store.put(("gone",), "k", {"n": 0})
        store.delete(("gone",), "k")
        store.delete(("never",), "k")
        searches = [
            store.search(("a",)),
            store.search(("a", "b")),
            store.search((), filter={"odd": True}),
            store.search((), filter={"n": {"$gte": 1, "$lt": 4, "$ne": 2}}),
            store.search((), filter={"deep": {"n": 2}}),
        ]
        return (
            [sorted((item.namespace, item.key, str(item.value)) for item in found) for found in searches],
            store.get(("a",), "b").value,
            store.get(("gone",), "k"),
            len(store.search((), limit=4, offset=3)),
            store.list_namespaces(prefix=("a",)),
            store.list_namespaces(suffix=("*", "c")),
            store.list_namespaces(prefix=("a",), max_depth=2, offset=1),
        )

    assert use(store) == use(InMemoryStore())


def test_replacing_keeps_the_time_of_creation(store):
    store.put(("a",), "k", {"n": 1})
    first = store.get(("a",), "k")
    asyncio.run(store.aput(("a",), "k", {"n": 2}))
    second = store.get(("a",), "k")
    assert second.created_at == first.created_at < second.updated_at


def test_addresses_are_redacted_and_still_tell_users_apart(sqlite_db, disk_bytes):
    with Memory(sqlite_db) as memory:
        store = ReverieStore(memory)
        for user in ("ann", "bob"):
            store.put(("users",), f"{user}@example.com", {"user": user, "mail": f"{user}@example.com"})
        assert store.get(("users",), "ann@example.com").value["user"] == "ann"
        assert ReverieStore(Memory(sqlite_db, "other")).search(()) == []
        assert b"example.com" not in disk_bytes(sqlite_db)


def test_a_filter_finds_a_value_that_was_redacted(sqlite_db):
    with Memory(sqlite_db) as memory:
        store = ReverieStore(memory)
        for name in ("sam", "ines"):
            store.put(("users",), name, {"email": f"{name}@example.com"})
        for wanted in ("sam@example.com", {"$eq": "sam@example.com"}):
            assert [item.key for item in store.search(("users",), filter={"email": wanted})] == ["sam"]
