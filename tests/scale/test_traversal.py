"""One contract for walking the graph in SQL and in Neo4j, and then Cypher."""

import pytest

from reverie import InputError, LimitError, Memory, Settings
from reverie.errors import ServiceError
from reverie.graph.traversal import EmbeddedTraversal

NAMES = "MATCH (e:Entity) RETURN e.name AS name ORDER BY name"
EVERYONE = ["Dana", "Omar", "billing", "checkout", "ledger"]


def opened(db, settings, group="default", reader=None):
    return Memory(db, group, reader=reader, settings=Settings(**settings))


def walked(memory, *given, **options):
    steps = memory.graph.traverse(*given, **options)
    return [(step.hops, step.fact.subject, step.fact.object) for step in steps]


def names(memory):
    return [row["name"] for row in memory.graph.cypher(NAMES)]


@pytest.fixture
def chain(db):
    with Memory(db) as memory:
        memory.state("checkout", "depends_on", "billing", at="2026-01-01")
        memory.state("billing", "depends_on", "ledger", at="2026-01-02")
        memory.state("Dana", "owns", "ledger", at="2026-01-03")
        memory.state("Omar", "owns", "ledger", at="2026-03-01", channel="handover")


@pytest.fixture
def private_handover(db, chain, jsonl):
    with Memory(db) as memory:
        memory.import_path(
            jsonl({"channel": "hr", "private": True, "author": "Ines", "text": "hello"}), include_private=True
        )
        memory.state("Xanthe", "owns", "ledger", at="2026-04-01", channel="hr")


@pytest.fixture(params=["embedded", "neo4j"])
def settings(request):
    return {} if request.param == "embedded" else request.getfixturevalue("neo4j")


def test_a_walk_keeps_to_its_hops_direction_predicates_and_date(db, chain, settings, monkeypatch):
    with opened(db, settings) as memory:
        memory.sleep()
        if settings:
            monkeypatch.delattr(EmbeddedTraversal, "links")
        whole = [(1, "checkout", "billing"), (2, "billing", "ledger"), (3, "Omar", "ledger")]
        assert walked(memory, "checkout") == whole
        assert walked(memory, "checkout", 2) == walked(memory, "checkout", limit=2) == whole[:2]
        assert walked(memory, "checkout", direction="out") == whole[:2]
        assert walked(memory, "checkout", direction="in") == []
        assert walked(memory, "ledger", predicates=["owns"]) == [(1, "Omar", "ledger")]
        assert walked(memory, "checkout", as_of="2026-02-01")[-1] == (3, "Dana", "ledger")


def test_each_reader_walks_the_facts_that_they_may_see(db, private_handover, settings):
    for reader, owner in ((None, "Xanthe"), ("Sam", "Omar")):
        with opened(db, settings, reader=reader) as memory:
            memory.sync_copies()
            assert walked(memory, "checkout")[-1] == (3, owner, "ledger")


def test_a_walk_sees_a_correction_at_once(db, chain, settings):
    with opened(db, settings) as memory:
        memory.sleep()
        memory.graph.reject(memory.facts(predicate="owns")[0])
        assert walked(memory, "checkout")[-1] == (3, "Dana", "ledger")


@pytest.mark.parametrize("options", [{"hops": 0}, {"hops": 9}, {"direction": "up"}, {"predicates": ["eats"]}])
def test_a_walk_that_makes_no_sense_is_refused(memory, options):
    memory.state("Dana", "owns", "ledger")
    with pytest.raises(InputError):
        memory.graph.traverse("ledger", **options)


def test_cypher_follows_paths_through_what_the_whole_group_may_see(db, private_handover, neo4j, bolt):
    with opened(db, neo4j) as owner:
        assert names(owner) == EVERYONE
        path = "MATCH (:Entity {name: $name})-[:FACT*2]->(e) RETURN e"
        assert [row["e"]["name"] for row in owner.graph.cypher(path, {"name": "checkout"})] == ["ledger"]
        current = (
            "MATCH (p)-[f:FACT {predicate: 'owns'}]->() WHERE f.invalid_at IS NULL RETURN p.name AS name"
        )
        assert owner.graph.cypher(current) == [{"name": "Omar"}]
        with pytest.raises(InputError, match="refused"):
            owner.graph.cypher("MATCH (n RETURN n")
        with pytest.raises(LimitError):
            owner.graph.cypher("UNWIND range(1, 10001) AS n RETURN n")
    held = repr(bolt("MATCH (n) OPTIONAL MATCH (n)-[f]->() RETURN [properties(n), properties(f)]")).lower()
    assert ("omar" in held, "xanthe" in held) == (True, False)


def test_a_channel_that_turns_private_leaves_neo4j(db, neo4j, jsonl):
    line = {"channel": "eng", "author": "Sam", "text": "Ines owns the kiln."}
    with opened(db, neo4j) as memory:
        memory.import_path(jsonl(line))
        memory.sleep()
        assert names(memory)
        memory.import_path(jsonl({**line, "private": True}), include_private=True)
        assert names(memory) == []


def test_a_database_serves_one_group_only(db, chain, neo4j):
    shared = dict.fromkeys(["default", "other"], neo4j["neo4j_databases"]["default"])
    with opened(db, neo4j) as memory, opened(db, {**neo4j, "neo4j_databases": shared}, "other") as other:
        memory.sleep()
        other.state("Zorbul", "owns", "kiln")
        with pytest.raises(ServiceError, match="holds other data"):
            names(other)
        assert walked(other, "kiln") == [(1, "Zorbul", "kiln")]
        assert names(memory) == EVERYONE


def test_groups_with_a_database_each_see_their_own(db, chain, neo4j):
    if "other" not in neo4j["neo4j_databases"]:
        pytest.skip("the server has one database")
    with opened(db, neo4j) as memory, opened(db, neo4j, "other") as other:
        other.state("Zorbul", "owns", "kiln")
        assert (names(other), names(memory)) == (["Zorbul", "kiln"], EVERYONE)


def test_forgetting_reaches_neo4j_after_an_outage_too(db, chain, neo4j, bolt, nowhere):
    with opened(db, neo4j) as memory, opened(db, {**neo4j, "neo4j_url": f"bolt://{nowhere}"}) as cut_off:
        memory.sleep()
        memory.forget(channel="handover")
        assert "Omar" not in bolt(NAMES)
        assert walked(cut_off, "checkout")[-1] == (3, "Dana", "ledger")
        cut_off.forget(group=True)
        with pytest.raises(ServiceError, match="Neo4j cannot be used"):
            names(cut_off)
        assert bolt(NAMES)
        memory.sleep()
        assert bolt(NAMES) == []


def test_a_slow_catch_up_does_not_put_back_what_was_forgotten_meanwhile(db, chain, neo4j, bolt, monkeypatch):
    from reverie.store.scale.neo4j import Neo4jGraph

    def overtaken(*given):
        monkeypatch.undo()
        other.forget(channel="handover")
        Neo4jGraph.replace(*given)
        raise SystemExit  # before it can find that it was overtaken

    with opened(db, neo4j) as memory, opened(db, neo4j) as other:
        monkeypatch.setattr(Neo4jGraph, "replace", overtaken)
        with pytest.raises(SystemExit):
            memory.sync_copies()
        assert "Omar" not in names(other)


def test_a_server_that_hangs_is_given_up_on(sqlite_db, silent):
    settings = {"neo4j_url": f"bolt://{silent}", "neo4j_databases": {"default": "graph"}}
    with opened(sqlite_db, settings) as memory:
        memory.state("Dana", "owns", "ledger")
        assert "neo4j" in memory.forget(group=True).notice


def test_an_emptied_database_is_done_without_until_sleep_fills_it(db, chain, neo4j, bolt):
    with opened(db, neo4j) as memory:
        memory.sleep()
        bolt("MATCH (n) DETACH DELETE n")
        assert len(walked(memory, "checkout")) == 3
        memory.sleep()
        assert bolt(NAMES) == EVERYONE
        bolt("MATCH (e:Entity {name: 'Dana'}) DETACH DELETE e")
        memory.sync_copies(rebuild=True)
        assert bolt(NAMES) == EVERYONE


@pytest.mark.parametrize(
    "query",
    [
        "MATCH (n) DETACH DELETE n",
        "MATCH (n) sEt n.name = 'x'",
        "USE second MATCH (n) RETURN n",
        "RETURN 1 AS n UNION USE second MATCH (n) RETURN n",
        "WITH 1 AS n CALL db.labels() YIELD label RETURN label",
        "WITH 1 AS n LOAD CSV FROM $file AS row RETURN row",
        "RETURN plugin.run($code)",
        "RETURN plugin.`run`($code)",
        r"MATCH (n) \u0053ET n.name = 'x'",
        "SHOW DATABASES",
    ],
)
def test_cypher_that_could_write_or_leave_the_database_is_refused_unsent(sqlite_db, nowhere, query):
    settings = {"neo4j_url": f"bolt://{nowhere}", "neo4j_databases": "default=neo4j"}
    with opened(sqlite_db, settings) as memory, pytest.raises(InputError, match="read"):
        memory.graph.cypher(query)
