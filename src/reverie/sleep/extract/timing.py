"""Reads a move's date against the day on which it was said."""

import re
from dataclasses import replace
from datetime import date, timedelta, tzinfo

from reverie import moments
from reverie.language.dates import DatePhrase, Lean, find_dates
from reverie.sleep.extract.moves import Move, overlaps

# "As of 1 March", said on 3 March, does not mean next year.
_FARTHEST_AHEAD = timedelta(days=300)
_UNCHANGED = re.compile(r"\b(?:stays?|keeps?|remains?|still)\b", re.IGNORECASE)
_EXTENSION = re.compile(r"(?i)\b(?:by|back|out) (?:a|one|two|three|another|\d+) (?:day|week|month)s?$")
_ANY_TWO_DAYS = (date(2001, 1, 1), date(2012, 7, 18))


def deadline(move: Move, zone: tzinfo) -> date | None:
    for _, end in move.frame.roles.get("date", [])[-1:]:
        if _EXTENSION.search(move.turn.text, move.bounds[0], end):
            # "By a week" counts from the old deadline, so only a date spelt out after it is the new one.
            rest = (end, max(end, move.bounds[1]))
            move = Move(move.turn, replace(move.frame, roles={"date": [rest]}))
    phrase = _phrase(move, zone)
    return phrase.deadline if phrase else None


def takes_effect(move: Move, zone: tzinfo) -> int:
    """When a change of holder happens: as it is said, unless another day is named for its start."""
    said = move.turn.utterance.at
    phrase = _phrase(move, zone)
    if not phrase or said == moments.UNDATED or _UNCHANGED.search(move.signal):
        return said
    wording = move.turn.text[phrase.start : phrase.end].lower()
    if wording.startswith(("by ", "due ")) or (phrase.relation == "before" and move.act != "drop"):
        return said
    day = phrase.last + timedelta(days=1) if wording.startswith("after ") else phrase.first
    is_under_way = day <= moments.to_day(said, zone) <= phrase.last
    return said if is_under_way else moments.start_of(day, zone)


def announced_start(request: Move, zone: tzinfo) -> int:
    """The start that a request names, as in "can you take it from Monday?", or else when it was made."""
    said = request.turn.utterance.at
    if said != moments.UNDATED:
        for phrase in find_dates(request.sentence, moments.to_day(said, zone), "future"):
            if phrase.relation == "after" and not request.sentence[phrase.start :].lower().startswith(
                "since"
            ):
                return moments.start_of(phrase.first, zone)
    return said


def _phrase(move: Move, zone: tzinfo) -> DatePhrase | None:
    if "date" not in move.frame.roles:
        return None
    if move.turn.utterance.at == moments.UNDATED:  # only a date that means the same on any day
        one, other = (_read(move, day, "future") for day in _ANY_TWO_DAYS)
        return one if one == other else None
    today = moments.to_day(move.turn.utterance.at, zone)
    phrase = _read(move, today, "future")
    if phrase and (
        phrase.first - today > _FARTHEST_AHEAD or move.turn.text[phrase.start :].lower().startswith("since")
    ):
        return _read(move, today, "past")
    return phrase


def _read(move: Move, today: date, lean: Lean) -> DatePhrase | None:
    start, end = move.frame.roles["date"][-1]
    phrases = [
        found
        for found in find_dates(move.turn.text, today, lean)
        if overlaps((found.start, found.end), (start, end))
    ]
    # Words such as "the 14th" or "sat" are read as dates only after a preposition.
    return next(
        iter(phrases or find_dates(f"{'due by':>{start}} {move.turn.text[start:end]}", today, lean)), None
    )
