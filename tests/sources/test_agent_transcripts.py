"""Claude Code and Codex."""

import itertools
import json

import pytest
from exports import Read, lines, write

from reverie.errors import InputError
from reverie.incoming import Origin
from reverie.sources.files import zstd

_ticks = itertools.count()


def now():
    return f"2026-02-03T10:15:00.{next(_ticks):06}Z"


def line(kind, content, **fields):
    at = now()
    known = {
        "parentUuid": "never-written",
        "sessionId": "s1",
        "cwd": "C:\\work\\billing",
        "uuid": at,
        "timestamp": at,
    }
    return {"type": kind, "message": {"id": "shared", "content": content}, **known, **fields}


def use(key, command):
    return line("assistant", [{"type": "tool_use", "id": key, "name": "Bash", "input": {"command": command}}])


def result(key, content, **fields):
    return line("user", [{"type": "tool_result", "tool_use_id": key, "content": content, **fields}])


def codex(kind, **payload):
    return {"timestamp": now(), "type": kind, "payload": payload}


def item(role, *texts, **fields):
    return codex(
        "response_item", type="message", role=role, content=[{"text": text} for text in texts], **fields
    )


def event(kind, text):
    return codex("event_msg", type=kind, message=text)


def completed(kind, text):
    return codex(
        "event_msg", type="item_completed", item={"type": kind, "content": [{"type": "Text", "text": text}]}
    )


def meta(**fields):
    return codex("session_meta", id="s1", cwd="/home/sam/billing", **fields)


@pytest.fixture
def read(tmp_path):
    return lambda *entries: Read(write(tmp_path / "session.jsonl", lines(*entries)))


def test_lines_of_one_reply_are_each_read_once_in_file_order(read):
    first = line("assistant", [{"type": "thinking", "thinking": "hmm"}, {"type": "text", "text": "Looking."}])

    found = read(
        {"type": "summary", "leafUuid": "x"},
        line("user", "Fix\u2028it"),
        first,
        first,
        line("assistant", "Done."),
    )

    assert found.said == [("User", "Fix\u2028it"), ("Claude", "Looking."), ("Claude", "Done.")]
    assert [message.origin for message in found.messages] == [
        Origin.PERSON,
        Origin.ASSISTANT,
        Origin.ASSISTANT,
    ]
    assert {(each.channel.key, each.channel.name, each.thread) for each in found.messages} == {
        ("s1", "billing", "s1")
    }


def test_a_tool_call_has_its_own_result_and_the_request_that_it_served(read):
    first = use("t1", "pytest")

    found = read(
        *(line("user", "Run the tests"), first, use("t2", "ls"), use("t3", "sleep")),
        *(
            result("t2", [{"type": "text", "text": "a.py"}]),
            line("user", "Hurry"),
            result("t1", "1 failed", is_error=True),
        ),
    )

    assert [
        (call.source_id, call.tool, call.arguments, call.result, call.failed, call.request)
        for call in found.calls
    ] == [
        ("t2", "Bash", {"command": "ls"}, "a.py", False, "Run the tests"),
        ("t1", "Bash", {"command": "pytest"}, "1 failed", True, "Run the tests"),
    ]
    assert found.calls[1].at.microsecond == int(first["timestamp"][-7:-1])
    assert (found.texts, found.skipped) == (["Run the tests", "Hurry"], {"unfinished": 1})


def test_only_what_the_person_typed_is_theirs(read):
    queued = {"type": "queued_command", "commandMode": "prompt", "prompt": "And the docs"}

    found = read(
        line("user", "skill text", isMeta=True),
        line("user", "summary", isCompactSummary=True),
        line("user", "search the code", isSidechain=True),
        line("user", "task done", origin={"kind": "task-notification"}),
        line("user", "<command-name>/clear</command-name>\n<command-args></command-args>"),
        line("user", "[Request interrupted by user]"),
        line("assistant", "API Error: 500", isApiErrorMessage=True),
        line("user", "<system-reminder>rules</system-reminder>Why does <b>this</b> fail?"),
        line("attachment", None, attachment=queued),
    )

    assert found.texts == ["Why does <b>this</b> fail?", "And the docs"]
    assert found.skipped == {"injected context": 6, "system event": 1}


def test_a_projects_folder_is_read_without_copies_logs_or_saved_tool_output(tmp_path):
    asked = line("user", "Fix it")
    folder = tmp_path / "claude"
    write(folder / "p" / "s1.jsonl", lines(asked))
    write(
        folder / "p" / "s2.jsonl", lines({**asked, "sessionId": "s2"}, line("user", "Go on", sessionId="s2"))
    )
    write(
        folder / "p" / "s2" / "subagents" / "agent-a.jsonl",
        lines(line("assistant", "Found", isSidechain=True, agentId="a")),
    )
    write(folder / "p" / "s1" / "tool-results" / "t1.txt", "tool output")
    write(folder / "history.jsonl", lines({"text": "Fix it"}))

    assert {each.text: each.thread for each in Read(folder).messages} == {
        "Fix it": "s1",
        "Go on": "s2",
        "Found": "a",
    }


def test_a_damaged_line_is_named_but_an_unfinished_last_one_is_not(tmp_path):
    found = Read(
        write(tmp_path / "s.jsonl", lines(line("user", "a")) + '{"cut\n' + lines(line("user", "b")) + '{"ty')
    )

    assert (found.texts, found.skipped) == (["a", "b"], {"damaged": 1, "unfinished": 1})
    assert found.problems[0].startswith("Line 2 of")


CODEX_SESSIONS = {
    "events": [
        item("user", "Fix it"),
        event("user_message", "Fix it"),
        event("agent_message", "Done"),
        item("assistant", "Done"),
    ],
    "events first": [
        event("user_message", "Fix it"),
        item("user", "Fix it"),
        item("assistant", "Done"),
        event("agent_message", "Done"),
    ],
    "completed items": [
        item("user", "Fix it"),
        completed("UserMessage", "Fix it"),
        completed("AgentMessage", "Done"),
        item("assistant", "Done"),
    ],
    "no events": [item("user", "Fix it"), item("assistant", "Done")],
}


@pytest.mark.parametrize("turn", CODEX_SESSIONS.values(), ids=CODEX_SESSIONS)
def test_each_codex_turn_is_read_once_even_when_it_is_said_twice(read, turn):
    context = item(
        "user", "# AGENTS.md instructions for /work", "<environment_context>\ncwd\n</environment_context>"
    )
    compacted = codex("compacted", replacement_history=[item("user", "Fix it")["payload"]])

    found = read(meta(), item("developer", "rules"), context, *turn, compacted, *turn)

    assert found.said == [("User", "Fix it"), ("Codex", "Done")] * 2
    assert {(each.channel.key, each.channel.name) for each in found.messages} == {("s1", "billing")}


def test_codex_events_outrank_what_the_model_was_shown(read):
    found = read(
        *(meta(), item("user", "Injected in a new way"), event("user_message", "Fix it")),
        *(item("assistant", "Looking", phase="commentary"), item("user", "Warning: use the patch tool")),
        item("assistant", "Done"),
    )

    assert found.texts == ["Fix it", "Looking", "Done"]


@pytest.mark.parametrize(
    ("output", "text", "failed"),
    [
        (json.dumps({"output": "no such file", "metadata": {"exit_code": 2}}), "no such file", True),
        ("Process exited with code 1\nOutput:\nboom", "Process exited with code 1\nOutput:\nboom", True),
        ("Wall time: 1\nOutput:\nExit code: 1", "Wall time: 1\nOutput:\nExit code: 1", False),
        ([{"type": "input_text", "text": "a.py"}], "a.py", False),
    ],
)
def test_a_codex_call_fails_by_its_exit_code(read, output, text, failed):
    call = codex("response_item", type="function_call", name="shell", call_id="c1", arguments='{"cmd": "ls"}')

    (found,) = read(
        meta(),
        item("user", "List"),
        call,
        codex("response_item", type="function_call_output", call_id="c1", output=output),
    ).calls

    assert (found.arguments, found.result, found.failed, found.request) == (
        {"cmd": "ls"},
        text,
        failed,
        "List",
    )


def test_a_codex_subagents_instructions_are_not_the_persons(read):
    assert read(meta(source={"subagent": "review"}), *CODEX_SESSIONS["events"]).said == [("Codex", "Done")]


def test_compressed_and_early_rollouts_are_read(tmp_path):
    early = [
        {"id": "s0", "instructions": None},
        {"record_type": "state"},
        item("assistant", "Early")["payload"],
    ]
    write(tmp_path / "sessions" / "a.jsonl", lines(*early))
    write(
        tmp_path / "sessions" / "b.jsonl.zst",
        zstd.compress(lines(meta(), *CODEX_SESSIONS["events"]).encode()),
    )

    assert Read(tmp_path / "sessions").texts == ["Early", "Fix it", "Done"]


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ([{"type": "thread.started", "thread_id": "s1"}], "codex exec --json"),
        ([meta(), event("novel", "a")], "no messages"),
    ],
)
def test_a_codex_file_that_gives_nothing_is_an_error(memory, tmp_path, entries, cause):
    with pytest.raises(InputError, match=cause):
        memory.import_path(write(tmp_path / "a.jsonl", lines(*entries)), embed=False)


@pytest.mark.parametrize(
    "entries",
    [
        [
            line("user", "Fix it"),
            use("t1", "ls"),
            result("t1", "a.py"),
            line("assistant", "Done"),
            line("user", "Next"),
        ],
        [meta(), *CODEX_SESSIONS["events"], item("user", "Next"), event("user_message", "Next")],
    ],
    ids=["claude code", "codex"],
)
def test_a_growing_transcript_adds_each_message_once(memory, tmp_path, entries):
    content = lines(*entries)
    for end in range(content.index("\n", content.rindex("Fix it")), len(content) + 100, 100):
        report = memory.import_path(write(tmp_path / "live.jsonl", content[:end]), embed=False)
        assert report.problems == []

    assert memory.status().messages == 3
