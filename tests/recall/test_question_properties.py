"""What holds for every question, however it is put."""

from datetime import UTC, date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reverie import Memory, moments
from reverie.recall.questions.asking import read_question

WORDS = """who what why when owns owned blocks is was did decide due depends on the of billing Dana's PAY-7
before after by until since between and in March 2024 last next year week 31st yesterday 9999 years ago
? , İ 배포"""
SYNTAX = [*"\"'*^:(){}[]+-%_\\;&|!<>\0", "AND", "OR", "NOT", "NEAR(", "text:", "--", "\ud800"]
questions = st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), min_size=1, max_size=10).map(
    " ".join
)
syntax = st.lists(st.sampled_from(SYNTAX), max_size=5).map(" ".join)
days = st.dates(date(1001, 1, 1), date(8990, 1, 1))


@pytest.fixture(scope="module")
def shared():
    with Memory(":memory:") as memory:
        memory.state("Dana", "owns", "billing", author="Sam", at="2024-03-05")
        memory.remember("The kiln is fired on Mondays.", author="Ines", at="2024-04-01", source_id="kiln")
        yield memory


@given(questions, days)
def test_a_subject_is_words_of_the_question_and_a_period_runs_forwards(question, today):
    if asked := read_question(question, moments.start_of(today, UTC), UTC):
        assert asked.subject.strip()
        assert asked.subject in question.replace("’", "'")
        assert not asked.asking.window or asked.asking.window[0] <= asked.asking.window[1]


@settings(max_examples=30)
@given(st.dates(date(1990, 1, 1), date(2090, 1, 1)), st.integers(1, 3000))
def test_a_day_in_a_question_is_the_day_asked_about(day, days_later):
    present = moments.start_of(day + timedelta(days_later), UTC)
    asked = read_question(f"Who owned billing on {day.day} {day:%B %Y}?", present, UTC)
    assert (asked.subject, moments.to_day(asked.asking.window[1], UTC)) == ("billing", day)


@given(syntax, syntax)
def test_the_syntax_of_a_query_language_is_only_text(shared, before, after):
    assert shared.search(f"{before} kiln {after}")[0].source_id == "kiln"


@given(questions, days)
def test_any_question_gets_a_miss_or_words_that_had_been_said(shared, question, today):
    answer = shared.recall(f"{question}?", today, learn=False)
    assert bool(answer.answer) == bool(answer.citations)
    for cited in answer.citations:
        assert any(cited.quote in said.text for said in shared.episode(cited.episode_id).messages)
