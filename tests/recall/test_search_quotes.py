"""Where the graph holds no answer, `recall` quotes the few words that give one, or misses."""

import pytest

from reverie import Memory

THREADS = [
    [("Ada", "How many chairs does the town hall lend us?"), ("Ben", "Eighty, if we carry them ourselves.")],
    [("Cy", "Does the projector take USB-C?")],
    [
        (
            "Ben",
            "Morning all! The weekend was lovely. The raffle raised 640 pounds for the roof. "
            "Dee is back from Portugal. See you on the green!",
        )
    ],
    [
        (
            "Dee",
            "so "
            + "we talked and talked and " * 25
            + "the marquee deposit is refundable until Easter "
            + "and on it went " * 8,
        )
    ],
    [("Cy", "The broken trailer is holding up the plant sale")],
]
PAIR = [
    ("Ada", "I started cello lessons last month and my fingers hurt."),
    ("Ben", "Good for you, Ada! I have been repainting my kitchen."),
    ("Ada", "What colour did you go for?"),
    ("Ben", "A deep yellow, and I love it."),
    ("Ada", "I hear that Ben adopted a greyhound."),
]


def remembering(threads):
    memory = Memory(":memory:")
    for number, thread in enumerate(threads):
        for author, text in thread:
            memory.remember(text, author=author, thread=str(number))
    return memory


@pytest.fixture(scope="module")
def fete():
    with remembering(THREADS) as memory:
        yield memory


@pytest.fixture(scope="module")
def pair():
    with remembering([PAIR]) as memory:
        yield memory


def test_the_reply_is_quoted_rather_than_the_question_that_it_answers(fete):
    answer = fete.recall("How many chairs can we borrow from the town hall?")
    assert (answer.answer, answer.citations[0].author) == ("Eighty, if we carry them ourselves.", "Ben")


def test_only_the_sentence_that_answers_is_quoted(fete):
    assert (
        fete.recall("How much did the raffle raise?").answer == "The raffle raised 640 pounds for the roof."
    )


def test_an_endless_sentence_is_cut_around_the_answer_and_stays_verbatim(fete):
    quote = fete.recall("Is the marquee deposit refundable?").answer
    assert "the marquee deposit is refundable until Easter" in quote
    assert len(quote) <= 300
    assert f" {quote} " in THREADS[3][0][1]


@pytest.mark.parametrize(
    "question",
    [
        "Does the projector take USB-C?",  # asked, and never answered
        "What is the boiling point of mercury?",
        "How much does the insurance for the bouncy castle cost?",
        "How much did the raffle raise in 2011?",
    ],
)
def test_what_nobody_said_is_a_miss(fete, question):
    assert fete.recall(question).answer is None


def test_a_topic_never_discussed_is_a_miss_in_a_large_store_too(sqlite_db, jsonl):
    things = ["report", "invoice", "server", "ticket", "budget", "release", "backup", "printer", "contract"]
    states = ["late", "ready", "broken", "approved", "cancelled", "moved", "checked", "missing"]
    lines = [{"text": f"The {a} for the {b} is {state}"} for a in things for b in things for state in states]
    with Memory(sqlite_db) as memory:
        memory.import_path(jsonl(*lines), embed=False)
        assert memory.recall("Is the printer contract approved?").answer
        assert memory.recall("Which vaccines does a kitten need?").answer is None


def test_what_one_person_did_does_not_answer_for_the_other(pair):
    assert "cello" in pair.recall("What lessons did Ada start?").answer
    assert pair.recall("What lessons did Ben start?").answer is None


def test_one_person_can_answer_for_the_other_by_naming_them(pair):
    assert "greyhound" in pair.recall("What did Ben adopt?").answer


@pytest.fixture(scope="module")
def hall():
    threads = [
        [
            ("Ada", "The generator hire is booked for June 12th."),
            ("Ben", "Good, the generator was my worry."),
        ],
        [
            ("Cy", "The tombola is off this year."),
            ("Cy", "Our licence lapsed and renewing takes two months."),
        ],
        [("Dee", "What about a dog show in the afternoon, we could get rosettes")],
        [("Ben", "I painted the signposts last night.")],
        [("Ada", "The choir is sleeping over in Ludlow after the concert.")],
        [("Ada", "Why is the urn tripping the fuse?"), ("Ben", "Thanks, I'll check the urn and the fuse")],
    ]
    with remembering(threads) as memory:
        yield memory


@pytest.mark.parametrize(
    "question",
    [
        "How much does the generator hire cost?",
        "How many generators did we hire?",
        "Why is the generator hire booked?",
        "Is there a dog show in the afternoon?",
        "Why does the urn trip the fuse?",
        "Which airline is the choir taking after the concert?",
        "Is the choir sleeping over in Tromso?",
    ],
)
def test_words_on_the_topic_that_lack_what_was_asked_for_are_a_miss(hall, question):
    assert hall.recall(question).answer is None


def test_a_reason_may_be_the_next_message(hall):
    assert "licence lapsed" in hall.recall("Why is the tombola off?").answer


def test_the_author_is_named_where_the_answer_to_who_is_i(hall):
    answer = hall.recall("Who painted the signposts?")
    assert answer.answer == "Ben: “I painted the signposts last night.”"
    assert answer.citations[0].quote == "I painted the signposts last night."


def test_the_answer_to_when_says_which_day_last_night_counts_from(memory):
    memory.remember("I painted the signposts last night.", author="Ben", at="2026-05-09")
    assert memory.recall("When did Ben paint the signposts?").answer.endswith("(said on 2026-05-09)")
