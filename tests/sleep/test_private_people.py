"""Someone who writes only in private changes nothing for outsiders."""


def test_a_private_namesake_does_not_change_whom_a_nickname_means_in_public(memory, jsonl):
    in_public = {"channel": "eng", "author": "Benedict Ash", "text": "hello"}
    in_private = {"channel": "board", "private": True, "author": "Ben Cole", "text": "hello"}
    memory.import_path(jsonl(in_public, in_private), embed=False, include_private=True)
    memory.state("Ben", "owns", "glaze", channel="eng")
    assert [fact.subject for fact in memory.facts()] == ["Benedict Ash"]


def test_a_name_said_in_public_is_not_respelt_from_a_private_account(memory, jsonl):
    in_private = {"channel": "board", "private": True, "author": "Zoë Hart", "text": "hello"}
    memory.import_path(jsonl(in_private), embed=False, include_private=True)
    memory.state("Zoe Hart", "owns", "glaze")
    assert [fact.subject for fact in memory.facts()] == ["Zoe Hart"]
