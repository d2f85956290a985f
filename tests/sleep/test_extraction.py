"""What sleep makes of talk, without an LLM. Every conversation starts on Tuesday, 4 March 2025."""

import pytest
from talk import ADA, BEN, CY, day, deadlines, triples


def test_i_is_the_author(hear):
    assert triples(hear((ADA, "I maintain route-planner"))) == {(ADA, "owns", "route-planner")}


@pytest.mark.parametrize(
    ("text", "predicate"),
    [
        ("We decided to use MariaDB because it is simpler to run", "decided"),
        ("We decided to move the depot to York.", "decided"),
        ("The timetable is due Wednesday", "due"),
        ("Ben is working on the fare review", "assigned_to"),
        ("I'll write the driver handbook", "assigned_to"),
        ("Ben is responsible for ticketing", "owns"),
    ],
)
def test_the_plainest_wordings_make_a_fact(hear, text, predicate):
    assert [fact.predicate for fact in hear((ADA, text))] == [predicate]


def test_a_ticket_can_be_called_by_its_number(hear):
    facts = hear((CY, "TRK-14 and TRK-41 are new"), (ADA, f"@{BEN} can you take 14?"), (BEN, "sure"))
    assert triples(facts) == {("TRK-14", "assigned_to", BEN)}


def test_a_name_alone_passes_a_declined_request_on(hear):
    facts = hear((ADA, f"@{BEN} can you take TRK-14?"), (BEN, "sorry, no"), (ADA, "Cy?"), (CY, "sure"))
    assert triples(facts) == {("TRK-14", "assigned_to", CY)}


def test_you_is_whoever_is_mentioned(hear):
    facts = hear((BEN, "morning"), (CY, "hello"), (ADA, f"@{BEN} TRK-14 is yours"))
    assert triples(facts) == {("TRK-14", "assigned_to", BEN)}


def test_you_is_otherwise_whoever_spoke_last(hear):
    facts = hear((BEN, "TRK-14 looks like a fun one"), (ADA, "great, it's yours"))
    assert triples(facts) == {("TRK-14", "assigned_to", BEN)}


@pytest.mark.parametrize(
    "text",
    [
        "Ben owns route-planner and Cy owns fare-store",
        "Owners:\n- Ben owns route-planner\n- Cy owns fare-store",
    ],
)
def test_each_item_of_a_list_keeps_its_own_owner(hear, text):
    facts = hear((BEN, "hi"), (CY, "hi"), (ADA, text))
    assert triples(facts) == {(BEN, "owns", "route-planner"), (CY, "owns", "fare-store")}


def test_one_person_can_own_several_things(hear):
    facts = hear((ADA, "I own route-planner and fare-store"))
    assert triples(facts) == {(ADA, "owns", "route-planner"), (ADA, "owns", "fare-store")}


@pytest.mark.parametrize("reply", ["on it", "sure", "will do", "I'll take it"])
def test_a_request_and_its_acceptance_make_an_assignment_that_cites_both(hear, reply):
    (fact,) = hear((ADA, "can someone take TRK-14?"), (BEN, reply))
    assert triples([fact]) == {("TRK-14", "assigned_to", BEN)}
    assert [citation.quote for citation in fact.evidence] == ["can someone take TRK-14?", reply]


def test_a_declined_request_goes_to_whoever_takes_it_instead(hear):
    facts = hear((ADA, f"@{BEN} can you take TRK-14?"), (BEN, "sorry, can't this week"), (CY, "I can do it"))
    assert triples(facts) == {("TRK-14", "assigned_to", CY)}


def test_only_the_person_asked_can_accept_with_a_bare_yes(hear):
    assert hear((BEN, "hi"), (ADA, f"@{BEN} can you take TRK-14?"), (CY, "yes")) == []


def test_a_question_about_an_owner_is_answered_by_the_reply(hear):
    facts = hear((ADA, "who owns fare-store?"), (BEN, "that's me"))
    assert triples(facts) == {(BEN, "owns", "fare-store")}


def test_that_points_at_the_root_of_a_thread(hear):
    facts = hear((ADA, "The ticket export is failing again."), (CY, "oh no"), (BEN, "I'll take that", 1))
    assert [(fact.subject.lower(), fact.object) for fact in facts] == [("the ticket export", BEN)]


@pytest.mark.parametrize(
    ("phrase", "date"),
    [("tomorrow", "2025-03-05"), ("friday", "2025-03-07"), ("at the end of the month", "2025-03-31")],
)
def test_a_deadline_is_read_against_the_day_of_the_message(hear, phrase, date):
    assert triples(hear((ADA, f"TRK-14 is due {phrase}"))) == {("TRK-14", "due", date)}


def test_a_new_deadline_ends_the_old_one(hear):
    facts = hear((ADA, "TRK-14 is due March 14"), (ADA, "pushing it to March 21", 6))
    ends = {fact.object: day(fact.invalid_at) for fact in facts}
    assert ends == {"2025-03-14": "2025-03-10", "2025-03-21": None}


def test_finishing_a_task_ends_its_assignment_and_deadline(hear):
    facts = hear((ADA, "I'll take TRK-14"), (BEN, "it's due friday"), (ADA, "done, merged", 2))
    ends = {fact.predicate: day(fact.invalid_at) for fact in facts}
    assert ends == {"assigned_to": "2025-03-06", "due": "2025-03-06"}


def test_a_handover_announced_for_later_takes_effect_on_its_day(hear):
    facts = hear((BEN, "I own fare-store"), (CY, "hi"), (ADA, "Cy takes over fare-store from April 1", 1))
    periods = {fact.subject: (day(fact.valid_at), day(fact.invalid_at)) for fact in facts}
    assert periods == {BEN: ("2025-03-04", "2025-04-01"), CY: ("2025-04-01", None)}


def test_an_owner_can_step_down_without_a_successor(hear):
    (fact,) = hear((BEN, "I own fare-store"), (BEN, "I'm stepping down as owner of fare-store", 3))
    assert day(fact.invalid_at) == "2025-03-07"


def test_a_blocker_lasts_until_the_work_is_unblocked(hear):
    (fact,) = hear((ADA, "TRK-14 is blocked by the depot permit"), (ADA, "we're unblocked", 2))
    assert triples([fact]) == {("the depot permit", "blocks", "TRK-14")}
    assert day(fact.invalid_at) == "2025-03-06"


def test_a_dependency_lasts_until_it_is_removed(hear):
    (fact,) = hear(
        (ADA, "route-planner depends on fare-store"),
        (ADA, "route-planner no longer depends on fare-store", 2),
    )
    assert triples([fact]) == {("route-planner", "depends_on", "fare-store")}
    assert day(fact.invalid_at) == "2025-03-06"


def test_a_decision_keeps_its_reason(hear):
    (fact,) = hear((ADA, "We decided to print tickets on recycled card because it costs less."))
    assert triples([fact]) == {(ADA, "decided", "print tickets on recycled card")}
    assert fact.reason == "it costs less"


@pytest.mark.parametrize(
    "text", ["We decided not to run night buses.", "Decision: we're not running night buses."]
)
def test_a_decision_against_something_keeps_its_negation(hear, text):
    (fact,) = hear((ADA, text))
    assert "not" in fact.object.split()


def test_a_proposal_becomes_a_decision_on_assent(hear):
    (fact,) = hear((BEN, "Should we publish timetables as GTFS?"), (ADA, "yes, let's do it"))
    assert triples([fact]) == {(ADA, "decided", "publish timetables as GTFS")}
    assert len(fact.evidence) == 2


def test_a_reversal_ends_the_decision(hear):
    (fact,) = hear(
        (ADA, "We decided to sell tickets through Paylo."),
        (ADA, "I'm reversing the decision to sell tickets through Paylo.", 5),
    )
    assert day(fact.invalid_at) == "2025-03-09"


@pytest.mark.parametrize(
    "text",
    [
        "does Ben own fare-store?",
        "Ben owns fare-store, right?",
        "is TRK-14 blocked by the depot permit",
        "what if Ben owned fare-store",
        "if the permit is late, TRK-14 is blocked by the depot permit",
        "maybe Ben takes over fare-store",
        "Ben doesn't own fare-store",
        "TRK-14 is not blocked by the depot permit",
        "Ben owned fare-store back in 2019",
        "Ben owns fare-store now, jk",
        "> Ben owns fare-store\nthat page is out of date",
        "~Ben owns fare-store~",
        "```\nBen owns fare-store\n```",
        "[FIRING] the fare export is blocked by the nightly backup",
        'the old page says "Ben owns fare-store"',
        "Should we publish timetables as GTFS?",
        "can someone take TRK-14?",
        "I own two bicycles and a canoe",
        "The old planner depended on fare-store",
        "We could consider moving the deadline for TRK-14 to May 1",
        "When the permit arrives, Ben will take over fare-store",
    ],
)
def test_what_is_not_stated_in_earnest_asserts_nothing(hear, text):
    assert hear((ADA, text)) == []


@pytest.mark.parametrize(
    "said",
    [
        [(ADA, f"@{BEN} can you take TRK-14?"), (BEN, "no, sorry")],
        [(BEN, "hi"), (ADA, f"@{BEN} TRK-14 is yours"), (BEN, "sorry, I can't")],
        [(BEN, "Should we publish timetables as GTFS?"), (ADA, "I'd rather not")],
        [(ADA, "Ben owns fare-store"), (ADA, "just kidding")],
    ],
)
def test_what_is_declined_or_taken_back_asserts_nothing(hear, said):
    assert hear(*said) == []


def test_an_assistant_asserts_nothing(hear):
    assert hear(("Assistant", "Ben owns fare-store"), origin="assistant") == []


@pytest.mark.parametrize(("text", "count"), [("Ben owns fare-store", 0), ("TRK-14 is assigned to Ben", 1)])
def test_an_off_topic_channel_counts_only_where_it_names_a_ticket(hear, text, count):
    assert len(hear((ADA, text), channel="random")) == count


def test_a_fact_is_found_in_a_busy_room(hear):
    chatter = [(BEN, f"the rain is back for day {number}") for number in range(20)]
    facts = hear(*chatter, (ADA, "I maintain route-planner"), *chatter)
    assert triples(facts) == {(ADA, "owns", "route-planner")}


def test_a_fact_late_in_a_long_message_quotes_only_its_sentence(hear):
    (fact,) = hear((ADA, "The weather was fine and the buses ran on time. " * 30 + "Ben owns fare-store."))
    assert [citation.quote for citation in fact.evidence] == ["Ben owns fare-store."]


@pytest.mark.parametrize(
    "text",
    [
        "the fare review deadline has moved to March 21",
        "we won't make March 14 for the fare review, so it's due March 21",
        "the fare review was due March 14, now it's due March 21",
        "fare review deadline extended by a week, so March 21",
    ],
)
def test_a_moved_deadline_stays_with_its_task_and_has_only_the_new_date(hear, text):
    facts = hear((ADA, "the fare review is due March 7"), (BEN, text, 1))
    assert sorted(deadlines(facts), key=lambda deadline: deadline[1]) == [
        ("the fare review", "2025-03-07", "2025-03-05"),
        ("the fare review", "2025-03-21", None),
    ]


def test_a_deadline_in_a_relative_clause_belongs_to_the_blocker(hear):
    facts = hear((ADA, "the depot opening is blocked on the permit, which is due friday"))
    assert deadlines(facts) == [("the permit", "2025-03-07", None)]


def test_a_date_that_is_demanded_is_for_the_task_just_taken_and_not_the_speakers_own(hear):
    facts = hear((ADA, "I'll take TRK-14"), (BEN, "I'll take TRK-20"), (ADA, "thanks, I need it by friday"))
    assert deadlines(facts) == [("TRK-20", "2025-03-07", None)]


def test_what_later_gets_a_deadline_was_assigned_and_not_owned(hear):
    facts = hear((BEN, "the route map is mine"), (ADA, "the route map is due friday"))
    assert triples(facts) == {("the route map", "assigned_to", BEN), ("the route map", "due", "2025-03-07")}


def test_an_owner_can_take_a_thing_back(hear):
    facts = hear(
        (ADA, "I own fare-store"),
        (ADA, "Ben takes over fare-store", 1),
        (ADA, "I'm reclaiming fare-store", 9),
    )
    assert [fact.subject for fact in facts if not fact.invalid_at] == [ADA]


def test_a_holder_who_was_named_by_mistake_never_held_it(hear):
    facts = hear((BEN, "hi"), (CY, "hi"), (ADA, "TRK-14 goes to Ben"), (ADA, "oops, TRK-14 goes to Cy"))
    assert triples(facts) == {("TRK-14", "assigned_to", CY)}


def test_a_follow_up_question_names_what_the_answer_claims(hear):
    facts = hear((ADA, "What about the ticket printer?"), (BEN, "that's mine"))
    assert triples(facts) == {(BEN, "owns", "the ticket printer")}


def test_a_reversal_that_says_what_holds_instead_makes_a_new_decision(hear):
    facts = hear(
        (ADA, "We decided to close the kiosk on Sundays."),
        (ADA, "I'm reversing the decision to close the kiosk on Sundays. We open all week instead", 5),
    )
    assert [fact.object for fact in facts if not fact.invalid_at] == ["We open all week instead"]


def test_being_unblocked_does_not_finish_a_task(hear):
    facts = hear((BEN, "I'll do the fare review"), (BEN, "survey came in, fare review no longer blocked", 2))
    assert [(fact.predicate, fact.invalid_at) for fact in facts] == [("assigned_to", None)]


@pytest.mark.parametrize(
    "text",
    [
        "the fare review is done except for the appendix",
        "I have finished the first half of the fare review",
    ],
)
def test_work_that_is_partly_done_stays_open(hear, text):
    (fact,) = hear((BEN, "I'll do the fare review"), (BEN, text, 2))
    assert fact.invalid_at is None


def test_each_sentence_has_its_own_you(hear):
    facts = hear((BEN, "hi"), (CY, "hi"), (ADA, "Ben, TRK-14 is yours. Cy, TRK-20 is yours."))
    assert triples(facts) == {("TRK-14", "assigned_to", BEN), ("TRK-20", "assigned_to", CY)}


def test_two_handovers_can_share_a_verb(hear):
    facts = hear(
        (BEN, "hi"), (CY, "hi"), (ADA, "I am handing the newsletter to Ben and the mailing list to Cy")
    )
    assert triples(facts) == {(BEN, "owns", "the newsletter"), (CY, "owns", "the mailing list")}
