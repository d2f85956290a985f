from itertools import pairwise

import pytest

from reverie import LimitError, NotFoundError


def drawn(picture):
    names = {node.id: node.name for node in picture.nodes}
    return {
        (names[edge.source], edge.fact.predicate, edge.target and names[edge.target])
        for edge in picture.edges
    }


def test_the_graph_is_shown_as_it_stood_on_a_date_with_evidence(memory):
    memory.state("Priya", "owns", "billing", at="2026-01-05")
    memory.state("Omar", "owns", "billing", at="2026-03-02")
    memory.state("audit", "due", "2026-09-01", at="2026-03-02")

    now = memory.graph.neighbourhood()

    assert drawn(now) == {("Omar", "owns", "billing"), ("audit", "due", None)}
    assert all(edge.fact.evidence for edge in now.edges)
    assert drawn(memory.graph.neighbourhood(as_of="2026-02-01")) == {("Priya", "owns", "billing")}
    assert drawn(memory.graph.neighbourhood("Priya", as_of="2026-02-01")) == {("Priya", "owns", "billing")}
    assert len(memory.graph.neighbourhood("billing", history=True).edges) == 2
    assert memory.graph.neighbourhood(as_of="2025-01-01").nodes == []


def test_a_neighbourhood_reaches_two_facts_away_and_expands_from_its_rim(memory):
    chain = ["checkout", "billing", "ledger", "storage", "power"]
    for one, other in pairwise(chain):
        memory.state(one, "depends_on", other)

    first = memory.graph.neighbourhood("checkout")
    [rim] = first.expandable

    assert [node.name for node in first.nodes] == chain[:3]
    assert (first.centre, rim) == (first.nodes[0].id, first.nodes[2].id)
    assert {node.name for node in memory.graph.neighbourhood(rim).nodes} == set(chain)


def test_a_busy_person_is_cut_to_the_limit_latest_first(memory):
    for day, thing in enumerate(["mail", "search", "maps", "tax", "login", "fonts"], 1):
        memory.state("Sam", "owns", thing, at=f"2026-01-0{day}")

    for picture in (memory.graph.neighbourhood("Sam", limit=3), memory.graph.neighbourhood(limit=3)):
        assert drawn(picture) == {("Sam", "owns", "fonts"), ("Sam", "owns", "login")}
        assert picture.expandable == [picture.edges[0].source]


def test_unknown_entities_and_bad_limits_are_refused(memory):
    for around in ("nobody", 10**30):
        with pytest.raises(NotFoundError):
            memory.graph.neighbourhood(around)
    with pytest.raises(LimitError):
        memory.graph.neighbourhood(limit=501)
