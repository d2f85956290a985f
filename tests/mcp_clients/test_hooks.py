import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from http_server import eventually

from reverie import Memory


def hook(db, event, *options):
    command = [sys.executable, "-m", "reverie", "hook", "--db", db, "--group", "acme", "--timeout", "60"]
    done = subprocess.run([*command, *options], input=json.dumps(event), capture_output=True, text=True)
    assert done.returncode == 0
    return done.stdout


def prompt(text):
    return {"hook_event_name": "UserPromptSubmit", "prompt": text}


def transcript(jsonl, *lines):
    numbered = (
        {
            "sessionId": "s",
            "uuid": f"u{n}",
            "parentUuid": None,
            "timestamp": f"2026-02-01T10:00:0{n}Z",
            **line,
        }
        for n, line in enumerate(lines)
    )
    return jsonl(*numbered)


def turn(role, content):
    return {"type": role, "message": {"content": content}}


def capture(db, memory, file, *options, messages):
    expected = memory.status().messages + messages
    assert hook(db, {"hook_event_name": "Stop", "transcript_path": str(file)}, *options) == ""
    eventually(lambda: (status := memory.status()).messages >= expected and not status.pending_sleep)


def test_a_prompt_gets_public_context_which_does_not_come_back_as_evidence(sqlite_db, team, jsonl):
    added = json.loads(hook(sqlite_db, prompt("Who owns billing and payroll?")))["hookSpecificOutput"]
    block = added["additionalContext"]
    assert (added["hookEventName"], "Dana" in block, "Quentin" in block) == ("UserPromptSubmit", True, False)

    file = transcript(
        jsonl,
        turn("user", "Who has invoices?"),
        {"type": "attachment", "attachment": {"type": "hook_additional_context", "content": [block]}},
        turn("assistant", "Dana owns billing."),
        turn("assistant", "The kettle needs descaling."),
    )
    capture(sqlite_db, team, file, messages=4)
    found = [hit.text for hit in team.search("Dana billing kettle", 20) if hit.channel == "claude-code"]
    assert sorted(found) == ["The kettle needs descaling.", "Who has invoices?"]


def test_a_readers_transcript_is_as_private_as_what_their_agent_was_told(sqlite_db, team, jsonl):
    file = transcript(
        jsonl,
        turn("user", "Who does the wages?"),
        turn("assistant", [{"type": "tool_use", "id": "t", "name": "Bash", "input": {"to": "Quentin"}}]),
        turn("user", [{"type": "tool_result", "tool_use_id": "t", "content": "sent"}]),
        turn("assistant", "I wrote to Quentin about the wages."),
    )
    capture(sqlite_db, team, file, "--reader", "Ines", messages=2)
    for reader, may_see in (("Ines", True), ("Sam", False)):
        with Memory(sqlite_db, "acme", reader=reader) as theirs:
            assert ("I wrote to Quentin" in str(theirs.search("wages"))) is may_see
            assert ("Quentin" in theirs.agent.export()) is may_see


def test_what_reveries_tools_returned_is_not_stored_again(team, jsonl):
    result = json.dumps({"text": team.context("Who owns billing?").text})
    file = transcript(
        jsonl,
        turn("user", "Who has invoices?"),
        turn("assistant", [{"type": "tool_use", "id": "t", "name": "mcp__reverie__context", "input": {}}]),
        turn("user", [{"type": "tool_result", "tool_use_id": "t", "content": result}]),
        turn("assistant", "Dana owns billing."),
    )
    team.import_path(file)
    assert [hit.channel for hit in team.search("Dana") if "Dana" in hit.text] == ["notes"]
    assert "mcp__reverie__context" in team.agent.export()
    assert "Dana" not in team.agent.export()


def test_a_hook_gives_up_on_a_locked_store(sqlite_db, team):
    team.remember("Omar owns search.")  # reading it waits for the lock
    with closing(sqlite3.connect(sqlite_db, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert hook(sqlite_db, prompt("Who owns search?"), "--timeout", "2") == ""


def test_a_missing_store_is_not_created(tmp_path):
    assert (hook(str(tmp_path / "none.db"), prompt("Hello")), list(tmp_path.iterdir())) == ("", [])


@pytest.mark.parametrize(("event", "options"), [([], []), (prompt("Hello"), ["--no-such-option"])])
def test_bad_input_blocks_nothing(sqlite_db, event, options):
    assert hook(sqlite_db, event, *options) == ""
