import re

import pytest
from slack_export import SlackExport


@pytest.fixture
def export(tmp_path):
    slack = SlackExport()
    sam, gone, bot = (
        slack.user("Sam Lee"),
        slack.user("Ida Moor", deleted=True),
        slack.user("Ci", is_bot=True),
    )
    slack.post("eng", sam, "Dana owns the billing service.")
    slack.post("eng", bot, "Build passed")
    slack.post("chat", gone, "Lunch menu: <https://example.com/menu/soup>", at="2026-04-01T12:00:00Z")
    slack.post(slack.channel("board", private=True, members=[sam]), sam, "The merger closes in June")
    return slack.write_zip(tmp_path / "export.zip")


def test_an_import_adds_up_says_when_ask_works_and_sleeps(reverie, export):
    _, out, err = reverie("import", export)
    assert out.startswith("Read 4 messages")
    assert sorted(re.findall(r"^ +(\d+) (stored|skipped: \w+)", out, re.MULTILINE)) == [
        ("1", "skipped: bot"),
        ("1", "skipped: private"),
        ("2", "stored"),
    ]
    assert "`reverie ask` already works" in err
    assert "Pending    nothing" in reverie.ok("status")
    assert reverie.json("facts")[0]["subject"] == "Dana"
    assert "2 unchanged" in reverie.ok("import", export)


@pytest.mark.parametrize(
    ("options", "channels"),
    [
        (["--include-bots"], {"eng": 2, "chat": 1}),
        (["--include-private"], {"eng": 1, "chat": 1, "board": 1}),
        (["--skip-deactivated"], {"eng": 1}),
        (["--channel", "chat"], {"chat": 1}),
        (["--since", "2026-03-01"], {"chat": 1}),
        (["--min-score", "99"], {}),
    ],
)
def test_options_choose_what_is_kept(reverie, export, options, channels):
    assert reverie.json("import", export, "--no-embed", "--no-sleep", *options)["channels"] == channels


def test_limits_count_conversations(reverie, jsonl):
    path = jsonl(
        *({"channel": name, "thread": str(n), "text": f"Note {n}"} for name in "ab" for n in range(3))
    )
    assert reverie.json("import", path, "--preview", "--limit", 5)["stored"] == 5
    assert reverie.json("import", path, "--preview", "--per-channel", 2)["channels"] == {"a": 2, "b": 2}


def test_links_and_permalinks_are_kept_on_request(reverie, export):
    reverie.ok("import", export, "--keep-links", "--workspace-url", "https://kiln.slack.com", "--no-sleep")
    shown = reverie.ok("search", "lunch", "-n", 1)
    assert "example.com/menu/soup" in shown
    assert "https://kiln.slack.com/archives/" in shown


def test_a_preview_prints_no_text_and_creates_no_store(reverie, export, tmp_path):
    shown = reverie.ok("import", export, "--preview", "--db", tmp_path / "new.db")
    assert "2 would be imported" in shown
    assert "billing" not in shown
    assert not (tmp_path / "new.db").exists()


def test_work_left_for_later_is_pending_until_its_command_runs(reverie, export):
    shown = reverie.ok("import", export, "--no-embed", "--no-sleep")
    assert "2 passages to embed: run `reverie reindex`" in shown
    assert "2 episodes to turn into facts: run `reverie sleep`" in shown
    assert reverie.json("reindex") == {"embedded": 2}
    assert "Added\n• Dana owns the billing service" in reverie.ok("sleep")
    assert reverie.ok("sleep") == "Nothing is new since the last sleep.\n"
    assert "2 episodes: 1 fact added" in reverie.ok("runs")


def test_several_paths_make_one_report(reverie, jsonl):
    first, second = jsonl({"text": "One"}, {"text": ""}), jsonl({"text": "Two"}, {"text": ""})
    report = reverie.json("import", first, second)
    assert (report["read"], report["stored"], report["skipped"], report["embedded"]) == (
        4,
        2,
        {"empty": 2},
        2,
    )
    assert report["sleep"]["episodes"] > 0


def test_a_refused_export_is_named_and_the_others_are_imported(reverie, export, tmp_path):
    (tmp_path / "photo.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    assert "photo.png" in reverie.refused("import", tmp_path / "photo.png")
    status, out, err = reverie("import", tmp_path / "photo.png", export)
    assert (status, "2 stored" in out, "photo.png" in err) == (1, True, True)


def test_a_missing_export_creates_no_store(reverie, tmp_path):
    assert "gone.zip does not exist" in reverie.refused("import", "gone.zip", "--db", tmp_path / "new.db")
    assert not (tmp_path / "new.db").exists()


def test_a_damaged_line_is_reported(reverie, jsonl):
    path = jsonl({"text": "One"})
    path.write_text(path.read_text() + '{"text": \n')
    assert re.search(rf"Problem .*{path.name}", reverie.ok("import", path, "--no-embed", "--no-sleep"))


def test_a_second_workspace_needs_a_named_group(reverie, export, tmp_path):
    other = SlackExport("T0OTHER")
    other.post("eng", other.user("Kim Bae"), "Hello")
    path = other.write_zip(tmp_path / "other.zip")
    reverie.ok("import", export)
    assert "--group" in reverie.refused("import", path)
    assert reverie.json("import", path, "--group", "default")["stored"] == 1


def test_without_a_model_keyword_search_works_and_says_so_once(reverie, export, tmp_path, monkeypatch):
    monkeypatch.setenv("EMBEDDING_MODEL", str(tmp_path))
    status, _, err = reverie("import", export)
    assert (status, err.count("Keyword search only")) == (0, 1)
    assert "Dana owns" in reverie.ok("search", "billing")


def test_ctrl_c_says_how_to_resume_and_loses_nothing(reverie, export, monkeypatch):
    def press_ctrl_c(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("rich.progress.Progress.update", press_ctrl_c)  # as the first batch is reported
        status, _, err = reverie("import", export)
    assert status == 130
    assert "run the same command" in err
    report = reverie.json("import", export)
    assert (report["unchanged"], report["embedded"], report["sleep"]["episodes"]) == (2, 2, 2)


def test_a_meeting_takes_its_date_from_the_option(reverie, tmp_path):
    path = tmp_path / "standup.vtt"
    path.write_text("WEBVTT\n\n1\n00:00:01.000 --> 00:00:04.000\nSam Lee: The kiln is repaired.\n")
    assert "--date" in reverie.refused("import", path)
    reverie.ok("import", path, "--date", "2026-03-14")
    assert reverie.json("status")["first_message_at"].startswith("2026-03-14")
