from dataclasses import fields

from slack_export import SlackExport

from reverie import Answer, Citation, Episode, Fact, Hit


def names(record):
    return [field.name for field in fields(record)]


def test_an_answer_has_dated_attributed_quotes_and_marks_the_superseded(reverie, handover):
    answer, current, old, recency = reverie.ok("ask", "Who", "owns", "billing?").split("\n\n")
    assert answer.startswith("Omar owns billing")
    assert "│ Omar owns billing\n    Ines Roy · 2026-03-09 · #ops" in current
    assert "superseded" not in current
    assert "Sam Lee · 2026-01-05 · #eng" in old
    assert old.endswith("(superseded)")
    assert "2026-03-09 23:30 UTC" in recency


def test_an_answer_comes_with_the_talk_around_it(reverie):
    reverie.ok("state", "Dana", "owns", "billing", "--at", "2026-01-05T10:00")
    reverie.ok("remember", "What lovely weather", "--author", "Sam", "--at", "2026-01-05T10:01")
    assert "Sam: What lovely weather" in reverie.ok("ask", "Who owns billing?")


def test_ask_answers_as_of_a_date(reverie, handover):
    assert reverie.ok("ask", "Who owns billing?", "--as-of", "2026-02-01").startswith("Dana")


def test_a_miss_is_said_plainly_and_is_no_error(reverie, handover):
    assert reverie.ok("ask", "Who owns the greenhouse?").startswith("I don't know.")
    assert reverie.json("ask", "Who owns the greenhouse?")["answer_origin"] == "miss"


def test_no_learn_writes_nothing_back(reverie, handover):
    assert reverie.json("ask", "Who owns billing?", "--no-learn")["created_episode_id"] is None
    written = reverie.json("ask", "Who owns billing?")["created_episode_id"]
    assert "Omar owns billing" in reverie.ok("episode", written)


def test_json_has_the_librarys_fields(reverie, handover):
    answer = reverie.json("ask", "Who owns billing?")
    assert (list(answer), list(answer["citations"][0])) == (names(Answer), names(Citation))
    assert answer["citations"][0]["at"] == "2026-03-09T23:30:00+00:00"
    assert list(reverie.json("search", "billing")[0]) == names(Hit)
    assert list(reverie.json("facts")[0]) == names(Fact)
    assert list(reverie.json("episodes")[0]) == names(Episode)


def test_search_takes_filters_and_marks_superseded_hits(reverie, handover):
    for only in (["--channel", "eng"], ["--author", "Sam Lee"], ["--until", "2026-02-01"]):
        shown = reverie.ok("search", "billing", *only)
        assert ("Dana" in shown, "superseded" in shown, "Omar" in shown) == (True, True, False)
    assert len(reverie.json("search", "billing", "-n", 1)) == 1


def test_a_reader_sees_only_their_private_channels(reverie, tmp_path):
    slack = SlackExport()
    ana, _ = slack.user("Ana Roy"), slack.user("Ben Ode")
    slack.post(slack.channel("board", private=True, members=[ana]), ana, "The merger closes in June")
    reverie.ok("import", slack.write_zip(tmp_path / "export.zip"), "--include-private")
    assert "merger" in reverie.ok("search", "merger", "--reader", "Ana Roy")
    assert reverie.json("search", "merger", "--reader", "Ben Ode") == []


def test_facts_are_current_unless_a_date_or_the_history_is_asked_for(reverie, handover):
    def owners(*options):
        return [fact["subject"] for fact in reverie.json("facts", *options)]

    assert (owners(), owners("--as-of", "2026-02-01")) == (["Omar"], ["Dana"])
    assert owners("--history", "--about", "billing") == ["Dana", "Omar"]
    assert owners("--about", "payroll") == owners("--predicate", "blocks") == []
    first, _ = reverie.ok("facts", "--history", "--no-quotes").splitlines()
    assert "Dana owns billing · 2026-01-05 to 2026-03-09" in first


def test_a_brief_has_only_the_sections_that_hold_something(reverie, handover):
    reverie.ok("state", "the audit", "blocks", "billing")
    shown = reverie.ok("brief", "billing")
    assert "Owners\n  Omar owns billing" in shown
    assert "Blockers\n  the audit blocks billing" in shown
    assert "Deadlines" not in shown
    assert reverie.ok("brief", "greenhouse").startswith("No current facts")


def test_changes_show_both_sides_of_a_handover_over_one_quote(reverie, handover):
    day, ended, started, quote, _ = reverie.ok("changes", "--since", "2026-03-01").splitlines()
    assert (day, ended.split()[:2], started.split()[:2]) == (
        "2026-03-09",
        ["ended", "Dana"],
        ["started", "Omar"],
    )
    assert quote.endswith("│ Omar owns billing")


def test_entities_and_episodes_can_be_browsed(reverie, handover):
    assert reverie.ok("entities", "--type", "person").split() == ["person", "Dana", "Omar"]
    [episode] = reverie.json("episodes", "--channel", "eng")
    assert f"id {episode['messages'][0]['source_id']}" in reverie.ok("episode", episode["id"])


def test_a_returning_blocker_is_a_reflection(reverie):
    for month in (1, 2, 3):
        reverie.ok("state", "the audit", "blocks", "billing", "--at", f"2026-0{month}-01")
        reverie.ok("state", "the audit", "blocks", "billing", "--at", f"2026-0{month}-10", "--ends")
    [reflection] = reverie.json("reflections", "--about", "the audit")
    assert reverie.ok("reflections").startswith(f"{reflection['text']}\n  │ the audit blocks billing")


def test_empty_listings_say_so(reverie):
    for listing in ("facts", "entities", "episodes", "reflections", "statements", "runs"):
        assert "The group default is empty" in reverie.ok(listing)
        assert reverie.json(listing) == []
