"""JSON Lines and CSV."""

import gzip

import pytest
from exports import Read, lines, write

from reverie.errors import InputError
from reverie.incoming import Origin


def test_every_field_of_a_line_is_read(jsonl):
    fields = {"id": 7, "channel": "eng", "thread": 6, "author": " Sam ", "origin": "agent", "source": "crm"}

    (message,) = Read(
        jsonl({**fields, "text": "on it", "at": "2026-02-03T10:15:00+09:00", "extra": 1})
    ).messages

    assert (message.source_id, message.thread, message.author.name) == ("7", "6", "Sam")
    assert (message.channel.source, message.channel.name, message.origin) == ("crm", "eng", Origin.AGENT)
    assert message.at.isoformat() == "2026-02-03T10:15:00+09:00"


@pytest.mark.parametrize("at", [1770113700, "1770113700", 1770113700000, "2026-02-03 10:15Z"])
def test_a_time_is_iso_or_unix(jsonl, at):
    assert Read(jsonl({"text": "a", "at": at})).times == ["2026-02-03T10:15:00+00:00"]


def test_a_byte_order_mark_crlf_and_odd_characters_change_nothing(tmp_path):
    content = '\ufeff{"text": "a\u2028b"}\r\n\r\n{"text": "c\\u0000\\ud83d \\ud83d\\ude00 \\\\u0000"}'

    assert Read(write(tmp_path / "a.jsonl", content)).texts == ["a\u2028b", "c\ufffd 😀 \\u0000"]


def test_damaged_lines_are_named_without_their_text_and_the_rest_is_read(tmp_path):
    content = b'secret\n{"text": "kept"}\n{"text": "secret", "at": "03/02/2026"}\n["secret"]\n'
    content += b'{"text": "secret \xe9"}'

    result = Read(write(tmp_path / "a.jsonl", content))

    assert result.texts == ["kept"]
    assert [problem.split()[1] for problem in result.problems] == ["1", "3", "4", "5"]
    assert "secret" not in "".join(result.problems)


def test_a_cut_off_gzip_file_gives_what_it_has(tmp_path):
    packed = gzip.compress(lines(*({"text": f"line {number}"} for number in range(1000))).encode())

    result = Read(write(tmp_path / "a.jsonl.gz", packed[: len(packed) // 2]))

    assert 100 < len(result.texts) < 1000
    assert "cut short" in result.problems[0]


def test_a_channel_is_private_from_its_first_line_if_any_line_says_so(jsonl):
    path = jsonl(
        {"channel": "hr", "text": "a"}, {"channel": "hr", "text": "b", "private": True, "members": ["Ana"]}
    )

    channel = Read(path).messages[0].channel

    assert (channel.private, [member.name for member in channel.members]) == (True, ["Ana"])


def test_assertions_become_facts_that_cite_their_line(memory, jsonl):
    owns = {"subject": "Ana", "predicate": "owns", "object": "billing"}
    path = jsonl(
        {"text": "Row 1: A/billing", "at": "2026-01-05", "assertions": [{**owns, "quote": "A/billing"}]},
        {"text": "Row 2", "at": "2026-02-01", "assertions": [{**owns, "ends": True, "at": "2026-03-01"}]},
        {"text": "Row 3", "assertions": [{**owns, "predicate": "adores"}]},
        {"text": "Row 4", "assertions": [{"subject": "Ana"}]},
    )

    report = memory.import_path(path, embed=False)
    memory.sleep()

    (fact,) = memory.facts(history=True)
    assert (fact.subject, fact.object, fact.invalid_at.month) == ("Ana", "billing", 3)
    assert fact.evidence[0].quote == "A/billing"
    assert report.skipped == {"invalid relation": 1, "damaged": 1}


@pytest.fixture
def table(tmp_path):
    return lambda content: Read(write(tmp_path / "standup.csv", content))


@pytest.mark.parametrize(
    "content",
    [
        'author,at,text\nSam,2026-02-03 10:15,"Yes, ""soon""\nreally"\n',
        '\ufeffsep=;\r\nMessage;User_Name;At\r\n"Yes, ""soon""\r\nreally";Sam;03.02.2026 10:15\r\n;;\r\n',
        'Weekly\n\nSpeaker\tDate\tTime\tText\nSam\t3 Feb 2026\t10:15 AM\t"Yes, ""soon""\nreally"\n',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(table, content):
    result = table(content)

    assert (result.said, result.times) == ([("Sam", 'Yes, "soon"\nreally')], ["2026-02-03T10:15:00"])
    assert result.messages[0].channel.name == "standup"


@pytest.mark.parametrize(("other", "day"), [("25/02/2026", "2026-02-03"), ("02/25/2026", "2026-03-02")])
def test_other_dates_in_the_column_settle_an_ambiguous_one(table, other, day):
    assert table(f"text,date\na,03/02/2026\nb,{other}\n").times[0] == f"{day}T00:00:00"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b"a,03/02/2026", "cannot be told apart"),
        (b"a,10:15", "incomplete"),
        (b"a,46056", "cannot be read"),
        (b"a,3 Feb 2026 10:15 CST", "cannot be read"),
        (b"a,3 Feb 2026 10:15 +9999", "cannot be read"),
        (b"a,2026-02-03,b", "more cells"),
        (b"caf\xe9,2026-02-03", "UTF-8"),
        (b'"a,2026-02-03\nb,2026-02-03', "quotation mark"),
    ],
)
def test_a_row_that_cannot_be_read_for_sure_is_named(table, row, cause):
    result = table(b"text,date\nkept,2026-02-03\n" + row)

    assert result.texts == ["kept"]
    assert cause in result.problems[0]
    assert "line 3" in result.problems[0].lower()


def test_a_table_can_mark_a_channel_private(table):
    messages = table("channel,text,private\nhr,a,\nhr,b,TRUE\neng,c,\n").messages

    assert [message.channel.private for message in messages] == [True, True, False]


def test_a_table_without_a_text_column_is_refused(memory, tmp_path):
    with pytest.raises(InputError, match="no column of text"):
        memory.import_path(write(tmp_path / "sums.csv", "item,price\nink,3\n"), embed=False)


def test_an_accent_written_as_two_characters_names_the_same_person_and_channel(memory, jsonl):
    lines = [{"author": f"Zo{e}", "channel": f"no{e}l", "text": e} for e in ("\u00eb", "e\u0308")]
    memory.import_path(jsonl(*lines), embed=False)
    assert memory.channels() == ["no\u00ebl"]
    assert memory.forget(author="Zo\u00eb").messages == 2
