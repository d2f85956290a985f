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
        ("Kofi", "a Rohde top loader, 120 litres"),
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
