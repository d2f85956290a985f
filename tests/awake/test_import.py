from datetime import UTC, datetime

import pytest
from slack_export import SlackExport

from reverie import InputError, Memory


def line(id_, text, minute=0, **fields):
    at = f"2026-02-03T{10 + minute // 60}:{minute % 60:02}:00Z"
    return {"id": id_, "channel": "eng", "author": "Sam Lee", "at": at, "text": text, **fields}


def bundles(memory):
    return sorted([message.source_id for message in episode.messages] for episode in memory.episodes(1000))


def texts(memory):
    return sorted(message.text for episode in memory.episodes(1000) for message in episode.messages)


@pytest.fixture
def workspace(tmp_path):
    slack = SlackExport()
    sam, bot = slack.user("Sam Lee"), slack.user("Deploy Bot", is_bot=True)
    former = slack.user("Ada Quinn", deleted=True)
    slack.channel("salaries", private=True, members=[sam])
    slack.post("eng", sam, "public words")
    slack.post("eng", bot, "robot words")
    slack.post("eng", former, "former words")
    slack.post("eng", sam, "joined", subtype="channel_join")
    slack.post("ops", sam, "later words", at="2026-03-01T09:00:00+00:00")
    slack.post("salaries", sam, "private words")
    return slack.write_zip(tmp_path / "export.zip")


def test_by_default_bots_system_events_and_private_channels_are_skipped(memory, workspace):
    report = memory.import_path(workspace, embed=False)
    assert texts(memory) == ["former words", "later words", "public words"]
    assert report.skipped == {"bot": 1, "system event": 1, "private": 1}
    assert report.stored + report.unchanged + sum(report.skipped.values()) == report.read == 6


@pytest.mark.parametrize(
    ("option", "kept"),
    [
        ({"include_bots": True}, "former later public robot"),
        ({"include_private": True}, "former later private public"),
        ({"skip_deactivated": True}, "later public"),
        ({"channels": ["#ops"]}, "later"),
        ({"since": "2026-02-15"}, "later"),
    ],
)
def test_options_choose_what_is_kept(memory, workspace, option, kept):
    memory.import_path(workspace, embed=False, **option)
    assert texts(memory) == [f"{word} words" for word in kept.split()]


def test_a_preview_stores_nothing_and_reports_no_text(memory, workspace):
    report = memory.import_path(workspace, preview=True)
    assert (report.stored, report.channels) == (3, {"eng": 2, "ops": 1})
    assert "words" not in repr(report)
    assert memory.status().messages == 0


def test_a_minimum_score_keeps_whole_conversations_with_signal(memory, jsonl):
    path = jsonl(
        line("a", "We decided to drop the old importer. The release is blocked until Friday's deadline."),
        line("b", "thanks", 1, thread="a"),
        line("c", "nice weather", 200),
    )
    report = memory.import_path(path, embed=False, min_score=3)
    assert bundles(memory) == [["a", "b"]]
    assert report.skipped == {"not selected": 1}


def test_a_limit_is_shared_between_channels(memory, jsonl):
    busy = [line(f"e{n}", "We decided, but it is blocked", n * 60) for n in range(4)]
    report = memory.import_path(jsonl(*busy, line("o", "hello", channel="ops")), embed=False, limit=3)
    assert report.channels == {"eng": 2, "ops": 1}


def test_importing_again_changes_and_embeds_nothing(memory, jsonl):
    path = jsonl(line("a", "first"), {"text": "no id"}, {"text": "no id"})
    assert memory.import_path(path).embedded == 3
    before = memory.episodes()
    report = memory.import_path(path)
    assert (report.stored, report.unchanged, report.embedded) == (0, 3, 0)
    assert memory.episodes() == before


def test_a_later_export_adds_replies_and_edits_and_an_older_one_removes_nothing(memory, jsonl):
    older = jsonl(line("a", "the kiln is cold"))
    newer = jsonl(
        line("a", "the kiln is hot", edited_at="2026-02-04T00:00:00Z"), line("b", "good", 500, thread="a")
    )
    memory.import_path(older, embed=False)
    [episode] = memory.episodes()
    report = memory.import_path(newer, embed=False)
    memory.import_path(older, embed=False)
    assert (report.stored, report.edited) == (2, 1)
    assert [message.text for message in memory.episode(episode.id).messages] == ["the kiln is hot", "good"]
    assert memory.search("cold") == []


def test_an_id_used_by_another_message_is_reported_and_overwrites_nothing(memory, jsonl):
    memory.import_path(jsonl(line("1", "mine")), embed=False)
    report = memory.import_path(jsonl(line("1", "theirs", author="Ada"), line("2", "more")), embed=False)
    assert texts(memory) == ["mine", "more"]
    assert "'1'" in report.problems[0]


def test_threads_hold_together_and_other_talk_is_cut_at_silences(memory, jsonl):
    said = [
        line("a", "x"),
        line("b", "x", 1),
        line("c", "x", 2),
        line("d", "x", 90),
        line("e", "x", 300, thread="b"),
    ]
    memory.import_path(jsonl(*said), embed=False)
    assert bundles(memory) == [["a", "c"], ["b", "e"], ["d"]]


def test_a_message_that_bridges_a_silence_joins_two_episodes_and_both_ids_still_open(memory, jsonl):
    memory.import_path(jsonl(line("a", "x"), line("c", "x", 50)), embed=False)
    ids = [episode.id for episode in memory.episodes()]
    memory.import_path(jsonl(line("b", "x", 25)), embed=False)
    assert bundles(memory) == [["a", "b", "c"]]
    assert memory.episode(ids[0]) == memory.episode(ids[1])


def test_consecutive_episodes_are_linked(memory, jsonl):
    memory.import_path(jsonl(line("a", "x"), line("b", "x", 100), line("c", "x", 200)), embed=False)
    last, middle, first = memory.episodes()
    assert (first.previous_id, middle.previous_id, middle.next_id, last.next_id) == (
        None,
        first.id,
        last.id,
        None,
    )


def test_an_undated_message_stays_undated_and_a_zoneless_time_is_the_groups(memory, jsonl):
    memory.set_time_zone("Asia/Seoul")
    memory.import_path(
        jsonl({"text": "undated"}, {"text": "local", "at": "2026-02-03T09:00:00"}), embed=False
    )
    assert memory.search("undated")[0].at is None
    assert memory.search("local")[0].at == datetime(2026, 2, 3, tzinfo=UTC)


def test_text_is_searchable_before_its_vectors_which_can_be_made_later(memory, jsonl):
    memory.import_path(jsonl(line("a", "the glaze cracked")), embed=False)
    assert (memory.status().pending_vectors, memory.search("glaze")[0].source_id) == (1, "a")
    assert (memory.embed(), memory.status().pending_vectors) == (1, 0)


def test_a_second_workspace_needs_a_named_group(db, workspace, tmp_path):
    other = SlackExport(team="T0OTHER")
    other.post("eng", other.user("Kim Ro"), "elsewhere")
    path = other.write_zip(tmp_path / "other.zip")
    with Memory(db) as unnamed, Memory(db, "other") as named:
        unnamed.import_path(workspace, embed=False)
        with pytest.raises(InputError, match="--group"):
            unnamed.import_path(path, embed=False)
        assert named.import_path(path, embed=False).stored == 1
        assert unnamed.search("elsewhere") == []


@pytest.mark.parametrize(("keep_links", "path_is_kept"), [(False, False), (True, True)])
def test_links_lose_their_path_unless_asked(memory, jsonl, keep_links, path_is_kept):
    memory.import_path(
        jsonl({"text": "see https://docs.example.com/plans/q3"}), embed=False, keep_links=keep_links
    )
    [text] = texts(memory)
    assert "docs.example.com" in text
    assert ("plans/q3" in text) == path_is_kept


def test_nothing_redacted_reaches_the_disk_by_any_way_of_writing(sqlite_db, jsonl, disk_bytes):
    address = "ines.marr@example.com"
    with Memory(sqlite_db) as memory:
        memory.import_path(jsonl({"text": f"write to {address}", "author": address, "channel": address}))
        memory.remember(f"again {address}", author=address, channel=address)
        memory.state(address, "owns", f"the inbox {address}", reason=address)
        memory.graph.annotate(memory.facts()[0], address, author=address)
        memory.graph.describe(f"{address} Ltd", "company", {address: [address]})
        memory.recall(f"Who owns the inbox {address}?")
        assert len(memory.search(address)) == 3
        assert b"marr" not in disk_bytes(sqlite_db)


def test_two_addresses_stay_two_and_one_stays_one(memory):
    one, same, other = (
        memory.remember(f"{name}@example.com", embed=False).text for name in ("al", "al", "bo")
    )
    assert one == same != other


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"text": " \n"}, "empty"),
        ({"text": "x" * 1_000_001}, "longer than"),
        ({"text": "x", "at": "last week"}, "not a usable date"),
        ({"text": "x", "origin": "oracle"}, "not an origin"),
    ],
)
def test_a_bad_note_is_refused_with_its_cause(memory, arguments, cause):
    with pytest.raises(InputError, match=cause):
        memory.remember(**arguments)
    assert memory.status().messages == 0


def test_a_note_with_characters_that_databases_refuse_is_kept(memory):
    assert memory.remember("null\0 and half \ud83d an emoji").text == "null and half \ufffd an emoji"


def readers_of(db, *names):
    def can_read(name):
        with Memory(db, reader=name) as memory:
            return bool(memory.channels())

    return list(filter(can_read, names))


def test_an_older_export_does_not_bring_back_a_private_channels_former_members(db, memory, jsonl):
    def export(members, *ids):
        lines = (line(str(id_), "words", id_, private=True, members=members) for id_ in ids)
        memory.import_path(jsonl(*lines), include_private=True, embed=False)
        return readers_of(db, "Sam Lee", "Ada", "kofi@pottery.example")

    assert export(["Sam Lee", "Ada"], 1) == ["Sam Lee", "Ada"]
    assert export(["Sam Lee", "kofi@pottery.example"], 1, 5) == ["Sam Lee", "kofi@pottery.example"]
    assert export(["Sam Lee", "Ada"], 1) == ["Sam Lee", "kofi@pottery.example"]
    assert export(["Sam Lee", "Ada"], 2) == ["Sam Lee"]


def test_an_older_export_does_not_undo_a_change_of_name(memory, tmp_path):
    for name, day in (("Ada Reyes", "02"), ("Ada Quinn", "01")):
        slack = SlackExport()
        slack.post("eng", slack.user(name, id="U0ADA"), "words", at=f"2026-03-{day}T09:00:00+00:00")
        memory.import_path(slack.write_zip(tmp_path / f"{day}.zip"), embed=False)
    assert [hit.author for hit in memory.search("words", author="Ada Quinn")] == ["Ada Reyes"] * 2


def test_equal_times_keep_the_files_order_across_channels(memory, jsonl):
    said = [("eng", "Ines"), ("ops", "Kofi"), ("eng", "Noor")]
    lines = ({"channel": channel, "text": f"{name} owns the kiln."} for channel, name in said)
    memory.import_path(jsonl(*lines), embed=False)
    memory.sleep()
    assert [fact.subject for fact in memory.facts()] == ["Noor"]


def test_an_edit_that_was_taken_back_does_not_return_with_an_older_export(memory, jsonl):
    for text, edited_at in (("first", None), ("first", "2026-02-05"), ("second", "2026-02-04")):
        memory.import_path(jsonl(line("a", text, edited_at=edited_at)), embed=False)
    assert texts(memory) == ["first"]


def test_importing_again_after_a_change_of_zone_doubles_and_revives_nothing(memory, jsonl):
    path = jsonl(*({"at": "2026-02-03T10:00", "author": name, "text": "words"} for name in ("Sam", "Ada")))
    memory.import_path(path, embed=False)
    memory.forget(author="Ada")
    memory.set_time_zone("Asia/Seoul")
    report = memory.import_path(path, embed=False)
    assert (report.stored, report.unchanged, report.skipped) == (0, 1, {"forgotten": 1})


def test_two_peoples_private_imports_of_one_channel_stay_apart(db, memory, jsonl):
    for person, crop in (("Ana", "quinces"), ("Ben", "medlars")):
        memory.import_path(jsonl({"text": f"I grow {crop}"}), private_to=person, embed=False)
    for person, seen in (("Ana", ["I grow quinces"]), ("Ben", ["I grow medlars"]), ("Cy", [])):
        with Memory(db, reader=person) as theirs:
            assert [hit.text for hit in theirs.search("grow")] == seen


def test_a_later_export_may_add_relations_to_a_message(memory, jsonl):
    stated = [{"subject": "Ines", "predicate": "owns", "object": "the kiln"}]
    for assertions in (None, stated, None):
        memory.import_path(jsonl(line("a", "as agreed", assertions=assertions)), embed=False)
    memory.sleep()
    assert [fact.subject for fact in memory.facts()] == ["Ines"]
