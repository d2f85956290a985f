import json
from pathlib import Path

from model_server import ModelServer, failure
from slack_export import SlackExport
from slack_server import TOKEN, SlackServer


def findings(reverie, *options):
    status, out, _ = reverie("doctor", "--json", *options)
    return status, [f"{check['health']} {check['part']}: {check['detail']}" for check in json.loads(out)]


def test_a_sound_installation_passes(reverie, handover):
    shown = reverie.ok("doctor")
    assert "✓ Embedding model" in shown
    assert "– Chat model" in shown


def test_a_mistyped_store_fails_and_the_rest_is_still_checked(reverie, tmp_path):
    status, found = findings(reverie, "--db", tmp_path / "taem.db")
    assert (status, found[0][:12], found[1][:18]) == (1, "failed Store", "ok Embedding model")
    assert not (tmp_path / "taem.db").exists()


def test_pending_work_and_loose_permissions_are_warnings(reverie, sqlite_db, jsonl):
    reverie.ok("import", jsonl({"text": "Hello"}), "--no-embed", "--no-sleep", "--db", sqlite_db)
    Path(sqlite_db).chmod(0o644)
    status, found = findings(reverie, "--db", sqlite_db)
    warnings = " ".join(each for each in found if each.startswith("warning"))
    assert status == 0
    assert all(remedy in warnings for remedy in ("chmod 600", "reverie reindex", "reverie sleep"))


def test_another_embedding_model_that_does_not_load_fails_twice(reverie, handover, tmp_path, monkeypatch):
    monkeypatch.setenv("EMBEDDING_MODEL", str(tmp_path))
    status, found = findings(reverie)
    store, model = (each for each in found if each.startswith("failed"))
    assert (status, "reverie reindex" in store, "tokenizer.json" in model) == (1, True, True)


def test_half_a_chat_configuration_fails(reverie, monkeypatch):
    monkeypatch.setenv("CHAT_MODEL", "small")
    assert "failed Chat model: No chat model is configured" in "".join(findings(reverie)[1])


def test_a_configured_chat_server_is_tried(reverie, monkeypatch):
    with ModelServer(chat=[{"ready": True}, failure(401, "no")]) as server:
        monkeypatch.setenv("CHAT_BASE_URL", server.url)
        monkeypatch.setenv("CHAT_MODEL", "small")
        assert "ok Chat model: small replies" in "".join(findings(reverie)[1])
        status, found = findings(reverie)
    assert (status, "check CHAT_API_KEY" in "".join(found)) == (1, True)


def test_a_slack_token_is_tried(reverie, monkeypatch):
    with SlackServer(SlackExport()) as server:
        monkeypatch.setenv("SLACK_BASE_URL", f"{server.origin}/")
        for token, health in ((TOKEN, "ok"), ("stale", "failed")):
            monkeypatch.setenv("SLACK_TOKEN", token)
            assert f"{health} Slack sync" in "".join(findings(reverie)[1])
