import pytest

from reverie import NotFoundError


@pytest.fixture
def mistaken(memory):
    memory.state("Ines", "owns", "the kiln", at="2026-01-01")
    memory.remember("Kofi owns the kiln.", author="Sam", at="2026-02-01")
    memory.sleep()
    [fact] = memory.facts()
    assert fact.subject == "Kofi"
    return fact


def owners(memory):
    return [fact.subject for fact in memory.facts()]


def test_a_rejected_fact_gives_way_to_what_it_displaced_even_after_its_episode_is_read_again(
    memory, mistaken
):
    memory.graph.reject(mistaken)
    memory.remember("lunch?", author="Sam", at="2026-02-01T00:01:00")
    assert memory.sleep().episodes == 1
    assert owners(memory) == ["Ines"]


def test_a_rejected_fact_is_no_answer_even_as_a_quote(memory):
    memory.remember("Kofi owns the kiln.", author="Sam", at="2026-02-01")
    memory.sleep()
    memory.graph.reject(memory.facts()[0])
    assert memory.recall("Who owns the kiln?").answer is None
    assert memory.search("kiln")[0].superseded


def test_a_new_message_can_assert_what_was_rejected(memory, mistaken):
    memory.graph.reject(mistaken)
    memory.state("Kofi", "owns", "the kiln", at="2026-03-01")
    assert owners(memory) == ["Kofi"]


def test_an_edit_replaces_a_fact_from_its_start_and_can_be_undone(memory, mistaken):
    edit = memory.graph.edit(mistaken, subject="Noor", author="Sam")
    [fact] = memory.facts()
    assert (fact.subject, fact.valid_at, fact.evidence[0].author) == ("Noor", mistaken.valid_at, "Sam")
    memory.graph.undo(edit)
    assert owners(memory) == ["Kofi"]


def test_a_note_stays_with_its_fact(memory, mistaken):
    memory.graph.annotate(mistaken.id, "only until the spring")
    assert memory.facts()[0].notes == ["only until the spring"]


def test_the_history_keeps_undone_corrections(memory, mistaken):
    memory.graph.undo(memory.graph.reject(mistaken, note="a joke", author="Sam"))
    [made] = memory.graph.corrections()
    assert (made.kind, made.about, made.note, made.author) == (
        "reject",
        "Kofi owns the kiln",
        "a joke",
        "Sam",
    )
    assert made.undone_at >= made.at


def test_an_unknown_fact_or_correction_is_named(memory):
    with pytest.raises(NotFoundError, match="no fact 99"):
        memory.graph.reject(99)
    with pytest.raises(NotFoundError, match="no correction 99"):
        memory.graph.undo(99)


def test_an_edited_fact_still_ends_when_it_did(memory):
    memory.state("Ines", "owns", "the kiln", at="2026-01-01")
    memory.state("Ines", "owns", "the kiln", at="2026-02-01", ends=True)
    memory.graph.edit(memory.facts(history=True)[0], subject="Kofi")
    [fact] = memory.facts(history=True)
    assert (fact.subject, fact.valid_at.month, fact.invalid_at.month) == ("Kofi", 1, 2)
