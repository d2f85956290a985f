import json
import os
import subprocess
import sys
from contextlib import contextmanager, nullcontext

import anyio
import httpx2
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, MCPError, StdioServerParameters
from mcp_types import Implementation, PromptListChangedNotification

from reverie import InputError
from reverie.mcp.server import build_server
from reverie.mcp.toolbox import LONGEST_RESULT, Effect


class Session:
    """The SDK's client, for tests that are not asynchronous."""

    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def __getattr__(self, method):
        return lambda *arguments: self._portal.call(getattr(self._client, method), *arguments)

    def __call__(self, tool, /, **arguments):
        result = self.call_tool(tool, arguments)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    def refused(self, tool, /, **arguments):
        result = self.call_tool(tool, arguments)
        assert result.is_error
        return result.content[0].text

    def tools(self):
        return {tool.name: tool for tool in self.list_tools().tools}


@contextmanager
def connected(target, **options):
    client = Client(target, client_info=Implementation(name="Sam", version="1"), **options)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Session(portal, client)


def over_stdio(db, *options):
    arguments = ["-m", "reverie", "mcp", "--db", db, *options]
    return StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))


@contextmanager
def over_http(db, *options):
    command = [sys.executable, "-m", "reverie", "mcp", "--db", db, "--http", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield server.stderr.readline().split()[-1]
        finally:
            server.terminate()


@pytest.fixture
def call(team):
    with connected(build_server(lambda _: team, group="acme", allow_forget=True)) as session:
        yield session


def propose_skill(memory):
    for _ in range(2):
        memory.recall("Who owns billing?")
    return memory.skills.detect()[0]


def test_over_stdio_an_agent_recalls_and_gets_a_skill_as_soon_as_it_is_approved(sqlite_db, team):
    with connected(over_stdio(sqlite_db, "--group", "acme"), mode="legacy") as call:
        tools = call.tools()
        assert len(tools) == 24
        assert "group_id" not in tools["recall"].input_schema["properties"]
        assert (tools["recall"].annotations.read_only_hint, "forget" in tools) == (True, False)

        answer = call("recall", query="Who owns billing?")
        assert "Dana" in answer["answer"]
        episode = call("get_episode", episode_id=answer["citations"][0]["episode_id"])
        assert episode["messages"][0]["text"] == "Dana owns billing"
        assert call("recall", query="Who owns payroll?")["answer_origin"] == "miss"
        assert "Quentin" not in str([call("facts"), call("context", query="payroll")])
        assert "not open" in call.refused("remember", text="Hello", channel="board")
        assert "only the group acme" in call.refused("facts", group_id="other")
        assert call("remember", text="Hello")["author"] == "Sam (agent)"

        skill = propose_skill(team)
        assert call("list_skill_specs")["skills"] == call.list_prompts().prompts == []
        assert "yet to approve" in call.refused("get_skill_spec", name=skill.name)
        with pytest.raises(MCPError, match="yet to approve"):
            call.get_prompt(skill.name)
        team.skills.review(skill.id, "approved")
        assert call("list_skill_specs")["skills"][0]["name"] == call.list_prompts().prompts[0].name
        assert call("get_skill_spec", name=skill.name)["steps"] == skill.steps
        assert skill.steps[0] in call.get_prompt(skill.name).messages[0].content.text


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_a_client_is_told_when_a_skill_is_approved(sqlite_db, team, mode):
    skill = propose_skill(team)

    async def prompts_once_told():
        told = anyio.Event()

        async def hear(message):
            if isinstance(message, PromptListChangedNotification):
                told.set()

        async with (
            Client(over_stdio(sqlite_db, "--group", "acme"), mode=mode, message_handler=hear) as client,
            nullcontext() if mode == "legacy" else client.listen(prompts_list_changed=True),
        ):
            assert client.server_capabilities.prompts.list_changed
            assert (await client.list_prompts()).prompts == []
            team.skills.review(skill.id, "approved")
            with anyio.fail_after(60):
                await told.wait()
            return (await client.list_prompts()).prompts

    assert [prompt.name for prompt in anyio.run(prompts_once_told)] == [skill.name]


def test_over_http_each_call_names_its_group_and_a_reader_sees_their_channels(sqlite_db, team):
    skill = team.skills.review(propose_skill(team).id, "approved")
    with over_http(sqlite_db, "--reader", "Ines", "--tools", "recall,remember,agent_r*") as url:
        with connected(url) as call:
            tools = call.tools()
            assert list(tools) == ["recall", "remember", "agent_record_decision", "agent_record_outcome"]
            assert "group_id" in tools["recall"].input_schema["required"]
            assert "Quentin" in call("recall", query="Who owns payroll?", group_id="acme")["answer"]
            assert call("recall", query="Who owns payroll?", group_id="other")["answer"] is None
            assert call("remember", text="Hello", group_id="acme")["author"] == "Sam (agent)"
            assert "group_id is required" in call.refused("recall", query="Who owns payroll?")
            assert "no tool 'facts'" in call.refused("facts", group_id="acme")
            prompt = call.get_prompt("skill", {"group_id": "acme", "name": skill.name})
            assert skill.steps[0] in prompt.messages[0].content.text
        from_a_page = httpx2.post(url, json={}, headers={"Origin": "https://example.com"}, trust_env=False)
        assert from_a_page.status_code == 403


def test_what_an_agent_remembers_waits_for_a_person_if_it_ends_their_fact(call, team):
    stored = call("remember", text="Omar owns billing now.")
    assert (stored["origin"], stored["awaits_confirmation"]) == ("agent", True)
    assert [fact["subject"] for fact in call("brief", topic="billing")["owners"]] == ["Dana"]
    team.graph.confirm(stored["id"])
    assert [fact["subject"] for fact in call("facts", about="billing")["facts"]] == ["Omar"]


def test_a_context_that_an_agent_remembers_is_not_evidence(call):
    block = call("context", query="Who owns billing?")["text"]
    assert "Dana owns billing" in block
    assert call("remember", text=block)["origin"] == "recalled"


def test_an_agent_records_its_work_and_finds_it_again(call, team):
    rule = call("knowledge_add", title="Drain the queue before a deploy", type="rule")
    assert rule["author"] == "Sam (agent)"
    for _ in range(2):
        session = call("agent_start_session", description="Deploy the worker")["id"]
        for tool in ("drain", "deploy"):
            call("agent_log_action", session_id=session, tool_name=tool, arguments={"to": "live"})
        call("agent_record_outcome", of=session, title="Deployed", success=True)
    assert [skill.steps[0] for skill in team.skills.detect()] == ["Call `drain` with to."]

    chosen = call(
        "agent_record_decision", title="Skip the drain", rationale="Late", context_node_ids=[rule["id"]]
    )
    failure = call("agent_record_outcome", of=chosen["id"], title="Skipping lost jobs", success=False)
    found = call("agent_find_similar", query="skip the drain", intent="past_failures")
    assert found["hits"][0]["node"]["id"] in (chosen["id"], failure["id"])
    [chain] = call("agent_get_reasoning_chain", node_id=failure["id"])["chains"]
    assert chain["context"][0]["id"] == rule["id"]
    assert call("knowledge_link", source_id=rule["id"], target_id="billing")["kind"] == "related"
    assert call("agent_explore_context", node_id=rule["id"])["entities"][0]["name"] == "billing"
    assert call("knowledge_reinforce", node_ids=[rule["id"], chosen["id"]])["edges"]
    assert call("knowledge_search", query="queue", types=["rule"])["hits"][0]["node"]["id"] == rule["id"]
    assert call("knowledge_consolidate")["purged"] == 0
    assert call("knowledge_stats")["by_type"]["session"] == 2


def test_a_type_that_an_agent_defines_is_enforced(call):
    severity = {"name": "severity", "value_type": "int", "required": True}
    call("ontology_define_type", name="incident", parent="observation", properties=[severity])
    assert severity in call("ontology_query_schema", type_name="incident")["types"][0]["properties"]
    assert "severity" in call.refused("knowledge_add", title="Outage", type="incident")
    assert "truncated" not in call("ontology_query_schema")


def test_long_results_are_cut_or_paged(call, team):
    for number in range(4):
        team.agent.add(f"Runbook {number}", "Restart the pump. " * 500, embed=False)
    found = call("knowledge_search", query="pump runbook")
    assert (found["truncated"], len(found["hits"])) == (True, len(team.agent.search("pump runbook").hits))
    assert len(json.dumps(found)) < LONGEST_RESULT

    pages = [call("knowledge_export")]
    while offset := pages[-1]["next_offset"]:
        pages.append(call("knowledge_export", offset=offset))
    assert len(pages) > 1
    assert "".join(page["text"] for page in pages) == team.agent.export()


def test_forget_erases_one_item(call, team):
    assert call.tools()["forget"].annotations.destructive_hint
    assert "either source_id or node_id" in call.refused("forget", channel="notes")
    [fact] = team.facts(about="billing")
    assert call("forget", source_id=fact.evidence[0].source_id)["messages"] == 1
    assert call("forget", node_id=team.agent.add("A note").id) == {"experience": 1}
    assert team.facts(about="billing") == []


@pytest.mark.parametrize(
    ("tool", "arguments", "advice"),
    [
        ("recall", {"question": "Who?"}, "recall takes query, as_of"),
        ("recall", {"query": " "}, "The question is empty"),
        ("facts", {"limit": 500}, "less than or equal to 50"),
        ("get_episode", {"episode_id": 2**63}, "episode_id is not valid"),
        ("get_episode", {"episode_id": 999}, "take an id from a citation"),
    ],
)
def test_an_error_says_what_to_fix(call, tool, arguments, advice):
    assert advice in call.refused(tool, **arguments)


def test_a_host_can_refuse_by_what_a_tool_does(team):
    def read_only(access):
        if access.effect is not Effect.READS:
            raise InputError("This token may only read.")
        return team

    with connected(build_server(read_only, group="acme")) as call:
        assert call("facts", about="billing")["total"] == 1
        assert call.refused("remember", text="Hello") == "This token may only read."


def test_an_id_in_quotes_and_a_result_in_json_are_taken_as_meant(call):
    session = call("agent_start_session", description="Deploy the worker")["id"]
    step = call("agent_log_action", session_id=str(session), tool_name="deploy", result={"exit": 0})
    around = call("agent_explore_context", node_id=str(session))
    assert ([node["id"] for node in around["nodes"]], step["content"]) == (
        [session, step["id"]],
        '{"exit": 0}',
    )
