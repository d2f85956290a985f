import json

import pytest
from http_server import OWNER, in_process

from reverie import InputError, Memory
from reverie.access import Tokens
from reverie.cli import main
from reverie.pool import MemoryPool
from reverie.server.app import Options, create_app

NOTE = {"text": "The kiln is hot"}


def is_refused(response):
    return response.json()["result"]["isError"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example:8000"},
        {"Host": "localhost.example"},
        {"Origin": "https://other.example"},
        {"Origin": "http://localhost:9000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_page_cannot_reach_the_server(sqlite_db, headers):
    with in_process(sqlite_db) as owner:
        assert owner.send("POST", "remember", NOTE, headers=headers).status_code == 403
        assert owner.client.post("/mcp", json={}, headers=headers).status_code == 403
        assert owner.get("status", headers={"Origin": "http://localhost:8000"})["messages"] == 0


def test_a_guest_writes_but_neither_reviews_nor_forgets(owner, guest):
    guest.post("remember", NOTE)
    assert guest.send("POST", "forget", {"channel": "notes"}).status_code == 401
    assert guest.send("POST", "imports", content=b"", filename="a", include_private=True).status_code == 403
    assert owner.post("forget", {"channel": "notes"})["messages"] == 1


def test_the_first_token_shuts_guests_out_for_good(owner, guest):
    reader = owner.with_token("ci")
    assert reader.items("groups") == ["acme"]
    Tokens(owner.pool.database).revoke("acme", "ci")
    for caller in (guest, reader):
        assert caller.send("GET", "status").status_code == caller.mcp("tools/list").status_code == 401
    assert guest.client.get("/metrics").status_code == 401
    assert guest.send("GET", "health").status_code == 200


@pytest.mark.parametrize(
    ("role", "statuses"), [("read", [200, 403, 403]), ("write", [200, 201, 403]), ("review", [200, 201, 200])]
)
def test_a_role_bounds_http_and_mcp_alike(owner, role, statuses):
    caller = owner.with_token("ci", role)
    requests = [("GET", "status"), ("POST", "remember", NOTE), ("POST", "forget", {"channel": "notes"})]
    assert [caller.send(*request).status_code for request in requests] == statuses
    assert not is_refused(caller.tool("recall", query="kiln"))
    assert is_refused(caller.tool("remember", **NOTE)) == (role == "read")
    assert caller.send("POST", "imports", content=b"", filename="a").is_success == (role == "review")


def test_a_persons_token_writes_in_their_name(owner):
    sam = owner.with_token("sam", "write", "Sam Lee")
    assert sam.post("remember", {**NOTE, "author": "Ines"})["author"] == "Sam Lee"


def test_signing_in_keeps_the_token_in_a_cookie(guest):
    assert guest.send("POST", "sign-in", {"token": "wrong"}).status_code == 401
    cookie = guest.send("POST", "sign-in", {"token": OWNER}).headers["set-cookie"].lower()
    assert ("httponly" in cookie, "samesite=strict" in cookie) == (True, True)
    assert guest.get("me")["kind"] == "owner"
    guest.send("POST", "sign-out")
    assert guest.get("me")["kind"] == "guest"


def test_each_token_has_its_own_rate(sqlite_db):
    with in_process(sqlite_db, rate_limit=2) as owner:
        busy, quiet = owner.with_token("busy"), owner.with_token("quiet")
        responses = [busy.tool("knowledge_stats"), busy.send("GET", "status"), busy.send("GET", "status")]
        assert [each.status_code for each in responses] == [200, 200, 429]
        assert int(responses[-1].headers["retry-after"]) > 0
        assert busy.mcp("tools/list").status_code == 429
        assert quiet.send("GET", "status").status_code == 200


@pytest.mark.parametrize("exposure", [{"host": "0.0.0.0"}, {"allowed_hosts": ["memory.example"]}])
def test_serving_beyond_loopback_needs_a_token(db, exposure):
    with MemoryPool(db) as pool:
        with pytest.raises(InputError, match="reverie token create"):
            create_app(pool, Options(**exposure))
        token = Tokens(pool.database).create("acme", "ci")
    with in_process(db, **exposure) as owner:
        assert owner.using(token).get("me", headers={"Host": "memory.example"})["name"] == "ci"


def test_the_command_line_issues_a_token_and_stores_only_its_hash(sqlite_db, capsys, disk_bytes):
    def run(*arguments):
        status = main([*arguments, "--db", sqlite_db, "--group", "acme"])
        return status, capsys.readouterr().out.strip()

    _, secret = run("token", "create", "sam", "--role", "review", "--person", "Sam")
    assert run("token", "create", "sam")[0] == run("token", "create", "ci", "--role", "admin")[0] == 1
    assert secret.lower().encode() not in disk_bytes(sqlite_db)
    with in_process(sqlite_db) as owner:
        assert owner.using(secret).get("me")["person"] == "Sam"
        assert "revoked" in run("token", "revoke", "sam")[1]
        assert owner.using(secret).send("GET", "me").status_code == 401
        owner.post("remember", NOTE)
    assert [each["name"] for each in json.loads(run("token", "list", "--json")[1])] == ["sam"]
    run("forget", "--channel", "notes", "--yes")
    assert "messages.forget · count 1" in run("audit")[1]


def test_a_store_that_fails_is_named_to_the_log_and_not_to_the_caller(owner, caplog, monkeypatch):
    database = owner.pool.database
    monkeypatch.setattr(Memory, "sleep", lambda *_: database.close() or Memory(database).status())
    failed = owner.finished(owner.post("jobs/sleep"))
    response = owner.send("GET", "status")
    assert (response.status_code, failed["state"]) == (503, "failed")
    told = [
        response,
        owner.tool("facts"),
        owner.mcp("prompts/get", name="skill", arguments={"group_id": "a"}),
    ]
    for text in (failed["error"], *(each.text for each in told)):
        assert ("store cannot be used" in text, database.name in text) == (True, False)
    assert database.name in caplog.text
