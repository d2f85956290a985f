import pytest

from reverie import Memory, NotFoundError

PRESENT = "2026-07-01"
RELATIONS = [
    ("01-05", "Ines Marr", "owns", "the booking service", {}),
    ("04-01", "Kofi Aning", "owns", "the booking service", {}),
    ("01-06", "Noor Haddad", "owns", "the web shop", {}),
    ("01-07", "the web shop", "depends_on", "the booking service", {}),
    ("02-01", "POT-73", "assigned_to", "Noor Haddad", {}),
    ("02-02", "POT-73", "due", "2026-03-01", {}),
    ("02-20", "POT-73", "due", "2026-08-01", {}),
    ("03-01", "the fire permit", "blocks", "the roof repair", {}),
    ("03-20", "the fire permit", "blocks", "the roof repair", {"ends": True}),
    ("05-01", "the broken van", "blocks", "the summer market", {}),
    ("05-02", "Ines Marr", "decided", "fire the kiln at night", {"reason": "power is cheaper then"}),
]


def fill(memory):
    for day, *relation, options in RELATIONS:
        memory.state(*relation, at=f"2026-{day}", author="Sam Lee", **options)
    return memory


@pytest.fixture(scope="module")
def pottery():
    with Memory(":memory:") as memory:
        yield fill(memory)


@pytest.mark.parametrize(
    ("question", "wanted", "stale"),
    [
        ("Who owns the booking service?", "Kofi Aning", "Ines"),
        ("who do i ask about booking", "Kofi Aning", "Ines"),
        ("Who owns the bookign service?", "Kofi Aning", "Ines"),
        ("Who owned the booking service in February?", "Ines Marr", "Kofi"),
        ("Who used to own the booking service?", "Ines Marr", "Kofi"),
        ("When is POT-73 due?", "2026-08-01", "2026-03-01"),
        ("What is Noor working on?", "POT-73", "booking"),
        ("What is blocking the summer market?", "the broken van", "permit"),
        ("Is the roof repair still blocked?", "no longer blocked", "van"),
        ("What depends on the booking service?", "web shop", "Kofi"),
        ("Who owns the service that the web shop depends on?", "Kofi Aning", "Noor"),
        ("Why do we fire the kiln at night?", "power is cheaper", "van"),
        ("Who decided to fire the kiln at night?", "Ines Marr", "Sam"),
    ],
)
def test_the_answer_is_what_held_at_the_time_asked_about(pottery, question, wanted, stale):
    answer = pottery.recall(question, as_of=PRESENT, learn=False)
    assert wanted in answer.answer
    assert stale not in answer.answer
    assert answer.citations[0].author == "Sam Lee"


@pytest.mark.parametrize(
    "question",
    [
        "Who owns the payroll system?",
        "Who is assigned to POT-37?",
        "When is the roof repair due?",
        "What is blocking the web shop?",
        "Who owned the booking service in 2024?",
        "Why did we decide to sell the van?",
    ],
)
def test_what_was_never_said_is_a_miss(pottery, question):
    answer = pottery.recall(question, as_of=PRESENT)
    assert (answer.answer, answer.answer_origin, answer.citations) == (None, "miss", [])


def test_as_of_is_the_present_and_a_date_in_the_question_wins(pottery):
    assert "Ines" in pottery.recall("Who owns the booking service?", as_of="2026-02-01").answer
    assert "Kofi" in pottery.recall("Who owned the booking service in May 2026?", as_of="2026-02-01").answer


def test_what_was_superseded_is_marked_in_citations_and_hits(pottery):
    citations = pottery.recall("Who owns the booking service?", learn=False).citations
    assert [(each.quote.split()[0], each.superseded) for each in citations] == [
        ("Kofi", False),
        ("Ines", True),
    ]
    marks = {hit.text: hit.superseded for hit in pottery.search("booking service owner")}
    assert marks["Ines Marr owns the booking service"]
    assert not marks["Kofi Aning owns the booking service"]


def test_a_message_that_still_waits_for_sleep_overturns_an_old_fact(memory):
    memory.state("Ines", "owns", "the kiln", at="2026-01-01")
    memory.remember("Kofi owns the kiln now.", author="Sam", at="2026-02-01")
    assert memory.recall("Who owns the kiln?").answer.startswith("Kofi")


def test_a_graph_answer_is_written_back_and_a_paraphrase_hits_it(memory):
    first = fill(memory).recall("Who owns the booking service?")
    again = memory.recall("Who is responsible for the booking service?")
    assert (first.answer_origin, again.answer_origin) == ("semantic_fallback", "episodic")
    assert (again.score_details["memory_kind"], again.citations) == ("retrieval", first.citations)
    assert memory.episode(first.created_episode_id).summary == first.answer


def test_a_written_back_answer_serves_no_other_date_and_goes_with_its_fact(memory):
    first = fill(memory).recall("Who owns the booking service?")
    assert memory.recall("Who owned the booking service in February 2026?").answer.startswith("Ines")
    memory.graph.reject(memory.facts(about="booking service", predicate="owns")[0])
    assert memory.recall("Who owns the booking service?").answer.startswith("Ines")
    with pytest.raises(NotFoundError):
        memory.episode(first.created_episode_id)


def test_without_learning_nothing_is_written_back(memory):
    fill(memory)
    answers = [memory.recall("Who owns the booking service?", learn=False) for _ in range(2)]
    assert {(each.answer_origin, each.created_episode_id) for each in answers} == {
        ("semantic_fallback", None)
    }


def test_a_private_handover_changes_nothing_for_outsiders(db, jsonl):
    closed = {"channel": "leads", "private": True, "members": ["Sam"]}
    path = jsonl(
        {"author": "Noor", "at": "2026-01-01T10:00Z", "text": "Ines owns the kiln."},
        {"author": "Sam", "at": "2026-02-01T10:00Z", "text": "Kofi owns the kiln now.", **closed},
    )
    with Memory(db, reader="Sam") as member, Memory(db, reader="Noor") as outsider, Memory(db) as owner:
        owner.import_path(path, include_private=True)
        assert member.recall("Who owns the kiln?").answer.startswith("Kofi")
        seen = [
            outsider.recall("Who owns the kiln?"),
            outsider.search("Kofi kiln"),
            outsider.facts(history=True),
        ]
        seen += [outsider.runs(), outsider.graph.entities(), outsider.brief("kiln"), outsider.episodes()]
        assert seen[0].answer.startswith("Ines owns")
        assert "Kofi" not in repr(seen)
        assert "superseded=True" not in repr(seen)


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("What does Lumen build?", "Lumen builds tide gauges for harbours."),
        ("Where is the spare key?", "The spare key hangs behind the glaze shelf."),
    ],
)
def test_what_the_graph_does_not_hold_is_answered_with_a_quote(memory, question, said):
    fill(memory).remember(said, author="Sam Lee")
    assert memory.recall(question).answer == said


def owning(name, at, **fields):
    said = f"{name} owns the kiln."
    stated = {"subject": name, "predicate": "owns", "object": "the kiln", "quote": said}
    return {"author": "Sam", "at": at, "text": said, "assertions": [stated], **fields}


def test_a_sentence_outlives_the_fact_that_stood_beside_it(memory, jsonl):
    key = "The spare key hangs behind the glaze shelf."
    both = owning("Ines", "2026-01-01", text=f"Ines owns the kiln. {key}")
    memory.import_path(jsonl(both, owning("Kofi", "2026-02-01")))
    assert memory.recall("Where is the spare key?").answer == key


def test_an_answer_stays_within_its_filter(memory, jsonl):
    memory.import_path(jsonl(owning("Ines", "2026-01-01", channel="eng"), owning("Kofi", "2026-02-01")))
    assert memory.recall("Who owns the kiln?", until="2026-01-15").answer == "Ines owns the kiln."
    assert memory.recall("Who owns the kiln?", channel="eng").answer is None
    assert memory.recall("Who owns the kiln?", author="Sam").answer.startswith("Kofi")


def test_a_handover_is_found_in_a_long_backlog_however_it_ranks(memory, jsonl):
    memory.state("Ines", "owns", "the kiln", at="2026-01-01")
    chatter = [
        {"thread": str(number), "at": "2026-01-02", "text": "kiln, kiln" if number < 60 else "lunch"}
        for number in range(260)
    ]
    wordy = "Kofi owns the kiln. " + "We also swept floors, washed aprons and sorted shelves. " * 3
    memory.import_path(jsonl(*chatter, owning("Kofi", "2026-02-01", text=wordy)), embed=False)
    answer = memory.recall("Who owns the kiln?")
    assert answer.answer.startswith("Kofi")
    assert "reverie sleep" in answer.score_details["notice"]


def test_an_answer_written_back_for_an_earlier_present_can_be_opened(memory):
    answer = fill(memory).recall("Who owns the service that the web shop depends on?", as_of="2026-02-15")
    assert memory.episode(answer.created_episode_id).summary == answer.answer


def test_a_twin_that_is_only_mentioned_nearby_does_not_borrow_the_answer(memory):
    memory.state("Ines", "owns", "the north gate lock", at="2026-01-01T10:00")
    memory.remember("the south gate is rusting", at="2026-01-01T10:01")
    assert memory.recall("Who owns the south gate lock?").answer is None


def stating(subject, predicate, thing, at):
    said = f"{subject} {predicate} {thing}"
    stated = {"subject": subject, "predicate": predicate, "object": thing, "quote": said}
    return {"thread": said, "author": "Sam", "at": at, "text": said, "assertions": [stated]}


def talk_of(topic, at):
    return [{"thread": f"{topic} {number}", "at": at, "text": f"{topic}, {topic}"} for number in range(300)]


def test_a_handover_is_found_under_any_amount_of_later_talk(memory, jsonl):
    memory.state("Ines", "owns", "the kiln", at="2026-01-01")
    wordy = "Kofi owns the kiln. " + "We also swept floors, washed aprons and sorted shelves. " * 3
    memory.import_path(
        jsonl(owning("Kofi", "2026-02-01", text=wordy), *talk_of("kiln", "2026-03-01")), embed=False
    )
    assert memory.recall("Who owns the kiln?").answer.startswith("Kofi")


def test_a_second_hop_is_up_to_date_in_a_long_backlog(memory, jsonl):
    memory.state("Ines", "owns", "the kiln", at="2026-01-01")
    memory.state("the web shop", "depends_on", "the kiln", at="2026-01-01")
    handover = stating("Kofi", "owns", "the kiln", "2026-02-01")
    memory.import_path(jsonl(handover, *talk_of("lunch", "2026-03-01")), embed=False)
    assert memory.recall("Who owns the thing that the web shop depends on?").answer.startswith("Kofi")
    assert "kiln" not in (memory.recall("What does Ines own?").answer or "")


def test_a_thing_is_followed_through_a_long_backlog_under_its_other_name(memory, jsonl):
    memory.remember("POT-88 (wobbly table) is assigned to Kofi.", author="Sam", at="2026-01-01")
    closing = {"thread": "closing", "author": "Kofi", "at": "2026-02-01", "text": "POT-88 is done."}
    memory.import_path(jsonl(closing, *talk_of("lunch", "2026-03-01")), embed=False)
    assert "is done" in memory.recall("What happened with the wobbly table?").answer
    assert [fact.current for fact in memory.facts(history=True)] == [False]


def test_no_list_is_given_while_a_long_backlog_could_change_it(memory, jsonl):
    memory.state("the fire permit", "blocks", "the roof repair", at="2026-01-01")
    memory.import_path(jsonl(*talk_of("lunch", "2026-03-01")), embed=False)
    answer = memory.recall("What is blocked?")
    assert (answer.answer, "reverie sleep" in answer.score_details["notice"]) == (None, True)
