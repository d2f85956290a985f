"""What sleep did not read is read when the thing is asked about."""

import pytest

from reverie import Memory
from reverie.sleep.extract import episodes

PRESENT = "2026-07-01"


@pytest.fixture(autouse=True)
def _sleep_finds_only_what_is_stated(monkeypatch):
    monkeypatch.setattr(episodes, "extract", lambda transcripts, _zone: [[] for _ in transcripts])


def say(memory, *talk, **options):
    for day, author, text in talk:
        memory.remember(text, author=author, at=f"2026-{day}", thread=talk[0][0], **options)


def answer(memory, question):
    return memory.recall(question, as_of=PRESENT).answer


@pytest.fixture
def kiln(memory):
    memory.state("Ines Marr", "owns", "the gas kiln", at="2026-01-05", author="Sam Lee")
    return memory


@pytest.mark.parametrize(
    "talk",
    [
        [("03-02", "Kofi Aning", "The gas kiln sits with me now.")],
        [
            ("03-02", "Kofi Aning", "Morning"),
            ("03-02", "Ines Marr", "I'm handing the gas kiln over to Kofi."),
        ],
        [
            ("03-02", "Ines Marr", "Can anyone take over the gas kiln?"),
            ("03-03", "Kofi Aning", "Sure, go on."),
        ],
    ],
)
def test_a_handover_that_sleep_missed_is_not_answered_with_the_old_owner(kiln, talk):
    say(kiln, *talk)
    found = kiln.recall("Who owns the gas kiln?", as_of=PRESENT)
    assert found.answer.startswith("Kofi Aning owns")
    assert (found.answer_origin, found.created_episode_id) == ("episodic", None)
    assert found.citations[0].quote in [text for *_, text in talk]
    assert answer(kiln, "Who owned the gas kiln in February?").startswith("Ines")
    assert [fact.subject for fact in kiln.facts()] == ["Ines Marr"]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Maybe I'll take over the gas kiln.", {}),
        ("I don't own the gas kiln.", {}),
        ("I used to say the gas kiln is mine.", {}),
        ("I own the gas kiln manual.", {}),
        ("The key for the gas kiln is mine.", {}),
        ("> I own the gas kiln", {}),
        ("I own the gas kiln.", {"origin": "agent"}),
        ("I own the gas kiln.", {"origin": "assistant"}),
        ("I own the gas kiln.", {"channel": "random"}),
    ],
)
def test_what_only_looks_like_a_handover_changes_nothing(kiln, text, options):
    say(kiln, ("03-02", "Kofi Aning", text), **options)
    assert answer(kiln, "Who owns the gas kiln?").startswith("Ines")


def test_a_declined_request_changes_nothing(kiln):
    say(
        kiln,
        ("03-02", "Ines Marr", "Can anyone take over the gas kiln?"),
        ("03-03", "Kofi", "Yeah no, sorry."),
    )
    assert answer(kiln, "Who owns the gas kiln?").startswith("Ines")


def test_a_private_handover_is_not_read_for_an_outsider(db, jsonl):
    closed = {"channel": "leads", "private": True, "members": ["Kofi"]}
    path = jsonl(
        {"author": "Ines", "at": "2026-01-01T10:00Z", "text": "The gas kiln is mine."},
        {"author": "Kofi", "at": "2026-02-01T10:00Z", "text": "The gas kiln is mine now.", **closed},
    )
    with Memory(db, reader="Kofi") as member, Memory(db, reader="Ines") as outsider, Memory(db) as owner:
        owner.import_path(path, include_private=True)
        assert answer(member, "Who owns the gas kiln?").startswith("Kofi")
        assert answer(outsider, "Who owns the gas kiln?").startswith("Ines")


def test_a_deadline_and_a_blocker_are_followed_down_their_thread(memory):
    say(
        memory,
        ("02-02", "Sam Lee", "The shelf rebuild is due on 6 March."),
        ("02-16", "Noor Haddad", "I can't go on without the new brackets."),
        ("02-17", "Sam Lee", "Then push it to 10 April."),
    )
    assert "2026-04-10" in answer(memory, "When is the shelf rebuild due?")
    assert "blocked by the new brackets" in answer(memory, "What is blocking the shelf rebuild?")

    memory.remember("The brackets arrived.", author="Noor Haddad", at="2026-02-23", thread="02-02")
    assert answer(memory, "What is blocking the shelf rebuild?").startswith("Nothing")

    say(memory, ("04-08", "Noor Haddad", "The shelf rebuild is finished!"))
    assert "done" in answer(memory, "Is the shelf rebuild finished?")


def test_a_date_that_was_struck_out_gives_way_to_the_one_beside_it(memory):
    memory.state("the open day", "due", "2026-08-07", at="2026-05-01")
    say(memory, ("06-02", "Sam Lee", "open day ~august 7~ august 21"))
    assert "2026-08-21" in answer(memory, "When is the open day due?")


def test_a_decision_that_was_called_off_is_not_given_as_standing(memory):
    memory.state("Ines", "decided", "we open on Monday evenings", at="2026-02-02")
    say(memory, ("04-06", "Kofi", "Open on Monday evenings again, and my feet know it"))
    assert answer(memory, "Do we still open on Monday evenings?").startswith("Ines decided")
    say(memory, ("05-04", "Ines", "We are scrapping the Monday evening openings."))
    assert "scrapping" in answer(memory, "Do we still open on Monday evenings?")
