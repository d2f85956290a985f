import pytest
from exports import Read, write

from reverie.errors import InputError


def test_each_section_is_a_message_with_the_notes_author_and_date(tmp_path):
    note = (
        "\ufeff---\ntitle: Review\nauthor: Sam Lee\ndate: 2026-02-03\ntags: [a]\n---\n"
        "# Review\n\n## Billing\nAna owns it.\n```\n# a comment\n```\n\nSearch\n---\nKim does.\n"
    )

    result = Read(write(tmp_path / "a.md", note.replace("\n", "\r\n")))

    assert result.texts == [
        "# Review\n\n## Billing\nAna owns it.\n```\n# a comment\n```",
        "Search\n---\nKim does.",
    ]
    assert {(each.channel.name, each.author.name, str(each.at.date())) for each in result.messages} == {
        ("Review", "Sam Lee", "2026-02-03")
    }


@pytest.mark.parametrize(
    ("name", "given", "at"),
    [
        ("2026-02-03 standup.txt", "2026-05-05", "2026-02-03T00:00:00"),
        ("a.txt", "2026-05-05", "2026-05-05T00:00:00"),
        ("a.txt", None, None),
    ],
)
def test_a_note_is_dated_by_its_name_or_the_option_or_not_at_all(tmp_path, name, given, at):
    assert Read(write(tmp_path / name, "Ana owns billing."), date=given).times == [at]


def test_a_journals_headings_date_what_is_under_them(tmp_path):
    note = "## 2026-02-03\na\n### Due 2026-09-09\nb\n## 2026-02-04\nc\n## Ideas\nd\n"

    times = Read(write(tmp_path / "journal.md", note)).times

    assert [at and at[:10] for at in times] == ["2026-02-03", "2026-02-03", "2026-02-04", None]


def test_long_text_is_cut_between_paragraphs_and_loses_nothing(tmp_path):
    text = "\n\n".join(f"Paragraph {number} " + "word " * 100 + "ends." for number in range(20))

    texts = Read(write(tmp_path / "a.txt", text)).texts

    assert (len(texts) > 1, "\n\n".join(texts)) == (True, text)


def test_a_changed_section_is_an_edit_and_notes_of_one_name_stay_apart(memory, tmp_path):
    write(tmp_path / "wiki" / "a" / "README.md", "# Owner\nKim")
    path = write(tmp_path / "wiki" / "b" / "README.md", "# Owner\nAna\n# Plan\nShip")
    memory.import_path(tmp_path / "wiki", embed=False)

    report = memory.import_path(write(path, "# New\nIdea\n# Owner\nSam\n# Plan\nShip"), embed=False)

    assert (report.stored, report.edited, report.unchanged, memory.status().messages) == (2, 1, 1, 4)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("café".encode("cp1252"), "UTF-8"),
        ("---\na: b: c\n---\nx", "YAML"),
        ("---\ndate: 03/02/2026\n---\nx", "told apart"),
    ],
)
def test_a_note_that_cannot_be_read_for_sure_names_the_cause(memory, tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        memory.import_path(write(tmp_path / "a.md", content), embed=False)
