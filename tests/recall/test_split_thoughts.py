"""In a team's talk an answer may be spread over messages, and being on the topic is not answering."""

import pytest

from reverie import Memory

TALK = {
    "2026-03-02": [
        ("Ines", "I've decided we close the shop on Mondays"),
        ("Kofi", "ok"),
        ("Ines", "takings that day barely cover the heating"),
    ],
    "2026-03-09": [
        ("Noor", "Our cellar gets damp every winter. I've decided we store the clay upstairs."),
        ("Kofi", "fine by me"),
    ],
    "2026-03-16": [
        ("Kofi", "THE NEW KILN HAS ARRIVED"),
        ("Kofi", "a Rohde top loader kiln, 120 litres"),
        ("Noor", "wonderful"),
    ],
    "2026-03-23": [
        ("Ines", "Noor keeps the spare keys until Easter"),
        ("Kofi", "I'm studying the glaze chart"),
    ],
}


@pytest.fixture(scope="module")
def pottery():
    with Memory(":memory:") as memory:
        for day, said in TALK.items():
            for minute, (author, text) in enumerate(said):
                memory.remember(text, author=author, at=f"{day}T10:{3 * minute:02}:00Z")
        memory.sleep()
        yield memory


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Why do we close the shop on Mondays?", "takings that day barely cover the heating"),
        ("Why do we store the clay upstairs?", "Our cellar gets damp every winter"),
        ("What new kiln arrived?", "a Rohde top loader"),
    ],
)
def test_the_rest_of_a_thought_is_given_and_cited(pottery, question, words):
    answer = pottery.recall(question, learn=False)
    assert words in answer.answer
    assert any(words in citation.quote for citation in answer.citations)


def test_what_was_said_after_the_present_is_not_added(pottery):
    answer = pottery.recall("What new kiln arrived?", as_of="2026-03-16T10:01:00Z", learn=False)
    assert answer.answer == "THE NEW KILN HAS ARRIVED"


def test_a_message_that_only_names_the_person_is_no_answer(pottery):
    assert pottery.recall("What is Noor going to cook?", learn=False).answer is None


@pytest.mark.parametrize(
    ("said", "question"),
    [
        ("Noor does the waiting room mural, due 8 July", "What is blocking the waiting room mural?"),
        ("the shop window depends on the kiln log", "What does the kiln log depend on?"),
        ("ok and how do i book the wheel, asking for a pupil", "How do I book the wheel?"),
        ("footfall for may was 940", "What was the footfall in February 2026?"),
    ],
)
def test_words_that_only_resemble_an_answer_are_not_given(memory, said, question):
    for author, text in [("Ines", "morning"), ("Kofi", said), ("Noor", "tea anyone")]:
        memory.remember(text, author=author, at="2026-06-10T10:00:00Z")
    assert memory.recall(question, as_of="2026-07-01").answer is None


def test_a_predecessor_is_found_by_who_inherited(memory):
    memory.state("Ines", "owns", "the gas kiln", at="2026-01-05")
    memory.state("Kofi", "owns", "the gas kiln", at="2026-03-02")
    assert memory.recall("Who did Kofi inherit the gas kiln from?").answer.startswith("Ines owned")


def test_a_decision_that_was_called_off_is_not_given_as_standing(memory):
    memory.state("Ines", "decided", "we open on Monday evenings", at="2026-02-02")
    memory.remember("Open on Monday evenings again, and my feet know it", author="Kofi", at="2026-04-06")
    assert memory.recall("Do we still open on Monday evenings?").answer.startswith("Ines decided")
    memory.remember("We are scrapping the Monday evening openings.", author="Ines", at="2026-05-04")
    assert "scrapping" in memory.recall("Do we still open on Monday evenings?").answer
