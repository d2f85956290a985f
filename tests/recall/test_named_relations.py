"""The graph answers for every predicate, a group's own too."""

import pytest

from reverie import Memory, Predicate


@pytest.fixture(scope="module")
def stated():
    with Memory(":memory:") as memory:
        memory.graph.define(Predicate("audits"))
        for day, *relation in [
            ("01-05", "Fernhill", "builds", "route planners"),
            ("01-05", "Fernhill", "has_domain", "fernhill.example"),
            ("01-06", "Ines Marr", "works_at", "Fernhill"),
            ("04-01", "Ines Marr", "works_at", "Lumen"),
            ("01-07", "Kofi", "member_of", "the glaze team"),
            ("01-08", "the kiln", "part_of", "the workshop"),
            ("01-09", "treasury", "audits", "the ledger"),
        ]:
            memory.state(*relation, at=f"2026-{day}")
        yield memory


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What does Fernhill build?", "Fernhill builds route planners, since 2026-01-05."),
        ("Which company builds route planners?", "Fernhill builds route planners"),
        ("Who are route planners built by?", "Fernhill builds route planners"),
        ("What is the domain of Fernhill?", "Fernhill has domain fernhill.example"),
        ("What's Fernhill's domain?", "Fernhill has domain fernhill.example"),
        ("Where does Ines Marr work now?", "Ines Marr works at Lumen"),
        (
            "Where did Ines Marr work in February 2026?",
            "works at Fernhill” held from 2026-01-06 to 2026-04-01",
        ),
        ("Who are the members of the glaze team?", "Kofi is a member of the glaze team"),
        ("What is the kiln part of?", "kiln is part of the workshop"),
        ("Who audits the ledger?", "treasury audits the ledger"),
    ],
)
def test_a_question_in_a_predicates_words_is_answered_with_its_quote(stated, question, answer):
    found = stated.recall(question, "2026-07-01", learn=False)
    assert (answer in found.answer, len(found.citations)) == (True, 1)


@pytest.mark.parametrize(
    "question",
    [
        "What does the ledger audit?",
        "What does Fernhill build for hospitals?",
        "What does Lumen build?",
        "What is Ines Marr working on?",
    ],
)
def test_the_graph_does_not_answer_what_was_not_asked(stated, question):
    assert "since" not in (stated.recall(question, "2026-07-01", learn=False).answer or "")


def test_such_an_answer_is_written_back_and_kept_from_outsiders(db, memory, jsonl):
    memory.import_path(jsonl({"channel": "board", "private": True, "text": "Hi"}), include_private=True)
    for product in ("route planners", "depots"):
        memory.state("Fernhill", "builds", product, channel="board")
    first = memory.recall("What does Fernhill build?")
    assert (first.answer_origin, memory.episode(first.created_episode_id).summary) == (
        "semantic_fallback",
        first.answer,
    )
    with Memory(db, reader="Sam") as outsider:
        assert outsider.recall("What does Fernhill build?").answer is None
