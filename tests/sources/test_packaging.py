"""Archives, limits, recognition and other packages' sources."""

import gzip
import re
import sys
from pathlib import Path

import pytest
from exports import Read, lines, write, write_zip

from reverie.errors import InputError, LimitError
from reverie.sources import limits, open_export

HELLO = lines({"text": "hello"})


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.jsonl", b"", "is empty"),
        ("photo.png", b"\x89PNG\r\n\x1a\n\0\0", "known format"),
        ("data.json", b'[{"a": 1}]', "known format"),
        ("array.jsonl", b'[\n{"text": "a"}\n]', "one JSON array"),
        ("cut.zip", b"PK\x03\x04 and no more", "cut short"),
        ("wide.jsonl", HELLO.encode("utf-16"), "UTF-8"),
        ("bad.jsonl", b'{"body": "hello"}\n', 'no messages.*has no "text"'),
        ("blank.jsonl", b'{"text": " "}\n', "no messages"),
    ],
)
def test_input_without_messages_is_an_error_that_names_file_and_cause(memory, tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause) as raised:
        memory.import_path(write(tmp_path / name, content), embed=False)
    assert name in str(raised.value)


def test_content_decides_the_format_whatever_the_name_and_packing(tmp_path):
    paths = [
        write(tmp_path / "plain.dat", HELLO),
        write(tmp_path / "packed.dat", gzip.compress(HELLO.encode())),
        write_zip(tmp_path / "archive.dat", {"a.txt": HELLO}),
    ]

    assert [(each.format, each.texts) for each in map(Read, paths)] == [("jsonl", ["hello"])] * 3


def test_a_folder_of_mixed_documents_is_read_whole_and_other_files_are_counted(memory, tmp_path):
    files = {"a.jsonl": HELLO, "b.csv": "text\nrow\n", "c.md": f"```\n{HELLO}```", "d.png": b"\x89PNG"}
    for name, content in files.items():
        write(tmp_path / "mixed" / name, content)

    report = memory.import_path(tmp_path / "mixed", embed=False)

    assert (report.format, report.stored, report.other_files) == ("jsonl+csv+notes", 3, 1)


def test_an_archive_writes_nothing_and_its_paths_lead_nowhere(tmp_path):
    (tmp_path / "in").mkdir()
    outside = tmp_path / "escaped.jsonl"
    path = write_zip(tmp_path / "in" / "a.zip", {"../escaped.jsonl": HELLO, str(outside): HELLO})

    Read(path)

    assert sorted(tmp_path.rglob("*")) == [tmp_path / "in", path]


@pytest.mark.parametrize("packing", ["zip", "gzip", "zip of zips", "docx"])
def test_a_compression_bomb_is_refused(tmp_path, packing):
    content, path = (
        HELLO.encode() + (b" " * 1023 + b"\n") * (limits.EXPANSION_ALLOWANCE // 1000),
        tmp_path / "bomb",
    )
    if packing == "gzip":
        write(path, gzip.compress(content))
    else:
        write_zip(path, {"word/document.xml" if packing == "docx" else "a.jsonl": content})
    if packing == "zip of zips":
        write_zip(path, {"part1.zip": path.read_bytes()})

    with pytest.raises(LimitError, match="expands"):
        Read(path)


@pytest.mark.parametrize("depth", [limits.DEEPEST_NESTING, 200_000])
@pytest.mark.parametrize("start", ['{"text": "a", "x": ', '{"chat_messages": [], "x": '])
def test_deep_nesting_is_refused(tmp_path, start, depth):
    with pytest.raises(LimitError, match="100 levels"):
        Read(write(tmp_path / "deep.json", start + "[" * depth + "]" * depth + "}"))


@pytest.mark.parametrize(
    ("limit", "content"),
    [
        ("LONGEST_LINE", lines({"text": "word " * 200_000})),
        ("LARGEST_EXPORT", HELLO * 30_000),
        ("LARGEST_DOCUMENT", [{"uuid": "a", "chat_messages": [], "x": "word " * 200_000}]),
        ("LONGEST_LINE", [{"uuid": "a", "chat_messages": [], "x": "word " * 200_000}]),
    ],
    ids=["line", "export", "conversation", "value"],
)
def test_sizes_past_a_limit_are_refused(tmp_path, monkeypatch, limit, content):
    monkeypatch.setattr(limits, limit, 400_000)

    with pytest.raises(LimitError, match="larger than the limit"):
        Read(write(tmp_path / "large.json", content))


def test_too_many_files_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_FILES", 2)

    with pytest.raises(LimitError, match="more than 2 files"):
        Read(write_zip(tmp_path / "a.zip", {f"{number}.md": "a" for number in range(3)}))


def test_progress_rises_to_one(tmp_path):
    with open_export(write(tmp_path / "a.jsonl", lines({"text": "word " * 20_000}) * 10)) as export:
        steps = [export.progress for _ in export.records()]

        assert (steps[0] < 0.5, steps == sorted(steps), export.progress) == (True, True, 1)


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs a package with one source, whose module has the given code."""

    def installed(code):
        site = tmp_path / "site"
        write(site / "irc_source.py", code)
        write(site / "irc-1.dist-info" / "METADATA", "Name: irc\nVersion: 1\n")
        write(site / "irc-1.dist-info" / "entry_points.txt", "[reverie.sources]\nirc = irc_source\n")
        monkeypatch.syspath_prepend(site)

    yield installed
    sys.modules.pop("irc_source", None)


def test_the_source_in_the_docs_works_once_installed(install, memory, tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "writing-a-source.md").read_text("utf-8")
    install(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    log = "2026-02-03 10:15 <sam> write to sam@example.com\n2026-02-03 10:16 * ana has joined\n"

    report = memory.import_path(write(tmp_path / "eng.txt", log), embed=False)

    assert (report.format, report.channels, report.skipped) == ("irc", {"eng": 1}, {"system event": 1})
    (hit,) = memory.search("write")
    assert (hit.author, "sam@example.com" in hit.text) == ("sam", False)


@pytest.mark.parametrize("code", ["raise RuntimeError('broken')", "claims = None"])
def test_a_broken_source_is_named(install, tmp_path, code):
    install(code)

    with pytest.raises(InputError, match="The source irc"):
        Read(write(tmp_path / "a.md", "hello"))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le"])
def test_a_utf_16_file_in_a_folder_is_reported_and_not_passed_over(memory, tmp_path, encoding):
    write(tmp_path / "export/plain.jsonl", HELLO)
    write(tmp_path / "export/wide.jsonl", HELLO.encode(encoding))
    report = memory.import_path(tmp_path / "export", embed=False)
    assert (report.stored, report.other_files) == (1, 0)
    assert "wide.jsonl is not UTF-8" in report.problems[0]
