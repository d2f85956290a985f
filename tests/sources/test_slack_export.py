from zipfile import ZipFile

import pytest
from exports import Read, write, write_zip
from slack_export import SlackExport

from reverie.errors import InputError
from reverie.incoming import Deletion, Origin


@pytest.fixture
def slack():
    export = SlackExport()
    export.sam = export.user("Sam Lee", display_name="sammy")
    return export


@pytest.fixture
def read(slack, tmp_path):
    return lambda **options: Read(slack.write_zip(tmp_path / "export.zip"), **options)


def test_a_message_has_its_author_time_id_and_permalink(slack, read):
    eng = slack.channel("eng")
    ts = slack.post("eng", slack.sam, "hello", at="2026-02-03T10:15:00.000200Z", reactions=[{"count": 3}])

    (message,) = read(workspace_url="example.slack.com").messages

    assert (message.author.name, message.at.isoformat()) == ("Sam Lee", "2026-02-03T10:15:00.000200+00:00")
    assert (message.source_id, message.reactions) == (f"{eng}/{ts}", 3)
    assert message.url == f"https://example.slack.com/archives/{eng}/p{ts.replace('.', '')}"


def test_the_workspace_address_is_found_only_in_links_to_its_own_channels(slack, read):
    eng = slack.channel("eng")
    slack.post("eng", slack.sam, "<https://a.slack.com/archives/C0ELSE/p1> " * 3)
    slack.post("eng", slack.sam, f"<https://ours.slack.com/archives/{eng}/p1>")

    assert read().messages[0].url.startswith("https://ours.slack.com/")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<@{sam}> and <@U0GONE|gil>", "@Sam Lee and @gil"),
        ("<#{eng}|> <#{eng}> <#C0GONE|old>", "#eng #eng #old"),
        ("<!here> <!subteam^S1|@oncall> <!date^1^x|3 Feb>", "@here @oncall 3 Feb"),
        ("<https://example.com/a?b=1&amp;c=2|plan>", "[plan](https://example.com/a?b=1&c=2)"),
        ("<mailto:a@example.com|a@example.com> <tel:5550100|555-0100>", "a@example.com 555-0100"),
        ("&lt;@U0X&gt; &amp;lt; List<String>", "<@U0X> &lt; List<String>"),
    ],
)
def test_markup_becomes_readable_text(slack, read, markup, text):
    slack.post("eng", slack.sam, markup.format(sam=slack.sam, eng=slack.channel("eng")))

    assert read().texts == [text]


def test_a_thread_is_one_episode_across_days_and_a_broadcast_appears_once(slack, memory, tmp_path):
    root = slack.post("eng", slack.sam, "question")
    slack.post("eng", slack.sam, "aside")
    copy = {"ts": root, "text": "question"}
    slack.post(
        "eng", slack.sam, "answer", thread=root, at="2026-09-01T10:00Z", subtype="thread_broadcast", root=copy
    )

    memory.import_path(slack.write_folder(tmp_path / "export"), embed=False)

    episodes = [[each.text for each in memory.episode(episode.id).messages] for episode in memory.episodes()]
    assert sorted(episodes) == [["aside"], ["question", "answer"]]


@pytest.mark.parametrize(
    "shape",
    [
        lambda ts: {"text": "Friday", "original_ts": ts, "previous": {"text": "Monday"}},
        lambda ts: {"text": "Friday", "original": {"ts": ts, "text": "Monday"}},
        lambda ts: {"text": None, "message": {"ts": ts, "text": "Friday"}, "previous_message": {"ts": ts}},
    ],
)
def test_an_edit_record_changes_its_message_and_keeps_that_messages_id(slack, read, shape):
    ts = slack.post("eng", slack.sam, "Monday")
    slack.post("eng", slack.sam, subtype="message_changed", at="2026-03-01T10:00Z", **shape(ts))

    (message,) = read().messages

    assert (message.text, message.source_id.endswith(ts), message.edited_at.month) == ("Friday", True, 3)


def test_deleted_messages_are_not_resurrected_and_their_replies_survive(slack, read):
    slack.post("eng", None, None, subtype="message_deleted", deleted_ts=slack.post("eng", slack.sam, "oops"))
    root = slack.post("eng", "USLACKBOT", "This message was deleted.", subtype="tombstone", hidden=True)
    slack.post("eng", slack.sam, "reply", thread=root)

    result = read()

    assert result.texts == ["reply"]
    assert sum(isinstance(record, Deletion) for record in result.records) == 2


def test_both_kinds_of_bot_are_marked_and_system_events_are_skipped(slack, read):
    card = {"title": "Build", "fields": [{"title": "State", "value": "red"}]}
    slack.post("eng", None, "", subtype="bot_message", bot_id="B1", username="CI", attachments=[card])
    slack.post("eng", "U0APP", "done", bot_id="B2", bot_profile={"name": "Helper"})
    slack.post("eng", slack.sam, "has joined", subtype="channel_join")

    result = read()

    assert result.said == [("CI", "Build\nState: red"), ("Helper", "done")]
    assert {(message.author.bot, message.origin) for message in result.messages} == {(True, Origin.AGENT)}
    assert result.skipped == {"system event": 1}


def test_words_come_once_from_text_blocks_comments_or_files_and_never_from_previews(slack, read):
    leaves = [{"type": "text", "text": "ask "}, {"type": "user", "user_id": slack.sam}, {"type": "novel"}]
    blocks = [{"type": "rich_text", "elements": [{"type": "rich_text_section", "elements": leaves}]}]
    slack.post("eng", slack.sam, f"ask <@{slack.sam}>", blocks=blocks)
    slack.post("eng", slack.sam, None, blocks=blocks)
    slack.post(
        "eng", None, "commented", subtype="file_comment", comment={"user": slack.sam, "comment": "nice"}
    )
    slack.post("eng", slack.sam, "", files=[{"title": "plan.pdf"}, {"mode": "hidden_by_limit"}])
    slack.post("eng", slack.sam, "", attachments=[{"is_share": True, "text": "another's words"}])

    assert read().said == [
        ("Sam Lee", text) for text in ("ask @Sam Lee", "ask @Sam Lee", "nice", "[file: plan.pdf]")
    ]


def test_people_missing_from_the_index_and_messages_without_a_user_are_kept(slack, read):
    gone = slack.user("Old Hand", deleted=True)
    slack.files["mpims.json"].append({"id": "G1", "name": "mpdm-a--b-1", "members": [slack.sam, "U0UNKNOWN"]})
    slack.files["mpdm-a--b-1/2026-02-03.json"].append({"ts": "1770113700.000100", "text": "anonymous"})
    slack.post(slack.dm(slack.sam, "W0GUEST"), "W0GUEST", "hi", user_profile={"real_name": "Gil Ortiz"})
    slack.post("eng", gone, "farewell")

    by_text = {message.text: message for message in read().messages}

    assert by_text["farewell"].author.deactivated
    assert (by_text["hi"].author.name, by_text["hi"].channel.name) == ("Gil Ortiz", "Gil Ortiz, Sam Lee")
    assert by_text["anonymous"].author is None
    assert [member.key for member in by_text["anonymous"].channel.members] == [slack.sam, "U0UNKNOWN"]
    assert [text for text, message in by_text.items() if not message.channel.private] == ["farewell"]


def test_a_renamed_channels_old_folder_is_the_same_channel(slack, read):
    slack.post("platform", slack.sam, "renamed", subtype="channel_name", old_name="infra", name="platform")
    slack.post("platform", slack.sam, "after")
    slack.files["infra/2025-01-01.json"].append({"ts": "1735725600.000100", "text": "before"})

    assert [(each.channel.name, each.text) for each in read().messages] == [
        ("platform", "before"),
        ("platform", "after"),
    ]


@pytest.mark.parametrize("has_private", [True, False])
def test_an_unlisted_folder_is_public_only_if_the_whole_export_is(slack, read, has_private):
    slack.channel("other", private=has_private)
    slack.files["stray/2025-01-01.json"].append({"ts": "1735725600.000100", "text": "hello"})

    assert read().messages[0].channel.private is has_private


def test_names_in_utf8_without_the_zip_flag_are_decoded(slack, tmp_path):
    key = slack.channel("개발")
    slack.files["abcdef/2026-02-03.json"].append({"ts": "1770113700.000100", "text": "안녕"})
    path = slack.write_zip(tmp_path / "export.zip")
    path.write_bytes(path.read_bytes().replace(b"abcdef/", "개발/".encode()))

    assert Read(path).messages[0].channel.key == key


@pytest.mark.parametrize(
    ("listed", "folder"), [("café\u202fteam", "café\u202fteam"), ("テスト", "ﾃｽﾄ"), ("café", "cafe\u0301")]
)
def test_a_folder_matches_its_channel_in_any_unicode_form(slack, read, listed, folder):
    key = slack.channel(listed)
    slack.files[f"{folder}/2026-02-03.json"].append({"ts": "1770113700.000100", "text": "hello"})

    assert read().messages[0].channel.key == key


def test_an_export_repacked_on_a_mac_and_its_other_files_give_only_messages(slack, tmp_path):
    slack.post("eng", slack.sam, "hello")
    slack.files["eng/canvas_in_the_conversation.json"] = [{"id": "F1"}]
    slack.files["lists.json"] = [""]
    slack.files["eng/._2026-02-03.json"] = b"\0\5\26\7"
    slack.files["__uploads/F1/users.json"] = slack.files["notes.md"] = b"not Slack's"
    path = slack.write_zip(tmp_path / "export.zip", top="Acme export/")
    with ZipFile(path, "a") as archive:
        archive.writestr("__MACOSX/Acme export/users.json", b"\0")

    result = Read(path)

    assert (result.said, result.skipped) == ([("Sam Lee", "hello")], {})


def test_an_organisations_workspaces_keep_their_channels_apart(tmp_path):
    files = {"org_users.json": [{"id": "W1", "name": "kim", "enterprise_user": {"enterprise_id": "E1"}}]}
    for team in "ab":
        files[f"teams/{team}/channels.json"] = [{"id": f"C{team.upper()}", "name": "general"}]
        files[f"teams/{team}/general/2026-02-03.json"] = [
            {"ts": "1770113700.000100", "user": "W1", "text": team}
        ]

    messages = Read(write_zip(tmp_path / "grid.zip", files)).messages

    assert [(each.channel.source, each.channel.key, each.author.name) for each in messages] == [
        ("slack:E1", "CA", "kim"),
        ("slack:E1", "CB", "kim"),
    ]


def test_damaged_days_and_records_are_named_and_the_rest_is_read(slack, read):
    slack.post("eng", slack.sam, "kept")
    slack.post("eng", slack.sam, "secret words", ts=1770113700.0001)
    slack.files["eng/2026-02-04.json"] = b'[{"text": "secret words", "ts'
    slack.files["eng/2026-02-05.json"] = b"{}"

    result = read()

    assert result.texts == ["kept"]
    assert result.problems[0].startswith("Record 2 of")
    for day, problem in zip("345", result.problems, strict=True):
        assert f"export.zip/eng/2026-02-0{day}.json" in problem
    assert "secret" not in "".join(result.problems)


@pytest.mark.parametrize("content", [b'[{"id": ', b"\x1f\x8b not gzip"])
def test_a_damaged_index_stops_the_import_since_it_says_what_is_private(slack, tmp_path, content):
    slack.post("eng", slack.sam, "hello")
    slack.files["groups.json"] = content

    with pytest.raises(InputError, match=r"groups\.json is"):
        Read(slack.write_folder(tmp_path / "export"))


def test_two_exports_in_one_folder_and_a_lone_day_file_are_refused(slack, tmp_path):
    slack.post("eng", slack.sam, "hello")
    for name in "ab":
        slack.write_folder(tmp_path / "both" / name)

    with pytest.raises(InputError, match="one at a time"):
        Read(tmp_path / "both")
    with pytest.raises(InputError, match="whole zip or folder"):
        Read(write(tmp_path / "2026-02-03.json", slack.files["eng/2026-02-03.json"]))
