"""When a shorter name means a task or a person that is already known, and when it does not."""

import pytest

from reverie import Memory


@pytest.fixture
def say(sqlite_db, jsonl):
    """Each call is a conversation of its own, and returns the facts that stand afterwards."""
    with Memory(sqlite_db) as memory:

        def say(day, author, text):
            line = {"id": str(day), "channel": "kiln", "author": author, "text": text}
            memory.import_path(jsonl(line | {"at": f"2026-01-{day:02}T09:00:00Z"}), embed=False)
            memory.sleep()
            return {(fact.subject, fact.predicate, fact.object) for fact in memory.facts("2026-02-01")}

        yield say


def test_a_numbered_task_can_be_finished_without_its_number(say):
    assert say(5, "Ines", "I'll do the Q1 stock count")
    assert say(9, "Ines", "the stock count is done") == set()


def test_a_short_name_means_the_one_task_that_is_still_open(say):
    say(5, "Ines", "I'll do the glaze audit")
    say(6, "Kofi", "I'll do the kiln audit")
    assert len(say(7, "Kofi", "the kiln audit is done")) == 1
    assert say(9, "Ines", "the audit is done") == set()


def test_a_short_name_that_fits_two_open_tasks_finishes_neither(say):
    say(5, "Ines", "I'll do the glaze audit")
    say(6, "Kofi", "I'll do the kiln audit")
    assert len(say(9, "Ines", "the audit is done")) == 2


def test_finishing_a_thing_does_not_finish_a_task_named_after_it(say):
    before = say(5, "Ines", "the catalogue reprint is due January 30")
    assert say(9, "Kofi", "the catalogue is done") == before != set()


def test_a_nickname_means_one_person_until_a_second_could_have_it(say):
    say(5, "Kofi", "Theo owns the booking service")
    assert say(6, "Theodora Lang", "hello") == {("Theodora Lang", "owns", "the booking service")}
    assert say(7, "Theobald Roy", "hello") == {("Theo", "owns", "the booking service")}


def test_a_name_one_letter_short_is_another_person(say):
    say(5, "Paula Lang", "hello")
    assert say(6, "Kofi", "Paul owns the booking service") == {("Paul", "owns", "the booking service")}


def test_a_task_can_be_called_by_its_first_word_while_it_is_under_way(say):
    say(5, "Ines", "I'll do the Lisbon shipment")
    say(6, "Kofi", "Lisbon is due January 30")
    say(7, "Ines", "Lisbon is blocked by the export permit")
    assert say(9, "Ines", "the Lisbon shipment is done") == set()
