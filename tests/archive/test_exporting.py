import io
import json
import stat
import threading

import pytest
from fastapi.testclient import TestClient
from markdown_it import MarkdownIt
from whole_memory import PRIVATE, contents

from reverie import InputError, Memory
from reverie.access import Tokens
from reverie.cli import main
from reverie.pool import MemoryPool
from reverie.server.app import Options, create_app

FORMATS = ("jsonl", "markdown", "graph")


def text_of(memory, format_name=None):
    memory.export(stream := io.BytesIO(), format_name)
    return stream.getvalue().decode()


@pytest.mark.parametrize("format_name", FORMATS)
def test_a_reader_gets_what_they_may_see_and_never_the_key(original, original_db, format_name):
    key = json.loads(text_of(original).partition("\n")[0])["key"]
    with Memory(original_db, "team", reader="Sam") as sam, Memory(original_db, "team", reader="Ines") as ines:
        outsiders, members = text_of(sam, format_name), text_of(ines, format_name)
    assert "billing" in outsiders
    assert ("quince" in outsiders.lower(), "quince" in members) == (False, True)
    for unwanted in (key, "When is lunch?", "walrus"):
        assert unwanted not in outsiders + members


def test_a_readers_messages_import_and_stay_private(original_db, memory, tmp_path):
    with Memory(original_db, "team", reader="Ines") as ines:
        assert not ines.export(tmp_path / "ines.jsonl").restores_whole
        count = ines.status().messages
    report = memory.import_path(tmp_path / "ines.jsonl", embed=False)
    assert (report.stored, report.skipped) == (count - 2, {"private": 2})
    memory.sleep()
    assert [fact.subject for fact in memory.facts(about="billing", predicate="owns")] == ["Omar"]


def test_the_suffix_chooses_the_format(original, tmp_path):
    assert original.export(tmp_path / "all.MD").format == "markdown"
    document = (tmp_path / "all.MD").read_text("utf-8")
    headings = [line for line in document.splitlines() if line.startswith("# ")]
    assert headings == ["# Facts", "# Conversations", "# Chats", "# Approved skills", "# Experience"]
    assert PRIVATE in document

    original.export(tmp_path / "graph.json")
    graph = json.loads((tmp_path / "graph.json").read_text("utf-8"))
    assert [fact["id"] for fact in graph["facts"]] == [fact.id for fact in original.facts(history=True)]
    assert {fact["subject"] for fact in graph["facts"]} <= {each["name"] for each in graph["entities"]}


def test_in_markdown_stored_text_stays_text(memory):
    markup = "<b>x</b> ![i](a.png) [l](b) `c` *e*"
    memory.remember(f"{markup}\r# Title\n\n```\n\x1b[2J- item", author=markup, channel=markup, embed=False)
    memory.state(markup, "owns", f"{markup} tool", reason=f"\n# {markup}")
    memory.agent.add(markup, f"{markup}\n# Title", embed=False)
    document = text_of(memory, "markdown")
    html = MarkdownIt().render(document)
    assert html.count("&lt;b&gt;x&lt;/b&gt;") > 6
    for made in ("<b>", "<img", "<a ", "<em>", "<code>c", ">Title</h1>", "\x1b"):
        assert made not in html


def test_an_export_is_of_one_snapshot(db, memory, tmp_path):
    class Interrupted(io.BytesIO):
        def write(self, line):
            if not self.tell():
                with Memory(db) as other:
                    other.remember("Too late.", channel="late", embed=False)
            return super().write(line)

    memory.remember("In time.", embed=False)
    before = text_of(memory)
    memory.export(stream := Interrupted())
    assert (stream.getvalue().decode(), memory.status().messages) == (before, 2)


@pytest.mark.parametrize("write", [Memory.export, Memory.backup])
def test_a_file_is_its_owners_and_replaces_nothing_unasked(original, original_db, tmp_path, write):
    (tmp_path / "link").symlink_to(original_db)
    for store in (original_db, f"{original_db}-wal", tmp_path / "link"):
        with pytest.raises(InputError, match="is the store itself"):
            write(original, store, overwrite=True)
    with pytest.raises(InputError, match="cannot be written"):
        write(original, tmp_path / "no" / "folder")
    with pytest.raises(InputError, match="is a folder"):
        write(original, tmp_path, overwrite=True)
    (out := tmp_path / "out").write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        write(original, out)
    assert write(original, out, overwrite=True).size == out.stat().st_size
    assert stat.S_IMODE(out.stat().st_mode) == 0o600


def test_another_store_is_not_overwritten(original, sqlite_db):
    with pytest.raises(InputError, match="is a database"):
        original.export(sqlite_db, overwrite=True)
    with Memory(sqlite_db), pytest.raises(InputError, match="in use"):
        original.backup(sqlite_db, overwrite=True)


def test_a_failed_export_leaves_the_old_file_and_no_other(original, tmp_path):
    (folder := tmp_path / "out").mkdir()
    (folder / "old").write_text("mine")
    with pytest.raises(InputError, match="is not a format"):
        original.export(folder / "old", "xml", overwrite=True)
    assert [file.read_text() for file in folder.iterdir()] == ["mine"]


def test_a_backup_is_whole_while_others_write(original, original_db, tmp_path):
    began, done = threading.Event(), threading.Event()

    def write():
        with Memory(original_db, "busy") as busy:
            while not done.is_set():
                busy.remember("One more pelican.", embed=False)
                began.set()

    (writer := threading.Thread(target=write)).start()
    try:
        assert began.wait(60)
        original.backup(tmp_path / "copy.db")
    finally:
        done.set()
        writer.join()
    with Memory(tmp_path / "copy.db", "team") as copy, Memory(tmp_path / "copy.db", "busy") as busy:
        assert contents(copy) == contents(original)
        assert copy.status().pending_vectors == 0
        assert len(busy.search("pelican", 1_000)) == busy.status().messages > 0
        assert (tmp_path / "copy.db-wal").exists()


def test_a_backup_is_not_for_readers_or_postgresql(db, memory, tmp_path):
    with Memory(db, reader="Sam") as seen, pytest.raises(InputError, match="without a reader"):
        seen.backup(tmp_path / "copy.db")
    if "://" in db:
        with pytest.raises(InputError, match="pg_dump"):
            memory.backup(tmp_path / "copy.db")


def test_the_commands_export_restore_and_back_up(original_db, db, tmp_path, capfd):
    def run(*arguments):
        assert main(list(map(str, arguments))) == 0
        return capfd.readouterr().out

    source, file = ("--db", original_db, "--group", "team"), tmp_path / "out.jsonl"
    assert json.loads(run("export", file, *source, "--json"))["restores_whole"]
    assert run("export", *source) == file.read_text("utf-8")
    assert "reverie export" in run("import", file, "--db", db, "--no-embed", "--no-sleep")
    assert "Wrote" in run("backup", tmp_path / "copy.db", *source)
    for copy in (("--db", db), ("--db", tmp_path / "copy.db", "--group", "team")):
        assert "Omar" in run("facts", "--about", "billing", *copy)


def test_over_http_only_the_owner_gets_the_whole_and_nobody_a_token(original_db, exported):
    options = Options(with_worker=False)
    with MemoryPool(original_db) as pool:
        secret = Tokens(pool.database).create("team", "auditor", "review")
        with TestClient(create_app(pool, options), base_url="http://127.0.0.1") as client:

            def got(bearer):
                headers = {"Authorization": f"Bearer {bearer}"}
                return client.get("/api/export?group_id=team", headers=headers).raise_for_status().text

            assert got(options.owner_secret) == exported.read_text("utf-8")
            assert ("billing" in got(secret), "quince" in got(secret)) == (True, False)
