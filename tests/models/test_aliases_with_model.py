import pytest
from chat_script import prompt_of, task_of

from reverie import Memory

OLD, NEW = "payment gateway", "payment proxy"


def own(memory, *things, channel="notes"):
    """Each thing gets a new owner, a day after the one before."""
    start = memory.status().messages
    return [
        memory.state(f"Owner{day}", "owns", thing, at=f"2026-03-{day:02}", channel=channel)
        for day, thing in enumerate(things, start + 1)
    ]


def owned(memory):
    return {fact.object for fact in memory.facts(predicate="owns")}


def make_private(memory, jsonl, channel):
    line = {"source": "reverie", "channel": channel, "private": True, "members": ["Ana"], "text": "hi"}
    memory.import_path(jsonl(line), embed=False, include_private=True)


@pytest.fixture
def merged(assisted, script):
    script.same = [{OLD, NEW}]
    said = own(assisted, OLD, channel="a") + own(assisted, NEW, channel="b")
    assisted.sleep()
    assert owned(assisted) == {OLD}
    return said


@pytest.mark.usefixtures("merged")
def test_names_that_the_model_joins_are_one_entity_without_it_too(memory):
    memory.set_time_zone("Asia/Tokyo")
    memory.sleep()
    assert memory.graph.entity(NEW).aliases == [NEW]
    assert [(fact.subject, fact.object) for fact in memory.facts()] == [("Owner2", OLD)]


def test_initials_are_put_to_the_model(assisted, script):
    script.same = [{"customer data platform", "CDP"}]
    own(assisted, "customer data platform", "CDP")
    assisted.sleep()
    assert owned(assisted) == {"customer data platform"}


def test_each_name_is_judged_once(assisted, asked):
    own(assisted, OLD, NEW, "rota")
    for _ in range(2):
        assisted.sleep()
    assert len(asked("same_as")) == 1
    assert owned(assisted) == {OLD, NEW, "rota"}


@pytest.mark.parametrize(
    "twins",
    [("OPS-73", "OPS-37"), ("OPS-7", "WEB-7"), ("ledger v1", "ledger v2"), ("rack A", "rack B")],
    ids=str,
)
def test_a_model_cannot_join_near_twins(assisted, script, twins):
    script.instead = lambda request: task_of(request) == "same_as" and {"same_as": 1}
    own(assisted, *twins, "ledger rack")
    assisted.sleep()
    assert owned(assisted) >= set(twins)


def test_a_model_cannot_join_two_people(assisted, script):
    script.instead = lambda request: task_of(request) == "same_as" and {"same_as": 1}
    assisted.state("Daniel Roth", "owns", "billing")
    assisted.state("Daniel Okoye", "owns", "search")
    assisted.sleep()
    assert {fact.subject for fact in assisted.facts()} == {"Daniel Roth", "Daniel Okoye"}


@pytest.mark.usefixtures("merged")
def test_a_persons_split_wins(assisted):
    assisted.graph.split(NEW)
    assisted.sleep()
    assert owned(assisted) == {OLD, NEW}


def test_private_names_are_not_put_to_the_model(assisted, script, asked, jsonl):
    script.same = [{"payment takeover", NEW}]
    make_private(assisted, jsonl, "board")
    own(assisted, "payment takeover", channel="board")
    own(assisted, OLD, NEW)
    assisted.sleep()
    assert ["takeover" in prompt_of(request) for request in asked("same_as")] == [False]


@pytest.mark.usefixtures("merged")
def test_a_name_that_becomes_private_is_withdrawn_from_outsiders(db, memory, jsonl):
    make_private(memory, jsonl, "a")
    memory.sleep()
    with Memory(db, reader="Outsider") as outsider:
        assert owned(outsider) == {NEW}


def test_forgetting_either_name_undoes_the_join(assisted, merged):
    assisted.forget(source_id=merged[0].source_id)
    assert owned(assisted) == {NEW}
    assert assisted.graph.entity(NEW).aliases == []
