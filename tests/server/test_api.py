import json
import threading

import pytest
from http_server import in_process
from model_server import ModelServer, failure, streamed

from reverie import Memory, Settings
from reverie.serialise import jsonable
from reverie.server.app import LARGEST_BODY, openapi

WITHOUT_A_GROUP = {"health", "config", "me", "sign-in", "sign-out", "groups", "demo/questions"}


def events(response):
    lines = response.raise_for_status().text.splitlines()
    return [json.loads(line.removeprefix("data:")) for line in lines if line.startswith("data:")]


def test_every_route_to_a_memory_requires_the_group(guest):
    for path, operations in openapi()["paths"].items():
        for operation in operations.values():
            required = {each["name"] for each in operation.get("parameters", ()) if each["required"]}
            assert ("group_id" in required) == (path.removeprefix("/api/") not in WITHOUT_A_GROUP), path
    refusal = guest.client.post("/api/recall", json={"query": "Who owns billing?"})
    assert (refusal.status_code, "group_id" in refusal.json()["detail"]) == (422, True)


def test_an_answer_has_the_librarys_fields(guest, handover):
    answer = guest.post("recall", {"query": "Who owns billing?", "learn": False})
    own = jsonable(guest.pool.get("acme").recall("Who owns billing?", learn=False))
    assert "Omar" in answer["answer"]
    assert answer == json.loads(json.dumps(own).replace("+00:00", "Z"))
    assert guest.using(None, "other").post("recall", {"query": "Who owns billing?"})["answer"] is None


def test_the_graph_is_read_as_of_a_date(guest, handover):
    [edge] = guest.get("system2/graph", as_of="2026-02-01")["edges"]
    timeline = guest.get(f"entities/{edge['target']}")["timeline"]
    assert edge["fact"]["subject"] == "Dana"
    assert [(fact["subject"], fact["current"]) for fact in timeline] == [("Dana", False), ("Omar", True)]
    assert [each["kind"] for each in guest.items("changes", since="2026-03-01")] == ["ended", "started"]
    assert guest.get("brief", topic="billing")["owners"][0]["subject"] == "Omar"
    assert "Omar" in guest.post("context", {"query": "billing"})["text"]
    assert guest.get("explore")[0]["facts"]


@pytest.mark.parametrize(("path", "query"), [("episodes", {}), ("facts", {"history": True})])
def test_pages_cover_a_list_once(guest, handover, path, query):
    first = guest.get(path, limit=1, **query)
    second = guest.get(path, limit=1, offset=first["next_offset"], **query)
    assert first["items"] + second["items"] == guest.items(path, **query)
    assert second["next_offset"] is None


def test_bad_requests_get_one_sentence(owner):
    refusals = [
        owner.send("GET", "episodes/404"),
        owner.send("GET", "facts", as_of="soon"),
        owner.send("POST", "forget", {"channel": "eng", "dryrun": True}),
        owner.send(
            "POST", "recall", content=b'{"query": "\\ud800"}', headers={"Content-Type": "application/json"}
        ),
    ]
    assert [each.status_code for each in refusals] == [404, 400, 422, 422]
    assert all(each.json()["detail"].endswith(".") for each in refusals)


def test_a_body_past_the_limit_is_refused(owner):
    assert owner.send("POST", "remember", {"text": "x" * LARGEST_BODY}).status_code == 413
    assert owner.get("status")["messages"] == 0


def test_an_upload_is_previewed_then_imported_and_exported(guest, jsonl):
    fact = {"subject": "Dana", "predicate": "owns", "object": "billing"}
    content = jsonl({"text": "Dana owns billing", "author": "Sam", "assertions": [fact]}).read_bytes()
    preview = guest.finished(guest.post("imports", content=content, filename="team.jsonl", preview=True))
    assert (preview["report"]["stored"], guest.get("status")["messages"]) == (1, 0)

    job = guest.finished(guest.post("imports", content=content, filename="team.jsonl"))
    assert (job["report"]["embedded"], job["progress"]["stage"]) == (1, "sleeping")
    assert [each["subject"] for each in job["run"]["facts_added"]] == ["Dana"]
    assert json.loads(guest.send("GET", "export").text)["text"] == "Dana owns billing"

    guest.pool.get("acme").forget(author="Sam")
    assert "Dana" not in guest.send("GET", "jobs").text


def test_an_upload_that_cannot_be_read_fails_under_its_own_name(guest):
    job = guest.finished(guest.post("imports", content=b"\x00\x01" * LARGEST_BODY, filename="photo.bin"))
    assert (job["state"], job["error"].startswith("photo.bin")) == ("failed", True)
    assert guest.send("POST", "imports", content=b"{}", filename="../team.jsonl").status_code == 422


def test_recall_answers_while_a_job_is_held_up(sqlite_db, jsonl):
    reached, released = threading.Event(), threading.Event()

    def embed(request):
        if "slow upload" in str(request.body["input"]):
            reached.set()
            released.wait(60)
        return [[1.0, 0.0]] * len(request.body["input"])

    with (
        ModelServer(embeddings=embed) as models,
        in_process(sqlite_db, Settings(embedding_base_url=models.url)) as owner,
    ):
        owner.post("facts", {"subject": "Dana", "predicate": "owns", "object": "billing"})
        job = owner.post("imports", content=jsonl({"text": "a slow upload"}).read_bytes(), filename="a.jsonl")
        assert reached.wait(60)
        assert "Dana" in owner.post("recall", {"query": "Who owns billing?"})["answer"]
        assert owner.get(f"jobs/{job['id']}")["state"] == "running"
        released.set()
        assert owner.finished(job)["state"] == "done"


def test_the_demo_can_be_replayed(sqlite_db):
    with in_process(sqlite_db) as owner:
        first = owner.post("demo/replay")
        assert first == owner.post("demo/replay")
        assert first["status"]["messages"] > 0
        assert owner.post("system2/consolidate")["episodes"] == 0
        assert (len(owner.items("system2/runs")), owner.items("groups")) == (1, ["acme"])


def test_corrections_and_forgetting_are_audited(owner, handover):
    sam = owner.with_token("sam", "review", "Sam")
    correction = sam.post(f"facts/{sam.items('facts')[0]['id']}/reject", {"note": "A joke"})
    assert [fact["subject"] for fact in sam.items("facts")] == ["Dana"]
    sam.post(f"corrections/{correction['id']}/undo")
    assert sam.post("forget", {"author": "Sam", "dry_run": True})["messages"] == 2
    assert sam.send("POST", "forget", {"group": True}).status_code == 400
    owner.post("forget", {"group": True})
    assert [(each["action"], each["actor"], each["count"]) for each in sam.items("audit")] == [
        ("group.forget", None, 2),
        ("correction.undo", "Sam", 1),
        ("correction.reject", "Sam", 1),
    ]
    assert owner.using(owner.token, "other").items("audit") == []


def test_experience_is_recorded_and_found(owner):
    ci = owner.with_token("ci", "write")
    session = ci.post("experience/sessions", {"description": "Deploy billing"})["id"]
    ci.post(f"experience/sessions/{session}/actions", {"tool_name": "deploy", "success": False})
    choice = {"session": session, "title": "Deploy billing at once", "rationale": "It is quick"}
    decision = ci.post("experience/decisions", choice)["id"]
    outcome = ci.post("experience/outcomes", {"of": decision, "title": "Rolled back", "success": False})
    ci.post("experience/lessons", {"title": "Deploy in stages", "learned_from": [outcome["id"]]})

    [chain] = ci.items(f"experience/nodes/{session}/chains")
    assert (chain["decision"]["author"], chain["lessons"][0]["title"]) == ("ci", "Deploy in stages")
    assert ci.post("experience/search", {"query": "deploy billing", "intent": "past_failures"})["hits"]
    assert sum(ci.get("experience/stats")["by_level"].values()) == 5
    assert owner.send("DELETE", f"experience/nodes/{session}").json() == {"nodes": 4}
    assert owner.items("audit")[0]["action"] == "experience.remove"


def test_a_skill_reaches_agents_once_the_owner_approves(owner, guest, handover):
    for _ in range(2):
        guest.post("recall", {"query": "Who owns billing?"})
    [skill] = guest.post("procedural/detect")
    review = f"procedural/skills/{skill['id']}/status", {"status": "approved"}
    assert guest.send("POST", *review).status_code == 401
    assert skill["name"] not in guest.tool("list_skill_specs").text

    owner.post(*review)
    assert skill["name"] in guest.tool("list_skill_specs").text
    assert owner.items("audit")[0]["action"] == "skill.approved"
    for against, changes in (({}, {"added"}), ({"against_id": skill["id"]}, {"kept"})):
        lines = guest.get(f"procedural/skills/{skill['id']}/diff", **against)["lines"]
        assert {line["change"] for line in lines} == changes


def test_a_reply_streams_and_a_temporary_thread_lasts_between_requests(db):
    with ModelServer(chat=[streamed("Hel", "lo")]) as models, in_process(db, models.settings()) as owner:
        chat = owner.post("chats", {"title": "Greeting"})["id"]
        aside = owner.post(f"threads/{chat}/branch", {"kind": "temporary"})["id"]
        stream = events(owner.send("POST", f"threads/{aside}/messages", {"text": "Hi"}))
        assert [event["text"] for event in stream if event["type"] == "delta"] == ["Hel", "lo"]
        assert events(owner.send("POST", f"threads/{aside}/retry"))[-1]["message"]["text"] == "Hello"
        assert [each["text"] for each in owner.items(f"threads/{aside}/messages")] == ["Hi", "Hello"]

        owner.post(f"threads/{aside}/end")
        assert owner.send("POST", f"threads/{aside}/messages", {"text": "Hi"}).status_code == 404
        parallel = owner.post(f"threads/{chat}/branch", {})["id"]
        assert owner.post(f"threads/{parallel}/merge")["state"] == "merged"


def test_health_is_degraded_by_a_model_that_does_not_answer(sqlite_db):
    with (
        ModelServer(embeddings=[failure(400, "not loaded")]) as models,
        in_process(sqlite_db, models.settings(embedding_base_url=models.url)) as owner,
    ):
        health = owner.get("health")
        assert (health["status"], health["embedding_model"]["status"]) == ("degraded", "down")
        assert health["chat_model"] == {"status": "ok", "name": "scripted"}
        owner.post("remember", {"text": "The kiln is hot"})
        assert owner.items("search", query="kiln")
        assert not owner.items("episodes")[0]["embedded"]


def test_health_is_down_without_the_store(owner):
    assert owner.get("config")["embedding_dimensions"] == 384
    owner.pool.database.close()
    response = owner.send("GET", "health")
    assert (response.status_code, response.json()["database"]["status"]) == (503, "down")


def test_the_workbench_is_served_under_a_strict_policy(sqlite_db, tmp_path):
    (built := tmp_path / "built").mkdir()
    (built / "index.html").write_text("<title>Workbench</title>")
    with in_process(sqlite_db, workbench=built) as owner:
        page, docs = (
            owner.client.get(path, headers={"Accept": "text/html"}) for path in ("/sleep/3", "/docs")
        )
        unknown = owner.send("GET", "nothing")
    assert (page.text, unknown.status_code) == ("<title>Workbench</title>", 404)
    assert "script-src 'self';" in page.headers["content-security-policy"]
    assert "POST /api/recall" in docs.text
    assert not any(sign in docs.text for sign in ("//", "<script"))


def test_metrics_count_by_operation(guest):
    guest.items("search", query="zebrafish")
    metrics = guest.client.get("/metrics").text
    assert 'reverie_requests_total{operation="search",status="200"} 1.0' in metrics
    assert not any(word in metrics for word in ("zebrafish", "acme"))


def test_redacted_words_leave_the_disk_and_stay_out(sqlite_db, jsonl, disk_bytes):
    said = {"id": "1", "author": "Sam", "at": "2026-01-05"}
    first = jsonl({**said, "text": "Zanzibar owns billing"})
    edited = jsonl({**said, "text": "Dana owns billing. Zanzibar owns payroll."})
    with in_process(sqlite_db) as owner, Memory(sqlite_db, "acme") as memory:
        for export in (first, edited):
            memory.import_path(export)
            memory.sleep()
        [hit] = memory.search("payroll")
        assert owner.send("POST", f"messages/{hit.id}/redact", {"words": "Omar"}).status_code == 400
        redacted = owner.post(f"messages/{hit.id}/redact", {"words": "zanzibar"})
        assert redacted["text"] == "Dana owns billing. [redacted] owns payroll."
        assert [fact.subject for fact in memory.facts(about="billing")] == ["Dana"]
        for export in (first, edited):
            memory.import_path(export)
        assert b"zanzibar" not in disk_bytes(sqlite_db)
        assert [each.id for each in memory.search("payroll")] == [hit.id]
