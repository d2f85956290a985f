"""Reads what a question asks of the graph: which relation, of what, and when."""

import re
from dataclasses import dataclass, replace
from datetime import tzinfo
from enum import StrEnum
from typing import NamedTuple

from reverie import moments
from reverie.language.dates import find_dates
from reverie.models.tagger import Frame, Tagger
from reverie.recall import subject


class Tense(StrEnum):
    PRESENT = "present"
    PAST = "past"
    FORMER = "former"  # the one before the present one
    FUTURE = "future"


@dataclass(frozen=True)
class Asking:
    """With `via`, the act applies to whatever that second act yields for the subject."""

    act: str
    via: str | None
    tense: Tense
    window: tuple[int, int] | None
    about_reversal: bool = False


class Asked(NamedTuple):
    """`subject` is the words that name what it is about, and `phrases` all others that might."""

    asking: Asking
    subject: str
    phrases: list[str]


_HOPS = frozenset({"blocker", "blocked", "needs", "users", "work", "holder"})
_ASKS_WHY = re.compile(r"(?i)\W*(?:why|how come)\b")
_ASKS_PLACE_OR_AMOUNT = re.compile(r"(?i)\W*(?:where (?:is|are|was|were|can)|where's|how (?:much|often))\b")
_HELD_UP = re.compile(
    r"(?i)\b(?:block|stuck|stall|delay|late\b|wait|h[eo]ld(?:ing)? up|yet\b|(?:kept|keeping|stopp).* from\b)"
)
_FORMER = re.compile(
    r"(?i:\b(?:previous(?:ly)?|former(?:ly)?|used to)\b)|\bbefore (?:[A-Z]|that|now)|\bbefore\W*$"
)
_FUTURE = re.compile(r"(?i)\b(?:will|won't|going to|next owner)\b|'ll\b")
_PRESENT = re.compile(
    r"(?i)\b(?:is|are|am|do|does|has|have|now|current(?:ly)?|still|who's|what's|when's|how's)\b"
)
_PAST = re.compile(
    r"(?i)\b(?:was|were|did|had|got|went|held|kept|took|ran|led|made|stood|chose|wrote|built|\w{3,}ed)\b"
)
REVERSAL = re.compile(
    r"(?i)\b(?:drop|stop|lift|scrap|revers|abandon|cancel|ditch|replac|withdr|undo|undid|overturn|leav|left|kill"
    r"|rid of|remov"
    r"|no longer|any ?more|g[ai]ve up|back(?:ed)? out|(?:mov|switch|migrat)\w* (?:away|off|from))"
)


def read_question(text: str, present: int, zone: tzinfo) -> Asked | None:
    """None if it asks nothing that the graph holds."""
    text = text.replace("’", "'")
    if not (frames := Tagger.load().read_question(text)):
        return None
    frames = [frame if _names_something(text, frame) else replace(frame, roles={}) for frame in frames]
    inner = max(frames, key=_likeness_to_inner)
    if inner.act not in ("status", "decision") and _ASKS_PLACE_OR_AMOUNT.match(text):
        return None
    signals = [(frame.start, frame.end) for frame in frames]
    taken = signals + [
        (date.start, date.end) for date in find_dates(text, moments.to_day(present, zone), "past")
    ]
    tagged = next(iter(inner.roles.values()), None)
    if not (span := subject.completed(text, tagged[0], signals) if tagged else subject.leftover(text, taken)):
        return None
    start, end = span
    rest = f"{text[:start]} it {text[end:]}"
    tense, window = tense_and_window(rest, present, zone)
    act, via = _acts(text, frames, inner)
    asking = Asking(act, via, tense, window, bool(REVERSAL.search(text)))
    return Asked(asking, text[start:end], subject.phrases(text, taken))


def tense_and_window(text: str, present: int, zone: tzinfo) -> tuple[Tense, tuple[int, int] | None]:
    """When a question asks about. Its subject must have been taken out, as a name may look like a date."""
    tense = _tense(text)
    window = _window(text, present, zone, tense)
    return Tense.PAST if window and tense is Tense.FORMER else tense, window


def _names_something(text: str, frame: Frame) -> bool:
    return any(subject.phrases(text[start:end], []) for spans in frame.roles.values() for start, end in spans)


def _likeness_to_inner(frame: Frame) -> tuple[bool, bool, float]:
    """The frame that holds the subject. Where none does, a two-hop question's second comes last."""
    return "what" in frame.roles, bool(frame.roles), frame.confidence if frame.roles else frame.start


def _acts(text: str, frames: list[Frame], inner: Frame) -> tuple[str, str | None]:
    """The act asked for, and the one that leads to its subject."""
    if _ASKS_WHY.match(text):
        return "blocker" if _HELD_UP.search(text) and inner.act == "blocker" else "reason", None
    if inner.act == "reason" and _HELD_UP.search(text):
        return "blocker", None
    outer = next((frame for frame in frames if not frame.roles and frame.act != inner.act), None)
    if not outer or inner.act not in _HOPS:
        return inner.act, None
    # In "I need access to the CRM. Who owns it?" the first sentence only names the subject.
    return outer.act, inner.act if outer.start < inner.start else None


def _tense(text: str) -> Tense:
    for tense, pattern in ((Tense.FORMER, _FORMER), (Tense.FUTURE, _FUTURE), (Tense.PRESENT, _PRESENT)):
        if pattern.search(text):
            return tense
    return Tense.PAST if _PAST.search(text) else Tense.PRESENT


def _window(text: str, present: int, zone: tzinfo, tense: Tense) -> tuple[int, int] | None:
    today = moments.to_day(present, zone)
    phrase = next(iter(find_dates(text, today, "future" if tense is Tense.FUTURE else "past")), None)
    if phrase is None or (phrase.first <= today <= phrase.last and tense is Tense.PRESENT):
        return None
    first, last = moments.start_of(phrase.first, zone), moments.end_of(phrase.last, zone)
    if phrase.relation == "before":
        return first - 1, first - 1
    if phrase.relation == "after":
        return last, max(last, present)
    return (last, last) if phrase.relation == "by" or phrase.first == phrase.last else (first, last)
