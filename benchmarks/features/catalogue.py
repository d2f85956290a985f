"""Each feature, and how it is called through each interface that has it."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple
from unittest.mock import patch

from benchmarks.features.clients import Api
from benchmarks.features.history import LEAD
from benchmarks.features.inputs import SMALL_FILE, Inputs
from reverie import Memory

Way = Callable[[Any, Any], object]


class Feature(NamedTuple):
    """A way takes a client and an input. If it returns an iterator, that is finished off the clock."""

    name: str
    given: Callable[[Inputs, int], object]
    library: Way | None = None
    cli: Way | None = None
    http: Way | None = None
    mcp: Way | None = None


def _first_token(memory: Memory, chat: tuple[int, str]) -> Iterator[object]:
    events = memory.chat.send(*chat)
    assert next(event for event in events if event.type == "delta").text == "Yes."
    return events


def _first_token_served(api: Api, chat: tuple[int, str]) -> Iterator[bytes]:
    lines = api.send(f"threads/{chat[0]}/messages", json.dumps({"text": chat[1]}).encode())
    assert b"Yes." in next(line for line in lines if b'"delta"' in line)
    return lines


def _forget_unscrubbed(memory: Memory, key: str) -> None:
    with patch("reverie.forgetting.requests.scrub"):
        memory.forget(source_id=key)


def _open_view(paths: list[str], api: Api, _: None) -> None:
    for path in paths:
        api.get(path)


_RECALL = Feature(
    "Recall",
    Inputs.question_of_fact,
    Memory.recall,
    lambda run, question: run("ask", question),
    lambda api, question: api.post("recall", query=question),
    lambda call, question: call("recall", query=question),
)
_SLEEP = Feature(
    "Sleep on one message",
    Inputs.waiting_message,
    lambda memory, _: memory.sleep(),
    lambda run, _: run("sleep"),
    lambda api, _: api.post("system2/consolidate"),
)
# Those that change the store come last, so that the others meet it as it was built.
FEATURES = [
    Feature(
        "Search",
        Inputs.question,
        Memory.search,
        lambda run, query: run("search", "--", query),
        lambda api, query: api.get("search", query=query, limit="10"),
    ),
    _RECALL,
    Feature(
        "Facts about one thing",
        Inputs.system,
        lambda memory, name: memory.facts(about=name),
        lambda run, name: run("facts", "--about", name),
        lambda api, name: api.get("facts", about=name),
        lambda call, name: call("facts", about=name),
    ),
    Feature(
        "All facts, or their first page",
        Inputs.nothing,
        lambda memory, _: memory.facts(),
        lambda run, _: run("facts"),
        lambda api, _: api.get("facts"),
        lambda call, _: call("facts"),
    ),
    Feature(
        "Brief",
        Inputs.system,
        Memory.brief,
        lambda run, topic: run("brief", topic),
        lambda api, topic: api.get("brief", topic=topic),
        lambda call, topic: call("brief", topic=topic),
    ),
    Feature(
        "Context",
        Inputs.question_of_fact,
        Memory.context,
        lambda run, query: run("context", query),
        lambda api, query: api.post("context", query=query),
        lambda call, query: call("context", query=query),
    ),
    Feature(
        "Bubbles for a query",
        Inputs.system,
        Memory.explore,
        lambda run, query: run("explore", query),
        lambda api, query: api.get("explore", query=query),
    ),
    Feature(
        "Bubbles without one",
        Inputs.nothing,
        Memory.explore,
        lambda run, _: run("explore"),
        lambda api, _: api.get("explore"),
    ),
    Feature(
        "Search experience",
        Inputs.request,
        lambda memory, query: memory.agent.search(query),
        lambda run, query: run("agent", "search", query),
        lambda api, query: api.post("experience/search", query=query),
        lambda call, query: call("knowledge_search", query=query),
    ),
    Feature(
        "Find patterns for skills",
        Inputs.nothing,
        lambda memory, _: memory.skills.patterns(),
        lambda run, _: run("skills", "patterns"),
        lambda api, _: api.get("procedural/patterns"),
    ),
    Feature(
        "Status",
        Inputs.nothing,
        lambda memory, _: memory.status(),
        lambda run, _: run("status"),
        lambda api, _: api.get("status"),
    ),
    Feature(
        "Export everything",
        Inputs.target,
        Memory.export,
        lambda run, path: run("export", path),
        lambda api, _: api.get("export"),
    ),
    Feature(
        "Record a tool call",
        Inputs.action,
        lambda memory, action: memory.agent.log_action(action[0], **action[1]),
        http=lambda api, action: api.post(f"experience/sessions/{action[0]}/actions", **action[1]),
        mcp=lambda call, action: call("agent_log_action", session_id=action[0], **action[1]),
    ),
    Feature(
        "Remember",
        Inputs.note,
        lambda memory, text: memory.remember(text, author=LEAD),
        lambda run, text: run("remember", text, "--author", LEAD),
        lambda api, text: api.post("remember", text=text, author=LEAD),
        lambda call, text: call("remember", text=text),
    ),
    Feature(
        f"Import {SMALL_FILE} messages",
        Inputs.small_file,
        Memory.import_path,
        lambda run, file: run("import", file),
        Api.upload,
    ),
    _SLEEP,
    _SLEEP._replace(name="The same, by a new author", given=Inputs.newcomers_message),
    Feature(
        "State a fact",
        Inputs.new_system,
        lambda memory, thing: memory.state(LEAD, "owns", thing),
        lambda run, thing: run("state", LEAD, "owns", thing),
        lambda api, thing: api.post("facts", subject=LEAD, predicate="owns", object=thing),
    ),
    Feature(
        "Forget one message",
        Inputs.known_message,
        lambda memory, key: memory.forget(source_id=key),
        lambda run, key: run("forget", "--source-id", key, "--yes"),
        lambda api, key: api.post("forget", source_id=key),
        lambda call, key: call("forget", source_id=key),
    ),
    Feature("The same, without the scrub", Inputs.known_message, _forget_unscrubbed),
]
STREAMED_RECALL = _RECALL._replace(name="Recall, over streamable HTTP")
CHAT = Feature("Chat's first token", Inputs.opened_chat, _first_token, http=_first_token_served)

# What each view of the workbench asks for as it opens, in web/src/views.
_VIEWS = {
    "Ask": ["episodes?limit=1", "system2/graph?limit=10", "extent"],
    "Awake": ["episodes?limit=20", "channels?limit=500"],
    "Sleep": ["system2/graph?limit=18", "extent"],
    "Explorer": ["explore"],
    "Chat": ["chats", "config"],
    "Procedural": ["procedural/skills?limit=500", "procedural/patterns"],
    "Agents": ["experience/stats", "experience/sessions?limit=20"],
}
VIEWS = [Feature(name, Inputs.nothing, http=partial(_open_view, paths)) for name, paths in _VIEWS.items()]
