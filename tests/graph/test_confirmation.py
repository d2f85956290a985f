import pytest

from reverie import NotFoundError


def owners(memory):
    return [fact.subject for fact in memory.facts(about="billing", predicate="owns")]


def agent_says(memory, owner, at="2026-02-01", **more):
    return memory.state(owner, "owns", "billing", author="Robo", origin="agent", at=at, **more)


@pytest.fixture
def dana(memory):
    memory.state("Dana", "owns", "billing", author="Sam", at="2026-01-05")


def test_an_agent_ends_a_persons_fact_only_once_confirmed(memory, dana):
    said = agent_says(memory, "Omar")
    [waiting] = memory.graph.unconfirmed()
    assert (waiting.message_id, waiting.evidence[0].author) == (said.id, "Robo")
    assert [fact.subject for fact in waiting.would_end] == owners(memory) == ["Dana"]
    assert "Dana" in memory.recall("Who owns billing?").answer

    made = memory.graph.confirm(said.id, author="Sam")
    assert (owners(memory), memory.graph.unconfirmed()) == (["Omar"], [])
    assert str(memory.facts()[0].valid_at.date()) == "2026-02-01"

    memory.graph.undo(made)
    assert owners(memory) == ["Dana"]


def test_an_outright_ending_waits_too_and_can_be_declined(memory, dana):
    said = agent_says(memory, "Dana", ends=True)
    assert owners(memory) == ["Dana"]
    memory.graph.decline(said.id)
    assert (owners(memory), memory.graph.unconfirmed()) == (["Dana"], [])
    with pytest.raises(NotFoundError, match="awaits confirmation"):
        memory.graph.confirm(said.id)


def test_an_agent_may_add_facts_and_replace_its_own(memory):
    agent_says(memory, "Omar")
    agent_says(memory, "Ines", at="2026-03-01")
    assert (owners(memory), memory.graph.unconfirmed()) == (["Ines"], [])


def test_a_fact_that_a_person_repeated_is_theirs(memory):
    agent_says(memory, "Dana", at="2026-01-01")
    memory.state("Dana", "owns", "billing", author="Sam", at="2026-01-05")
    agent_says(memory, "Omar")
    assert owners(memory) == ["Dana"]


def test_nothing_waits_once_a_person_has_ended_the_fact(memory, dana):
    agent_says(memory, "Omar")
    memory.state("Ines", "owns", "billing", author="Sam", at="2026-03-01")
    assert (owners(memory), memory.graph.unconfirmed()) == (["Ines"], [])
