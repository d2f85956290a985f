import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from json_server import Response
from model_server import ModelServer, completion, failure
from pydantic import BaseModel

from reverie.errors import ModelError
from reverie.models.chat import ChatModel
from reverie.settings import Settings

KEY = "made-up-" + "chat-key"
REPLY = '{"owner": "Priya"}'


class Ownership(BaseModel):
    owner: str
    since: str | None = None


def ask(model, content="Priya owns billing"):
    return model.ask("Name the owner.", content, Ownership, 50)


def error_from(settings, content="Priya owns billing"):
    with pytest.raises(ModelError) as caught:
        ask(ChatModel(settings), content)
    message = str(caught.value)
    assert message.endswith(".")
    assert message.isprintable()
    assert ". " not in message
    assert KEY not in message
    assert caught.value.__context__ is None
    return message


def test_the_request_carries_a_strict_schema_and_states_it_in_the_prompt():
    with ModelServer(chat=[REPLY]) as server:
        model = ChatModel(server.settings(chat_api_key=KEY))
        assert ask(model) == Ownership(owner="Priya")
    (request,) = server.requests
    schema = request.body["response_format"]["json_schema"]["schema"]
    system, user = request.body["messages"]
    assert (schema["required"], schema["additionalProperties"]) == (["owner", "since"], False)
    assert system["content"].startswith("Name the owner.")
    assert json.dumps(schema) in system["content"]
    assert user == {"role": "user", "content": "Priya owns billing"}
    assert request.body["model"] == model.name == "scripted"
    assert request.headers["authorization"] == f"Bearer {KEY}"


def test_thinking_is_off_unless_it_has_an_allowance():
    with ModelServer(chat=[REPLY]) as server:
        ask(ChatModel(server.settings()))
        ask(ChatModel(server.settings(chat_reasoning_tokens=1000)))
    plain, thinking = (request.body for request in server.requests)
    assert (plain["max_tokens"], thinking["max_tokens"]) == (50, 1050)
    assert plain["reasoning_effort"] == "none"
    assert plain["chat_template_kwargs"] == {"enable_thinking": False}
    assert not {"reasoning_effort", "chat_template_kwargs"} & thinking.keys()


@pytest.mark.parametrize("key", [None, KEY])
def test_openai_variables_never_reach_the_server(monkeypatch, key):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID", "BASE_URL"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer ambient\nX-Team: ambient")
    with ModelServer(chat=[REPLY]) as server:
        ask(ChatModel(server.settings(chat_api_key=key)))
    assert "ambient" not in repr(server.requests)


def test_the_sdk_is_not_loaded_before_the_first_question():
    script = "import sys, reverie.models.chat; print('openai' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


@pytest.mark.parametrize("status", [400, 422])
def test_rejected_parameters_are_dropped_or_renamed_and_remembered(status):
    unsupported = ["max_tokens", "temperature", "chat_template_kwargs", "reasoning_effort", "response_format"]

    def fussy(request):
        named = [name for name in unsupported if name in request.body]
        return failure(status, f"'{named[0]}' is not supported") if named else REPLY

    with ModelServer(chat=fussy) as server:
        model = ChatModel(server.settings())
        ask(model)
        server.requests.clear()
        assert ask(model).owner == "Priya"
    (request,) = server.requests
    assert request.body["max_completion_tokens"] == 50


def test_a_complaint_about_length_does_not_rename_the_cap_for_good():
    too_long = failure(400, "the prompt plus max_tokens exceeds the context")
    with ModelServer(chat=[too_long, too_long, REPLY]) as server:
        model = ChatModel(server.settings())
        with pytest.raises(ModelError, match="exceeds the context"):
            ask(model)
        ask(model)
    assert server.requests[-1].body["max_tokens"] == 50


@pytest.mark.parametrize(
    "reply",
    [
        f"```json\n{REPLY}\n```",
        f"Certainly:\n{REPLY}\nAnything else?",
        f'<think>Perhaps {{"owner": "Sam"}}</think>\n{REPLY}',
        f'Perhaps {{"owner": "Sam"}}</think>```\n{REPLY}\n```',
        '{"owner": "Priya", "since": "</think>"}',
        completion(REPLY, reasoning="Perhaps Sam"),
        completion(REPLY, reasoning_content="Perhaps Sam", extra={"cloud_handoff": False}),
        completion(REPLY, usage={"completion_tokens": 50}),
    ],
)
def test_the_answer_is_found_among_thinking_fences_and_remarks(reply):
    with ModelServer(chat=[reply]) as server:
        assert ask(ChatModel(server.settings())).owner == "Priya"
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "reply",
    [
        completion(None, finish_reason="length"),
        completion("", finish_reason="length", reasoning="Let me see"),
        completion("", reasoning_content="Let me see"),
        completion(f"<think>Perhaps {REPLY}"),
        completion("<think>Let me see</think>"),
        completion(f"Perhaps {REPLY} or", finish_reason="length"),
        completion(f"Perhaps {REPLY}", usage={"completion_tokens": 50}),
        completion(f"Perhaps {REPLY}", reasoning_content=f"Perhaps {REPLY}"),
    ],
)
def test_a_reply_emptied_by_reasoning_names_the_setting(reply):
    with ModelServer(chat=[reply]) as server:
        message = error_from(server.settings())
    assert "on reasoning" in message
    assert "CHAT_REASONING_TOKENS" in message


def test_a_server_that_ignores_the_schema_is_reminded_once():
    with ModelServer(chat=["Priya does.", REPLY]) as server:
        assert ask(ChatModel(server.settings())).owner == "Priya"
    assert server.requests[1].body["messages"][2] == {"role": "assistant", "content": "Priya does."}


def test_an_unrelated_object_does_not_pass_for_an_empty_answer():
    class Findings(BaseModel):
        owners: list[str] = []

    with ModelServer(chat=[{"people": ["Priya"]}]) as server, pytest.raises(ModelError, match="wrong shape"):
        ChatModel(server.settings()).ask("List the owners.", "Priya owns billing", Findings, 50)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ('{"owner": 7}', "wrong shape"),
        (completion('{"owner": "Pri', finish_reason="length"), "cut off at 50 tokens"),
        (completion('{"owner": "Pri', usage={"completion_tokens": 50}), "cut off at 50 tokens"),
        (completion(None, refusal="No."), "refused"),
        (completion(""), "empty reply"),
        (Response(b"<html>Welcome</html>"), "/v1"),
        (Response({"choices": []}), "/v1"),
        (failure(401, f"Wrong key {KEY}"), "CHAT_API_KEY"),
        (failure(400, f"Bad header.\n\x1b[31mIt was {KEY}."), "Bad header"),
        (Response({"detail": "unknown model"}, 404), "(unknown model): check the address and CHAT_MODEL"),
        (failure(500, "out of memory"), "out of memory"),
    ],
)
def test_every_failure_is_one_sentence_without_the_key(reply, expected):
    with ModelServer(chat=[reply]) as server:
        assert expected in error_from(server.settings(chat_api_key=KEY))


def test_a_prompt_that_the_server_cut_down_is_an_error():
    with ModelServer(chat=[completion(REPLY, usage={"prompt_tokens": 4096})]) as server:
        assert ask(ChatModel(server.settings()), "word " * 3500).owner == "Priya"
        assert "larger context" in error_from(server.settings(), "word " * 8000)


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_is_tried_again(status):
    with ModelServer(chat=[failure(status, "busy"), REPLY]) as server:
        assert ask(ChatModel(server.settings())).owner == "Priya"


def test_a_stopped_server_is_an_error():
    with ModelServer() as server:
        settings = server.settings(chat_api_key=KEY)
    assert "cannot be reached" in error_from(settings)


@pytest.mark.parametrize("key", [f"{KEY}\nmore", f"{KEY}é"])
def test_a_key_that_cannot_be_sent_is_not_repeated(key):
    with ModelServer(chat=[REPLY]) as server:
        assert "CHAT_API_KEY" in error_from(server.settings(chat_api_key=key))


def test_a_silent_server_names_the_timeout():
    finished = threading.Event()
    with ModelServer(chat=lambda _: finished.wait() and REPLY) as server:
        try:
            assert "CHAT_TIMEOUT" in error_from(server.settings(chat_timeout=0.05))
        finally:
            finished.set()


def test_nothing_more_is_sent_after_a_cloud_handoff():
    with ModelServer(chat=[completion(REPLY, extra={"cloud_handoff": True}), REPLY]) as server:
        model = ChatModel(server.settings())
        for _ in range(2):
            with pytest.raises(ModelError, match="--no-cloud-handoff"):
                ask(model)
    assert len(server.requests) == 1


def test_a_model_needs_both_an_address_and_a_name():
    with pytest.raises(ModelError, match="CHAT_BASE_URL"):
        ChatModel(Settings(chat_base_url=None, chat_model="any"))


def test_threads_with_a_model_each_get_their_own_answers_within_one_concurrency_limit():
    pair, active, counts = threading.Barrier(2), set(), []

    def echo(request):
        name = request.body["messages"][1]["content"]
        active.add(name)
        pair.wait(30)
        counts.append(len(active))
        active.remove(name)
        return {"owner": name}

    names = [f"person {number}" for number in range(12)]
    with ModelServer(chat=echo) as server, ThreadPoolExecutor(6) as pool:
        settings = server.settings(chat_concurrency=2)
        assert list(pool.map(lambda name: ask(ChatModel(settings), name).owner, names)) == names
    assert max(counts) == 2
