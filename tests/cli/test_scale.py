def test_migrate_creates_a_store(reverie, tmp_path):
    assert "up to date" in reverie.ok("migrate", "--db", tmp_path / "new.db")
    assert reverie.json("status", "--db", tmp_path / "new.db")["messages"] == 0


def test_traverse_shows_each_fact_with_its_distance(reverie, handover):
    reverie.ok("state", "checkout", "depends_on", "billing")
    assert "2  Omar owns billing" in reverie.ok("traverse", "checkout")


def test_cypher_says_what_it_needs(reverie, handover):
    assert "NEO4J_DATABASES" in reverie.refused("cypher", "MATCH (n) RETURN n")
    assert "NAME=TEXT" in reverie.refused("cypher", "MATCH (n) RETURN n", "--parameter", "name")


def test_copies_fails_for_an_engine_that_lost_its_settings_until_it_is_detached(
    reverie, handover, monkeypatch
):
    with monkeypatch.context() as configured:
        configured.setenv("QDRANT_URL", ":memory:")
        configured.setenv("QDRANT_COLLECTION", "reverie")
        assert reverie.json("copies") == [{"engine": "qdrant", "waiting": 0, "problem": None}]
        assert "unset QDRANT_URL" in reverie.refused("copies", "--detach", "qdrant")
    status, out, _ = reverie("copies")
    assert (status, "QDRANT_URL" in out) == (1, True)
    assert reverie.json("copies", "--detach", "qdrant") == []
