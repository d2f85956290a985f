from dataclasses import astuple

import pytest
from model_server import ModelServer, completion, failure

from reverie import InputError, Memory, Settings


def found(agent, query, **options):
    return [hit.node.title for hit in agent.search(query, **options).hits]


@pytest.fixture
def studio(agent):
    agent.add("Kiln maintenance", "Replace the thermocouple every spring")
    agent.add("Invoices", "Customers pay within thirty days")
    agent.add("Clay storage", "Keep the bags sealed and away from frost")
    return agent


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("thermocouple", "Kiln maintenance"),
        ("thermocuople", "Kiln maintenance"),
        ("billing deadline for clients", "Invoices"),
    ],
)
def test_a_keyword_a_typo_or_the_meaning_finds_a_node(studio, query, title):
    assert found(studio, query)[0] == title


def test_a_topic_that_was_never_recorded_finds_nothing(memory, studio):
    assert found(studio, "football league standings") == []


def test_a_tool_call_is_found_at_once_and_embedded_later(memory, studio):
    call = studio.log_action(studio.start_session().id, "read_pyrometer", {"probe": "north"}, "1180 degrees")
    assert found(studio, "pyrometer north")[0] == call.title
    assert memory.status().pending_vectors == 1
    memory.sleep()
    assert memory.status().pending_vectors == 0


def test_an_alias_of_a_node_or_an_entity_is_a_synonym(memory, agent):
    agent.add("Pugmill", aliases=["Gertrude"])
    agent.add("Auger jam", "The pugmill jams when it is cold", type="observation")
    search = agent.search("Gertrude", spread=False)
    assert "synonym" in search.stages
    assert "Auger jam" in [hit.node.title for hit in search.hits]

    memory.state("Ines", "owns", "spray booth")
    memory.state("Ines", "owns", "Zephyr")
    agent.add("Filters", "The spray booth needs new ones")
    assert "Filters" not in found(agent, "Zephyr")
    memory.graph.merge("Zephyr", "spray booth")
    assert found(agent, "Zephyr")[0] == "Filters"


def test_a_model_rewrites_only_a_query_that_found_little(db, studio):
    with (
        ModelServer(chat=[{"queries": ["thermocouple"]}]) as server,
        Memory(db, settings=server.settings()) as m,
    ):
        assert "rewrite" not in m.agent.search("kiln maintenance").stages
        assert found(m.agent, "TC-K for ana@example.org")[0] == "Kiln maintenance"
    [request] = server.requests
    assert "example.org" not in str(request.body)


def test_no_query_is_sent_to_a_server_that_handed_another_request_to_the_cloud(db, memory, studio):
    memory.remember("We decided to fire the kiln on Mondays.")
    with (
        ModelServer(chat=[completion("{}", extra={"cloud_handoff": True})]) as server,
        Memory(db, settings=server.settings(chat_concurrency=1)) as assisted,
    ):
        assisted.sleep()
        assert "--no-cloud-handoff" in assisted.agent.search("TC-K").notice
    assert len(server.requests) == 1


def test_a_model_that_is_down_loses_no_write_and_no_search(db, tmp_path):
    with ModelServer(chat=[failure(400, "no")]) as server:
        settings = server.settings(embedding_model=str(tmp_path))
        with Memory(db, settings=settings) as memory:
            memory.agent.add("Kiln maintenance")
            assert found(memory.agent, "kiln") == ["Kiln maintenance"]
            assert "not rewritten" in memory.agent.search("something else").notice


def test_switching_the_embedding_model_embeds_experience_again(db, studio):
    with ModelServer(embeddings=lambda request: [[1.0, 0.0]] * len(request.body["input"])) as server:
        settings = Settings(embedding_base_url=server.url, embedding_model="scripted")
        with Memory(db, settings=settings) as memory:
            assert memory.reindex() == 3
            assert "vector" in memory.agent.search("kiln").stages


def test_activation_spreads_further_along_heavier_edges(studio):
    [source] = studio.search("thermocouple", 1).hits
    for title, weight in (("Ask Bram", 0.2), ("Ask Odile", 1), ("Ask Piet", -0.5)):
        studio.link(source.node.id, studio.add(title).id, weight=weight)
    hits = [hit for hit in studio.search("thermocouple").hits if hit.node.title.startswith("Ask")]
    assert [(hit.node.title, hit.via) for hit in hits] == [
        ("Ask Odile", source.node.id),
        ("Ask Bram", source.node.id),
    ]
    assert "Ask Odile" not in found(studio, "thermocouple", spread=False)


@pytest.mark.parametrize(
    ("intent", "english", "korean"),
    [
        ("past_failures", "why did the firing fail?", "가마 소성 실패"),
        ("related_rules", "rules for the spray booth", "유약 보관 규칙이 뭐지"),
        ("reasoning_chain", "Why did we choose porcelain?", "백자를 선택한 이유"),
        ("similar_decisions", "what did we decide about shipping", "배송 방식 결정"),
        ("context_explore", "everything related to the kiln", "가마 관련 내용"),
        ("general", "glaze recipe", "유약 배합"),
    ],
)
def test_the_intent_is_read_from_english_or_korean(agent, intent, english, korean):
    assert {agent.search(english).intent, agent.search(korean).intent} == {intent}
    assert sum(astuple(agent.search("kiln", intent=intent).weights)) == pytest.approx(1)


def test_an_unknown_intent_or_type_lists_the_known(agent):
    with pytest.raises(InputError, match="past_failures"):
        agent.search("kiln", intent="gossip")
    with pytest.raises(InputError, match="tool_call"):
        agent.search("kiln", types=["gossip"])


def test_successes_come_first_unless_failures_are_asked_for(agent):
    for title, success in (("Ship by van", True), ("Ship by post", False), ("Ship by bike", None)):
        decision = agent.record_decision(None, title, "To deliver the vases")
        if success is not None:
            agent.record_outcome(decision.id, "Noted", success=success)
    order = ["Ship by van", "Ship by bike", "Ship by post"]
    assert found(agent, "deliver the vases", types=["decision"]) == order
    assert found(agent, "deliver the vases", types=["decision"], intent="past_failures") == order[::-1]


def test_asking_what_failed_does_not_bring_up_failures_at_other_things(agent):
    sessions = [agent.start_session(description=task).id for task in ("Order cobalt", "Repair the wheel")]
    for session in sessions:
        agent.end_session(session, success=False)
    hits = agent.search("cobalt failed").hits
    assert {hit.node.session_id or hit.node.id for hit in hits} == {sessions[0]}


def test_the_score_of_a_full_match_is_the_weighted_sum_of_the_axes_shown(agent):
    agent.add("Wedging", tags=["Clay", "hands"])
    search = agent.search("wedging", session=agent.start_session(tags=["clay"]).id)
    [hit] = [hit for hit in search.hits if hit.node.title == "Wedging"]
    assert astuple(hit.resonance) == pytest.approx((1, 0.5, 1, 1, 0.5), abs=0.001)
    assert astuple(search.weights) == (0.35, 0.20, 0.15, 0.10, 0.20)
    assert hit.score == pytest.approx(0.8, abs=0.001)


@pytest.mark.parametrize("intent", ["general", "context_explore", "similar_decisions"])
def test_no_axis_lifts_an_irrelevant_node_over_a_relevant_one(memory, agent, intent):
    poor = agent.add("Tenmoku glaze recipe", at="2020-01-01")
    agent.reinforce([poor.id], success=False)
    memory.sleep(now="2100-01-01")
    star = agent.add("Canteen", "The recipe for Friday's soup", tags=["now"])
    agent.reinforce([star.id])
    assert found(agent, "tenmoku glaze recipe", intent=intent, tags=["now"]) == [poor.title, star.title]


def test_a_superseded_node_is_marked_and_follows_its_successor(agent):
    new, old = agent.add("Firing schedule, revised"), agent.add("Firing schedule")
    agent.link(new.id, old.id, "supersedes")
    assert [(hit.node.id, hit.superseded) for hit in agent.search("firing schedule").hits] == [
        (new.id, False),
        (old.id, True),
    ]


def test_many_tool_calls_crowd_out_neither_rules_nor_messages(memory, agent):
    memory.remember("The kiln log is in the office")
    before = memory.search("kiln log")
    rule = agent.add("Sign each entry", "Whoever fires the kiln signs the log", type="rule")
    session = agent.start_session().id
    for _ in range(60):
        agent.log_action(session, "kiln_log", result="kiln log")
    memory.embed()
    assert memory.search("kiln log") == before
    assert found(agent, "kiln log", types=["rule"]) == [rule.title]
    assert found(agent, "kiln log", intent="related_rules")[0] == rule.title


def test_only_a_search_that_learns_counts_as_use(agent):
    node = agent.add("Wedging")
    agent.search("wedging", learn=False)
    assert agent.get(node.id).accesses == 0
    agent.search("wedging")
    assert agent.get(node.id).accesses == 1


def test_asking_what_went_wrong_finds_the_failure_before_a_rule_on_the_subject(agent):
    agent.add("Never deploy on Friday", type="rule")
    failed, worked = (agent.start_session(description="Deploy the billing service").id for _ in range(2))
    agent.end_session(failed, False)
    agent.end_session(worked, True)
    assert agent.search("what went wrong with deploys").hits[0].node.id == failed


def test_a_query_that_the_encoder_cannot_read_finds_only_what_shares_its_words(agent):
    agent.add("배포 전략", "Blue-green 배포로 zero downtime 달성")
    decision = agent.record_decision(None, "PostgreSQL 선택", "벡터 검색이 필요하다")
    agent.record_outcome(decision.id, "마이그레이션 성공", success=True)
    for query in ("배포 방식", "배포할 때 지켜야 할 규칙"):
        assert [hit.node.title for hit in agent.search(query).hits] == ["배포 전략"]
