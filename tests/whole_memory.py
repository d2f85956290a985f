"""A small memory with something in every table, and all that it shows through the public interface."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from chat_script import Script, relation
from model_server import ModelServer

from reverie import Memory, Predicate, PropertyDef, TypeDef
from reverie.serialise import jsonable

FORGOTTEN = {"id": "f1", "channel": "eng", "author": "Sam", "at": "2026-01-02T09:00", "text": "A zeppelin."}
MAIL = "Write to dana@example.com, or see https://example.com/wiki/rota. Grüße 🙂"
PRIVATE = "The quince merger is secret."

_DRAFT = {"id": "e1", "channel": "eng", "author": "Sam", "at": "2026-01-03T09:00", "text": "Lunch is at one."}
_LINES = [
    FORGOTTEN,
    {"id": "f2", "channel": "eng", "author": "Ines", "at": "2026-01-02T09:01", "text": "Good morning."},
    _DRAFT,
    {**_DRAFT, "edited_at": "2026-01-03T09:05", "text": "Lunch is at two."},
    {"id": "m1", "channel": "eng", "author": "Dana", "at": "2026-01-04T09:00", "text": MAIL},
    {"id": "v1", "channel": "ops", "author": "Omar", "at": "2026-01-04T10:00", "text": "kiosk: Ines, sigh"},
    {"id": "u1", "channel": "ops", "thread": "t", "text": "Nobody dated this."},
    {"id": "p1", "channel": "board", "private": True, "members": ["Ines"], "author": "Ines", "text": PRIVATE},
]


def script():
    scripted = Script(relation("kiosk: Ines", "Ines", "owns", "kiosk"))
    scripted.same = [{"customer data platform", "CDP"}]
    return scripted


def fill(db, group):
    with Memory(db, group) as memory:
        _talk(memory)
        with ModelServer(script()) as server, Memory(db, group, settings=server.settings()) as assisted:
            assisted.sleep()
        _correct(memory)
        _work(memory)
        _chat(memory)
        memory.remember("The fridge is humming.", author="Sam", at="2026-04-01", channel="ops")


def _talk(memory):
    memory.set_time_zone("Europe/Lisbon")
    with TemporaryDirectory() as folder:
        path = Path(folder, "said.jsonl")
        path.write_text("".join(json.dumps(line) + "\n" for line in _LINES), "utf-8")
        memory.import_path(path, include_private=True, keep_links=True)
        note = Path(folder, "2026-01-01 plants.md")
        note.write_text("Water the fern.", "utf-8")
        memory.import_path(note)
    memory.forget(source_id=FORGOTTEN["id"])
    memory.graph.define(TypeDef("vendor", properties=[PropertyDef("tier", "int")]))
    memory.graph.define(Predicate("audits"))
    for day, (subject, predicate, target, channel) in enumerate(
        [
            ("Dana", "owns", "billing", "eng"),
            ("Omar", "owns", "billing", "eng"),
            ("Sam", "owns", "rota", "eng"),
            ("Sam", "audits", "ledger", "eng"),
            ("Dana", "owns", "customer data platform", "ops"),
            ("Ines", "owns", "CDP", "ops"),
            ("billing", "depends_on", "books", "ops"),
            ("Ines", "owns", "quince", "board"),
        ],
        1,
    ):
        memory.state(subject, predicate, target, author="Ines", at=f"2026-02-0{day}", channel=channel)


def _correct(memory):
    graph = memory.graph
    graph.reject(memory.facts(about="rota")[0], author="Ines")
    graph.reject(memory.facts(about="kiosk")[0], author="Ines")
    graph.edit(memory.facts(about="billing", predicate="owns")[0], valid_at="2026-02-10", note="Later")
    graph.merge("books", "ledger")
    graph.describe("Lumen", "vendor", {"tier": 2})


def _work(memory):
    agent = memory.agent
    for _ in range(2):
        session = agent.start_session("helper", "Refund the parcel")
        for tool in ("find_order", "refund"):
            agent.log_action(session.id, tool, {"order": "A17"}, "done")
        decision = agent.record_decision(session.id, "Refund in full", "It was lost", context=["billing"])
        outcome = agent.record_outcome(decision.id, "The customer stayed", success=True)
        agent.end_session(session.id, True)
        memory.recall("Who owns billing?")
    agent.record_lesson("Check billing before a refund", learned_from=[outcome.id])
    agent.add("Quince timetable", PRIVATE, channel="board")
    memory.embed()
    for skill in memory.skills.detect():
        memory.skills.review(skill.id, "approved", reviewer="Ines")


def _chat(memory):
    chat = memory.chat.start(about=[memory.search("lunch")[0].id], author="Ines")
    list(memory.chat.send(chat.id, "Who owns billing?"))
    branch = memory.chat.branch(chat.id)
    list(memory.chat.send(branch.id, "When is lunch?"))
    memory.chat.merge(branch.id)
    memory.chat.close(chat.id)


def contents(memory):
    """What was stored, which no later release may show otherwise."""
    chats = memory.chat.all()
    return comparable(
        {
            "time_zone": memory.time_zone,
            "episodes": memory.episodes(100),
            "facts": memory.facts(history=True),
            "entities": memory.graph.entities(),
            "corrections": memory.graph.corrections(),
            "types": [memory.graph.ontology.types["vendor"], memory.graph.ontology.predicates["audits"]],
            "runs": memory.runs(100),
            "experience": json.loads(memory.agent.export("json")),
            "skills": memory.skills.versions(),
            "chats": chats,
            "said": [memory.chat.messages(thread.id) for chat in chats for thread in chat.threads],
        }
    )


def comparable(value, name=""):
    """Ids as places in their group's range, since the range is another in each store."""
    value = jsonable(value)
    if isinstance(value, dict):
        return {key: comparable(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [comparable(item, name) for item in value]
    is_id = type(value) is int and (name in ("id", "branched_after") or name.endswith("_id"))
    return value % 2**32 if is_id else value
