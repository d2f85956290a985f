"""What is said in a private channel does not show through the graph."""

import pytest

from reverie import InputError, Memory, NotFoundError


@pytest.fixture
def outsider(db, memory, jsonl):
    """Noor is in `team` and not in `leads`."""
    hello = {"private": True, "at": "2026-01-01", "text": "hello"}
    path = jsonl(
        {**hello, "channel": "leads", "members": ["Sam"], "author": "Quentin Zorbul"},
        {**hello, "channel": "team", "members": ["Sam", "Noor"], "author": "Noor"},
    )
    memory.import_path(path, include_private=True, embed=False)
    with Memory(db, reader="Noor") as opened:
        yield opened


def names(memory):
    return [entity.name for entity in memory.graph.entities()]


def test_a_first_name_is_not_completed_from_another_private_channel(memory, outsider):
    memory.state("Quentin", "owns", "the kiln", channel="team")
    assert [fact.subject for fact in outsider.facts()] == ["Quentin"]


def test_a_private_abbreviation_does_not_change_what_an_outsider_finds(memory, outsider):
    memory.state("Ines", "owns", "the big gas kiln service")
    memory.state("Kofi", "owns", "BGK", channel="leads")
    assert [fact.subject for fact in outsider.facts(about="big gas kiln")] == ["Ines"]


def test_a_described_entity_stays_private_when_merged_away_or_forgotten(memory, outsider):
    for name in ("Falcon", "Heron"):
        memory.state("Ines", "owns", name, channel="leads")
    memory.graph.describe("Falcon", "project")
    memory.graph.merge("Falcon", "Heron")
    assert names(outsider) == []
    memory.forget(channel="leads")
    assert names(memory) == []


def test_an_edit_does_not_publish_a_private_reason(memory, outsider):
    decision = ("Ines", "decided", "close the shop")
    memory.state(*decision, reason="of layoffs", channel="leads", at="2026-02-01")
    memory.state(*decision, at="2026-02-02")
    memory.graph.edit(memory.facts()[0], subject="Kofi")
    assert [(fact.subject, fact.reason) for fact in outsider.facts()] == [("Kofi", None)]
    assert "layoffs" not in repr(outsider.episodes())


def test_an_ambiguous_author_names_only_people_whom_the_reader_knows(memory, outsider, jsonl):
    hidden = {"channel": "leads", "private": True, "text": "hi"}
    path = jsonl({**hidden, "author": "ZED"}, {**hidden, "author": "Zed"})
    memory.import_path(path, include_private=True, embed=False)
    with pytest.raises(NotFoundError):
        outsider.forget(author="zed")
    with pytest.raises(InputError, match="could be ZED"):
        memory.forget(author="zed")


def test_a_channel_that_turns_private_takes_its_spellings_with_it(memory, outsider, jsonl):
    owns = {"subject": "Ines", "predicate": "owns", "object": "kiln Falcon service"}
    said = {
        "channel": "plans",
        "author": "Zelda Quarrie",
        "at": "2026-02-01",
        "text": "Hi",
        "assertions": [owns],
    }
    memory.import_path(jsonl(said), embed=False)
    memory.state("Zelda", "owns", "kiln service", at="2026-03-01")
    memory.sleep()
    assert {"kiln Falcon service", "Zelda Quarrie"} <= set(names(outsider))
    memory.import_path(jsonl({**said, "private": True}), include_private=True, embed=False)
    assert names(outsider) == ["kiln service", "Zelda"]
    assert [(fact.subject, fact.object) for fact in outsider.facts()] == [("Zelda", "kiln service")]
