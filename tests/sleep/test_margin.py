"""What is shown beside an episode: its state, its facts and people's notes."""

import pytest

from reverie.errors import InputError, NotFoundError


def test_an_episode_says_what_it_is_still_waiting_for(memory):
    episode_id = memory.remember("The kiln is fired on Mondays.", embed=False).episode_id
    waiting = memory.episode(episode_id)
    memory.embed()
    embedded = memory.episode(episode_id)
    memory.sleep()
    [done] = memory.episodes()

    states = [(each.embedded, each.slept) for each in (waiting, embedded, done)]
    assert states == [(False, False), (True, False), (True, True)]
    assert done.source == "reverie"


def test_the_margin_holds_the_facts_that_an_episode_started_or_ended(memory):
    first = memory.state("Ines", "owns", "kiln", at="2026-01-05")
    second = memory.state("Tomas", "owns", "kiln", at="2026-02-05")
    memory.state("Ines", "owns", "glaze store", at="2026-03-05")

    assert [fact.subject for fact in memory.graph.margin(first.episode_id).facts] == ["Ines"]
    assert "Tomas" in [fact.subject for fact in memory.graph.margin(second.episode_id).facts]


def test_a_note_on_a_message_lasts_until_it_is_undone_or_the_message_is_forgotten(memory):
    message = memory.remember("The kiln is fired on Mondays.")
    mistaken = memory.graph.annotate_message(message.id, "Only in summer")
    memory.graph.annotate_message(message.id, "Only in winter")
    memory.graph.undo(mistaken)
    assert memory.graph.margin(message.episode_id).notes == {message.id: ["Only in winter"]}

    memory.forget(source_id=message.source_id)
    assert memory.graph.corrections() == []


def test_a_note_needs_words_and_a_message(memory):
    message = memory.remember("The kiln is fired on Mondays.")
    with pytest.raises(InputError, match="empty"):
        memory.graph.annotate_message(message.id, " ")
    with pytest.raises(NotFoundError, match="no message"):
        memory.graph.annotate_message(message.id + 100, "Only in winter")
