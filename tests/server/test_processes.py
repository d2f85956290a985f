import asyncio
import json
import os
import subprocess
import sys
import threading
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import httpx2
import pytest
from http_server import command, eventually, serving
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from model_server import ModelServer, streamed

from reverie import Memory, Settings
from reverie.pool import MemoryPool
from reverie.worker import heartbeat

FACT = {"subject": "Dana", "predicate": "owns", "object": "billing"}


async def recall_over_mcp(api):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {api.token}"}, trust_env=False) as http,
        Client(streamable_http_client(str(api.client.base_url.join("/mcp")), http_client=http)) as client,
    ):
        result = await client.call_tool("recall", {"query": "Who owns billing?", "group_id": api.group})
    return result.structured_content["answer"]


def test_serve_does_its_own_upkeep_logs_no_words_and_stops_cleanly(sqlite_db, jsonl):
    with Memory(sqlite_db, "acme") as memory:
        memory.import_path(jsonl({"text": "Dana owns billing", "assertions": [FACT]}), embed=False)
    with serving(sqlite_db, "--verbose", stderr=subprocess.PIPE) as (process, owner):
        eventually(lambda: owner.items("facts", limit=1) or threading.Event().wait(0.3))
        assert owner.get("status")["pending_vectors"] == 0
        assert owner.get("health")["heartbeat"]["workers"] == 1
        assert "Dana" in asyncio.run(recall_over_mcp(owner))
        owner.items("search", query="billing")
        owner.send("GET", "facts", as_of="billing")
        process.terminate()
        log = process.stderr.read()
        assert process.wait() == 0
    lines = [json.loads(line) for line in log.splitlines() if line.startswith("{")]
    assert {"search", "mcp"} <= {line.get("operation") for line in lines}
    assert not any(word in log for word in ("billing", "Dana", owner.token))


def test_a_dropped_stream_keeps_its_message_and_a_stopping_server_finishes_its_reply(sqlite_db, monkeypatch):
    may_reply = threading.Event()
    with ModelServer(chat=lambda _: may_reply.wait(60) and streamed("Hel", "lo")) as models:
        monkeypatch.setenv("CHAT_BASE_URL", models.url)
        monkeypatch.setenv("CHAT_MODEL", "scripted")
        with serving(sqlite_db) as (process, owner):
            thread = f"threads/{owner.post('chats', {'title': 'Greeting'})['id']}/messages"
            sending = partial(
                owner.client.stream, "POST", f"/api/{thread}?group_id=acme", json={"text": "Hi"}
            )
            owner.post("sign-in", {"token": owner.token})
            with sending():
                eventually(lambda: models.requests)
            owner.get("me")  # by now the server has seen the connection close
            may_reply.set()
            eventually(lambda: owner.items(thread)[-1]["state"] == "stopped")
            assert owner.items(thread)[0]["text"] == "Hi"

            may_reply.clear()
            with sending() as stream:
                process.terminate()
                eventually(lambda: is_closed(owner))
                may_reply.set()
                assert b'"state":"complete"' in stream.read().partition(b'"delta"')[2]
            assert process.wait() == 0


def is_closed(api):
    try:
        api.send("GET", "me")
    except httpx2.TransportError:
        return True
    return False


def test_killing_a_worker_loses_nothing_and_repeats_nothing(db, jsonl, monkeypatch):
    held, killed = threading.Event(), threading.Event()

    def embed(request):
        held.set()
        killed.wait(60)
        return [[1.0, 0.0]] * len(request.body["input"])

    with ModelServer(embeddings=embed) as models, MemoryPool(db) as pool, ExitStack() as processes:
        monkeypatch.setenv("EMBEDDING_BASE_URL", models.url)
        memory = Memory(pool.database, settings=Settings())
        memory.import_path(jsonl({"text": "Dana owns billing", "assertions": [FACT]}), embed=False)

        def start():
            return processes.enter_context(command("worker", "--db", db, "--interval", "0.05"))

        first = start()
        assert held.wait(60)
        others = [start(), start()]
        eventually(lambda: heartbeat(pool.database).workers == 3)
        if not pool.database.is_sqlite:
            assert len(models.requests) == 1  # the others keep off the group
        first.kill()
        killed.set()
        eventually(lambda: memory.status().pending_sleep == 0)
        for worker in others:
            worker.terminate()
        assert [worker.wait() for worker in others] == [0, 0]
        assert (memory.status().pending_vectors, heartbeat(pool.database).workers) == (0, 1)
        assert [len(fact.evidence) for fact in memory.facts()] == [1]
        assert sum(run.episodes for run in memory.runs()) == 1


@pytest.mark.skipif(not os.environ.get("REVERIE_TEST_FUZZ"), reason="set it to the examples for each route")
def test_no_generated_request_makes_the_server_fail(db, tmp_path):
    (tmp_path / "schemathesis.toml").write_text('[parameters]\n"query.group_id" = "acme"\n')
    with serving(db) as (_, owner):
        owner.post("demo/replay")
        fuzzing = [
            *(
                Path(sys.executable).with_name("schemathesis"),
                "run",
                f"{owner.client.base_url.join('/openapi.json')}",
            ),
            *("--checks", "not_a_server_error,response_schema_conformance"),
            *("--header", f"Authorization: Bearer {owner.token}"),
            *("--max-examples", os.environ["REVERIE_TEST_FUZZ"], "--phases", "coverage,fuzzing"),
        ]
        assert subprocess.run(fuzzing, cwd=tmp_path, check=False).returncode == 0
