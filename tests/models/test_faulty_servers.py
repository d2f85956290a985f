"""Model servers that hang or return rubbish cost one wait and a notice, and never a write."""

import itertools
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from http_server import eventually
from interfaces import INTERFACES
from json_server import Response
from model_server import ModelServer
from pydantic import BaseModel

from reverie import InputError, Memory, ModelError, Settings
from reverie.models.chat import ChatModel

EVENTS = {"Content-Type": "text/event-stream"}
QUESTION = "When is the kiln fired?"
SAID = "The kiln is fired on Mondays."
QUICK_TO_GIVE_UP = """
import sys
from reverie.cli import main
from reverie.server import running

running._GRACE_SECONDS = running._LAST_SECONDS = 0.2
sys.exit(main())
"""


class Ready(BaseModel):
    ready: bool


def dripping(piece):
    while True:
        time.sleep(0.01)
        yield piece


def vectors_of(value):
    return lambda request: [[value] * 8] * len(request.body["input"])


RUBBISH = {
    "blanks for ever": lambda _: Response(dripping(b" ")),
    "comments for ever": lambda _: Response(dripping(b": ping\n\n"), headers=EVENTS),
    "a flood": lambda _: Response(itertools.repeat(b" " * 2**20)),
    "empty events for ever": lambda _: Response(dripping(b"data: {}\n\n" * 1_000), headers=EVENTS),
    "a page": lambda _: Response(b"<html>Sign in</html>", headers={"Content-Type": "text/html"}),
    "bytes": lambda _: Response(bytes(range(256))),
    "bytes as events": lambda _: Response(b"data: \xff\xfe\n\n", headers=EVENTS),
    "null": lambda _: Response(None),
    "deep events": lambda _: Response(b"data: " + b"[" * 100_000 + b"\n\n", headers=EVENTS),
    "a deep error": lambda _: Response(b"[" * 100_000, 400),
    "half a character": lambda _: Response(b'{"error": {"message": "\\ud800\\u0000"}}', 400),
}


@pytest.fixture
def silent():
    released = threading.Event()
    with ModelServer(*[lambda _: released.wait(60) and Response(None)] * 2) as server:
        yield server
        released.set()


def ask(model):
    return model.ask("Say whether you are ready.", "Are you?", Ready, 32)


@pytest.mark.parametrize("reply", RUBBISH.values(), ids=RUBBISH)
def test_rubbish_from_a_chat_server_leaves_a_notice_and_the_local_answer(sqlite_db, reply):
    with (
        ModelServer(reply) as server,
        Memory(sqlite_db, settings=server.settings(chat_timeout=0.2)) as memory,
    ):
        memory.remember(SAID, author="Sam")
        answer = memory.recall(QUESTION)
        assert SAID in answer.answer
        assert "CHAT_" in answer.score_details["notice"]
        chat = memory.chat.start()
        list(memory.chat.send(chat.id, QUESTION))
        asked, replied = memory.chat.messages(chat.id)
        assert (asked.text, replied.citations[0].quote, "CHAT_" in replied.notice) == (QUESTION, SAID, True)


@pytest.mark.parametrize(
    "reply",
    [*RUBBISH.values(), *map(vectors_of, [0, 1e300, float("nan"), "one"])],
    ids=[*RUBBISH, "zeros", "huge", "not numbers", "words"],
)
def test_rubbish_from_an_embedding_server_is_never_stored(sqlite_db, jsonl, reply):
    with ModelServer(embeddings=reply) as server:
        settings = Settings(embedding_base_url=server.url, embedding_timeout=0.2)
        with Memory(sqlite_db, settings=settings) as memory:
            assert "Keyword search only. The" in memory.import_path(jsonl({"text": SAID})).notice
            assert (memory.search("kiln")[0].text, memory.status().pending_vectors) == (SAID, 1)


@pytest.mark.parametrize("interface", INTERFACES)
def test_each_interface_keeps_writes_and_answers_while_both_models_hang(
    sqlite_db, silent, monkeypatch, interface
):
    for model in ("CHAT", "EMBEDDING"):
        for name, value in {"BASE_URL": silent.url, "MODEL": "silent", "TIMEOUT": "0.1"}.items():
            monkeypatch.setenv(f"{model}_{name}", value)
    interface(sqlite_db).remember(SAID)
    answer = interface(sqlite_db).ask(QUESTION)
    assert SAID in answer["answer"]
    assert "raise CHAT_TIMEOUT" in answer["score_details"]["notice"]


def test_a_silent_server_is_asked_once_however_many_wait_their_turn(silent):
    model = ChatModel(silent.settings(chat_timeout=1, chat_concurrency=1))
    with ThreadPoolExecutor(4) as pool:
        failures = [each.exception() for each in [pool.submit(ask, model) for _ in range(4)]]
    assert all("raise CHAT_TIMEOUT" in str(failure) for failure in failures)
    assert len(silent.requests) == 1
    with pytest.raises(ModelError):
        ask(model)
    assert len(silent.requests) == 2


def test_a_slow_stream_may_last_longer_than_the_timeout():
    def slowly():
        for _ in range(12):
            time.sleep(0.1)
            yield b'data: {"choices": [{"delta": {"content": "la"}}]}\n\n'

    with ModelServer(lambda _: Response(slowly(), headers=EVENTS)) as server:
        assert "".join(ChatModel(server.settings(chat_timeout=1)).stream([], 50)) == "la" * 12


@pytest.mark.parametrize("name", ["chat_timeout", "embedding_timeout"])
def test_a_timeout_that_no_socket_takes_is_refused(name):
    with pytest.raises(InputError, match=name.upper()):
        Settings(**{name: float("inf")})


@pytest.mark.parametrize(
    "command", [["serve", "--port", "0"], ["worker", "--interval", "0.05"]], ids=["serve", "worker"]
)
def test_a_process_that_waits_for_a_hung_model_still_stops(sqlite_db, silent, monkeypatch, command):
    with Memory(sqlite_db) as memory:
        memory.remember(SAID, embed=False)
    monkeypatch.setenv("EMBEDDING_BASE_URL", silent.url)
    monkeypatch.setenv("EMBEDDING_TIMEOUT", "600")
    arguments = [sys.executable, "-c", QUICK_TO_GIVE_UP, *command, "--db", sqlite_db]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        eventually(lambda: any(SAID in request.body["input"] for request in silent.requests))
        process.terminate()
        assert "nothing that was stored is lost" in process.stderr.read()
        assert process.wait() == 0
