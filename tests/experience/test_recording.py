import json
import threading
from itertools import pairwise

import pytest

from reverie import InputError, LimitError, Memory, NotFoundError, PropertyDef, TypeDef

PROPERTIES = {
    "decision": {"rationale": "why"},
    "tool_call": {"tool_name": "ls"},
    "outcome": {"success": True},
}
TYPES = """concept entity lesson decision rule artifact agent task sprint
    tool_call observation reasoning outcome session type_def"""
EDGES = "related caused learned_from depends_on produced contradicts supersedes is_a part_of followed_by"


def titles(nodes):
    return [node.title for node in nodes]


def test_every_type_and_kind_of_edge_can_be_recorded(agent):
    made = {
        kind: agent.add(f"One {kind} here", type=kind, properties=PROPERTIES.get(kind), embed=False).id
        for kind in TYPES.split()
    }
    for kind in EDGES.split():
        agent.link(made["lesson"], made["concept"], kind)
    agent.link(made["session"], made["tool_call"], "invoked")
    agent.link(made["decision"], made["outcome"], "resulted_in")
    stats = agent.stats()
    assert (stats.by_type, stats.edges) == (dict.fromkeys(made, 1), 12)


def test_the_ontology_is_checked_on_write(memory, agent):
    memory.graph.define(TypeDef("incident", "agent_activity", "", [PropertyDef("severity", required=True)]))
    with pytest.raises(InputError, match="'severity' is required"):
        agent.add("Kiln went cold", type="incident")
    incident = agent.add("Kiln went cold", type="incident", properties={"severity": "high"})
    with pytest.raises(InputError, match="must be of type str"):
        agent.update(incident.id, properties={"severity": 3})
    with pytest.raises(InputError, match="subject of resulted_in must be decision"):
        agent.link(incident.id, agent.add("Other").id, "resulted_in")
    with pytest.raises(InputError, match="is not a type"):
        agent.add("Anything", type="rumour")
    [schema] = agent.schema("incident")
    assert (schema.parent, schema.properties[0].name) == ("agent_activity", "severity")
    assert "invoked" in schema.edges_out
    assert "resulted_in" not in schema.edges_out


def test_a_sessions_steps_are_chained_and_attributed_to_its_agent(agent):
    session = agent.start_session("glazer", "Mix the celadon glaze")
    first = agent.log_action(session.id, "weigh", {"grams": 400}, {"ok": True}, duration_ms=12)
    second = agent.add("The scale drifts", type="observation", session=session.id)
    assert agent.timeline(session.id) == [first, second]
    assert (first.author, second.author, first.content) == ("glazer", "glazer", '{"ok": true}')
    assert {(edge.source_id, edge.kind, edge.target_id) for edge in agent.explore(first.id).edges} == {
        (first.id, "part_of", session.id),
        (second.id, "part_of", session.id),
        (first.id, "followed_by", second.id),
    }


def test_an_update_keeps_the_author_and_names_the_editor(agent):
    rule = agent.named("ada").add(
        "Fire slowly", "Ramp at sixty degrees", tags=["kiln"], properties={"cone": 6}
    )
    changed = agent.named("bo").update(rule.id, content="Preheat overnight", properties={"hours": 8})
    assert (changed.author, changed.editor, changed.tags) == ("ada", "bo", ["kiln"])
    assert changed.properties == {"cone": 6, "hours": 8}
    assert agent.search("preheat overnight").hits[0].node.id == rule.id
    assert agent.stats().pending_vectors == 0


def test_a_chain_is_reached_from_any_of_its_parts(memory, agent):
    memory.state("Ines", "owns", "gas kiln")
    rule, session = agent.add("Vent first", type="rule"), agent.start_session()
    decision = agent.record_decision(
        session.id, "Fire tonight", "The order is late", alternatives=["Wait"], context=[rule.id, "gas kiln"]
    )
    outcome = agent.record_outcome(decision.id, "Two bowls cracked", success=False)
    lesson = agent.record_lesson("Dry for longer", learned_from=[outcome.id])
    for part in (session, decision, outcome, lesson):
        [chain] = agent.reasoning_chain(part.id)
        assert chain.decision.properties == {"rationale": "The order is late", "alternatives": ["Wait"]}
        assert titles(chain.context + chain.outcomes + chain.lessons) == titles([rule, outcome, lesson])
        assert [entity.name for entity in chain.entities] == ["gas kiln"]
    assert agent.reasoning_chain(rule.id) == []


def test_experience_links_to_entities_but_is_neither_an_entity_nor_a_fact(memory, agent):
    memory.state("Ines", "owns", "gas kiln")
    before = memory.graph.entities(), memory.facts()
    note = agent.add("Burner service", type="task")
    agent.link(note.id, "gas kiln", "depends_on")
    assert titles(agent.explore("gas kiln").nodes) == ["Burner service"]
    assert (memory.graph.entities(), memory.facts()) == before
    with pytest.raises(InputError, match="is a fact"):
        agent.link("Ines", "gas kiln")
    agent.unlink(note.id, "gas kiln", "depends_on")
    assert agent.explore("gas kiln").nodes == []


def test_exploring_stops_at_the_depth_and_at_the_limit(agent):
    row = [agent.add(f"Shelf {number}", embed=False).id for number in range(5)]
    for one, other in pairwise(row):
        agent.link(one, other)
    near, cut = agent.explore(row[0], depth=2), agent.explore(row[0], depth=4, limit=2)
    assert ([node.id for node in near.nodes], near.truncated) == (row[:3], False)
    assert ([node.id for node in cut.nodes], cut.truncated) == (row[:2], True)


def test_a_mention_makes_an_edge_whichever_came_first_and_follows_edits(agent):
    early = agent.add("Opening up", "Check the slab roller first")
    roller = agent.add("Slab roller (north room)")
    late = agent.add("Closing", "Cover the slab rollers")
    agent.add("Ordering", "One slab of marble and a roller")
    assert {edge.source_id for edge in agent.explore(roller.id).edges} == {early.id, late.id}
    agent.update(late.id, content="Lock the door")
    assert [(edge.source_id, edge.origin) for edge in agent.explore(roller.id).edges] == [
        (early.id, "mention")
    ]


def test_finished_sessions_give_their_tool_sequences_and_outcomes(agent):
    for success in (True, False, None, "unfinished"):
        session = agent.start_session(description="Pack an order").id
        agent.log_action(session, "wrap", {"layers": 2})
        agent.log_action(session, "label", success=False)
        if success != "unfinished":
            agent.end_session(session, success)
    runs = agent.tool_runs()
    assert [run.success for run in runs] == [None, False, True]
    assert [(step.tool_name, step.arguments, step.success) for step in runs[0].steps] == [
        ("wrap", {"layers": 2}, True),
        ("label", None, False),
    ]
    with pytest.raises(InputError, match="already ended"):
        agent.end_session(runs[0].session.id, True)


def nested(depth):
    return [nested(depth - 1)] if depth else 0


@pytest.mark.parametrize(
    ("given", "error"),
    [
        ({"title": " "}, InputError),
        ({"title": "x" * 501}, LimitError),
        ({"content": "x" * 1_000_001}, LimitError),
        ({"tags": list(map(str, range(51)))}, LimitError),
        ({"tags": [7]}, InputError),
        ({"properties": {"big": "x" * 100_001}}, LimitError),
        ({"properties": {"deep": nested(40)}}, LimitError),
        ({"properties": {"odd": float("nan")}}, InputError),
        ({"session": 2**70}, NotFoundError),
        ({"at": "some day"}, InputError),
    ],
)
def test_bad_input_is_refused_and_stores_nothing(agent, given, error):
    with pytest.raises(error):
        agent.add(**{"title": "Fine", **given})
    assert agent.stats().nodes == 0


@pytest.mark.parametrize(("target", "weight"), [(None, 1), (4.5, 1), (2**70, 1), ("self", 1), ("other", 3)])
def test_a_link_needs_two_real_ends_and_a_weight_within_bounds(agent, target, weight):
    ids = {name: agent.add(name, embed=False).id for name in ("self", "other")}
    with pytest.raises(InputError):
        agent.link(ids["self"], ids.get(target, target), weight=weight)


def test_text_that_a_database_would_refuse_is_stored(agent):
    node = agent.add("Nul\0 here", "half \ud83d pair", properties={"k\0": "v\0\ud83d"})
    assert agent.get(node.id).properties == {"k": "v\ufffd"}


def test_exports_hold_everything_and_markdown_keeps_text_inert(agent):
    one = agent.add("<b>Bold</b> [link](x)", "# not a heading\n<script>")
    agent.link(one.id, agent.add("Plain").id, "caused")
    exported = json.loads(agent.export("json"))
    assert [node["title"] for node in exported["nodes"]] == [one.title, "Plain"]
    assert exported["edges"][0]["kind"] == "caused"
    lines = agent.export().splitlines()
    assert r"## \<b\>Bold\</b\> \[link\](x)" in lines
    assert {"    # not a heading", "    <script>"} <= set(lines)


def test_writers_on_one_session_leave_one_unbroken_chain(db, agent):
    session = agent.start_session().id

    def work():
        with Memory(db) as own:
            for _ in range(5):
                own.agent.log_action(session, "stir")

    threads = [threading.Thread(target=work) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    steps = [step.id for step in agent.timeline(session)]
    chain = [(e.source_id, e.target_id) for e in agent.explore(session).edges if e.kind == "followed_by"]
    assert (len(steps), chain) == (15, list(pairwise(steps)))
