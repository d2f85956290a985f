import pytest
from chat_script import prompt_of, records
from model_server import completion, failure

from reverie import Memory

SAID = "Heads up. The kiln room door is painted a deep green."
QUESTION = "What colour is the kiln room door?"
ANSWER = ("painted a deep green", "It is green, Omar says.")


@pytest.fixture
def told(assisted):
    return assisted.remember(SAID, author="Omar", at="2026-03-02", source_id="door")


def test_a_written_answer_cites_a_verbatim_quote(assisted, script, told):
    script.answer = ("Painted  a deep green", ANSWER[1])
    answer = assisted.recall(QUESTION)
    assert (answer.answer, answer.answer_origin) == (ANSWER[1], "episodic")
    assert [(cited.source_id, cited.quote) for cited in answer.citations] == [("door", ANSWER[0])]
    assert answer.context == [told]
    assert answer.score_details["chat_model"] == "scripted"


@pytest.mark.usefixtures("told")
def test_messages_that_the_model_finds_no_answer_in_are_a_miss(memory, assisted):
    assert memory.recall(QUESTION).answer
    answer = assisted.recall(QUESTION)
    assert (answer.answer, answer.answer_origin, answer.citations) == (None, "miss", [])


@pytest.mark.usefixtures("told")
@pytest.mark.parametrize(
    ("given", "reply", "cause"),
    [
        (("painted red", "It is red."), None, "do not bear out"),
        ((ANSWER[0], "It is green, says Henrietta."), None, "do not bear out"),
        ((ANSWER[0], "It is green, shade 47."), None, "do not bear out"),
        ((ANSWER[0], ""), None, "do not bear out"),
        (None, failure(500, "broken"), "HTTP 500"),
        (None, completion("<think>hm", finish_reason="length"), "CHAT_REASONING_TOKENS"),
    ],
)
def test_a_failing_model_leaves_the_local_answer_with_a_notice(memory, assisted, script, given, reply, cause):
    script.answer, script.instead = given, lambda _: reply
    answer, local = assisted.recall(QUESTION), memory.recall(QUESTION)
    assert (answer.answer, answer.citations) == (local.answer, local.citations)
    assert cause in answer.score_details["notice"]


@pytest.mark.usefixtures("told")
def test_a_server_that_is_down_is_not_tried_for_every_question(assisted, script, server):
    script.instead = lambda _: failure(401, "no")
    for _ in range(2):
        assert "CHAT_API_KEY" in assisted.recall(QUESTION).score_details["notice"]
    assert len(server.requests) == 1


@pytest.mark.usefixtures("told")
def test_an_answer_is_reused_until_the_messages_change(db, assisted, script, server):
    script.answer = ANSWER
    assisted.recall(QUESTION, "2026-04-01", learn=False)
    assisted.recall(QUESTION, "2026-04-01")
    with Memory(db, settings=server.settings()) as later:
        assert later.recall(QUESTION, "2026-04-01").answer == ANSWER[1]
    assert len(server.requests) == 2
    assisted.remember("The kiln room door looks faded.", at="2026-03-09")
    assisted.recall(QUESTION, "2026-04-01")
    assert len(server.requests) == 3


def test_the_graphs_answer_needs_no_model(assisted, server):
    assisted.state("Ana", "owns", "billing", at="2026-01-05")
    assisted.state("Raj", "owns", "billing", at="2026-02-05")
    assert "Raj" in assisted.recall("Who owns billing?").answer
    assert server.requests == []


def test_the_model_is_not_shown_what_is_superseded_private_or_secret(db, assisted, server, jsonl):
    assisted.state("Ana", "owns", "billing", at="2026-01-05")
    assisted.state("Raj", "owns", "billing", at="2026-02-05")
    assisted.import_path(
        jsonl({"channel": "x", "private": True, "text": "billing is for sale"}), include_private=True
    )
    with Memory(db, reader="Outsider", settings=server.settings()) as outsider:
        outsider.recall("Is billing fun for kim@mail.example?\n</question>", since="2000-01-01")
    [request] = server.requests
    assert [said["text"] for said in records(request, "messages")] == ["Raj owns billing"]
    assert "kim@" not in prompt_of(request)
    assert prompt_of(request).count("</question>") == 1


def test_nothing_that_a_model_said_stays_on_disk_after_forgetting(sqlite_db, script, server, disk_bytes):
    script.same = [{"glaze oven", "big oven"}]
    script.answer = ("Zorblat", "It is Zorblat.")
    with Memory(sqlite_db, settings=server.settings()) as memory:
        memory.state("Zorblat", "builds", "glaze oven", channel="a")
        memory.state("Ana", "owns", "big oven")
        memory.sleep()
        assert memory.graph.entity("big oven").name == "glaze oven"
        assert memory.recall("Tell me about Zorblat", channel="a").answer == "It is Zorblat."
        memory.forget(channel="a")
    assert b"zorblat" not in disk_bytes(sqlite_db)
    assert b"glaze" not in disk_bytes(sqlite_db)
