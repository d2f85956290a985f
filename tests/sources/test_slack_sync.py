import json
import logging
from datetime import UTC, datetime, timedelta

import pytest
from json_server import Response
from slack_export import SlackExport
from slack_server import TOKEN, SlackServer, refusal

from reverie import Memory, Settings
from reverie.cli.running import run
from reverie.errors import InputError, ServiceError


def ago(days):
    return (datetime.now(UTC) - timedelta(days=days)).isoformat()


@pytest.fixture
def slack():
    export = SlackExport()
    export.sam, export.ana = export.user("Sam Lee"), export.user("Ana Ruiz")
    export.joined = export.post("eng", export.sam, "joined", subtype="channel_join", at=ago(400))
    return export


@pytest.fixture
def server(slack):
    with SlackServer(slack) as started:
        yield started


@pytest.fixture
def memory(db, server):
    with Memory(db, settings=Settings(slack_token=TOKEN, slack_base_url=server.origin)) as opened:
        yield opened


def sync(memory, **options):
    return memory.sync_slack(embed=False, **options)


def threads(memory):
    return sorted(
        [each.text for each in memory.episode(episode.id).messages] for episode in memory.episodes()
    )


def test_every_page_of_history_and_of_a_thread_is_read(slack, memory):
    for day in range(5):
        root = slack.post("eng", slack.sam, f"note {day}", at=ago(20 - day))
    for number in range(4):
        slack.post("eng", slack.ana, f"reply {number}", thread=root)

    report = sync(memory)

    assert (report.read, report.stored, report.skipped) == (10, 9, {"system event": 1})
    assert threads(memory)[-1] == ["note 4", "reply 0", "reply 1", "reply 2", "reply 3"]


@pytest.mark.parametrize("export_first", [True, False])
def test_the_same_message_from_an_export_and_a_sync_is_one(slack, memory, tmp_path, export_first):
    root = slack.post("eng", slack.sam, f"<@{slack.ana}> owns billing &amp; tax", at=ago(3))
    slack.post(
        "eng", "U0GUEST", "Agreed", thread=root, subtype="thread_broadcast", user_profile={"real_name": "Gil"}
    )
    path = slack.write_zip(tmp_path / "export.zip")
    steps = [lambda: memory.import_path(path, embed=False), lambda: sync(memory)]

    first, second = (step() for step in (steps if export_first else steps[::-1]))

    assert (first.stored, second.stored, second.unchanged) == (2, 0, 2)
    (hit,) = memory.search("agreed", limit=1)
    assert hit.author == "Gil"
    assert hit.url.startswith("https://example.slack.com/archives/")


def test_a_second_sync_leaves_old_history_and_quiet_threads_alone(slack, memory, server):
    slack.post("eng", slack.sam, "ancient", at=ago(200))
    slack.post("eng", slack.ana, "settled", thread=slack.post("eng", slack.sam, "quiet", at=ago(30)))
    sync(memory)
    server.requests.clear()

    report = sync(memory)

    assert (report.read, report.unchanged, report.deleted) == (1, 1, 0)
    assert server.calls("conversations.replies") == []


def test_a_late_reply_joins_its_thread(slack, memory):
    root = slack.post("eng", slack.sam, "Who takes billing?", at=ago(60))
    sync(memory)
    slack.post("eng", slack.ana, "I do", thread=root, at=ago(0))

    assert sync(memory).stored == 1
    assert threads(memory) == [["Who takes billing?", "I do"]]


def test_a_very_old_thread_is_followed_while_it_is_active_and_found_by_a_full_sync(slack, memory):
    active, dormant = (slack.post("eng", slack.sam, name, at=ago(300)) for name in ("active", "dormant"))
    slack.post("eng", slack.ana, "one", thread=active, at=ago(2))
    sync(memory)
    slack.post("eng", slack.ana, "two", thread=active, at=ago(0))
    slack.post("eng", slack.ana, "awake", thread=dormant, at=ago(0))

    assert sync(memory).stored == 1
    assert sync(memory, full=True).stored == 1
    assert threads(memory) == [["active", "one", "two"], ["dormant", "awake"]]


def test_edits_of_messages_and_of_replies_are_taken(slack, memory):
    root = slack.post("eng", slack.sam, "Ship on Monday", at=ago(2))
    reply = slack.post("eng", slack.ana, "Yes", thread=root)
    sync(memory)
    now = {"ts": f"{datetime.now(UTC).timestamp():.6f}"}
    slack.record(root).update(text="Ship on Friday", edited=now)
    slack.record(reply).update(text="No", edited=now)

    assert sync(memory).edited == 2
    assert threads(memory) == [["Ship on Friday", "No"]]


def test_what_was_deleted_in_slack_is_forgotten(slack, memory):
    alone = slack.post("eng", slack.sam, "said in haste", at=ago(50))
    old_root = slack.post("eng", slack.sam, "old question", at=ago(40))
    old_reply = slack.post("eng", slack.ana, "old mistake", thread=old_root)
    root = slack.post("eng", slack.sam, "regretted root", at=ago(2))
    slack.post("eng", slack.ana, "surviving reply", thread=root)
    reply = slack.post("eng", slack.ana, "regretted reply", thread=root)
    sync(memory)
    for ts in (alone, old_reply, reply):
        slack.remove(ts)
    slack.record(root).update(subtype="tombstone", user="USLACKBOT", text="This message was deleted.")

    assert sync(memory).deleted == 4
    assert threads(memory) == [["old question"], ["surviving reply"]]


@pytest.mark.parametrize("full", [True, False])
def test_history_that_slack_hides_for_its_age_is_kept(slack, memory, full):
    root = slack.post("eng", slack.sam, "aged out", at=ago(80))
    reply = slack.post("eng", slack.ana, "with its reply", thread=root)
    slack.post("eng", slack.sam, "recent", at=ago(1))
    sync(memory)
    for ts in (slack.joined, root, reply):
        slack.remove(ts)

    assert sync(memory, full=full).deleted == 0
    assert memory.status().messages == 3


def test_a_note_remembered_into_a_channel_is_not_taken_for_deleted(slack, memory):
    slack.post("eng", slack.sam, "hello", at=ago(1))
    sync(memory)
    memory.remember("said at lunch", channel="eng", embed=False)

    assert sync(memory).deleted == 0
    assert memory.status().messages == 2


def test_a_page_that_promises_more_without_a_cursor_deletes_nothing(slack, memory, server):
    slack.post("eng", slack.sam, "hello", at=ago(1))
    sync(memory)
    broken = Response({"ok": True, "messages": [], "has_more": True})
    server.interfere = lambda method, _: method == "conversations.history" and broken

    with pytest.raises(ServiceError, match="incomplete"):
        sync(memory)
    assert memory.status().messages == 1


def test_a_rate_limit_is_waited_out_on_any_page(slack, memory, server, monkeypatch):
    for number in range(4):
        slack.post("eng", slack.sam, f"note {number}")
    waits = []
    monkeypatch.setattr("slack_sdk.http_retry.builtin_handlers.time.sleep", waits.append)
    limit = refusal("ratelimited", 429, **{"Retry-After": "30"})
    server.interfere = lambda method, arguments: (
        "oldest" in arguments and "cursor" in arguments and not waits and limit
    )

    assert sync(memory).stored == 4
    assert [int(wait) for wait in waits] == [30]


def test_a_channel_whose_sync_broke_off_is_read_whole_next_time(slack, memory, server):
    for number in range(4):
        slack.post("eng", slack.sam, f"note {number}")
    server.interfere = lambda _, arguments: (
        "oldest" in arguments and "cursor" in arguments and refusal("fatal_error")
    )
    with pytest.raises(ServiceError, match="fatal_error"):
        sync(memory)
    server.interfere = lambda *_: None

    sync(memory)

    assert memory.status().messages == 4


def test_a_channel_closed_to_the_app_is_reported_and_read_whole_once_open(slack, memory, server):
    ops = slack.channel("ops")
    slack.post("ops", slack.sam, "long ago")
    slack.post("eng", slack.sam, "hello")
    server.interfere = lambda _, arguments: arguments.get("channel") == ops and refusal("not_in_channel")

    report = sync(memory)
    server.interfere = lambda *_: None

    assert report.stored == 1
    assert "#ops" in report.problems[0]
    assert "invite the app" in report.problems[0]
    assert sync(memory).channels == {"ops": 1}


def test_private_conversations_are_read_only_when_asked_and_only_members_see_them(slack, memory, server, db):
    leads = slack.channel("leads", private=True, members=[slack.sam])
    slack.post(leads, slack.sam, "pay review", at=ago(1))
    slack.post(slack.dm(slack.sam, slack.ana), slack.ana, "pay rise")

    assert sync(memory).stored == 0
    assert leads not in {call["channel"] for call in server.calls("conversations.history")}
    assert sync(memory, include_private=True).stored == 2
    with Memory(db, reader="Ana Ruiz") as ana:
        assert [hit.text for hit in ana.search("pay")] == ["pay rise"]


def test_channels_and_a_start_date_narrow_what_is_asked_for(slack, memory):
    slack.post("eng", slack.sam, "old", at=ago(30))
    slack.post("eng", slack.sam, "new", at=ago(1))
    slack.post("ops", slack.sam, "elsewhere")

    report = sync(memory, channels=["#eng"], since=ago(5))

    assert (report.read, threads(memory)) == (1, [["new"]])
    with pytest.raises(InputError, match="no channel called egn"):
        sync(memory, channels=["egn"])


def test_a_second_workspace_needs_a_named_group(memory, tmp_path):
    other = SlackExport("T0OTHER")
    other.post("eng", other.user("Kim"), "hello")
    memory.import_path(other.write_zip(tmp_path / "other.zip"), embed=False)

    with pytest.raises(InputError, match="--group"):
        sync(memory)


@pytest.mark.parametrize(
    ("token", "cause"), [(None, "is not set"), ("stale", "invalid_auth"), ("a\nb", "not a token")]
)
def test_a_missing_or_bad_token_is_named(sqlite_db, server, token, cause):
    settings = Settings(slack_token=token, slack_base_url=server.origin)
    with Memory(sqlite_db, settings=settings) as memory, pytest.raises(InputError, match=cause):
        sync(memory)


def test_a_reply_that_is_not_slacks_is_an_error_without_its_content(memory, server):
    server.interfere = lambda *_: Response(b"<html>Gateway secret</html>", 502)

    with pytest.raises(ServiceError) as raised:
        sync(memory)
    assert "secret" not in str(raised.value)


def test_unredacted_text_never_reaches_the_log(slack, memory, caplog):
    slack.post("eng", slack.sam, "write to sam@example.com")

    with caplog.at_level(logging.DEBUG):
        assert sync(memory).stored == 1
    assert "sam@example.com" not in caplog.text


def test_the_command_syncs_and_prints_a_read_only_manifest(slack, server, sqlite_db, monkeypatch, capsys):
    slack.post("eng", slack.sam, "hello")
    monkeypatch.setenv("SLACK_TOKEN", TOKEN)
    monkeypatch.setenv("SLACK_BASE_URL", server.origin)

    run(["sync", "slack", "--db", sqlite_db, "--json", "--no-embed", "--no-sleep"])
    assert json.loads(capsys.readouterr().out)["stored"] == 1

    run(["sync", "slack-manifest"])
    scopes = json.loads(capsys.readouterr().out)["oauth_config"]["scopes"]
    assert {scope.partition(":")[2] for scope in scopes["bot"] + scopes["user"]} == {"read", "history"}
