"""ChatGPT and Claude.ai."""

import json

import pytest
from exports import Read, write, write_zip

from reverie.errors import InputError
from reverie.incoming import Origin

START = 1770113700


def turn(role, *parts, kind="text", **fields):
    return {"author": {"role": role}, "content": {"content_type": kind, "parts": list(parts)}, **fields}


def chat(*turns, key="c1", **fields):
    """A ChatGPT conversation with no links to children and no metadata, as newer exports have."""
    mapping = {"0": {"parent": None, "message": None}}
    for number, message in enumerate(turns, 1):
        mapping[str(number)] = {
            "parent": str(number - 1),
            "message": {"create_time": START + number, **message},
        }
    return {"id": key, "title": "Billing", "mapping": mapping, "current_node": str(len(turns)), **fields}


def claude_turn(key, sender, text, **fields):
    return {"uuid": key, "sender": sender, "text": text, "created_at": "2026-02-03T10:15:00Z", **fields}


def claude_chat(*turns, **fields):
    return {"uuid": "c1", "name": "Billing", "chat_messages": list(turns), **fields}


@pytest.fixture
def read(tmp_path):
    return lambda content: Read(write(tmp_path / "conversations.json", content))


@pytest.mark.parametrize("wrap", [lambda c: [c], lambda c: {"conversations": [c]}, lambda c: c])
def test_a_chatgpt_conversation_is_a_thread_in_any_wrapping(read, wrap):
    result = read(wrap(chat(turn("user", "Who?"), turn("assistant", "Ana."))))

    assert result.said == [("User", "Who?"), ("ChatGPT", "Ana.")]
    assert result.times == ["2026-02-03T10:15:01+00:00", "2026-02-03T10:15:02+00:00"]
    assert [(each.channel.name, each.thread, each.origin) for each in result.messages] == [
        ("Billing", "c1", Origin.PERSON),
        ("Billing", "c1", Origin.ASSISTANT),
    ]


def test_an_export_split_into_many_files_and_zips_is_read_whole(memory, tmp_path):
    files = {f"conversations-{n:03}.json": [chat(turn("user", f"note {n}"), key=f"c{n}")] for n in range(60)}
    files |= {"user.json": {"email": "a@example.com"}, "file-1-upload.md": "An attachment"}
    part = write_zip(tmp_path / "inner.zip", files).read_bytes()

    report = memory.import_path(
        write_zip(tmp_path / "export.zip", {"export-part-0001.zip": part}), embed=False
    )

    assert (report.format, report.read, report.stored, report.other_files) == ("chatgpt", 60, 60, 2)


@pytest.mark.parametrize(
    ("current", "answer"), [("2", "first"), ("retry", "second"), (None, "second"), ("x", "second")]
)
def test_only_the_branch_last_shown_is_read(read, current, answer):
    conversation = chat(turn("user", "Who?"), turn("assistant", "first"), current_node=current)
    conversation["mapping"]["retry"] = {
        "parent": "1",
        "message": turn("assistant", "second", create_time=START + 9),
    }

    result = read([conversation])

    assert (result.texts, result.skipped) == (["Who?", answer], {"other branch": 1})


def test_a_cycle_of_parents_ends_the_walk(read):
    conversation = chat(turn("user", "a"), turn("assistant", "b"), current_node=None)
    conversation["mapping"]["0"]["parent"] = "2"

    assert read([conversation]).texts == ["a", "b"]


def test_undated_and_early_stamped_turns_keep_their_place(memory, tmp_path):
    turns = turn("user", "a"), turn("assistant", "b", create_time=START), turn("user", "c", create_time=None)

    memory.import_path(write(tmp_path / "a.json", [chat(*turns, turn("assistant", "d"))]), embed=False)

    (episode,) = memory.episodes()
    assert [message.text for message in memory.episode(episode.id).messages] == list("abcd")


def test_instructions_reasoning_tools_and_what_is_not_to_be_remembered_are_left_out(read):
    hidden = [
        turn("user", "I am a vet", kind="user_editable_context"),
        turn("user", "context", metadata={"is_visually_hidden_from_conversation": True}),
        turn("assistant", "hmm", kind="thoughts"),
        turn("assistant", "likes cats", recipient="bio"),
        turn("tool", "result"),
    ]
    spoken = turn("user", {"content_type": "image_asset_pointer"}, {"text": "aloud"}, kind="multimodal_text")

    result = read([chat(*hidden, spoken), chat(turn("user", "private"), key="c2", is_do_not_remember=True)])

    assert (result.texts, result.skipped) == (["aloud"], {"hidden": 5, "marked do not remember": 1})


def test_citation_markers_go_and_names_in_them_stay(read):
    text = 'Ask \ue200entity\ue202["people","Ana Ruiz",0]\ue201'
    text += " \ue200cite\ue202turn0search1\ue201 today【1†source】."

    assert read([chat(turn("assistant", text))]).texts == ["Ask Ana Ruiz today."]


def test_a_bad_conversation_a_bad_message_or_a_cut_off_end_loses_nothing_else(read):
    whole = [
        chat(turn("user", "a")),
        {"mapping": 3},
        chat({"author": 3}, turn("user", "b")),
        chat(turn("user", "secret")),
    ]

    result = read(json.dumps(whole).partition("secret")[0] + "secret")

    assert result.texts == ["a", "b"]
    for place, problem in zip(("conversation 2", "conversation 3", "after 3"), result.problems, strict=True):
        assert place in problem
    assert "secret" not in result.problems[2]


def test_fractions_and_numbers_past_64_bits_are_read(read):
    result = read([chat(turn("user", "a", create_time=START + 0.25, metadata={"seed": 2**70}))])

    assert result.times == ["2026-02-03T10:15:00.250000+00:00"]


def test_a_number_of_any_length_is_survived(read):
    content = json.dumps([chat(turn("user", "a"), seed="SEED")]).replace('"SEED"', "1" * 6000)

    assert read(content).texts == ["a"]


def test_damage_in_the_middle_keeps_the_conversations_before_it(read):
    result = read(f"[{json.dumps(chat(turn('user', 'a')))}, oops, {json.dumps(chat(turn('user', 'b')))}]")

    assert (result.texts, result.skipped) == (["a"], {"damaged": 1})


def test_broken_escapes_are_mended_wherever_a_chunk_ends(read):
    text = "😀\ud83d \udc00\0\\u0000 " * 20_000

    assert read([chat(turn("user", text))]).texts == [("😀\ufffd \ufffd\\u0000 " * 20_000).strip()]


def test_claudes_text_blocks_are_preferred_and_unknown_blocks_ignored(tmp_path):
    blocks = [
        {"type": "thinking", "thinking": "hmm"},
        {"type": "novel", "text": 1},
        {"type": "text", "text": "Ana."},
    ]
    conversation = claude_chat(
        claude_turn(
            "1", "human", "Who?", attachments=[{"file_name": "plan.txt", "extracted_content": "long"}]
        ),
        claude_turn("2", "assistant", "hmm Ana.", content=blocks),
        claude_turn("3", "assistant", 'See <antArtifact id="a">code</antArtifact>this'),
    )
    files = {
        "conversations.json": [conversation],
        "users.json": [{"uuid": "u"}],
        "memories.json": {},
        "projects/p.json": {},
    }

    result = Read(write_zip(tmp_path / "download.dat", files))

    assert result.said == [("User", "Who?\n[file: plan.txt]"), ("Claude", "Ana."), ("Claude", "See this")]
    assert (result.format, result.times[0], result.messages[0].thread) == (
        "claude-ai",
        "2026-02-03T10:15:00+00:00",
        "c1",
    )


def test_a_saved_claude_conversation_follows_its_current_leaf(read):
    turns = [
        ("1", "human", "Who?", "root"),
        ("2", "assistant", "kept", "1"),
        ("3", "assistant", "retry", "1"),
    ]
    conversation = claude_chat(
        *(claude_turn(*fields, parent_message_uuid=parent) for *fields, parent in turns),
        current_leaf_message_uuid="2",
    )

    assert read(conversation).texts == ["Who?", "kept"]


def test_a_claude_manifest_says_to_download_its_zips(tmp_path):
    manifest = {"data_files": [{"export_url": "https://example.com/1.zip"}]}

    with pytest.raises(InputError, match="download the zips"):
        Read(write(tmp_path / "manifest-1a2b.json", manifest))
