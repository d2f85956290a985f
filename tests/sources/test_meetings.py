import pytest
from docx import Document
from exports import Read, write

from reverie.errors import InputError

ZOOM = (
    "\ufeffWEBVTT\r\n\r\n"
    "1\r\n00:00:04.500 --> 00:00:07.000\r\nLee, Sam (Ops): We will ship\r\n\r\n"
    "2\r\n00:00:07.000 --> 00:00:09.000\r\nLee, Sam (Ops): this: List<int> today.\r\n\r\n"
    "3\r\n00:00:10.000 --> 00:00:11.000\r\nAnd here is the thing: no.\r\n\r\n"
    "4\r\n00:01:10.000 --> 00:01:11.000\r\nAna: Good.\r\n"
)


@pytest.fixture
def read(tmp_path):
    return lambda content: Read(write(tmp_path / "meeting.txt", content), date="2026-02-03T10:00")


def test_zoom_cues_are_joined_into_turns(read):
    result = read(ZOOM)

    assert result.said == [
        ("Lee, Sam (Ops)", "We will ship this: List<int> today."),
        (None, "And here is the thing: no."),
        ("Ana", "Good."),
    ]
    assert result.times == ["2026-02-03T10:00:04.500000", "2026-02-03T10:00:10", "2026-02-03T10:01:10"]


def test_teams_cues_with_unpadded_times_any_id_and_overlaps_are_read(read):
    result = read(
        "WEBVTT\n\nNOTE not speech\n\n"
        "9f-2a/10-0\n0:0:13.540 --> 0:0:15.0\n<v Sam Lee>Plan: R&amp;D\ngoes</v>\n\n"
        "9f-2a/11-0\n00:14.000 --> 00:15.000 align:start\n<v Ana Ruiz>Yes.\n\n"
        "9f-2a/10-1\n00:00:15.000 --> 00:00:16.000\n<v Sam Lee>first.</v>\n\n"
        "00:00:xx --> later\nlost\n"
    )

    assert result.said == [("Sam Lee", "Plan: R&D goes first."), ("Ana Ruiz", "Yes.")]
    assert result.times[0] == "2026-02-03T10:00:13.540000"
    assert result.problems[0].startswith("Line 18 of")


@pytest.mark.parametrize(
    ("name", "given", "first"),
    [
        ("GMT20260203-101500_Recording.transcript.vtt", None, "2026-02-03T10:15:04.500000+00:00"),
        ("Review-20260203_101500.vtt", None, "2026-02-03T10:15:04.500000"),
        ("2026-02-03 10.15.00 Review/captions.vtt", None, "2026-02-03T10:15:04.500000"),
        ("review 2026-02-03.vtt", None, "2026-02-03T00:00:04.500000"),
        ("review 2026-02-03.vtt", "2026-03-01", "2026-03-01T00:00:04.500000"),
    ],
)
def test_the_date_comes_from_the_option_or_the_name(tmp_path, name, given, first):
    assert Read(write(tmp_path / name, ZOOM), date=given).times[0] == first


@pytest.mark.parametrize(("given", "cause"), [(None, "give --date"), ("03/02/2026", "not a usable date")])
def test_a_date_is_asked_for_and_never_guessed(memory, tmp_path, given, cause):
    with pytest.raises(InputError, match=cause):
        memory.import_path(
            write(tmp_path / "backup 2026-01-01" / "03-02-2026.vtt", ZOOM), date=given, embed=False
        )


def test_a_meeting_is_the_same_under_another_name_and_in_the_groups_zone(memory, tmp_path):
    memory.set_time_zone("Asia/Seoul")
    for name in ("a.vtt", "a (1).vtt"):
        report = memory.import_path(write(tmp_path / name, ZOOM), date="2026-02-03T10:00", embed=False)

    assert (report.unchanged, memory.status().first_message_at.hour) == (3, 1)


def test_saved_captions_use_the_wall_clock_past_midnight(read):
    result = read(
        "[Sam Lee] 23:59:50\r\nNearly\r\n\r\n[Sam Lee] 23:59:55\r\ndone.\r\n\r\n[Ana] 00:00:05\r\nGood.\r\n"
    )

    assert result.said == [("Sam Lee", "Nearly done."), ("Ana", "Good.")]
    assert result.times == ["2026-02-03T23:59:50", "2026-02-04T00:00:05"]


def test_cloud_chat_keeps_line_breaks_and_drops_quotes_and_reactions(read):
    result = read(
        "00:01:00\tSam Lee:\tone\ntwo\r\n"
        '00:01:10\tAna:\tReacted to "one..." with 👍\r\n'
        '00:01:20\tAna:\tReplying to "one..."\n\nthree\r\n'
    )

    assert result.said == [("Sam Lee", "one\ntwo"), ("Ana", "three")]
    assert result.times[1] == "2026-02-03T10:01:20"


def test_a_title_and_stray_spaces_do_not_hide_a_chat(read):
    result = read("Weekly review\n\n00:01:00 \tSam\xa0Lee: \tone\n00:01:10\tAna:\ttwo\n")

    assert (result.said, result.skipped) == ([("Sam Lee", "one"), ("Ana", "two")], {"title": 1})


def test_direct_messages_in_a_saved_chat_are_private(read):
    result = read(
        "10:01:00 From Sam Lee to Everyone:\n\thello\n10:02:00 From Ana to Sam Lee(Direct Message):\n\tpsst\n"
    )

    assert result.said == [("Sam Lee", "hello"), ("Ana", "psst")]
    assert [[member.name for member in each.channel.members] for each in result.messages] == [
        [],
        ["Ana", "Sam Lee"],
    ]
    assert [each.channel.private for each in result.messages] == [False, True]


@pytest.mark.parametrize(
    "paragraphs",
    [
        [
            "0:0:2.90 --> 0:0:4.0\nSam Lee\nWe ship",
            "0:0:4.0 --> 0:0:5.0\nSam Lee\ntoday.",
            "0:1:5.0 --> 0:1:6.0\nAna\nGood.",
        ],
        [
            "Review",
            "Ana started transcription",
            "\nSam Lee   0:02\nWe ship\ntoday.",
            "Ana   1:05",
            "Good.",
            "Ana stopped transcription",
        ],
    ],
)
def test_both_shapes_of_teams_document_are_read(tmp_path, paragraphs):
    document = Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(path := tmp_path / "2026-02-03.docx")

    result = Read(path)

    assert result.said == [("Sam Lee", "We ship today."), ("Ana", "Good.")]
    assert result.times == ["2026-02-03T00:00:02", "2026-02-03T00:01:05"]


def test_a_document_that_is_no_transcript_is_refused(tmp_path):
    document = Document()
    document.add_paragraph("A letter")
    document.save(path := tmp_path / "letter.docx")

    with pytest.raises(InputError, match="known format"):
        Read(path)
