from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest


def after(**elapsed):
    return datetime.now(UTC) + timedelta(**elapsed)


@pytest.fixture
def pair(agent):
    return [agent.add(title, embed=False).id for title in ("Porcelain", "Slow drying")]


@pytest.mark.parametrize(("success", "step", "bound"), [(True, 0.1, 2), (False, -0.15, -1)])
def test_an_edge_moves_by_ever_smaller_steps_up_to_a_bound(agent, pair, success, step, bound):
    weights = [0] + [agent.reinforce(pair, success)[0].weight for _ in range(70)]
    steps = [abs(later - earlier) for earlier, later in pairwise(weights[:6])]
    assert (weights[1], weights[-1]) == (step, bound)
    assert all(later < earlier for earlier, later in pairwise(steps))


def test_an_outcome_binds_a_decisions_context_and_the_edge_says_which(agent, pair):
    decision = agent.record_decision(None, "Make the lamps", "They sell", context=pair)
    outcome = agent.named("ada").record_outcome(decision.id, "None warped", success=True)
    [learned] = [edge for edge in agent.explore(decision.id).edges if edge.origin == "learned"]
    assert (learned.source_id, learned.target_id, learned.weight) == (*pair, 0.1)
    assert (learned.outcome_id, learned.author, learned.updates) == (outcome.id, "ada", 1)
    assert [agent.get(node).successes for node in (decision.id, *pair)] == [1, 1, 1]
    assert "Slow drying" in [hit.node.title for hit in agent.search("porcelain").hits]


def test_a_search_for_failures_leads_from_a_practice_to_what_came_of_it(agent, pair):
    decision = agent.record_decision(None, "Make the lamps", "They sell", context=pair)
    outcome = agent.record_outcome(decision.id, "Customer refund", success=False)
    hits = agent.search("porcelain", intent="past_failures").hits
    assert {hit.node.id for hit in hits} == {*pair, decision.id, outcome.id}


def test_an_outcome_recorded_without_learning_changes_nothing_else(agent, pair):
    decision = agent.record_decision(None, "Make the lamps", "They sell", context=pair)
    agent.record_outcome(decision.id, "All warped", success=False, learn=False)
    assert agent.get(decision.id) == decision
    assert {edge.weight for edge in agent.explore(decision.id).edges} == {1}


def test_a_sessions_success_does_not_excuse_the_steps_that_failed(agent):
    session = agent.start_session().id
    steps = [agent.log_action(session, "trim", success=success).id for success in (False, True)]
    agent.end_session(session, True)
    assert [(agent.get(step).successes, agent.get(step).failures) for step in steps] == [(0, 1), (1, 0)]


@pytest.mark.parametrize(
    ("uses", "level", "lifetime"), [(2, "L0", 3), (3, "L1", 90), (9, "L1", 90), (10, "L2", 365)]
)
def test_use_raises_a_node_to_a_level_that_lasts_longer(memory, agent, uses, level, lifetime):
    node = agent.add("Wedging", embed=False).id
    for _ in range(uses):
        agent.search("wedging")
    memory.sleep(now=after(days=lifetime, hours=-1))
    assert (agent.get(node).level, agent.get(node).dormant) == (level, False)
    assert memory.sleep(now=after(days=lifetime, hours=1)).experience.dormant == 1


def test_what_keeps_succeeding_is_permanent_until_it_stops(agent, pair):
    def level_after(count, success):
        for _ in range(count):
            agent.reinforce(pair[:1], success)
        agent.consolidate()
        return agent.get(pair[0]).level

    assert [level_after(9, True), level_after(1, True)] == ["L1", "L3"]
    agent.consolidate(now=after(days=5_000))
    assert not agent.get(pair[0]).dormant
    assert [level_after(6, False), level_after(1, False)] == ["L3", "L2"]


def test_vitality_follows_elapsed_time_however_often_sleep_runs(agent, pair):
    for hours in (1, 25, 26, 49, 49, 50):
        agent.consolidate(now=after(hours=hours))
    assert agent.get(pair[0]).vitality == pytest.approx(0.95**2, abs=0.001)


def test_a_dormant_node_ranks_last_and_wakes_when_it_is_used(memory, agent):
    old = agent.add("Raku firing", at=after(days=-4))
    agent.reinforce([agent.add("Raku firing notes").id], success=False)
    memory.sleep()
    first, last = agent.search("raku firing").hits
    assert (last.node.id, last.node.dormant, last.score > first.score) == (old.id, True, True)
    assert (agent.get(old.id).dormant, agent.get(old.id).vitality) == (False, 1)


def test_recording_an_old_outcome_does_not_age_what_it_used(agent, pair):
    decision = agent.record_decision(None, "Make the lamps", "They sell", context=pair)
    agent.record_outcome(decision.id, "None warped", success=True, at=after(days=-30))
    agent.consolidate()
    assert not any(agent.get(node).dormant for node in pair)


def test_only_a_purge_deletes_and_only_what_is_dormant(memory, agent):
    memory.remember("An old message", at="2001-01-01")
    agent.add("Stale", at=after(days=-4))
    agent.add("Fresh")
    assert (memory.sleep().experience.purged, agent.stats().nodes) == (0, 2)
    assert (memory.sleep(purge_dormant=True).experience.purged, agent.stats().nodes) == (1, 1)
    assert memory.status().messages == 1


def test_weak_learned_edges_are_pruned_in_time_and_stated_ones_never(agent, pair):
    strong, stated = (agent.add(title, embed=False).id for title in ("Bone ash", "Grog"))
    agent.reinforce(pair, True)
    agent.reinforce(pair, False)
    agent.reinforce([pair[0], strong], True)
    agent.link(pair[0], stated, weight=0.01)
    assert agent.consolidate().pruned_edges == 0
    assert agent.consolidate(now=after(days=4)).pruned_edges == 1
    assert {edge.target_id for edge in agent.explore(pair[0]).edges} == {strong, stated}


def test_a_dormant_node_goes_on_fading_however_often_sleep_runs(agent):
    node = agent.add("Celadon recipe", at="2026-01-01", embed=False)
    newly_dormant = [agent.consolidate(now=day).dormant for day in ("2026-01-06", "2026-01-31")]
    assert (newly_dormant, agent.get(node.id).vitality) == ([1, 0], round(0.95**30, 3))


@pytest.mark.parametrize("own_outcome", [False, True])
def test_a_late_success_of_one_decision_does_not_make_a_failed_run_a_success(agent, own_outcome):
    session = agent.start_session().id
    first, second = (agent.record_decision(session, title, "Quicker").id for title in ("Fire", "Vent"))
    agent.record_outcome(session if own_outcome else first, "Cracked", success=False)
    agent.record_outcome(second, "No fumes", success=True)
    agent.end_session(session)
    assert [run.success for run in agent.tool_runs()] == [False]
