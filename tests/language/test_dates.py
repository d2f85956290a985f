from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reverie.language.dates import find_dates, mentions_time

WEDNESDAY = date(2026, 4, 15)


def only(text, lean="future", today=WEDNESDAY):
    (phrase,) = find_dates(text, today, lean)
    return phrase


def days(phrase):
    return str(phrase.first) if phrase.first == phrase.last else f"{phrase.first}..{phrase.last}"


@pytest.mark.parametrize("lean", ["past", "future"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2025-11-03", "2025-11-03"),
        ("2025-11-03T09:30:00Z", "2025-11-03"),
        ("8 May, 2023", "2023-05-08"),
        ("Monday, May 8th 2023", "2023-05-08"),
        ("14/3/2026", "2026-03-14"),
        ("3/14/2026", "2026-03-14"),
        ("May 2023", "2023-05-01..2023-05-31"),
        ("in 2022", "2022-01-01..2022-12-31"),
        ("Q3 2025", "2025-07-01..2025-09-30"),
        ("the summer of 2021", "2021-06-01..2021-08-31"),
        ("last winter", "2025-12-01..2026-02-28"),
        ("last April", "2025-04-01..2025-04-30"),
        ("June last year", "2025-06-01..2025-06-30"),
        ("tonight", "2026-04-15"),
        ("EOD", "2026-04-15"),
        ("by COB", "2026-04-15"),
        ("tmrw", "2026-04-16"),
        ("5pm tomorrow", "2026-04-16"),
        ("the day after tomorrow", "2026-04-17"),
        ("yesterday morning", "2026-04-14"),
        ("last night", "2026-04-14"),
        ("this fri", "2026-04-17"),
        ("next friday", "2026-04-24"),
        ("last tues", "2026-04-14"),
        ("last wednesday", "2026-04-08"),
        ("thursday next week", "2026-04-23"),
        ("a week on friday", "2026-04-24"),
        ("monday week", "2026-04-27"),
        ("last week", "2026-04-06..2026-04-12"),
        ("the week after next", "2026-04-27..2026-05-03"),
        ("last weekend", "2026-04-11..2026-04-12"),
        ("this past weekend", "2026-04-11..2026-04-12"),
        ("last quarter", "2026-01-01..2026-03-31"),
        ("the first of next month", "2026-05-01"),
        ("in two weeks", "2026-04-29"),
        ("within five working days", "2026-04-22"),
        ("3 days ago", "2026-04-12"),
        ("a couple of months ago", "2026-02-01..2026-02-28"),
        ("in the last 10 days", "2026-04-05..2026-04-15"),
        ("between March and May 2023", "2023-03-01..2023-05-31"),
        ("between 3 and 5 June 2024", "2024-06-03..2024-06-05"),
        ("from 28 Dec 2024 until 3 Jan", "2024-12-28..2025-01-03"),
    ],
)
def test_a_full_phrase_means_the_same_days_whatever_the_lean(text, expected, lean):
    sentence = f"noted: {text}, thanks"
    phrase = only(sentence, lean)
    assert (sentence[phrase.start : phrase.end], days(phrase)) == (text, expected)


@pytest.mark.parametrize(
    ("text", "past", "future"),
    [
        ("friday", "2026-04-10", "2026-04-17"),
        ("wednesday", "2026-04-08", "2026-04-22"),
        ("on sat", "2026-04-11", "2026-04-18"),
        ("the 14th", "2026-04-14", "2026-05-14"),
        ("the 31st", "2026-03-31", "2026-05-31"),
        ("on the twelfth", "2026-04-12", "2026-05-12"),
        ("3 June", "2025-06-03", "2026-06-03"),
        ("Mar 3", "2026-03-03", "2027-03-03"),
        ("29 Feb", "2024-02-29", "2028-02-29"),
        ("on 3/14", "2026-03-14", "2027-03-14"),
        ("in March", "2026-03-01..2026-03-31", "2027-03-01..2027-03-31"),
        ("in april", "2026-04-01..2026-04-30", "2026-04-01..2026-04-30"),
        ("early may", "2025-05-01..2025-05-10", "2026-05-01..2026-05-10"),
        ("mid-March", "2026-03-11..2026-03-20", "2027-03-11..2027-03-20"),
        ("the first week of June", "2025-06-01..2025-06-07", "2026-06-01..2026-06-07"),
        ("Q3", "2025-07-01..2025-09-30", "2026-07-01..2026-09-30"),
        ("over the weekend", "2026-04-11..2026-04-12", "2026-04-18..2026-04-19"),
        ("between monday and thursday", "2026-04-13..2026-04-16", "2026-04-20..2026-04-23"),
    ],
)
def test_the_lean_settles_a_partial_phrase(text, past, future):
    sentence = f"noted: {text}, thanks"
    assert (days(only(sentence, "past")), days(only(sentence, "future"))) == (past, future)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("next week", "2026-04-24"),
        ("end of next week", "2026-04-24"),
        ("EOW", "2026-04-17"),
        ("EOM", "2026-04-30"),
        ("before the end of the month", "2026-04-30"),
        ("the end of Q2", "2026-06-30"),
        ("may", "2026-05-31"),
        ("COB friday", "2026-04-17"),
        ("4pm on the 28th", "2026-04-28"),
        ("the week of the 20th", "2026-04-24"),
        ("the weekend", "2026-04-19"),
        ("we pushed it to June", "2026-06-30"),
    ],
)
def test_a_deadline_is_one_day(text, expected):
    assert str(only(text).deadline) == expected


def test_the_end_of_the_week_said_on_a_saturday_is_the_coming_friday():
    assert only("by EOW", today=date(2026, 4, 18)).deadline == date(2026, 4, 24)


def test_a_weekday_picks_the_month_of_its_day():
    assert only("friday the 13th", "past").first == date(2026, 3, 13)


@pytest.mark.parametrize(
    ("words", "relation"),
    [
        ("back in March", "in"),
        ("before March", "before"),
        ("until friday", "before"),
        ("since 2021", "after"),
        ("starting Monday", "after"),
        ("as of 2 Feb", "by"),
        ("due by the 14th", "by"),
    ],
)
def test_the_preposition_gives_the_relation_and_is_part_of_the_phrase(words, relation):
    text = f"İpek had the kiln {words}?"
    phrase = only(text, "past")
    assert (text[phrase.start : phrase.end], phrase.relation) == (words, relation)


def test_several_phrases_come_in_order():
    phrases = find_dates("draft by friday, print on 4 May", WEDNESDAY, "future")
    assert [days(phrase) for phrase in phrases] == ["2026-04-17", "2026-05-04"]


@pytest.mark.parametrize(
    "text",
    [
        "May I ask who may approve this?",
        "this may break, and logging in may fail",
        "these 3 may go",
        "we march on",
        "does this fall under travel?",
        "she sat in the sun",
        "wait a second, it passed on the second try",
        "it worked on the 2nd attempt",
        "ask April or Jan",
        "a note from June's team",
        "upgrade to 3.11.2 or version 1.2.2024",
        "cut it by 1/2, and 12/15 tests pass",
        "support is on 24/7",
        "it listens on port 2022",
        "see PAY-2021 and #2019",
        "it grew by 2000 users",
        "prices fall in Spring Boot shops",
        "due 31 February 2026",
        "2026-13-45",
    ],
)
def test_ordinary_words_and_numbers_are_not_dates(text):
    assert find_dates(text, WEDNESDAY, "past") == []


@pytest.mark.parametrize(
    "text",
    [
        "Yesterday!",
        "we met last week",
        "in 2019",
        "two years ago",
        "back in May",
        "8 May",
        "2024-01-05",
        "Mondays",
    ],
)
def test_a_time_expression_is_noticed(text):
    assert mentions_time(text)


@pytest.mark.parametrize("text", ["", "you may sit", "she sat down", "port 8080", "fixed PAY-2021"])
def test_other_text_mentions_no_time(text):
    assert not mentions_time(text)


WORDS = """between from and to by in the of end last next first week may feb friday 31st 0 29 999 2024 3/14 q4
fifth quarter years working days ago weekend winter eow 5pm İ ٣ - ,"""
FRAGMENTS = st.sampled_from(WORDS.split())


@settings(max_examples=500)
@given(st.text() | st.lists(FRAGMENTS).map(" ".join), st.dates(), st.sampled_from(["past", "future"]))
def test_any_text_gives_ordered_phrases_within_it(text, today, lean):
    position = 0
    for phrase in find_dates(text, today, lean):
        assert position <= phrase.start < phrase.end <= len(text)
        assert phrase.first <= phrase.deadline <= phrase.last
        position = phrase.end
    assert mentions_time(f"{text} yesterday")


DAYS = st.dates(date(1990, 1, 1), date(2090, 1, 1))
LEANS = st.sampled_from(["past", "future"])


@given(DAYS, DAYS, LEANS, st.sampled_from(["%Y-%m-%d", "%d %B %Y", "%B %d, %Y", "%a %d %b %Y"]))
def test_a_date_written_in_full_is_that_day_from_any_viewpoint(day, today, lean, form):
    [phrase] = find_dates(f"We ship on {day:{form}}, I hope.", today, lean)
    assert phrase.first == phrase.last == day


@given(DAYS, st.integers(2, 99), LEANS)
def test_a_count_of_days_runs_from_today(today, count, lean):
    [ahead], [behind] = (find_dates(text, today, lean) for text in (f"in {count} days", f"{count} days ago"))
    assert (ahead.deadline - today).days == count
    assert behind.first <= today - timedelta(count) <= behind.last < today


@given(DAYS, DAYS)
def test_a_weekday_is_the_nearest_on_the_side_of_the_lean(today, named):
    for lean, sign in (("past", -1), ("future", 1)):
        [phrase] = find_dates(f"on {named:%A}", today, lean)
        assert phrase.first.weekday() == named.weekday()
        assert 0 <= sign * (phrase.first - today).days <= 7
