import json

import pytest

from reverie import Memory


def line(number, role, content):
    at = f"2025-03-01T10:{number:02}:00Z"
    message = {"role": role, "content": content}
    return {
        "type": role,
        "uuid": f"u{number}",
        "sessionId": "s1",
        "cwd": "/src/shop",
        "timestamp": at,
        "message": message,
    }


def call(number, tool, arguments, result, failed=False):
    use = {"type": "tool_use", "id": f"t{number}", "name": tool, "input": arguments}
    answer = {"type": "tool_result", "tool_use_id": f"t{number}", "content": result, "is_error": failed}
    return [line(number, "assistant", [use]), line(number + 1, "user", [answer])]


LINES = [
    line(0, "user", "Repair the checkout page"),
    *call(1, "Bash", {"command": "make test", "api_key": "k8Jd02mZq7Lw"}, "KeyError: basket", failed=True),
    *call(3, "Edit", {"file": "basket.py"}, "Saved"),
    line(5, "user", "Now publish it"),
    *call(6, "Bash", {"command": "make deploy"}, "Live"),
]


@pytest.fixture
def bring(memory, tmp_path):
    def write_and_import(lines, **options):
        path = tmp_path / "session.jsonl"
        path.write_text("".join(json.dumps(each) + "\n" for each in lines))
        report = memory.import_path(path, **options)
        assert report.stored + report.unchanged + sum(report.skipped.values()) == report.read
        return report

    return write_and_import


def sequences(agent):
    return {run.session.title: [step.tool_name for step in run.steps] for run in agent.tool_runs()}


def test_each_request_becomes_a_session_with_the_calls_that_served_it(memory, agent, bring):
    assert (bring(LINES, preview=True).stored, agent.stats().nodes) == (5, 0)
    assert bring(LINES).stored == 5
    assert sequences(agent) == {"Repair the checkout page": ["Bash", "Edit"], "Now publish it": ["Bash"]}
    failure = agent.search("basket error").hits[0].node
    assert (failure.content, failure.author, failure.created_at.year) == (
        "KeyError: basket",
        "claude-code",
        2025,
    )
    assert "k8Jd02mZq7Lw" not in agent.export("json")
    assert memory.status().pending_vectors == 0


def test_importing_a_file_as_it_grows_equals_importing_it_once(agent, bring, tmp_path):
    for size in range(1, len(LINES) + 1):
        bring(LINES[:size], embed=False)
    assert bring(LINES).unchanged == 5
    with Memory(":memory:") as once:
        once.import_path(tmp_path / "session.jsonl")
        assert (sequences(agent), agent.stats()) == (sequences(once.agent), once.agent.stats())


def test_forgetting_the_channel_removes_its_calls_for_good(memory, agent, bring):
    bring(LINES)
    assert memory.forget(channel="shop", dry_run=True).experience == agent.stats().nodes == 5
    memory.forget(channel="shop")
    assert bring([*LINES, *call(8, "Read", {}, "later")]).skipped == {"forgotten": 6}
    assert (agent.stats().nodes, memory.status().channels) == (0, 0)


def test_forgetting_a_request_removes_the_session_that_repeats_it(memory, agent, bring):
    bring(LINES[:1])
    memory.forget(source_id="u0")
    bring(LINES)
    assert sequences(agent) == {"Now publish it": ["Bash"]}
    memory.forget(source_id="u5")
    assert agent.stats().nodes == 0


def test_a_call_that_was_removed_is_not_imported_again(agent, bring):
    bring(LINES)
    agent.remove(agent.search("make deploy", types=["tool_call"]).hits[0].node.id)
    assert bring(LINES).skipped == {"forgotten": 1}


def test_the_selection_applies_to_calls(agent, bring):
    assert bring(LINES, channels=["elsewhere"]).stored == 0
    assert bring(LINES, since="2025-03-01T10:03:00Z").stored == 3
    assert "checkout" not in agent.export()


def test_huge_output_keeps_its_start_and_its_end(agent, bring):
    bring([LINES[0], *call(1, "Bash", {"script": "x " * 100_000}, f"begun {'noise ' * 50_000}segfault")])
    [hit] = agent.search("segfault", types=["tool_call"]).hits
    assert (hit.node.content[:5], len(hit.node.content) < 5_000) == ("begun", True)


def test_imported_calls_never_expire(memory, agent, bring):
    bring(LINES)
    agent.search("basket")
    memory.sleep(now="2100-01-01", purge_dormant=True)
    assert (agent.stats().nodes, agent.stats().dormant) == (5, 0)
