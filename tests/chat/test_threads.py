from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from reverie import InputError, Memory, NotFoundError


def remembered(memory):
    return [message.text for episode in memory.episodes()[::-1] for message in episode.messages]


def said_by_user(memory, thread_id):
    return [message.text for message in memory.chat.messages(thread_id) if message.role == "user"]


def test_the_main_thread_is_ingested_every_five_messages_and_on_close(talking, say):
    chat = talking.chat.start()
    say(talking, chat.id, "apples")
    say(talking, chat.id, "trombones")
    assert remembered(talking) == []

    say(talking, chat.id, "glaciers")
    assert remembered(talking) == [
        "apples",
        "All right.",
        "trombones",
        "All right.",
        "glaciers",
        "All right.",
    ]

    say(talking, chat.id, "invoices")
    assert talking.chat.close(chat.id).archived
    assert talking.search("invoices")[0].text == "invoices"


def test_a_parallel_thread_shares_the_context_and_enters_the_main_one_only_by_merging(talking, server, say):
    main = talking.chat.start().id
    say(talking, main, "before")
    side = talking.chat.branch(main)
    say(talking, main, "after")
    say(talking, side.id, "aside")
    assert [turn["content"] for turn in server.prompts[-1][1:]] == ["before", "All right.", "aside"]
    assert "aside" not in remembered(talking)

    talking.chat.end(side.id)
    assert "aside" in remembered(talking)
    assert said_by_user(talking, main) == ["before", "after"]

    talking.chat.merge(side.id)
    say(talking, main, "last")
    assert said_by_user(talking, main) == ["before", "after", "aside", "last"]
    assert "aside" in [turn["content"] for turn in server.prompts[-1]]
    markers = [(each.role, each.other_thread_id) for each in talking.chat.messages(main) if not each.text]
    assert markers == [("branched", side.id), ("merged", side.id)]
    tree = [(each.kind, each.state, each.parent_id) for each in talking.chat.get(main).threads]
    assert tree == [("main", "open", None), ("parallel", "merged", main)]


def test_concurrent_merges_merge_once(memory, db, say):
    main = memory.chat.start().id
    side = memory.chat.branch(main).id
    say(memory, side, "aside")

    with Memory(db) as other, ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda each: each.chat.merge(side), [memory, other] * 3))

    assert said_by_user(memory, main) == remembered(memory) == ["aside"]


def test_what_a_thread_cannot_do_is_refused(memory):
    main = memory.chat.start().id
    ended, temporary = memory.chat.end(memory.chat.branch(main).id), memory.chat.branch(main, "temporary")
    for attempt in (
        lambda: memory.chat.merge(main),
        lambda: memory.chat.merge(temporary.id),
        lambda: memory.chat.branch(temporary.id),
        lambda: memory.chat.branch(main, "main"),
        lambda: memory.chat.send(ended.id, "more"),
        lambda: memory.chat.messages(10**30),
    ):
        with pytest.raises(InputError):
            attempt()


@pytest.mark.parametrize("with_model", [False, True])
def test_a_temporary_thread_changes_no_byte_on_disk(sqlite_db, disk_bytes, server, say, with_model):
    with Memory(sqlite_db, settings=server.settings() if with_model else None) as memory:
        memory.state("Priya", "owns", "billing", at="2026-01-05")
        memory.state("Omar", "owns", "billing", at="2026-03-02")
        main = memory.chat.start().id
        files = [Path(f"{sqlite_db}{suffix}") for suffix in ("", "-wal")]
        before = [file.read_bytes() for file in files]

        aside = memory.chat.branch(main, "temporary").id
        for text in ("Who owns billing?", "Zanzibar is my secret.", "Who owned billing before?"):
            assert say(memory, aside, text).text
        list(memory.chat.retry(aside))
        assert len(memory.chat.messages(aside)) == 6
        assert [each.kind for each in memory.chat.get(main).threads] == ["main", "temporary"]
        memory.chat.end(aside)

        assert [file.read_bytes() for file in files] == before
        memory.chat.close(main)
        with pytest.raises(NotFoundError):
            memory.chat.messages(aside)
    assert b"zanzibar" not in disk_bytes(sqlite_db)


def test_a_sixth_chat_archives_the_least_recently_used_and_loses_nothing(memory):
    chats = [memory.chat.start().id for _ in range(5)]
    for number in (1, 0, 2, 3, 4):
        memory.chat.send(chats[number], f"note {number}")

    memory.chat.start()

    assert [chat.id for chat in memory.chat.all(archived=True)] == [chats[1]]
    assert remembered(memory) == said_by_user(memory, chats[1]) == ["note 1"]
    assert not memory.chat.open(chats[1]).archived
    assert [chat.id for chat in memory.chat.all(archived=True)] == [chats[0]]


def test_a_chat_about_a_bubble_starts_with_its_context(talking, say):
    talking.state("Omar", "owns", "billing")
    [bubble] = talking.explore()

    chat = talking.chat.start(about=bubble.message_ids, title=bubble.label)

    assert talking.chat.messages(chat.id)[0].memory.text == bubble.context.text
    assert "Omar owns billing" in say(talking, chat.id, "Summarise, please.").memory.text
