"""Calls every route and every tool, as their schemas describe them, and looks for words that are hidden."""

import re
from itertools import product

import pytest

from reverie.server.app import openapi

MARKER = "quokka"
DOCUMENT = openapi()
WORDS = {"predicate": "owns", "since": "2020-01-01", "filename": "a.jsonl", "query": "Who owns payroll?"}
WIDENING = {"history"}


@pytest.fixture
def hidden_ids(owner, jsonl):
    """Marks a private channel, someone's chat and another group. Returns an id of each kind for each."""
    found = set()
    for group, channel in (("acme", f"{MARKER}-board"), ("rival", "notes")):
        memory, ines = owner.pool.get(group), owner.pool.get(group, "Ines")
        place = {"channel": channel, "private": group == "acme", "members": ["Ines"], "author": "Ines"}
        memory.import_path(jsonl({**place, "text": f"The payroll plan is {MARKER}"}), include_private=True)
        said = memory.state(f"{MARKER.title()} Jones", "owns", "payroll", author="Ines", channel=channel)
        memory.sleep()
        fact = memory.facts(about="payroll")[0]
        note = memory.graph.annotate(fact, f"A {MARKER} note")
        for _ in range(2):
            ines.recall("Who owns payroll?")
            session = memory.agent.start_session(description=f"Run payroll for {MARKER}", channel=channel)
            for tool in (f"{MARKER}_open", f"{MARKER}_pay"):
                memory.agent.log_action(session.id, tool)
            memory.agent.record_decision(session.id, f"Pay {MARKER}", "payroll", context=["payroll"])
            memory.agent.end_session(session.id, success=True)
        skills = [memory.skills.review(skill.id, "approved").id for skill in memory.skills.detect()]
        chat = ines.chat.start(title=f"About {MARKER}")
        list(ines.chat.send(chat.id, f"My payroll secret is called {MARKER}"))
        ines.chat.close(chat.id)
        entities = [entity.id for entity in memory.graph.entities()]
        retrieval = ines.recall("Who owns payroll?").created_episode_id or said.id
        found |= {
            said.id,
            said.episode_id,
            fact.id,
            note.id,
            session.id,
            chat.id,
            retrieval,
            *skills,
            *entities,
        }
    owner.pool.get("acme").state("payroll", "depends_on", "ledger", author="Sam")
    return sorted(found)


def value_for(name, schema, id_):
    if "$ref" in schema:
        schema = DOCUMENT["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
    schema = schema.get("anyOf", [schema])[0]
    if "properties" in schema:
        wanted = [*schema.get("required", ()), *(WIDENING | {"about"}) & schema["properties"].keys()]
        return {each: value_for(each, schema["properties"][each], id_) for each in wanted}
    if schema.get("type") == "array":
        return [value_for(name, schema["items"], id_)]
    text = schema.get("enum", [WORDS.get(name, "payroll")])[0]
    return {"integer": id_, "boolean": True}.get(schema.get("type"), text)


def requests_for(ids, methods):
    for path, operations in DOCUMENT["paths"].items():
        for method, id_ in product(operations.keys() & methods, ids):
            operation = operations[method]
            given = {
                each["name"]: value_for(each["name"], each["schema"], id_)
                for each in operation.get("parameters", ())
                if (each["required"] or each["name"] in WIDENING) and each["name"] != "group_id"
            }
            body = operation.get("requestBody", {}).get("content", {}).get("application/json")
            target = path.format(**given).removeprefix("/api/")
            yield method.upper(), target, body and value_for("", body["schema"], id_), given


def once_each(calls):
    return {repr(call): call for call in calls}.values()


def from_routes(caller, ids, methods=("get", "post", "patch", "delete")):
    calls = [
        *once_each(requests_for(ids, methods)),
        *(("GET", "export", None, {"format": each}) for each in ("markdown", "graph")),
        *(("GET", "system2/graph", None, {"entity_id": each}) for each in ids),
    ]
    return {
        f"{method} {path} {query}": caller.send(method, path, body, **query)
        for method, path, body, query in calls
    }


def from_tools(caller, ids):
    tools = caller.mcp("tools/list").json()["result"]["tools"]
    calls = once_each(
        (tool["name"], value_for("", tool["inputSchema"], id_)) for tool, id_ in product(tools, ids)
    )
    return {
        f"{name} {given}": caller.tool(name, **given | {"group_id": caller.group}) for name, given in calls
    }


def leaking(responses):
    assert all(each.status_code < 500 and each.status_code != 429 for each in responses.values())
    return {
        re.split(r" \{", call)[0] for call, response in responses.items() if MARKER in response.text.lower()
    }


def test_an_outsider_meets_no_marker(owner, hidden_ids):
    sam = owner.with_token("sam", "review", "Sam")
    assert sam.get("status")["messages"] == len(sam.items("episodes")) == len(sam.items("channels")) == 1
    by_key = sam.send("POST", "remember", {"text": "Hello", "channel": f"{MARKER}-board"})
    assert (by_key.status_code, MARKER in by_key.text) == (400, False)
    assert sam.get("experience/stats")["nodes"] == 0
    assert leaking(from_tools(sam, hidden_ids) | from_routes(sam, hidden_ids)) == set()


def test_a_token_opens_no_other_group(owner, hidden_ids):
    trespasser = owner.using(owner.with_token("ines", "review", "Ines").token, "rival")
    routes = from_routes(trespasser, hidden_ids[-1:])
    admitted = {call.split()[1] for call, response in routes.items() if response.status_code != 403}
    assert admitted == {"health", "config", "me", "sign-in", "sign-out", "groups", "demo/questions"}
    assert all(each.json()["result"]["isError"] for each in from_tools(trespasser, hidden_ids[-1:]).values())


def test_guests_and_agents_meet_no_marker_that_a_member_does(owner, guest, hidden_ids):
    assert leaking(from_routes(guest, hidden_ids[:1], ["get"]) | from_tools(owner, hidden_ids[:1])) == set()
    ines = owner.with_token("ines", "read", "Ines")
    seen = leaking(from_routes(ines, hidden_ids[:1], ["get", "post"]) | from_tools(ines, hidden_ids[:1]))
    assert seen >= {"POST recall", "GET search", "GET export", "GET chats", "recall", "knowledge_search"}
