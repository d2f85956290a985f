"""Agents' experience in Neo4j and in the bucket."""

import pytest

from reverie import Memory, Settings
from reverie.errors import ServiceError

LINKS = """MATCH (a)-[l:LINK]->(b)
RETURN coalesce(a.title, a.name) AS a, l.kind AS kind, coalesce(b.title, b.name) AS b, l.weight AS weight"""
TITLES = "MATCH (x:Experience) RETURN x.title ORDER BY x.title"
LONG = ("Nothing to report." + " " * 770 + "\n\n") * 130 + "The zeppelin is moored at the quay."


def opened(db, settings):
    return Memory(db, settings=Settings(**settings))


def links(memory):
    return {(row["a"], row["kind"], row["b"]): row["weight"] for row in memory.graph.cypher(LINKS)}


def test_cypher_follows_a_lesson_to_the_owner_of_what_it_concerns(db, neo4j):
    with opened(db, neo4j) as memory:
        memory.state("Dana", "owns", "ledger")
        decision = memory.agent.record_decision(None, "Skip tests", "No time", context=["ledger"])
        outcome = memory.agent.record_outcome(decision.id, "Outage", success=False)
        memory.agent.record_lesson("Run them", learned_from=[outcome.id])
        found = memory.graph.cypher("""
            MATCH (l:Experience {type: 'lesson'})-[:LINK]->(:Experience {success: false})<-[:LINK]-(d)
            MATCH (d)-[:LINK]->(:Entity)<-[:FACT]-(owner)
            RETURN l.title AS l, d.rationale AS why, owner.name AS who""")
    assert found == [{"l": "Run them", "why": "No time", "who": "Dana"}]


def test_edits_links_weights_and_removals_reach_neo4j(db, neo4j, bolt):
    with opened(db, neo4j) as memory:
        agent = memory.agent
        one, two = (
            agent.add(title, properties={"n": 2**70, "to": {"a": 1}}).id for title in ("Alpha", "Beta")
        )
        assert links(memory) == {}
        agent.link(one, two)
        assert links(memory) == {("Alpha", "related", "Beta"): 1}
        agent.reinforce([one, two])
        agent.update(two, title="Gamma")
        assert links(memory) == {("Alpha", "related", "Gamma"): pytest.approx(1.1)}
        agent.unlink(one, two)
        assert links(memory) == {}
        agent.remove(one)
        assert bolt(TITLES) == ["Gamma"]
        bolt("MATCH (x:Experience) DETACH DELETE x")
        memory.sleep()
        assert bolt(TITLES) == ["Gamma"]
        memory.forget(group=True)
        assert bolt(TITLES) == []


def test_private_experience_and_private_entities_stay_out_of_neo4j(db, neo4j, bolt, jsonl):
    line = {"channel": "plans", "text": "hello"}
    with opened(db, neo4j) as memory:
        memory.import_path(jsonl(line, {**line, "channel": "hr", "private": True}), include_private=True)
        memory.state("Dana", "owns", "quince", channel="hr")
        rule, *others = (memory.agent.add(name or "Rule", channel=name).id for name in (None, "hr", "plans"))
        for other in (*others, "quince"):
            memory.agent.link(rule, other)
        assert list(links(memory)) == [("Rule", "related", "plans")]
        memory.import_path(jsonl({**line, "private": True}), include_private=True)
        assert bolt(TITLES) == ["Rule"]
        memory.state("Dana", "owns", "quince")
        assert list(links(memory)) == [("Rule", "related", "quince")]


def test_long_experience_moves_to_the_bucket_and_goes_from_it(db, s3, bucket, nowhere):
    def held():
        return [each.get()["Body"].read().decode() for each in bucket.objects.all()]

    with opened(db, s3) as memory, opened(db, {**s3, "s3_endpoint_url": f"http://{nowhere}"}) as cut_off:
        node = memory.agent.add("Log", LONG, type="artifact", embed=False).id
        memory.sleep()
        assert (held(), memory.agent.search("zeppelin").hits[0].node.content) == ([LONG], LONG)
        memory.agent.update(node, content="Short now")
        memory.sleep()
        assert held() == []
        node = memory.agent.add("Log again", LONG, embed=False).id
        memory.sync_copies()
        with pytest.raises(ServiceError, match="bucket cannot be used"):
            cut_off.agent.get(node)
        cut_off.agent.remove(node)
        memory.sleep()
        assert held() == []
