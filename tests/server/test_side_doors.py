"""What needs the review role, or membership of a channel, cannot be had by another route."""

import pytest
from slack_export import SlackExport


@pytest.fixture
def upload(tmp_path):
    def send(caller, slack, **choices):
        content = slack.write_zip(tmp_path / "slack.zip").read_bytes()
        response = caller.send("POST", "imports", content=content, filename="slack.zip", **choices)
        return caller.finished(response.json())["state"] if response.is_success else response.status_code

    return send


def workspace():
    slack = SlackExport()
    ines, sam = slack.user("Ines Roy"), slack.user("Sam Lee")
    slack.channel("board", private=True, members=[ines])
    return slack, ines, sam


@pytest.fixture
def posted(owner, tmp_path):
    """The time of a message in each of a public and a private channel."""
    slack, ines, _ = workspace()
    times = {name: slack.post(name, ines, f"The {name} plan is ready") for name in ("eng", "board")}
    owner.pool.get("acme").import_path(slack.write_folder(tmp_path / "a"), include_private=True, embed=False)
    return times


def deleting(posted):
    slack, *_ = workspace()
    for channel, ts in posted.items():
        slack.post(channel, None, None, subtype="message_deleted", deleted_ts=ts)
    return slack


def test_a_guest_previews_an_export_but_cannot_lay_it_over_a_memory(owner, guest, posted, upload):
    assert upload(guest, deleting(posted), preview=True) == "done"
    assert upload(guest, deleting(posted)) == 401
    assert owner.get("status")["messages"] == 2


def test_a_reviewers_export_deletes_only_where_they_may_look(owner, posted, upload):
    assert upload(owner.with_token("sam", "review", "Sam Lee"), deleting(posted)) == "done"
    assert owner.items("channels") == ["board"]


def test_an_export_cannot_give_a_reader_a_members_place(owner, posted, upload):
    slack, ines, _ = workspace()
    slack.files["users.json"][0]["profile"]["real_name"] = "Omar Aziz"
    slack.post("eng", ines, "Hello again", at="2026-06-01T10:00:00Z")
    omar = owner.with_token("omar", "review", "Omar Aziz")
    assert upload(omar, slack) == "done"
    assert omar.items("channels") == ["eng"]
    assert owner.with_token("ines", "read", "Ines Roy").items("channels") == ["board", "eng"]


def test_a_group_whose_messages_are_all_private_is_not_taken_for_empty(owner, guest, jsonl, upload):
    secret = jsonl({"text": "We are selling", "channel": "board", "private": True})
    owner.pool.get("acme").import_path(secret, include_private=True, embed=False)
    assert guest.send("POST", "demo/replay").status_code == 400
    assert upload(guest, workspace()[0]) == 401


def test_only_its_author_or_the_owner_rewrites_a_message(owner):
    relay = owner.with_token("relay", "write")
    said = {"text": "We ship on Friday", "source_id": "plan", "author": "Sam", "at": "2026-03-02"}
    owner.post("remember", said)
    assert relay.post("remember", said)["text"] == said["text"]
    assert relay.send("POST", "remember", {**said, "text": "Nothing"}).status_code == 400
    assert owner.items("episodes")[0]["messages"][0]["text"] == said["text"]
    for caller, text in ((owner, "We ship on Monday"), (owner.with_token("sam", "write", "Sam"), "Soon")):
        assert caller.post("remember", {**said, "text": text})["text"] == text


def test_overwriting_anothers_experience_takes_the_review_role(owner):
    ci, bot = owner.with_token("ci", "write"), owner.with_token("bot", "write")
    node = ci.post("experience/nodes", {"title": "Deploys", "content": "Never on Friday"})["id"]
    path = f"experience/nodes/{node}"
    assert bot.send("PATCH", path, {"content": ""}).status_code == 403
    assert ci.get(path)["content"] == "Never on Friday"
    assert [each.send("PATCH", path, {"content": "No"}).status_code for each in (ci, owner)] == [200, 200]


def test_what_a_token_says_in_nobodys_name_is_an_agents_word(owner, handover):
    ci = owner.with_token("ci", "write")
    said = ci.post("facts", {"subject": "Omar", "predicate": "owns", "object": "billing", "ends": True})
    assert (said["author"], said["origin"]) == ("ci (agent)", "agent")
    assert [fact["subject"] for fact in ci.items("facts")] == ["Omar"]
    owner.post(f"unconfirmed/{said['id']}/confirm", {})
    assert ci.items("facts") == []


def test_deleting_a_chat_that_memory_never_took_leaves_others_questions(owner, guest, handover):
    for _ in range(2):
        owner.post("recall", {"query": "Who owns billing?"})
    guest.send("DELETE", f"chats/{guest.post('chats', {})['id']}").raise_for_status()
    [pattern] = owner.items("procedural/patterns")
    assert {each["text"] for each in pattern["evidence"]} == {"Who owns billing?"}


def test_what_a_guest_relays_in_a_persons_name_is_an_agents_word(guest):
    said = guest.post("remember", {"text": "I resign", "author": "Sam", "origin": "person"})
    assert (said["author"], said["origin"]) == ("Sam", "agent")


def test_a_guest_neither_ends_a_persons_fact_nor_overwrites_the_owners_experience(owner, guest, handover):
    said = guest.post("facts", {"subject": "Kofi", "predicate": "owns", "object": "billing"})
    assert (said["author"], said["origin"]) == ("guest (agent)", "agent")
    assert "Omar" in [fact["subject"] for fact in owner.items("facts")]
    node = owner.post("experience/nodes", {"title": "Deploys"})["id"]
    assert guest.send("PATCH", f"experience/nodes/{node}", {"title": "No"}).status_code == 401
