from datetime import UTC, datetime

import pytest


def day(text):
    return text and datetime.fromisoformat(text).replace(tzinfo=UTC)


def periods(memory, **options):
    return [(fact.subject, fact.valid_at, fact.invalid_at) for fact in memory.facts(history=True, **options)]


def holding(memory, as_of=None):
    return {(fact.subject, fact.predicate, fact.object) for fact in memory.facts(as_of)}


@pytest.fixture
def handed_back(memory):
    memory.state("Ines", "owns", "the kiln", at="2026-03-01")  # the newest first: order must not matter
    memory.state("Kofi", "owns", "the kiln", at="2026-02-01")
    memory.state("Ines", "owns", "the kiln", at="2026-01-01")
    return memory


def test_a_new_owner_closes_the_old_and_a_return_is_a_second_period(handed_back):
    assert periods(handed_back) == [
        ("Ines", day("2026-01-01"), day("2026-02-01")),
        ("Kofi", day("2026-02-01"), day("2026-03-01")),
        ("Ines", day("2026-03-01"), None),
    ]


def test_facts_are_current_unless_a_date_is_given(handed_back):
    assert holding(handed_back) == {("Ines", "owns", "the kiln")}
    assert holding(handed_back, "2026-02-14") == {("Kofi", "owns", "the kiln")}
    assert holding(handed_back, "2025-12-31") == set()


def test_a_fact_has_its_quote_what_ended_it_and_when_it_was_learnt(handed_back):
    first = handed_back.facts(history=True)[0]
    assert [citation.quote for citation in first.evidence] == ["Ines owns the kiln"]
    assert [citation.quote for citation in first.ended_by] == ["Kofi owns the kiln"]
    assert first.learnt_at > first.invalid_at


def test_saying_it_again_adds_evidence_and_no_period(memory):
    memory.state("Ines", "owns", "the kiln", at="2026-01-01")
    memory.state("Ines", "owns", "kiln", at="2026-02-01")
    [fact] = memory.facts(history=True)
    assert (fact.valid_at, len(fact.evidence)) == (day("2026-01-01"), 2)


def test_one_person_may_own_several_things_and_blockers_accumulate(memory):
    stated = {
        ("Ines", "owns", "the kiln"),
        ("Ines", "owns", "the shop"),
        ("the permit", "blocks", "the opening"),
        ("the wiring", "blocks", "the opening"),
    }
    for relation in stated:
        memory.state(*relation)
    assert holding(memory) == stated


def test_a_relation_can_be_ended(memory):
    memory.state("the shop", "depends_on", "the van", at="2026-01-01")
    memory.state("the shop", "depends_on", "the van", at="2026-02-01", ends=True)
    assert periods(memory) == [("the shop", day("2026-01-01"), day("2026-02-01"))]


def test_changes_lists_what_started_and_ended_since_a_date(handed_back):
    changes = handed_back.changes("2026-02-15")
    assert [(change.kind, change.fact.subject) for change in changes] == [
        ("ended", "Kofi"),
        ("started", "Ines"),
    ]


def test_a_thing_that_keeps_changing_hands_is_a_cited_reflection(handed_back):
    [reflection] = handed_back.graph.reflections()
    assert "Ines → Kofi → Ines" in reflection.text
    assert len(reflection.evidence) == 3


def test_a_blocker_that_keeps_returning_is_a_reflection(memory):
    memory.state("the old boiler", "blocks", "the spring firing", at="2026-01-01")
    assert memory.graph.reflections() == []
    memory.state("the old boiler", "blocks", "the summer class", at="2026-05-01")
    assert [reflection.kind for reflection in memory.graph.reflections("old boiler")] == ["recurring_blocker"]


def test_a_brief_gathers_what_is_current_about_a_topic(handed_back):
    handed_back.state("the kiln repair", "assigned_to", "Kofi", at="2026-04-01")
    handed_back.state("the kiln repair", "due", "2026-05-01", at="2026-04-01")
    handed_back.state("the spare part", "blocks", "the kiln repair", at="2026-04-02")
    handed_back.state("Ines", "decided", "fire the kiln at night", reason="power is cheaper", at="2026-04-03")
    handed_back.state("Noor", "owns", "the shop", at="2026-04-04")
    brief = handed_back.brief("kiln")
    assert [fact.subject for fact in brief.owners] == ["Ines"]
    assert [fact.object for fact in brief.open_tasks + brief.deadlines] == ["Kofi", "2026-05-01"]
    assert [fact.subject for fact in brief.blockers] == ["the spare part"]
    assert [fact.reason for fact in brief.decisions] == ["power is cheaper"]


def test_announcing_the_end_of_a_planned_handover_does_not_call_it_off(memory, jsonl):
    def announced(said_at, **effect):
        stated = {"subject": "Kofi", "predicate": "owns", "object": "the kiln", **effect}
        return {"at": said_at, "text": "As planned.", "assertions": [stated]}

    plans = announced("2026-01-01", at="2026-03-01"), announced("2026-01-02", at="2026-06-01", ends=True)
    memory.import_path(jsonl(*plans), embed=False)
    memory.sleep()
    assert [(fact.valid_at.month, fact.invalid_at.month) for fact in memory.facts(history=True)] == [(3, 6)]


def test_a_relation_that_was_only_recalled_is_no_fact(memory):
    memory.state("Kofi", "owns", "the kiln", origin="recalled")
    assert memory.facts() == []
