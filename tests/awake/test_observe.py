import pytest

from reverie import InputError


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("We decided to go with the smaller venue.", "decision"),
        ("The release is blocked until legal signs the contract.", "blocker"),
        ("Noor, please take the invoice export and finish it by Friday.", "assignment"),
        ("Any update on the roof repair?", "status_request"),
        ("What if we moved the newsletter to Tuesdays?", "proposal"),
        ("Finished the import script and deployed it this morning.", "update"),
        ("haha good morning all", "other"),
    ],
)
def test_an_episode_has_an_intent(memory, text, intent):
    assert memory.episode(memory.remember(text, embed=False).episode_id).intent == intent


def test_an_unknown_intent_is_refused_with_those_that_exist(memory):
    with pytest.raises(InputError, match="decision, blocker"):
        memory.episodes(intent="decisions")


def test_an_episode_is_described_in_its_own_words(memory, jsonl):
    decision = "We decided to move the archive to Backblaze because the old disks are failing."
    memory.import_path(
        jsonl(
            {"author": "Sam", "text": "morning!"},
            {"author": "Noor", "text": decision},
            {"author": "Sam", "text": "thanks @Noor"},
            {"author": "Sam", "text": "lunch anyone?", "channel": "random"},
        ),
        embed=False,
    )
    [work], [chatter] = memory.episodes(channel="general"), memory.episodes(channel="random")
    assert work.summary == decision
    assert work.participants == ["Sam", "Noor"]
    assert {"@Noor", "Backblaze"} <= set(work.mentions)
    assert "archive" in work.tags or "disks" in work.tags
    assert 0 <= chatter.salience < work.salience <= 1
    assert work.provider == "ngrams"
