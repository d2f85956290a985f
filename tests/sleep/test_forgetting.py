import pytest

from reverie import InputError, Memory, NotFoundError, StoreError
from reverie.store.database import Database

HISTORY = [
    {
        "id": "a",
        "channel": "eng",
        "author": "Sam Lee",
        "at": "2026-01-01T10:00Z",
        "text": "Ines owns the kiln.",
    },
    {
        "id": "b",
        "channel": "ops",
        "author": "Zorbul Quint",
        "at": "2026-02-01T10:00Z",
        "text": "Xanthe owns the kiln.",
    },
    {"id": "c", "channel": "ops", "author": "Sam Lee", "at": "2026-02-01T10:01Z", "text": "lunch at noon"},
]


@pytest.fixture
def history(memory, jsonl):
    path = jsonl(*HISTORY)
    memory.import_path(path)
    memory.sleep()
    return path


def kept(memory):
    return sorted(message.source_id for episode in memory.episodes() for message in episode.messages)


@pytest.mark.parametrize(
    ("target", "left"),
    [
        ({"source_id": "b"}, ["a", "c"]),
        ({"channel": "#ops"}, ["a"]),
        ({"author": "Zorbul Quint"}, ["a", "c"]),
    ],
)
def test_what_is_forgotten_goes_with_its_facts_and_does_not_come_back(memory, history, target, left):
    memory.forget(**target)
    assert kept(memory) == left
    assert [fact.subject for fact in memory.facts(history=True)] == ["Ines"]
    assert memory.recall("Who owns the kiln?").answer.startswith("Ines")
    assert memory.import_path(history).skipped == {"forgotten": 3 - len(left)}
    assert kept(memory) == left


def test_an_episode_can_be_forgotten(memory, history):
    report = memory.forget(episode=memory.search("lunch")[0].episode_id)
    assert (report.messages, report.episodes, report.facts, kept(memory)) == (2, 1, 1, ["a"])


def test_an_episode_keeps_its_id_when_its_first_message_is_forgotten(memory, history):
    episode_id = memory.search("lunch")[0].episode_id
    memory.forget(source_id="b")
    assert memory.episode(episode_id).summary == "lunch at noon"


def test_a_dry_run_counts_and_removes_nothing(memory, history):
    assert memory.forget(author="Sam Lee", dry_run=True).messages == 2
    assert memory.forget(group=True, dry_run=True).messages == 3
    assert kept(memory) == ["a", "b", "c"]


@pytest.mark.parametrize(
    "target", [{"source_id": "b"}, {"author": "Zorbul Quint"}, {"channel": "ops"}, {"group": True}]
)
def test_no_byte_of_it_stays_on_disk(sqlite_db, jsonl, disk_bytes, target):
    with Memory(sqlite_db) as memory, Memory(sqlite_db) as bystander:
        memory.import_path(jsonl(*HISTORY))
        memory.import_path(jsonl({**HISTORY[1], "text": "Xanthe owns the kiln now."}))
        memory.sleep()
        bystander.recall("Who owns the kiln?")
        memory.graph.annotate(memory.facts()[0], "says Xanthe herself")
        assert b"xanth" in disk_bytes(sqlite_db)
        memory.forget(**target)
        assert b"xanth" not in disk_bytes(sqlite_db)
        assert b"zorbul" not in disk_bytes(sqlite_db)
        assert not [hit for hit in bystander.search("Xanthe kiln") if "Xanthe" in hit.text]


def test_forgetting_a_group_frees_it_and_leaves_the_others(db, memory, history):
    with Memory(db, "other") as other:
        other.import_path(history)
        memory.forget(group=True)
        assert (kept(memory), memory.facts(), memory.search("kiln"), memory.runs()) == ([], [], [], [])
        assert memory.import_path(history).stored == 3
        assert memory.search("lunch")[0].source_id == other.search("lunch")[0].source_id == "c"


def test_an_ambiguous_id_is_refused_until_the_channel_is_named(memory, history, jsonl):
    memory.import_path(jsonl({"id": "a", "channel": "ops", "text": "same id"}))
    with pytest.raises(InputError, match="name the channel"):
        memory.forget(source_id="a")
    assert memory.forget(source_id="a", channel="ops").messages == 1
    assert kept(memory) == ["a", "b", "c"]


def test_forgetting_needs_one_target_that_exists(memory, history):
    for arguments in ({}, {"group": True, "channel": "ops"}):
        with pytest.raises(InputError, match="Say what to forget"):
            memory.forget(**arguments)
    with pytest.raises(NotFoundError):
        memory.forget(author="Nobody")
    assert kept(memory) == ["a", "b", "c"]


def test_a_name_that_another_was_merged_into_goes_too(sqlite_db, disk_bytes):
    with Memory(sqlite_db) as memory:
        memory.state("Ines", "owns", "the kiln")
        secret = memory.state("Kofi", "owns", "Xanthe")
        memory.graph.merge("the kiln", "Xanthe")
        memory.forget(source_id=secret.source_id)
        assert b"xanth" not in disk_bytes(sqlite_db)
        assert [(fact.subject, fact.object) for fact in memory.facts()] == [("Ines", "the kiln")]


def test_a_forgotten_person_does_not_come_back_as_a_member(sqlite_db, jsonl, disk_bytes):
    path = jsonl(*({**line, "private": True, "members": ["Sam Lee", "Zorbul Quint"]} for line in HISTORY))
    with Memory(sqlite_db) as memory:
        memory.import_path(path, include_private=True, embed=False)
        memory.forget(author="Zorbul Quint")
        memory.import_path(path, include_private=True, embed=False)
        assert b"zorbul" not in disk_bytes(sqlite_db)


def test_forgetting_again_finishes_a_scrub_that_was_cut_short(sqlite_db, jsonl, disk_bytes, monkeypatch):
    def disk_is_full(_):
        raise StoreError("The disk is full.")

    with Memory(sqlite_db) as memory:
        memory.import_path(jsonl(*HISTORY), embed=False)
        monkeypatch.setattr(Database, "scrub", disk_is_full)
        with pytest.raises(StoreError):
            memory.forget(source_id="b")
        monkeypatch.undo()
        with pytest.raises(NotFoundError):
            memory.forget(source_id="b")
        assert b"xanth" not in disk_bytes(sqlite_db)


def test_an_episode_falls_in_two_when_the_message_that_joined_them_is_forgotten(memory):
    def say(*times):
        for time in times:
            memory.remember("hm", source_id=time, at=f"2026-01-01T{time}", embed=False)

    say("10:00", "11:10", "10:20")
    memory.forget(source_id="10:00")
    say("10:45")
    memory.forget(source_id="10:45")
    assert [len(episode.messages) for episode in memory.episodes()] == [1, 1]


def test_someone_whose_public_words_are_forgotten_is_no_longer_named_to_outsiders(db, memory, jsonl):
    in_private = {**HISTORY[1], "id": "p", "channel": "board", "private": True, "text": "hello"}
    memory.import_path(jsonl(HISTORY[1], in_private), embed=False, include_private=True)
    memory.state("Zorbul", "owns", "glaze")
    with Memory(db, reader="Sam Lee") as outsider:
        memory.sleep()
        assert outsider.facts(about="glaze")[0].subject == "Zorbul Quint"
        memory.forget(channel="ops")
        assert outsider.facts(about="glaze")[0].subject == "Zorbul"
