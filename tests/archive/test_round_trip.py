import io
import json
import re

import pytest
from chat_script import task_of
from model_server import ModelServer
from whole_memory import FORGOTTEN, MAIL, comparable, contents, script

from reverie import InputError, Memory
from reverie.store.archive.manifest import DERIVED, EXPORTED, LOCAL
from reverie.store.schema import metadata

QUESTIONS = ("Who owns billing?", "When is lunch?", "What does billing depend on?", "Who owns the moon?")


def rows(memory):
    memory.export(stream := io.BytesIO())
    return [json.loads(line) for line in stream.getvalue().splitlines()[1:-1]]


def answers(memory):
    found = [memory.recall(question, learn=False) for question in QUESTIONS]
    hits = [memory.search(question) for question in QUESTIONS]
    learnt = memory.agent.search("refund", learn=False).hits
    return comparable([found, hits, [(hit.node, round(hit.score, 3)) for hit in learnt]])


def test_every_table_is_exported_or_declared_not_to_be():
    assert sorted([*EXPORTED, *(table.name for table in (*DERIVED, *LOCAL))]) == sorted(metadata.tables)


def test_the_memory_that_is_tested_uses_every_exported_table(original):
    assert {each["table"] for each in rows(original)} == {*EXPORTED, "vectors"}


def test_no_id_is_left_in_its_groups_range(original):
    """An id in a new column or field fails here until the manifest names it."""
    for each in rows(original):
        numbers = re.findall(r"(?<=[ \[])\d{10,12}(?=[,\]}])", json.dumps(each))
        assert [number for number in numbers if 3 << 32 <= int(number) < 5 << 32] == [], each


def test_everything_is_equal_there_and_back(original, exported, memory, tmp_path):
    report = memory.import_path(exported)
    assert report.embedded == 0
    assert (report.format, report.stored, report.problems) == (
        "reverie export",
        original.status().messages,
        [],
    )
    memory.export(tmp_path / "again.jsonl.gz")
    with Memory(tmp_path / "back.db", "renamed") as back:
        back.import_path(tmp_path / "again.jsonl.gz")
        stored = contents(original)
        assert contents(memory) == contents(back) == stored
        assert all(stored.values())
        given = answers(original)
        assert answers(memory) == answers(back) == given
        assert given[0][0]["answer"].startswith("Omar")


def test_the_rows_are_the_same_but_for_the_mark_of_the_restore(original, exported, memory):
    memory.import_path(exported, embed=False)
    before, after = rows(original), rows(memory)
    assert [each for each in before if each not in after] == []
    assert [each["table"] for each in after if each not in before] == ["forgotten"]


def test_corrections_and_verdicts_hold_when_everything_is_read_again(original, exported, db):
    with ModelServer(script()) as server, Memory(db, settings=server.settings()) as restored:
        restored.import_path(exported, embed=False)
        for each in (original, restored):
            each.set_time_zone("Europe/London")
            each.sleep()
        assert comparable(restored.facts(history=True)) == comparable(original.facts(history=True))
        assert {"rota", "kiosk"}.isdisjoint(fact.object for fact in restored.facts())
        assert restored.graph.entity("CDP").name == "customer data platform"
        assert "same_as" not in map(task_of, server.requests)


def test_a_model_is_not_asked_again_what_it_has_judged(exported, db):
    def queued_again(line):
        row = {"group_id": "conversations", "consumer": "chat model", "sequence": 1, "priority": 0}
        return {"table": "changes", "row": {**row, "item_id": line["row"]["episode_id"]}}

    header, *lines, footer = map(json.loads, exported.read_text("utf-8").splitlines())
    judged = next(each for each in lines if each["row"].get("source_id") == "v1")
    edited = [header, *lines, queued_again(judged), {**footer, "rows": footer["rows"] + 1}]
    exported.write_text("\n".join(map(json.dumps, edited)), "utf-8")
    with ModelServer(script()) as server, Memory(db, settings=server.settings()) as restored:
        restored.import_path(exported, embed=False)
        restored.sleep()
    asked = json.dumps([request.body for request in server.requests])
    assert ("fridge" in asked, "kiosk: Ines" in asked) == (True, False)


def test_what_was_forgotten_stays_forgotten(exported, memory, jsonl):
    assert "zeppelin" not in exported.read_text("utf-8")
    memory.import_path(exported, embed=False)
    assert memory.import_path(jsonl(FORGOTTEN), embed=False).skipped == {"forgotten": 1}


def test_placeholders_revisions_and_memberships_carry_over(original, exported, db, memory, jsonl):
    memory.import_path(exported, embed=False)
    assert memory.remember(MAIL, embed=False).text == original.remember(MAIL, embed=False).text
    draft = {"id": "e1", "channel": "eng", "author": "Sam", "at": "2026-01-03T09:00"}
    earlier = {**draft, "edited_at": "2026-01-03T09:05", "text": "Lunch is at one."}
    assert memory.import_path(jsonl(earlier), embed=False).unchanged == 1
    for reader, sees in (("Ines", True), ("Sam", False)):
        with Memory(db, reader=reader) as seen:
            assert any(fact.object == "quince" for fact in seen.facts()) is sees


def test_a_line_of_a_restored_chat_can_be_forgotten(exported, memory):
    memory.import_path(exported, embed=False)
    [chat] = memory.chat.all()
    asked = next(each for each in memory.chat.messages(chat.id) if each.role == "user")
    assert memory.forget(source_id=asked.source_id).messages == 1


def test_restoring_twice_changes_nothing_and_brings_nothing_back(exported, memory):
    first = memory.import_path(exported, embed=False)
    memory.forget(source_id="e1")
    before = rows(memory)
    again = memory.import_path(exported, embed=False)
    assert (again.stored, again.unchanged) == (0, first.stored)
    assert rows(memory) == before


def test_the_group_that_was_exported_takes_its_export_until_it_changes(original, exported):
    assert original.import_path(exported).stored == 0
    original.forget(source_id="e1")
    with pytest.raises(InputError, match="another state of the same memory: name a new group"):
        original.import_path(exported)


def test_a_group_with_other_data_is_refused_until_it_is_emptied(original, exported, memory):
    memory.remember("Already here.", embed=False)
    with pytest.raises(InputError, match="holds other data: name a new group"):
        memory.import_path(exported)
    assert memory.status().messages == 1
    memory.forget(group=True)
    memory.import_path(exported, embed=False)
    assert contents(memory) == contents(original)


def test_a_preview_counts_and_stores_nothing(original, exported, memory):
    report = memory.import_path(exported, preview=True)
    assert (report.stored, report.channels["board"]) == (original.status().messages, 2)
    assert memory.status().messages == 0
