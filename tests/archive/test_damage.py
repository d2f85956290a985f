import gzip
import re

import pytest

from reverie import InputError, Memory


def changed(pattern, replacement):
    def change(content):
        result, count = re.subn(pattern, replacement, content, count=1)
        assert count
        return result

    return change


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda content: content[: len(content) // 2], "is cut short"),
        (lambda content: content[: content.rindex(b"\n", 0, -1) + 1], "is cut short"),
        (lambda content: gzip.compress(content)[:-20], "cannot be read|ends too early|damaged|cut short"),
        (lambda content: content.partition(b"\n")[2], "lost its first line"),
        (lambda content: content * 2, "rows, where"),
        (changed(rb'\{"table": "revisions".*\n', b""), "rows, where"),
        (changed(rb'"table": "skills"', b'"table": "tokens"'), r"Line \d+ of .* is not a row"),
        (changed(rb'"table": "skills", ', b'"table": "skills" '), r"Line \d+ of .* is not a row"),
        (changed(rb'"reviewer"', b'"reviever"'), "lacks or adds the field"),
        (changed(rb'"version": 1', b'"version": "1"'), "wrong value for 'version'"),
        (changed(rb'("skills", "row": \{"id": )', rb"\g<1>999"), "had not given out"),
        (changed(rb'"pinned": \[', b'"pinned": [99999999999, '), "id that cannot be one"),
        (changed(rb'(\{"table": "skills".*\n).*\n', rb"\1\1"), "a key repeats"),
        (changed(rb'"episode_id": ', b'"episode_id": 77'), "without its channel or episode"),
        (changed(rb'"value_type"', b'"valuetype"'), "malformed type"),
        (changed(rb'"diff": \{', b'"diff": {"lost": [], '), "value of the wrong shape"),
        (changed(rb'("skills".*"evidence": \[)', rb'\1"abc", '), "value of the wrong shape"),
        (changed(rb'("chat_entries".*"evidence": \[)', rb"\1true, "), "value of the wrong shape"),
        (changed(rb'"kind": "parallel"', b'"kind": "paralel"'), "value of the wrong shape"),
        (changed(rb"Europe/Lisbon", b"Europe/Nowhere"), "unknown time zone"),
        (changed(rb'"reverie_export": "\d+", "key"', b'"reverie_export": "9999", "k"'), "upgrade Reverie"),
    ],
)
def test_a_damaged_export_is_refused_and_leaves_the_group_empty(
    exported, memory, tmp_path, damage, complaint
):
    (broken := tmp_path / "broken.jsonl").write_bytes(damage(exported.read_bytes()))
    with pytest.raises(InputError, match=complaint):
        memory.import_path(broken, embed=False)
    with pytest.raises(InputError, match="holds nothing"):
        memory.export(tmp_path / "nothing.jsonl")


def test_line_ends_and_a_byte_order_mark_are_no_edit(exported, memory):
    exported.write_bytes(b"\xef\xbb\xbf" + exported.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert memory.import_path(exported, embed=False).problems == []


def test_edited_text_is_reported_and_redacted(original, exported, sqlite_db, disk_bytes):
    content = exported.read_text("utf-8")
    for words in ("Lunch is at", "It was lost", "The customer stayed", "Who owns billing?", "Later"):
        assert words in content
        content = content.replace(words, f"{words} eve@example.org ")
    exported.write_text(content, "utf-8")
    with Memory(sqlite_db) as memory:
        [problem] = memory.import_path(exported, embed=False).problems
        assert "was changed after it was exported" in problem
        assert "[email:" in memory.search("lunch", channel="eng")[0].text
        assert "/wiki/rota" in memory.search("wiki")[0].text
        memory.sleep()
        relations = [[(fact.subject, fact.object) for fact in each.facts()] for each in (memory, original)]
        assert relations[0] == relations[1]
    assert b"example.org" not in disk_bytes(sqlite_db)


def test_an_export_among_other_files_is_not_read_as_messages(exported, memory, jsonl, tmp_path):
    (folder := tmp_path / "mixed").mkdir()
    exported.rename(folder / "team.jsonl")
    jsonl({"text": "Hello"}).rename(folder / "other.jsonl")
    report = memory.import_path(folder, embed=False)
    assert report.stored == 1
    assert "import it by itself" in report.problems[0]


def test_only_the_owner_restores_and_only_the_whole(exported, db, memory):
    for option in ({"channels": ["eng"]}, {"private_to": "Sam"}):
        with pytest.raises(InputError, match="restores whole"):
            memory.import_path(exported, **option)
    with Memory(db, reader="Sam") as seen, pytest.raises(InputError, match="a reader cannot restore"):
        seen.import_path(exported)


def test_a_note_that_quotes_an_exports_line_is_imported_as_a_note(memory, tmp_path):
    note = tmp_path / "format.md"
    note.write_text('# Format\n\nOur rows look like this:\n\n{"table": "users", "row": {"id": 1}}\n')
    assert memory.import_path(note, embed=False).stored == 1
