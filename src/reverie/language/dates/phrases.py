"""Finds dates in a text and reads the words around them: "by", "end of", "5pm", "between ... and"."""

import re
from calendar import FRIDAY
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from reverie.language.dates import periods
from reverie.language.dates import vocabulary as words
from reverie.language.dates.forms import CLOCK, FORMS, PHRASE_ENDS, Form, Match, Viewpoint, any_of
from reverie.language.dates.periods import Lean, Part, Period
from reverie.language.dates.screening import may_hold_date

Relation = Literal["in", "before", "after", "by"]


@dataclass(frozen=True)
class DatePhrase:
    """`text[start:end]`, preposition included, stands in `relation` to the days from `first` to `last`."""

    start: int
    end: int
    first: date
    last: date
    relation: Relation

    @property
    def deadline(self) -> date:
        """The day meant as a due date: the Friday of a week, otherwise the last day."""
        if Period(self.first, self.last).is_week:
            return periods.weekday_in_week(self.last, FRIDAY)
        return self.last


_PREPOSITIONS: dict[Relation, tuple[str, ...]] = {
    "in": ("in", "on", "at", "during", "over", "around", "throughout", "back in", "back on", "between"),
    "before": ("before", "until", "till", "til", "up to", "up until", "prior to", "ahead of"),
    "after": (
        "after",
        "since",
        "from",
        "starting",
        "starting on",
        "starting in",
        "starting from",
        "effective",
    ),
    "by": ("by", "as of", "as at", "due", "due by", "due on", "due in", "no later than", "on or before"),
}
_RELATIONS = {word: relation for relation, group in _PREPOSITIONS.items() for word in group}
_PARTS: dict[str, Part] = {
    "early": "start",
    "start": "start",
    "beginning": "start",
    "mid": "middle",
    "middle": "middle",
    "late": "end",
    "end": "end",
}
_WEEK_NUMBERS = {"first": 0, "1st": 0, "second": 1, "2nd": 1, "third": 2, "3rd": 2, "fourth": 3, "4th": 3}

_LONGEST_LEAD = 64
_LEAD = re.compile(
    r"(?<!\w)(?P<announcer>"
    r"(?:(?:mov|push|slip|bump|postpon|delay|schedul|plan|book|set)\w* (?:\w+ )?(?:to|for)"
    r"|deadline(?: is|:)?|eta:?) )?"
    rf"(?:(?P<preposition>{any_of(_RELATIONS)}):? )?"
    rf"(?:(?P<clock>{CLOCK}|first thing) (?:on )?)?"
    rf"(?:(?:the )?(?:(?P<part>{any_of(_PARTS)})(?: of | in |[ -])"
    rf"|(?P<nth>{any_of(_WEEK_NUMBERS)}|last|final) (?:week|wk) (?:of|in) "
    r"|(?P<unit>week|weekend) (?:of|commencing|beginning|starting) ))?\Z"
)
_TAIL = re.compile(rf"(?: {any_of(words.TIMES_OF_DAY)}\b)?(?:,? (?:at |by )?{CLOCK}\b)?")
_RANGE_JOINTS = {"between": {"and"}, "from": {"to", "until", "till", "through", "thru", "-", "–"}}
_PHRASE_ENDS = re.compile(PHRASE_ENDS)
_LABEL = re.compile(r"\b(?:version|build|port|ticket|issue|pr|v)\.? \Z")
_WORD = re.compile(r"\w")


@dataclass(frozen=True)
class _Candidate:
    form: Form
    lead: Match
    core: Match
    tail: Match

    @property
    def start(self) -> int:
        return max(self.lead.start(), self.lead.end("announcer"))

    @property
    def end(self) -> int:
        return self.tail.end()

    def period(self, view: Viewpoint) -> Period | None:
        with suppress(ValueError, OverflowError):  # a day that the calendar does not have
            period = self.form.read(self.core, view)
            return _narrowed(period, self.lead) if period and period.first <= period.last else None
        return None


def find_dates(text: str, today: date, lean: Lean) -> list[DatePhrase]:
    """The date phrases of a text, in order. `lean` says which "friday" or "3 June" is meant."""
    if not may_hold_date(text):
        return []
    view = Viewpoint(today, today, lean)
    # Offsets must survive, and "İ" is the one letter whose lower case is longer.
    lowered = text.replace("İ", "I").replace("\N{NO-BREAK SPACE}", " ").lower()
    found = list(_longest_readable(lowered, view))
    phrases: list[DatePhrase] = []
    for index, (candidate, period) in enumerate(found):
        if phrases and candidate.start < phrases[-1].end:
            continue
        if index + 1 < len(found) and (joined := _range(candidate, period, found[index + 1][0], view)):
            phrases.append(joined)
        elif _is_meant_as_date(candidate, text):
            relation = _RELATIONS.get(candidate.lead["preposition"], "in")
            phrases.append(DatePhrase(candidate.start, candidate.end, *period, relation))
    return phrases


def _candidates(text: str) -> Iterator[_Candidate]:
    for form in FORMS:
        for core in form.pattern.finditer(text):
            lead = _LEAD.search(text, max(0, core.start() - _LONGEST_LEAD), core.start())
            if lead and (tail := _TAIL.match(text, core.end())):
                yield _Candidate(form, lead, core, tail)


def _longest_readable(text: str, view: Viewpoint) -> Iterator[tuple[_Candidate, Period]]:
    position = 0
    ranked = sorted(_candidates(text), key=lambda it: (it.start, -it.end, it.core.start(), it.form.weak))
    for candidate in ranked:
        if candidate.start >= position:
            position = candidate.end
            if period := candidate.period(view):
                yield candidate, period


def _narrowed(period: Period, lead: Match) -> Period:
    if lead["part"]:
        return periods.part_of(period, _PARTS[lead["part"]])
    if lead["unit"]:
        return periods.enclosing(period.first, lead["unit"])
    if lead["nth"] in _WEEK_NUMBERS:
        return periods.days_from(periods.shift(period.first, _WEEK_NUMBERS[lead["nth"]], "week"), 7)
    if lead["nth"]:
        return periods.days_from(periods.shift(period.last, -6, "day"), 7)
    return period


def _range(opening: _Candidate, period: Period, closing: _Candidate, view: Viewpoint) -> DatePhrase | None:
    """Each end is read in the light of the other, so that "between March and May 2023" stays in one year."""
    joint = opening.core.string[opening.end : closing.start].strip() or closing.lead["preposition"]
    if joint not in _RANGE_JOINTS.get(opening.lead["preposition"], ()):
        return None
    last = closing.period(replace(view, pivot=period.first, lean="future"))
    first = last and opening.period(replace(view, pivot=last.last, lean="past"))
    if first and last and first.first <= last.last:
        return DatePhrase(opening.start, closing.end, first.first, last.last, "in")
    return None


def _is_meant_as_date(candidate: _Candidate, text: str) -> bool:
    core, start, end = candidate.core, candidate.start, candidate.end
    lowered = core.string
    if not _WORD.search(text, 0, start) and not _WORD.search(text, end):
        return True
    if core[0][0].isdigit() and _LABEL.search(lowered, max(0, start - _LONGEST_LEAD), start):
        return False
    if _reads_as_verb(core, text):
        return False
    is_announced = bool(
        candidate.lead[0] or candidate.tail[0] or core.groupdict().get("weekday") not in (None, core[0])
    )
    if core[0].removeprefix("the ") in words.AMBIGUOUS:
        return is_announced and not lowered.startswith(("'s", "’s"), end)
    return is_announced or not candidate.form.weak


def _reads_as_verb(core: Match, text: str) -> bool:
    """Whether "may", "march" or "fall" is a verb, as in "logging in may fail" and "these 3 may go"."""
    written = text[core.start() : core.end()]
    is_verb = written.endswith("may") or written in ("march", "this fall")
    return is_verb and " of " not in written and not _PHRASE_ENDS.match(core.string, core.end())
