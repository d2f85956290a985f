import json

import pytest
from model_server import completion, failure, streamed

from reverie import InputError, LimitError, Memory
from reverie.serialise import jsonable


def transcript(memory, thread_id):
    return [(message.role, message.state, message.text) for message in memory.chat.messages(thread_id)]


def read_until_first_delta(events):
    return next(event for event in events if event.type == "delta")


def test_a_reply_streams_and_keeps_the_memory_that_it_was_given(talking, server):
    talking.state("Omar", "owns", "billing")
    chat = talking.chat.start()

    events = list(talking.chat.send(chat.id, "Who owns billing?"))

    assert [event.type for event in events] == ["received", "started", *["delta"] * 3, "finished", "titled"]
    assert {event.thread_id for event in events} == {chat.id}
    assert json.dumps(jsonable(events))
    reply = talking.chat.messages(chat.id)[-1]
    assert (reply.text, reply.state, reply.model) == ("All right.", "complete", "scripted")
    assert reply.memory.facts[0].subject == "Omar"
    assert server.prompts[0][0]["content"].endswith(reply.memory.text)
    assert talking.chat.get(chat.id).title == "A written title"


def test_a_follow_up_is_given_the_memory_of_what_it_points_back_at(talking, say):
    talking.state("Omar", "owns", "billing")
    chat = talking.chat.start()
    say(talking, chat.id, "Tell me about billing")
    assert "Omar owns billing" in say(talking, chat.id, "Who owns it?").memory.text


def test_without_a_model_a_reply_is_cited_recall_or_an_honest_miss(memory, say):
    stated = memory.state("Omar", "owns", "billing")
    chat = memory.chat.start()

    reply, miss = say(memory, chat.id, "Who owns billing?"), say(memory, chat.id, "How tall is Everest?")

    assert "Omar" in reply.text
    assert reply.citations[0].message_id == stated.id
    assert (miss.text, miss.citations) == ("Memory holds nothing on that.", [])
    assert (memory.chat.model, memory.chat.get(chat.id).title) == (None, "Who owns billing?")


def test_without_a_model_a_follow_up_is_answered_and_not_the_question_before_it(memory, say):
    memory.state("Omar", "owns", "billing")
    memory.state("billing", "depends_on", "the ledger")
    chat = memory.chat.start()
    say(memory, chat.id, "Who owns billing?")
    assert "ledger" in say(memory, chat.id, "What does it depend on?").text


def test_a_question_that_was_ingested_is_no_answer_to_itself(memory, say):
    chat = memory.chat.start()
    replies = [say(memory, chat.id, text) for text in ["Who owns payroll?", "thanks!"] * 3]
    assert [reply.citations for reply in replies] == [[]] * 6


def test_a_model_that_is_down_gives_way_to_cited_recall(talking, server, say):
    talking.state("Omar", "owns", "billing")
    server.replies = [failure(503, "busy")]

    reply = say(talking, talking.chat.start().id, "Who owns billing?")

    assert (reply.model, reply.citations[0].quote) == (None, "Omar owns billing")
    assert "HTTP 503" in reply.notice


@pytest.mark.parametrize(
    "broken", [streamed("Half", error="crash"), streamed("Half", finish_reason="length")]
)
def test_a_reply_that_breaks_off_is_kept_and_can_be_retried(talking, server, say, broken):
    server.replies = [broken, streamed("Whole")]
    chat = talking.chat.start()

    reply = say(talking, chat.id, "Hello")
    list(talking.chat.retry(chat.id))

    assert (reply.state, reply.text, bool(reply.notice)) == ("failed", "Half", True)
    assert transcript(talking, chat.id) == [("user", "complete", "Hello"), ("assistant", "complete", "Whole")]
    assert server.prompts[1] == server.prompts[0]


@pytest.mark.parametrize(
    "replies",
    [
        [streamed("<th", "ink>hm</th", "ink>\n", "Yes")],
        [completion("Yes")],
        [failure(400, "unknown field reasoning_effort"), streamed("Yes")],
    ],
    ids=["thinks aloud", "cannot stream", "rejects an option"],
)
def test_replies_read_alike_from_any_server(talking, server, say, replies):
    server.replies = replies
    assert say(talking, talking.chat.start().id, "Hello").text == "Yes"


def test_stop_keeps_the_partial_reply(talking):
    chat = talking.chat.start()
    events = talking.chat.send(chat.id, "Hello")
    read_until_first_delta(events)

    talking.chat.stop(chat.id)

    assert transcript(talking, chat.id)[-1] == ("assistant", "stopped", "All ")
    assert next(events).message.state == "stopped"


def test_a_dropped_stream_loses_nothing(talking, db):
    chat = talking.chat.start()
    talking.chat.send(chat.id, "Never read")
    events = talking.chat.send(chat.id, "Half read")
    read_until_first_delta(events)
    events.close()

    with Memory(db) as reloaded:
        assert [text for *_, text in transcript(reloaded, chat.id)] == ["Never read", "Half read", "All "]


def test_replies_in_two_threads_do_not_mix(talking, server):
    server.replies = [streamed("a", "b"), streamed("x", "y")]
    main = talking.chat.start().id
    side = talking.chat.branch(main).id

    list(zip(talking.chat.send(main, "One"), talking.chat.send(side, "Two"), strict=True))

    assert (transcript(talking, main)[-1][2], transcript(talking, side)[-1][2]) == ("ab", "xy")


def test_what_is_redacted_is_noted_and_reaches_no_model(talking, server):
    chat = talking.chat.start()

    received, *_ = talking.chat.send(chat.id, "Mail kim@example.org about https://example.org/plans/x")

    assert received.message.redacted == {"email": 1, "link": 1}
    assert "kim@" not in str(server.requests) + str(talking.chat.messages(chat.id))


@pytest.mark.parametrize(
    ("text", "error"), [(" \0", InputError), ("x" * 100_001, LimitError)], ids=["empty", "long"]
)
def test_an_unusable_message_is_refused(memory, text, error):
    chat = memory.chat.start()
    with pytest.raises(error):
        memory.chat.send(chat.id, text)
    with pytest.raises(InputError, match="no message"):
        memory.chat.retry(chat.id)


def test_the_router_suggests_a_branch_for_a_tangent_and_logs_each_verdict(memory):
    chat = memory.chat.start()
    said = [
        "Help me plan the migration of the billing database.",
        "Which billing tables should be migrated first?",
        "How long should I bake sourdough bread?",
    ]

    events = [event for text in said for event in memory.chat.send(chat.id, text)]

    assert [event.route.kind for event in events if event.type == "branch_suggested"] == ["temporary"]
    logged = [
        (message.route.kind, message.route.by) for message in memory.chat.messages(chat.id) if message.route
    ]
    assert logged == [("main", "embeddings"), ("temporary", "embeddings")]


def test_a_chat_model_routes_where_there_is_one(talking, server, say):
    chat = talking.chat.start()
    say(talking, chat.id, "Plan the billing migration.")
    server.verdicts = {"thread": "parallel"}

    *_, last = talking.chat.send(chat.id, "Plan the billing migration tests.")

    assert (last.route.kind, last.route.by) == ("parallel", "scripted")
