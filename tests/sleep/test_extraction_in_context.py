"""What sleep makes of words that lean on other messages. Every conversation starts on 4 March 2025."""

import pytest
from talk import ADA, BEN, CY, deadlines, triples


@pytest.mark.parametrize(
    ("parts", "triple"),
    [
        (
            ["the fare review is blocked on", "the union vote"],
            ("the union vote", "blocks", "the fare review"),
        ),
        (["the fare review", "is due friday"], ("the fare review", "due", "2025-03-07")),
        (["route-planner", "depends on", "fare-store"], ("route-planner", "depends_on", "fare-store")),
    ],
)
def test_a_sentence_can_be_spread_over_messages_and_cites_each(hear, parts, triple):
    (fact,) = hear(*((ADA, part) for part in parts))
    assert triples([fact]) == {triple}
    assert [citation.quote for citation in fact.evidence] == parts


@pytest.mark.parametrize(
    "said",
    [
        [(ADA, "the fare review is blocked on"), (BEN, "the canteen has soup")],
        [(ADA, "the fare review is blocked on"), (ADA, "the union vote", 1)],
    ],
)
def test_another_person_or_another_day_does_not_finish_a_sentence(hear, said):
    assert hear(*said) == []


@pytest.mark.parametrize(
    "later",
    [
        [(ADA, "Because the old ones jam in the rain.")],
        [(ADA, "reason: the old ones jam in the rain")],
        [(BEN, "oh, why?"), (ADA, "the old ones jam in the rain")],
    ],
)
def test_a_reason_can_come_in_a_later_message(hear, later):
    (fact,) = hear((ADA, "We decided to replace the ticket machines."), *later)
    assert fact.reason == "the old ones jam in the rain"
    assert fact.evidence[-1].quote == later[-1][1]


@pytest.mark.parametrize(
    "later", [[(ADA, "I'm off to lunch")], [(BEN, "because you like shiny things")], [(BEN, "why?")]]
)
def test_other_talk_after_a_decision_is_not_its_reason(hear, later):
    (fact,) = hear((ADA, "We decided to replace the ticket machines."), *later)
    assert fact.reason is None


@pytest.mark.parametrize(
    ("text", "predicate"),
    [("the fare review isn't blocked anymore", "blocks"), ("I don't own fare-store anymore", "owns")],
)
def test_a_denial_of_what_stood_ends_it(hear, text, predicate):
    facts = hear((ADA, "I own fare-store. The fare review is blocked by the union vote."), (ADA, text, 2))
    assert [fact.predicate for fact in facts if fact.invalid_at] == [predicate]


def test_refusing_something_is_a_decision(hear):
    (fact,) = hear((ADA, "Then no. We're not doing night buses, because we have too few drivers."))
    assert (fact.object, fact.reason) == ("not doing night buses", "we have too few drivers")


def test_a_vague_reversal_ends_the_decision_on_the_subject_of_its_replacement(hear):
    facts = hear(
        (ADA, "We decided to allow no bicycles on trams."),
        (ADA, "We decided to repaint the shelters.", 1),
        (ADA, "I'm lifting the ban: bicycles are allowed again on trams.", 30),
    )
    assert [fact.object for fact in facts if fact.invalid_at] == ["allow no bicycles on trams"]


def test_a_request_can_point_at_what_the_message_before_named_in_passing(hear):
    (fact,) = hear(
        (CY, "The council has asked for a ridership report."), (ADA, "Ben, that one is yours."), (BEN, "ok")
    )
    assert triples([fact]) == {("a ridership report", "assigned_to", BEN)}
    assert len(fact.evidence) == 2


def test_an_off_topic_channel_counts_from_where_it_turns_to_work(hear):
    facts = hear(
        (BEN, "Cy owns the karaoke machine"),
        (ADA, "sorry, work thing: I maintain route-planner"),
        channel="random",
    )
    assert triples(facts) == {(ADA, "owns", "route-planner")}


@pytest.mark.parametrize(
    ("question", "answer", "triple"),
    [
        ("when is the fare review due?", "march 28", ("the fare review", "due", "2025-03-28")),
        (
            "what's blocking the fare review?",
            "the union vote",
            ("the union vote", "blocks", "the fare review"),
        ),
        (
            "what does route-planner depend on?",
            "the map feed",
            ("route-planner", "depends_on", "the map feed"),
        ),
        ("who owns fare-store?", "Ada does", (ADA, "owns", "fare-store")),
    ],
)
def test_a_few_words_can_answer_a_question(hear, question, answer, triple):
    (fact,) = hear((ADA, "morning"), (CY, question), (BEN, answer))
    assert triples([fact]) == {triple}
    assert [citation.quote for citation in fact.evidence] == [question, answer]


@pytest.mark.parametrize("answer", ["no idea", "good question", "march 28?", "maybe friday"])
def test_a_shrug_or_a_guess_answers_nothing(hear, answer):
    assert hear((CY, "when is the fare review due?"), (BEN, answer)) == []


@pytest.mark.parametrize("correction", ["*thursday", "sorry, thursday", "thursday I mean"])
def test_a_word_can_correct_a_date(hear, correction):
    facts = hear((ADA, "TRK-14 is due friday"), (ADA, correction))
    assert deadlines(facts) == [("TRK-14", "2025-03-06", None)]


@pytest.mark.parametrize(("then", "holder"), [("*Ben", BEN), ("I meant Ben", BEN), ("sorry Ben", CY)])
def test_a_name_corrects_a_holder_unless_it_is_an_apology(hear, then, holder):
    facts = hear((BEN, "hi"), (CY, "hi"), (ADA, "TRK-14 goes to Cy"), (ADA, then))
    assert triples(facts) == {("TRK-14", "assigned_to", holder)}


@pytest.mark.parametrize(
    "text",
    [
        "From: Dana Roy\nSent: Monday\n\nI own fare-store.",
        "---------- Forwarded message ----------\nI own fare-store.",
        "[10:42] dana: I own fare-store",
        "Dana Roy 10:42 AM\nI own fare-store\nEli Park 10:44 AM\nthanks",
        "Question 4: Ben owns fare-store. Who is on call?",
    ],
)
def test_what_is_pasted_is_not_the_authors(hear, text):
    assert hear((ADA, text)) == []


def test_both_means_each_thing_in_the_message(hear):
    facts = hear((ADA, "I'll take TRK-14 and TRK-20, both are due friday"))
    assert sorted(deadlines(facts)) == [("TRK-14", "2025-03-07", None), ("TRK-20", "2025-03-07", None)]


def test_done_straight_after_an_acceptance_means_agreed(hear):
    (fact,) = hear((ADA, "can someone take TRK-14?"), (BEN, "I'll take it"), (ADA, "great, done"))
    assert fact.invalid_at is None


def test_what_is_recounted_in_passing_does_not_become_it(hear):
    facts = hear(
        (ADA, "Ben owns route-planner"),
        (BEN, "At my last job I owned the ticket printer"),
        (CY, "careful, it depends on the map feed"),
    )
    assert ("route-planner", "depends_on", "the map feed") in triples(facts)
