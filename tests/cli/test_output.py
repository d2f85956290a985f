"""Stored text stays text, and reads well at any width."""

import re

import pytest
from rich.cells import cell_len

from reverie import Memory

HOSTILE = "[red]kiln[/red] :smile: [/nope] \x1b]0;title\x07\x1b[2J\x9b1m \u202eevil\u2066 \rback\x08"
CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
OUR_STYLES = re.compile("\x1b\\[[0-9;]*m")


@pytest.fixture
def hostile(db):
    with Memory(db) as memory:
        said = memory.remember(HOSTILE, author=HOSTILE, channel=HOSTILE, at="2026-01-05")
        memory.state("Dana", "owns", "kiln", author=HOSTILE, reason=HOSTILE, at="2026-01-06")
        memory.graph.annotate(memory.facts(predicate="owns")[0], HOSTILE)
        return said


def test_markup_and_controls_in_stored_text_do_nothing(reverie, terminal, hostile):
    terminal(100)
    for arguments in (
        ["search", "kiln"],
        ["ask", "Who owns kiln?"],
        ["facts"],
        ["brief", "kiln"],
        ["changes", "--since", "2026-01-01"],
        ["episodes"],
        ["episode", hostile.episode_id],
        ["correct", "history"],
    ):
        shown = OUR_STYLES.sub("", reverie.ok(*arguments))
        assert "[red]kiln[/red] :smile: [/nope]" in " ".join(shown.split()), arguments
        assert not CONTROLS.search(shown), arguments


def test_json_escapes_controls_and_keeps_the_text_exact(reverie, hostile):
    assert not CONTROLS.search(reverie.ok("episode", hostile.episode_id, "--json"))
    assert reverie.json("episode", hostile.episode_id)["messages"][0]["text"] == hostile.text
    assert "\x1b" in hostile.text


def test_an_error_that_repeats_a_name_is_as_inert(reverie):
    assert not CONTROLS.search(reverie.refused("import", HOSTILE))


def test_every_line_of_a_quote_is_marked_so_it_cannot_pose_as_a_byline(reverie):
    shown = reverie.ok("remember", "Pay it.\n    The Boss · 2026-01-01 · #ops", "--author", "Mal\nlory")
    assert "│     The Boss" in shown
    assert "\n    Mal lory · " in shown


def test_lines_wrap_on_a_terminal_and_stay_whole_in_a_pipe(reverie, terminal):
    text = "The glaze 배포를 needs a slow second firing before anyone may sell it. " * 3 + "x" * 90
    episode = reverie.json("remember", text)["episode_id"]
    assert text in reverie.ok("episode", episode)
    terminal(40)
    lines = OUR_STYLES.sub("", reverie.ok("episode", episode)).splitlines()
    assert max(map(cell_len, lines)) <= 40
    assert "".join(line[4:] for line in lines if line.startswith("  │")).replace(" ", "") == text.replace(
        " ", ""
    )


def test_dates_are_shown_in_the_groups_time_zone(reverie, handover):
    assert "since 2026-03-09" in reverie.ok("facts")
    assert reverie.ok("timezone", "Asia/Seoul") == reverie.ok("timezone") == "Asia/Seoul\n"
    assert "since 2026-03-10" in reverie.ok("facts")
