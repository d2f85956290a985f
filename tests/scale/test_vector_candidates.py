"""One contract for the scan, pgvector and Qdrant, and then what a copy owes its group."""

from contextlib import closing, contextmanager

import numpy as np
import psycopg
import pytest

from reverie import Memory, Settings
from reverie.moments import UNDATED
from reverie.store import passages, vectors
from reverie.store.changes import Consumer
from reverie.store.episodes import end_times
from reverie.store.filters import MessageFilter
from reverie.store.migrate import open_store
from reverie.store.scale import following
from reverie.store.scope import Scope

TOPICS = ["the kiln cracked", "invoices are late", "our puppy is teething", "the train was cancelled"]
CHATTER = [{"id": str(n), "channel": "talk", "text": f"{TOPICS[n % 4]}, take {n}"} for n in range(48)]
SECRET = {
    "id": "secret",
    "channel": "hr",
    "private": True,
    "author": "Ines",
    "text": "A violin needs strings.",
}
MUSIC = "orchestra"  # shares no word with anything stored, so only a vector finds the violin


@pytest.fixture(params=["hnsw", "qdrant"])
def engine(request, db):
    return Consumer(request.param), request.getfixturevalue(request.param)


@contextmanager
def opened(db, settings, group="default", reader=None):
    with Memory(db, group, reader=reader, settings=Settings(**settings)) as memory:
        yield memory


@contextmanager
def copy_of(db, engine, group="default"):
    with closing(open_store(db, Settings(**engine[1]))) as database, Scope(database, group).reading() as tx:
        yield database.engines.vectors(engine[0]), following.keys(tx)[engine[0]]


def held(db, engine, group="default"):
    with copy_of(db, engine, group) as (copy, key):
        return copy.count(key)


def best(memory):
    return [hit.source_id for hit in memory.search(MUSIC, 1)]


@pytest.fixture
def filled(db, engine, jsonl):
    with opened(db, engine[1]) as memory:
        memory.import_path(jsonl(*CHATTER, SECRET), include_private=True)


@pytest.fixture
def scans(monkeypatch):
    """The calls that reached the scan."""
    calls, real = [], vectors.SignIndex.nearest
    monkeypatch.setattr(vectors.SignIndex, "nearest", lambda *given: calls.append(given) or real(*given))
    return calls


def plant(database, group, jsonl, seed):
    """Stores 600 messages, and gives them random vectors."""
    lines = (
        {
            "channel": f"c{n % 3}",
            "author": "Rare" if n % 100 == 7 else "Common",
            "at": f"2026-01-{1 + n % 28:02}T10:00Z" if n % 50 else None,
            "text": f"line {n}",
        }
        for n in range(600)
    )
    memory = Memory(database, group)
    memory.import_path(jsonl(*lines), embed=False)
    with Scope(database, group).writing() as tx:
        items = passages.without_vectors(tx, end_times(tx))
        planted = np.random.default_rng(seed).standard_normal((len(items), 384), np.float32)
        tx.group.encoder, tx.group.dimensions = "planted", 384
        vectors.add(tx, items, planted)
    assert not any(copy.waiting for copy in memory.sync_copies())
    return np.array([(i.passage_id, i.channel_id, i.author_id, i.at) for i in items]), planted


@pytest.mark.parametrize("name", ["scan", "hnsw", "hnsw graph", "qdrant"])
def test_candidates_are_the_groups_nearest_that_the_filter_admits(name, db, jsonl, request):
    name, _, is_forced = name.partition(" ")
    settings = {} if name == "scan" else request.getfixturevalue(name)
    if "://" not in settings.get("qdrant_url", "://"):
        settings["qdrant_url"] = ":memory:"  # a folder is flushed for each point
    with closing(open_store(db, Settings(**settings))) as database:
        plant(database, "twin", jsonl, seed=1)  # the very same vectors, in another group
        about, planted = plant(database, "default", jsonl, seed=1)
        ids, channels, authors, times = about.T
        index = vectors.SignIndex() if name == "scan" else database.engines.vectors(Consumer(name))
        rare, day = min(set(authors.tolist()), key=authors.tolist().count), int(times.min())
        filters = [
            MessageFilter(),
            MessageFilter(authors=frozenset([rare])),
            MessageFilter(channels=frozenset(channels[:1].tolist())),
            MessageFilter(hidden_channels=frozenset(channels[:1].tolist())),
            MessageFilter(since=day, until=day),
            MessageFilter(since=int(times[times < UNDATED].max())),
            MessageFilter(until=day - 1, keep_undated=True),
            MessageFilter(authors=frozenset()),
        ]
        with Scope(database, "default").reading() as tx:
            if is_forced:  # the planner would sort so few rows, and leave the graph untested
                tx.connection.exec_driver_sql("SET LOCAL enable_sort = off")
            for only in filters:
                admitted = np.flatnonzero(only.mask(channels, authors, times))
                target = admitted[-1] if len(admitted) else 0
                found = index.nearest(tx, planted[target], 30, only).tolist()
                assert set(found) <= set(ids[admitted].tolist()), only
                assert len(found) == min(30, len(admitted)), only
                assert found[:1] == ids[admitted[-1:]].tolist(), only


def test_a_search_takes_its_candidates_from_the_copy_and_keeps_to_its_reader(db, engine, filled, scans):
    with opened(db, engine[1]) as owner:
        assert best(owner) == ["secret"]
    with opened(db, engine[1], reader="Sam") as outsider:
        assert "secret" not in best(outsider)
    assert not scans


def test_a_copy_that_is_behind_neither_misses_nor_revives_a_message(db, engine, filled, scans):
    with opened(db, {}) as unconfigured:
        unconfigured.forget(source_id="secret")
        unconfigured.remember("The cello is out of tune.", source_id="new")
    with opened(db, engine[1]) as memory:
        assert (best(memory), scans) == (["new"], [])
        assert [copy.waiting for copy in memory.sync_copies()] == [0]
    assert held(db, engine) == len(CHATTER) + 1


def test_forgetting_reaches_the_copy_and_spares_other_groups(db, engine, filled, jsonl):
    with opened(db, engine[1], "other") as other:
        other.import_path(jsonl(SECRET), include_private=True)
    with opened(db, engine[1]) as memory:
        memory.forget(channel="hr")
    assert held(db, engine) == len(CHATTER)
    with opened(db, engine[1]) as memory:
        memory.forget(group=True)
    assert (held(db, engine), held(db, engine, "other")) == (0, 1)


def test_a_copy_that_was_lost_is_done_without_until_sleep_makes_it_again(db, engine, filled):
    with copy_of(db, engine) as (copy, key):
        copy.replace(key, [])
    with opened(db, engine[1]) as memory:
        assert best(memory) == ["secret"]
        memory.sleep()
    assert held(db, engine) == len(CHATTER) + 1


def test_experience_is_copied_and_searched_by_type(db, engine, scans):
    with opened(db, engine[1]) as memory:
        for n in range(45):
            memory.agent.add(f"Lesson {n}", TOPICS[n % 4], type="lesson")
        memory.agent.add("Violin care", "Loosen the bow after playing.", type="lesson")
        memory.agent.add("Violin", "An instrument.", type="concept")
        memory.embed()
        scans.clear()
        found = repr(memory.agent.search("violin", 1, types=["lesson"]))
        assert ("Violin care" in found, "An instrument" in found, scans) == (True, False, [])


def test_qdrant_catches_up_with_what_was_forgotten_while_it_was_down(db, qdrant, jsonl, nowhere, caplog):
    engine = Consumer.QDRANT, qdrant
    with opened(db, qdrant) as memory:
        memory.import_path(jsonl(*CHATTER, SECRET), include_private=True)
    with opened(db, {**qdrant, "qdrant_url": f"http://{nowhere}"}) as cut_off:
        assert best(cut_off) == ["secret"]
        cut_off.forget(group=True)
        assert "keeps anything forgotten" in caplog.text
    assert held(db, engine) == len(CHATTER) + 1
    with opened(db, qdrant) as memory:
        memory.sleep()
    assert held(db, engine) == 0


def test_work_that_lost_a_race_waits_again(db):
    with closing(open_store(db)) as database:
        scope = Scope(database, "default")
        with scope.writing() as tx:
            following.start(tx, Consumer.QDRANT)
            batch = following.next_batch(tx, Consumer.QDRANT, 10)
            assert following.settle(tx, Consumer.QDRANT, batch)
            assert not following.next_batch(tx, Consumer.QDRANT, 10)
            assert not following.settle(tx, Consumer.QDRANT, batch)  # a slower process, with older data
            assert following.next_batch(tx, Consumer.QDRANT, 10)


def test_postgresql_is_scanned_where_pgvector_cannot_be_added(db, hnsw, jsonl):
    with psycopg.connect(db, autocommit=True) as owner:  # this role may use tables, and create nothing
        plain = f"{db}?options=-crole%3Dpg_write_all_data"
        owner.execute("GRANT SELECT ON ALL TABLES IN SCHEMA public TO pg_write_all_data")
    with opened(plain, hnsw) as memory:
        memory.import_path(jsonl(*CHATTER, SECRET), include_private=True)
        assert (memory.sync_copies(), best(memory)) == ([], ["secret"])
