"""The many ways of asking the graph, on facts that were stated outright."""

import pytest

from reverie import Memory

PRESENT = "2026-07-01"
RELATIONS = [
    ("01-05", "Ines Marr", "owns", "the glaze room", {}),
    ("03-02", "Kofi Aning", "owns", "the glaze room", {}),
    ("05-04", "Noor Haddad", "owns", "the glaze room", {}),
    ("01-06", "Kofi Aning", "owns", "the ShipEasy sync", {}),
    ("01-07", "Ines Marr", "owns", "the clay store", {}),
    ("08-03", "Kofi Aning", "owns", "the clay store", {}),
    ("02-01", "the chimney sweeping", "assigned_to", "Noor Haddad", {}),
    ("02-02", "the chimney sweeping", "due", "2026-03-06", {}),
    ("02-20", "the chimney sweeping", "due", "2026-08-14", {}),
    ("02-19", "the borrowed ladder", "blocks", "the chimney sweeping", {}),
    ("02-03", "the price list", "assigned_to", "Ines Marr", {}),
    ("02-03", "the price list", "due", "2026-07-24", {}),
    ("03-01", "the tax code", "blocks", "the price list", {}),
    ("03-20", "the tax code", "blocks", "the price list", {"ends": True}),
    ("02-10", "Ines Marr", "decided", "no classes on Sundays", {"reason": "nobody can open up"}),
]


@pytest.fixture(scope="module")
def pottery():
    with Memory(":memory:") as memory:
        for day, *relation, options in RELATIONS:
            memory.state(*relation, at=f"2026-{day}", author="Sam Lee", **options)
        for day, author, text in [
            ("04-06", "Sam Lee", "POT-88: the wedging table wobbles. POT-88 is assigned to Kofi Aning."),
            ("04-09", "Kofi Aning", "POT-88 is done."),
            (
                "05-11",
                "Ines Marr",
                "I've decided that Sunday classes are back, because we hired a caretaker.",
            ),
        ]:
            memory.remember(text, author=author, at=f"2026-{day}")
        memory.sleep()
        yield memory


def answer(memory, question, as_of=PRESENT):
    return memory.recall(question, as_of=as_of, learn=False).answer


@pytest.mark.parametrize(
    ("question", "wanted", "unwanted"),
    [
        ("Who had the glaze room before Noor?", "Kofi", "Ines"),
        ("who looked after the glaze room before kofi", "Ines", "Kofi"),
        ("Who owned the glaze room after Ines?", "Kofi", "Noor"),
        ("Who originally owned the glaze room?", "Ines", "Noor"),
        ("Who ran the glaze room in Q1?", "Ines", "Noor"),
        ("When did Kofi take over the glaze room?", "2026-03-02", "Noor"),
        ("How long has Noor had the glaze room?", "2026-05-04", "Kofi"),
        ("When did the glaze room change hands?", "2026-05-04", "Ines"),
        ("What was the original deadline for the chimney sweeping?", "2026-03-06", "2026-08-14"),
        ("Has the chimney sweeping deadline moved?", "2026-08-14", "2026-03-06"),
        ("When was the price list unblocked?", "2026-03-20", "2026-07-24"),
        ("When did we finish POT-88?", "2026-04-09", "2026-04-06"),
    ],
)
def test_a_question_can_ask_for_any_part_of_a_history(pottery, question, wanted, unwanted):
    assert wanted in answer(pottery, question)
    assert unwanted not in answer(pottery, question)


def test_every_holder_is_listed_on_request(pottery):
    said = answer(pottery, "Who has owned the glaze room over time?")
    assert said.index("Ines") < said.index("Kofi") < said.index("Noor")


def test_whoever_is_taking_over_is_the_next_holder(memory):
    memory.state("Ines", "owns", "the clay store", at="2026-01-01")
    memory.remember("Kofi will take over the clay store on 3 August.", author="Ines", at="2026-06-01")
    assert answer(memory, "Who is taking over the clay store?").startswith("Kofi")
    assert answer(memory, "Who owns the clay store?").startswith("Ines")


@pytest.mark.parametrize(
    ("question", "wanted"),
    [
        ("Who is sweeping the chimney?", "Noor"),
        ("who closed POT-88", "Kofi"),
        ("Who fixed the wedging table?", "Kofi"),
        ("who do i ask about the shipeasy integration", "Kofi"),
        ("glaze room contact?", "Noor"),
        ("Why did the chimney sweeping slip?", "borrowed ladder"),
        ("What is Noor waiting for?", "borrowed ladder"),
        ("Why did we ban Sunday classes?", "nobody can open up"),
        ("How come Sunday classes came back?", "caretaker"),
    ],
)
def test_a_thing_is_found_however_the_question_puts_it(pottery, question, wanted):
    assert wanted in answer(pottery, question)


def test_a_question_without_a_subject_gets_a_list(pottery):
    blocked, due = answer(pottery, "What is blocked right now?"), answer(pottery, "What's due in July?")
    assert ("chimney" in blocked, "price list" in blocked) == (True, False)
    assert ("chimney" in due, "price list" in due) == (False, True)


@pytest.mark.parametrize(
    "question",
    [
        "Who had the glaze room before Ines?",
        "Who had the glaze room before Petra?",
        "When did Ines take over the ShipEasy sync?",
        "Who is taking over the glaze room?",
        "Who flooded the glaze room?",
        "When did we finish the price list?",
        "How much did the chimney sweeping cost?",
        "Which contractor is doing the chimney sweeping?",
    ],
)
def test_a_fact_of_another_kind_is_no_answer(pottery, question):
    assert answer(pottery, question) is None
