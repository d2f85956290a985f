"""Reads what a question asks of the graph: which relation, of what, and when."""

import re
from dataclasses import dataclass
from datetime import tzinfo
from enum import StrEnum

from reverie import moments
from reverie.language.dates import find_dates
from reverie.models.tagger import Frame, Tagger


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


_FORMER = re.compile(
    r"(?i:\b(?:previous(?:ly)?|former(?:ly)?|used to)\b)|\bbefore (?:[A-Z]|that|now)|\bbefore\W*$"
)
_FUTURE = re.compile(r"(?i)\b(?:will|won't|going to|next owner)\b|'ll\b")
_PRESENT = re.compile(
    r"(?i)\b(?:is|are|am|do|does|has|have|now|current(?:ly)?|still|who's|what's|when's|how's)\b"
)
_PAST = re.compile(
    r"(?i)\b(?:was|were|did|had|held|kept|took|ran|led|made|stood|chose|wrote|built|\w{3,}ed)\b"
)
_REVERSAL = re.compile(
    r"(?i)\b(?:drop|stop|lift|scrap|revers|abandon|cancel|ditch|replac|withdr|undo|undid|overturn|leav|left|kill"
    r"|no longer|any ?more|g[ai]ve up|back(?:ed)? out|(?:mov|switch|migrat)\w* (?:away|off|from))"
)


def read_asking(text: str, present: int, zone: tzinfo) -> tuple[Asking, str] | None:
    """What is asked, and the words that name its subject. None if it is nothing that the graph holds."""
    frames = Tagger.load().read_question(text.replace("’", "'"))
    with_subject = [frame for frame in frames if frame.roles]
    if not with_subject:
        return None
    inner = max(with_subject, key=lambda frame: frame.confidence)
    outer = _outer(frames, inner)
    start, end = next(iter(inner.roles.values()))[0]
    rest = f"{text[:start]} it {text[end:]}".replace("’", "'")
    tense = _tense(rest)
    window = _window(rest, present, zone, tense)
    if window and tense is Tense.FORMER:
        tense = Tense.PAST
    act, via = (outer.act, inner.act) if outer else (inner.act, None)
    return Asking(act, via, tense, window, bool(_REVERSAL.search(text))), text[start:end]


def _outer(frames: list[Frame], inner: Frame) -> Frame | None:
    others = [frame for frame in frames if not frame.roles and frame.act != inner.act]
    return (
        others[0]
        if others and inner.act in ("blocker", "blocked", "needs", "users", "work", "holder")
        else None
    )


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
