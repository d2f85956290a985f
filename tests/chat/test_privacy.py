from contextlib import closing

import pytest
from model_server import streamed

from reverie import Memory, NotFoundError
from reverie.store.database import Database


@pytest.fixture
def on_disk(sqlite_db, server):
    with Memory(sqlite_db, settings=server.settings(chat_calls_per_sleep=0)) as opened:
        yield opened


def test_a_chat_and_what_is_ingested_from_it_belong_to_its_reader(db, say):
    with (
        Memory(db, reader="Ana") as ana,
        Memory(db, reader="Ben") as ben,
        Memory(db, "other", reader="Ana") as far,
    ):
        chat = ana.chat.start()
        say(ana, chat.id, "My salary review is in Lisbon.")
        ana.chat.close(chat.id)

        assert ana.search("salary review")[0].author == "Ana"
        for outsider in (ben, far):
            assert outsider.search("salary review") == outsider.chat.all() == outsider.explore() == []
            for attempt in (
                outsider.chat.messages,
                outsider.chat.delete,
                outsider.chat.branch,
                outsider.chat.stop,
            ):
                with pytest.raises(NotFoundError):
                    attempt(chat.id)


def test_a_reply_is_hidden_once_its_reader_cannot_see_what_it_quoted(db, say):
    with Memory(db) as owner, Memory(db, reader="Ana") as ana:
        owner.remember("The merger closes in Lisbon.", channel="board")
        chat = ana.chat.start()
        assert "Lisbon" in str(say(ana, chat.id, "Where does the merger close?"))

        with closing(Database(db)) as database, database.transaction(write=True) as connection:
            connection.exec_driver_sql("UPDATE channels SET private = TRUE")

        assert "Lisbon" not in str(ana.chat.messages(chat.id))


def test_neither_a_pasted_context_nor_a_replys_echo_is_ingested(talking, server, say):
    talking.state("Omar", "owns", "billing")
    server.replies = [streamed("Omar owns billing.")]
    chat = talking.chat.start()

    say(talking, chat.id, f"{talking.context('billing')}\nSummarise billing")
    say(talking, chat.id, "again")
    talking.chat.close(chat.id)
    talking.sleep()

    assert talking.chat.messages(chat.id)[0].redacted == {"memory": 1}
    assert [hit.channel for hit in talking.search("Omar owns billing") if "Omar" in hit.text] == ["notes"]
    assert len(talking.facts()[0].evidence) == 1


def test_forget_reaches_a_replys_memory_and_the_replies_that_followed(
    on_disk, server, say, sqlite_db, disk_bytes
):
    on_disk.remember("The merger closes in Zanzibar.", source_id="m1")
    server.replies = [streamed("Hello."), streamed("In Zanzibar."), streamed("I said Zanzibar.")]
    chat = on_disk.chat.start()
    for text in ("Hello", "Where does the merger close?", "Pardon?"):
        say(on_disk, chat.id, text)
    aside = on_disk.chat.branch(chat.id, "temporary").id
    say(on_disk, aside, "Pardon?")
    [bubble] = [each for each in on_disk.explore() if "Zanzibar" in each.context.text]
    on_disk.chat.start(about=bubble.message_ids, title="Zanzibar")

    on_disk.forget(source_id="m1")

    assert b"zanzibar" not in disk_bytes(sqlite_db)
    assert "Zanzibar" not in str(on_disk.chat.messages(aside))
    replies = [message.state for message in on_disk.chat.messages(chat.id)[1::2]]
    assert replies == ["complete", "forgotten", "forgotten"]
    assert say(on_disk, chat.id, "Go on").state == "complete"


def test_forget_during_a_reply_is_not_undone_by_its_end(on_disk, server, sqlite_db, disk_bytes):
    on_disk.remember("The merger closes in Zanzibar.", source_id="m1")
    server.replies = [streamed("In ", "Zanzibar.")]
    events = on_disk.chat.send(on_disk.chat.start().id, "Where does the merger close?")
    next(event for event in events if event.type == "delta")

    on_disk.forget(source_id="m1")
    list(events)

    assert b"zanzibar" not in disk_bytes(sqlite_db)


@pytest.mark.parametrize("ingested", [False, True])
@pytest.mark.parametrize("by", ["source_id", "author", "channel", "group", "deleting"])
def test_what_was_typed_can_be_forgotten(on_disk, server, say, sqlite_db, disk_bytes, by, ingested):
    server.replies, server.verdicts = [streamed("Zanzibar, good.")], {"title": "Zanzibar"}
    chat = on_disk.chat.start(author="Ana")
    say(on_disk, chat.id, "I am moving to Zanzibar.")
    if ingested:
        on_disk.chat.close(chat.id)
    targets = {
        "source_id": on_disk.chat.messages(chat.id)[0].source_id,
        "author": "Ana",
        "channel": "private-chat",
    }
    assert b"zanzibar" in disk_bytes(sqlite_db)

    if by == "deleting":
        on_disk.chat.delete(chat.id)
    else:
        on_disk.forget(**{by: targets.get(by, True)})

    assert b"zanzibar" not in disk_bytes(sqlite_db)
    assert on_disk.chat.all() == []


def test_a_dry_run_counts_what_was_typed_and_stores_nothing(db, say):
    with Memory(db) as memory:
        say(memory, memory.chat.start(author="Ana").id, "I am moving to Zanzibar.")

        assert memory.forget(author="Ana", dry_run=True).messages == 1

        assert (memory.search("Zanzibar"), memory.channels(), memory.audit()) == ([], [], [])
        assert memory.forget(author="Ana").messages == 1
