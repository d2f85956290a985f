import threading

import pytest
from model_server import ModelServer, failure

from reverie import InputError, Memory
from reverie.recall.bubbles.islands import islands, linked


@pytest.fixture
def team(memory):
    """Sam, who says everything and owns everything, is a hub."""
    stated = [
        ("Priya", "owns", "billing"),
        ("Omar", "owns", "billing"),
        ("Sam", "owns", "billing"),
        ("billing", "depends_on", "ledger"),
        ("Sam", "owns", "roof garden"),
        ("frost", "blocks", "roof garden"),
        ("Sam", "owns", "Christmas choir"),
    ]
    for day, relation in enumerate(stated, 1):
        memory.state(*relation, author="Sam", at=f"2026-01-0{day}")
    return memory


def test_topics_stay_apart_though_one_person_is_in_all(team):
    bubbles = team.explore()

    held = sorted(sorted(entity.name for entity in bubble.entities) for bubble in bubbles)
    assert held == [
        ["Christmas choir", "Sam"],
        ["Omar", "Priya", "Sam", "billing", "ledger"],
        ["Sam", "frost", "roof garden"],
    ]
    assert [bubble.score for bubble in bubbles] == sorted((bubble.score for bubble in bubbles), reverse=True)


def test_a_query_gives_its_topic_with_every_kind_of_member(team):
    [bubble] = team.explore("billing")

    assert bubble.label.startswith("billing")
    assert bubble.labelled_by == "key phrases"
    assert [len(each) for each in (bubble.facts, bubble.reflections, bubble.episodes, bubble.entities)] == [
        4,
        1,
        4,
        5,
    ]
    assert bubble.size == 14
    assert "- Sam owns billing" in bubble.context.text
    assert team.explore("How long do I boil an egg?") == []


def test_conversations_without_facts_group_by_meaning(memory):
    said = [
        "The coffee machine leaks.",
        "Parking permits cost more now.",
        "Our coffee machine was repaired.",
        "Collect parking permits at reception.",
    ]
    for day, text in enumerate(said, 1):
        memory.remember(text, at=f"2026-01-0{day}")

    found = {bubble.label.lower(): len(bubble.episodes) for bubble in memory.explore()}

    assert found == {"coffee machine": 2, "parking permits": 2}


def test_an_empty_memory_has_no_bubbles_and_bad_hops_are_refused(memory):
    assert memory.explore() == memory.explore("anything") == []
    with pytest.raises(InputError, match="hops"):
        memory.explore(hops=0)


def test_seeds_unite_when_their_neighbourhoods_meet():
    path = linked([(1, "a"), ("a", "b"), ("b", "c"), ("c", 2)])
    assert islands([1, 2], path, hops=1) == [[1], [2]]
    assert islands([1, 2], path, hops=2) == [[1, 2]]


def test_a_node_that_everything_touches_unites_nothing():
    seeds = list(range(40))
    links = linked([*((seed, "hub") for seed in seeds), *((seed, f"topic {seed // 4}") for seed in seeds)])
    assert islands(seeds, links, hops=2) == [seeds[first : first + 4] for first in range(0, 40, 4)]


def test_a_models_labels_are_not_waited_for_and_are_asked_for_once(team, db):
    answer = threading.Event()

    def slow(_request):
        answer.wait(30)
        return {"short": "Money", "full": "Who looks after billing."}

    with ModelServer(chat=slow) as server, Memory(db, settings=server.settings()) as memory:
        [first] = memory.explore("billing")
        answer.set()
        [second], [third] = memory.explore("billing", wait=30), memory.explore("billing")

    assert (first.labelled_by, first.label_pending) == ("key phrases", True)
    assert (second.label, second.labelled_by, second.label_pending) == ("Money", "scripted", False)
    assert third == second
    assert len(server.requests) == 1


def test_a_dead_model_is_left_alone(team, db):
    with ModelServer(chat=[failure(404, "gone")]) as server, Memory(db, settings=server.settings()) as memory:
        bubbles = [*memory.explore(wait=30), *memory.explore(wait=30)]

    assert {(bubble.labelled_by, bubble.label_pending) for bubble in bubbles} == {("key phrases", False)}
    assert len(server.requests) == 1
