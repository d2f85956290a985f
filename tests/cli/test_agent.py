import pytest

from reverie import Memory


@pytest.fixture
def session(db):
    with Memory(db) as memory:
        agent = memory.agent
        agent.add("Long unused", at="2020-01-01")
        session = agent.start_session("glazer", "Fire the bowls").id
        decision = agent.record_decision(session, "Skip the preheat", "Short of time", alternatives=["Wait"])
        agent.record_outcome(decision.id, "Two bowls \x1b[31mcracked", success=False)
    return session


def test_search_shows_each_axis_and_does_not_count_as_use(reverie, session):
    out = reverie.ok("agent", "search", "cracked bowls", "--intent", "past_failures")
    assert "importance 0.90" in out
    assert "\x1b" not in out
    assert reverie.json("agent", "search", "cracked", "--type", "outcome")["hits"][0]["node"]["accesses"] == 0
    assert "past_failures" in reverie.refused("agent", "search", "bowls", "--intent", "gossip")


def test_sessions_lead_to_their_steps_and_their_reasoning(reverie, session):
    assert f"session {session}" in reverie.ok("agent", "sessions")
    assert [step["type"] for step in reverie.json("agent", "sessions", session)] == ["decision", "outcome"]
    assert {"Short", "Wait", "Failed"} <= set(reverie.ok("agent", "chain", session).split())
    assert "no node 7" in reverie.refused("agent", "chain", 7)


def test_sleep_deletes_dormant_experience_only_when_told_to(reverie, session):
    assert "1 dormant" in reverie.ok("sleep")
    assert "4, 1 of them dormant" in reverie.ok("agent", "stats")
    assert "1 purged" in reverie.ok("sleep", "--purge-dormant")
    assert reverie.json("agent", "stats")["nodes"] == 3
