import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reverie import Memory


def said(number, author, text, at, **fields):
    return {
        "id": str(number),
        "channel": "eng",
        "author": author,
        "at": f"2026-{at}Z",
        "text": text,
        **fields,
    }


STORY = [
    said(1, "Sam Lee", "Ines owns the booking service.", "01-05T10:00"),
    said(2, "Ines Marr", "Kofi, can you take the window display?", "01-06T10:00"),
    said(3, "Kofi Aning", "sure, on it", "01-06T10:05", thread="2"),
    said(4, "Sam Lee", "Kofi owns booking now.", "02-01T10:00"),
    said(5, "Kofi Aning", "The window display is blocked by the missing permit.", "02-01T10:25"),
    said(6, "Sam Lee", "We decided to close on Mondays because nobody comes.", "02-01T10:50"),
    said(7, "Kofi Aning", "The window display is done.", "03-01T10:00"),
    said(8, "Sam Lee", "Ines owns the booking service again.", "04-01T10:00"),
    said(9, "Kofi Reyes", "hello, I am new here", "04-02T10:00"),
]


def graph_of(memory):
    facts = [
        (
            f.subject,
            f.predicate,
            f.object,
            f.valid_at,
            f.invalid_at,
            [(c.source_id, c.quote) for c in f.evidence],
        )
        for f in memory.facts(history=True)
    ]
    entities = [(entity.name, entity.type, entity.aliases) for entity in memory.graph.entities()]
    bundles = [[message.source_id for message in episode.messages] for episode in memory.episodes()]
    return facts, entities, bundles


def after_importing(batches, jsonl):
    with Memory(":memory:") as memory:
        for batch in filter(None, batches):
            memory.import_path(jsonl(*batch), embed=False)
            memory.sleep()
        return graph_of(memory)


def test_every_import_order_and_batching_gives_the_same_graph(jsonl):
    expected = after_importing([STORY], jsonl)
    assert len(expected[0]) >= 5

    @settings(max_examples=25)
    @given(st.permutations(STORY), st.lists(st.integers(0, len(STORY)), max_size=5).map(sorted))
    def check(order, cuts):
        batches = [order[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
        assert after_importing(batches, jsonl) == expected

    check()


def test_a_run_records_what_was_added_closed_and_reopened(memory, jsonl):
    runs = []
    for message in (STORY[0], STORY[3], STORY[7]):
        memory.import_path(jsonl(message), embed=False)
        runs.append(memory.sleep())
    diffs = [
        [
            [fact.subject for fact in facts]
            for facts in (run.facts_added, run.facts_closed, run.facts_reopened)
        ]
        for run in runs
    ]
    assert diffs == [[["Ines"], [], []], [["Kofi"], ["Ines"], []], [[], ["Kofi"], ["Ines"]]]
    assert runs[0].entities_added == ["Ines", "the booking service"]
    assert [run.id for run in memory.runs()] == [run.id for run in reversed(runs)]


def test_sleeping_again_changes_nothing_and_a_new_message_costs_one_episode(memory, jsonl):
    memory.import_path(jsonl(*STORY), embed=False)
    memory.sleep()
    before = memory.facts(history=True)
    assert (memory.sleep().episodes, len(memory.runs()), memory.facts(history=True)) == (0, 1, before)
    memory.remember("good morning", embed=False)
    assert memory.sleep().episodes == 1


def test_an_interrupted_run_is_resumed(memory, jsonl):
    def interrupt(progress):
        if progress.done:
            raise KeyboardInterrupt

    chatter = [{"text": "hi", "thread": str(number), "at": "2026-01-20T10:00Z"} for number in range(300)]
    memory.import_path(jsonl(STORY[0], STORY[3], *chatter), embed=False)
    with pytest.raises(KeyboardInterrupt):
        memory.sleep(on_progress=interrupt)
    left = memory.status().pending_sleep
    assert 0 < left < 300
    assert memory.sleep().episodes == left
    assert [fact.subject for fact in memory.facts(history=True)] == ["Ines", "Kofi"]


def test_an_edit_retracts_what_the_old_text_asserted_at_once(memory, jsonl):
    memory.import_path(jsonl(STORY[0]), embed=False)
    memory.sleep()
    memory.import_path(jsonl({**STORY[0], "text": "Noor owns the booking service."}), embed=False)
    assert memory.facts() == []
    memory.sleep()
    assert [fact.subject for fact in memory.facts(history=True)] == ["Noor"]


def test_every_quote_is_a_slice_of_its_message(memory, jsonl):
    memory.import_path(jsonl(*STORY), embed=False)
    texts = {message["id"]: message["text"] for message in STORY}
    facts = memory.sleep().facts_added
    assert facts
    assert all(fact.evidence for fact in facts)
    assert all(each.quote and each.quote in texts[each.source_id] for fact in facts for each in fact.evidence)


def test_salient_declarative_sentences_are_kept_as_statements(memory):
    text = "We decided to move the launch. The venue has room for 120 guests. Is that enough?"
    memory.remember(text, embed=False)
    memory.sleep()
    assert [citation.quote for citation in memory.graph.statements()] == [
        "The venue has room for 120 guests."
    ]


def test_recalled_text_is_never_evidence(memory):
    for _ in range(3):
        memory.remember("Ines owns the kiln.", origin="recalled")
    memory.sleep()
    assert (memory.facts(), memory.search("kiln"), memory.recall("Who owns the kiln?").answer) == (
        [],
        [],
        None,
    )
