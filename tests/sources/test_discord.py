import pytest
from exports import Read, write

SAM = {"id": "1", "name": "sam", "nickname": "Sam Lee"}


def post(key, content, author=SAM, reply_to=None, **fields):
    reply = {"type": "Reply", "reference": {"messageId": reply_to}} if reply_to else {"type": "Default"}
    return {
        "id": key,
        "timestamp": "2026-02-03T11:15:00+01:00",
        "content": content,
        "author": author,
        **reply,
        **fields,
    }


def export(*posts, guild="9", kind="GuildTextChat"):
    return {
        "guild": {"id": guild},
        "channel": {"id": "5", "type": kind, "name": "eng"},
        "messages": list(posts),
    }


@pytest.fixture
def read(tmp_path):
    return lambda *posts, **fields: Read(write(tmp_path / "eng.json", export(*posts, **fields)))


def test_a_message_has_its_author_time_link_mentions_and_files(read):
    result = read(
        post(
            "10",
            "ask <@!1>",
            mentions=[SAM],
            attachments=[{"fileName": "a.png"}],
            embeds=[{"title": "preview"}],
        )
    )

    assert (result.said, result.times) == (
        [("Sam Lee", "ask @Sam Lee\n[file: a.png]")],
        ["2026-02-03T11:15:00+01:00"],
    )
    assert result.messages[0].url == "https://discord.com/channels/9/5/10"


def test_a_chain_of_replies_is_one_thread_across_parts(tmp_path):
    write(tmp_path / "out" / "eng.json", export(post("10", "a"), post("11", "b", reply_to="10")))
    write(
        tmp_path / "out" / "eng [part 2].json",
        export(post("12", "c", reply_to="11"), post("13", "d", reply_to="2")),
    )

    assert [message.thread for message in Read(tmp_path / "out").messages] == [None, "10", "10", "2"]


def test_events_forwards_bots_deleted_accounts_and_damage_are_told_apart(read):
    result = read(
        post("10", "Joined the server.", type="GuildMemberJoin"),
        post("11", "", forwardedMessage={"content": "another's words"}),
        post("12", "", {"id": "2", "name": "CI", "isBot": True}, embeds=[{"title": "Build red"}]),
        post("13", "old", {"id": "3", "name": "Deleted User"}),
        post("14", "a", timestamp="yesterday"),
    )

    assert (result.said, result.messages[0].author.bot) == ([("CI", "Build red"), (None, "old")], True)
    assert result.skipped == {"system event": 1, "empty": 1, "damaged": 1}


@pytest.mark.parametrize(("guild", "kind"), [("0", "DirectTextChat"), ("9", "GuildPrivateThread")])
def test_a_private_conversations_members_are_those_who_wrote(read, guild, kind):
    channel = (
        read(post("10", "a"), post("11", "b", {"id": "2", "name": "ana"}), guild=guild, kind=kind)
        .messages[0]
        .channel
    )

    assert (channel.private, [member.name for member in channel.members]) == (True, ["Sam Lee", "ana"])
