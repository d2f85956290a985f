"""A note that was moved, and a session that was resumed or forked, hold nothing new."""

import pytest
from exports import lines, write

from reverie import Memory

SECTIONS = ["# Kiln\nThe kiln fires on Mondays.", "# Door\nThe code is marzipan.", "# Rota\nInes sweeps up."]


def texts(memory):
    return sorted(message.text for episode in memory.episodes(100) for message in episode.messages)


def notes(memory):
    return {each.channel: [message.text for message in each.messages] for each in memory.episodes(100)}


def forget(memory, word):
    memory.forget(source_id=memory.search(word)[0].source_id)


@pytest.fixture
def note(memory, tmp_path):
    def bring(name, sections=SECTIONS, **options):
        return memory.import_path(write(tmp_path / name, "\n".join(sections)), embed=False, **options)

    return bring


def test_a_moved_note_is_stored_once_and_goes_on_being_edited(memory, note):
    note("drafts/studio.md")
    [episode] = memory.episodes()
    assert note("wiki/workshop.md").unchanged == 3
    assert note("wiki/workshop.md", [*SECTIONS[:2], "# Rota\nKofi does.", "# Clay\nOrder more."]).edited == 1
    assert [(each.id, each.channel, len(each.messages)) for each in memory.episodes()] == [
        (episode.id, "workshop", 4)
    ]


def test_a_note_that_was_moved_and_changed_loses_nothing(memory, note):
    changed = [*SECTIONS[:2], "# Rota\nKofi does."]
    for name, sections in (("a.md", SECTIONS), ("b.md", changed), ("a.md", SECTIONS), ("b.md", changed)):
        note(name, sections)
    assert notes(memory) == {"a": SECTIONS, "b": changed}


def test_a_note_takes_its_new_sections_along_when_it_moves(memory, note):
    note("a.md")
    grown = [*SECTIONS, "# Clay\nOrder more."]
    assert note("wiki/b.md", grown).stored == 1
    assert notes(memory) == {"b": grown}


def test_notes_from_one_template_stay_apart(memory, note):
    acme, bolt = [*SECTIONS, "# Owner\nKim"], [*SECTIONS, "# Owner\nAna"]
    note("acme/acme.md", acme)
    note("bolt/bolt.md", bolt)
    assert notes(memory) == {"acme": acme, "bolt": bolt}


def test_a_blank_template_is_not_taken_for_the_note_that_was_filled_in(memory, note):
    filled = [*SECTIONS[:2], "# Rota\nKofi does."]
    note("acme/acme.md")
    note("acme/acme.md", filled)
    note("bolt/bolt.md")
    assert notes(memory) == {"acme": filled, "bolt": SECTIONS}


def test_notes_of_one_folder_that_say_the_same_stay_apart_when_imported_one_by_one(memory, note):
    for name in ("Kim.md", "Ana.md"):
        note(name, ["Leave is approved."])
    assert memory.channels() == ["Ana", "Kim"]


@pytest.mark.parametrize(
    ("name", "front"), [("2026-03-03.md", ""), ("x/2026-03-02.md", "---\nauthor: Ana\n---")]
)
def test_forgetting_a_note_leaves_the_same_words_of_another_day_or_author(memory, note, name, front):
    note("2026-03-02.md")
    memory.forget(channel="2026-03-02")
    assert note(name, [front, *SECTIONS]).stored == 3


@pytest.mark.parametrize("how", ["section", "note", "words"])
def test_what_was_taken_out_of_a_note_does_not_return_when_it_moves(memory, note, how):
    note("drafts/studio.md")
    if how == "words":
        memory.redact(memory.search("marzipan")[0].id, "marzipan")
    elif how == "note":
        memory.forget(channel="studio")
    else:
        forget(memory, "marzipan")
    before = texts(memory)
    assert note("wiki/studio.md").stored == 0
    assert texts(memory) == before
    assert "marzipan" not in repr(before)


def test_notes_that_only_share_a_section_stay_apart(memory, note):
    licence = "# Licence\n" + "Anyone may copy this. " * 20
    note("a/README.md", ["# Owner\nKim", licence])
    assert note("b/README.md", ["# Owner\nAna", licence]).stored == 2
    assert len(memory.episodes()) == 2


def test_a_copy_beside_its_original_is_a_note_of_its_own(memory, note, tmp_path):
    note("wiki/b.md")
    write(tmp_path / "wiki/a.md", "\n".join(SECTIONS))
    memory.import_path(tmp_path / "wiki", embed=False)
    assert memory.channels() == ["a", "b"]


def test_a_note_kept_private_is_neither_taken_for_a_public_one_nor_forgotten_with_it(db, memory, note):
    note("studio.md")
    forget(memory, "marzipan")
    assert note("mine.md", private_to="Ines").stored == 3
    assert note("moved/mine.md", private_to="Ines").unchanged == 3
    with Memory(db, reader="Sam") as outsider:
        assert (outsider.channels(), len(texts(outsider))) == (["studio"], 2)


def claude_code(session, turns, parent=None):
    def line(number, kind, content):
        known = {"parentUuid": None, "sessionId": session, "uuid": f"{request}-{number}"}
        return {
            **known,
            "type": kind,
            "timestamp": f"2026-02-03T10:00:0{number}Z",
            "message": {"content": content},
        }

    for request in turns:
        yield line(0, "user", request)
        yield line(1, "assistant", [{"type": "tool_use", "id": request, "name": "Bash", "input": {}}])
        yield line(2, "user", [{"type": "tool_result", "tool_use_id": request, "content": f"ran {request}"}])
        yield line(3, "assistant", "Done.")


def codex(session, turns, parent=None):
    """A fork stamps what it copies with the time of copying."""

    def line(kind, **payload):
        return {"timestamp": f"2026-02-0{4 if parent else 3}T10:00:00Z", "type": kind, "payload": payload}

    yield line("session_meta", id=session, cwd="/studio", forked_from_id=parent)
    if parent:
        yield line("session_meta", id=parent, cwd="/studio")
    for request in turns:
        yield line("event_msg", type="user_message", message=request)
        yield line("response_item", type="function_call", name="shell", call_id=request, arguments="{}")
        yield line("response_item", type="function_call_output", call_id=request, output=f"ran {request}")
        yield line("event_msg", type="agent_message", message="Done.")


@pytest.fixture(params=[claude_code, codex])
def sessions(request, tmp_path):
    first = write(tmp_path / "s/first.jsonl", lines(*request.param("one", ["marzipan", "glaze"])))
    fork = write(tmp_path / "s/fork.jsonl", lines(*request.param("two", ["marzipan", "clay"], "one")))
    return {"first": first, "fork": fork, "folder": first.parent}


@pytest.mark.parametrize("order", [("first", "fork"), ("fork", "first"), ("folder", "fork", "first")])
def test_a_fork_adds_only_what_is_new_in_it(memory, sessions, order):
    for name in order:
        memory.import_path(sessions[name], embed=False)
    assert texts(memory) == ["Done.", "Done.", "Done.", "clay", "glaze", "marzipan"]
    assert [len(memory.agent.timeline(each.id)) for each in memory.agent.sessions()] == [1, 1, 1]


@pytest.mark.parametrize("is_forked_first", [True, False])
def test_a_forgotten_request_and_its_calls_do_not_return_in_a_fork(memory, sessions, is_forked_first):
    for name in ("first", "fork") if is_forked_first else ("first",):
        memory.import_path(sessions[name], embed=False)
    forget(memory, "marzipan")
    memory.import_path(sessions["fork"], embed=False)
    assert "marzipan" not in repr(texts(memory)) + memory.agent.export()
    assert "ran clay" in memory.agent.export()


def test_another_session_may_say_the_same(memory, tmp_path):
    for session in ("one", "two"):
        memory.import_path(write(tmp_path / f"{session}.jsonl", lines(*codex(session, ["go"]))), embed=False)
    assert texts(memory).count("go") == 2
