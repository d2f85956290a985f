"""Reads what a question asks of the graph: which relation, of what, and when."""

import re
from dataclasses import dataclass, replace
from datetime import tzinfo
from enum import StrEnum
from typing import NamedTuple

from reverie import moments
from reverie.language.dates import find_dates
from reverie.language.passages import Range
from reverie.language.patterns import Pattern
from reverie.models.tagger import Frame, Tagger
from reverie.recall.questions import forms, subject
from reverie.recall.questions.cues import Course, courses_in
from reverie.recall.questions.forms import Form


class Tense(StrEnum):
    PRESENT = "present"
    PAST = "past"
    FORMER = "former"  # the one before the present one
    FIRST = "first"
    EVER = "ever"
    FUTURE = "future"


@dataclass(frozen=True)
class Asking:
    """With `via`, the act applies to whatever that second act yields for the subject."""

    act: str
    via: str | None
    tense: Tense
    window: tuple[int, int] | None
    about_reversal: bool = False
    about_return: bool = False

    @property
    def course(self) -> Course | None:
        return Course.RESUMES if self.about_return else Course.ENDS if self.about_reversal else None


class Turn(NamedTuple):
    """A holder by whom the question tells the time: `side` is "before", "after" or "during"."""

    side: str
    person: str


class Asked(NamedTuple):
    """`subject` is the words that name what it is about, and `phrases` all others that might.

    A question for a list has no subject. `is_plain` says that it asks for its act in so many words.
    """

    asking: Asking
    subject: str
    phrases: list[str]
    is_plain: bool
    about_delay: bool
    turn: Turn | None


_HOPS = frozenset({"blocker", "blocked", "needs", "users", "work", "holder"})
HELD_UP = Pattern(
    r"(?i)\b(?:block|stuck|stall|delay|late(?:\W*$| (?:on|in|by|again)\b)|wait|h[eo]ld(?:ing)? up|on hold"
    r"|yet\b|slip|push(?:ed)? (?:back|out)"
    r"|postpon|behind\b|so long|overdue|(?:kept|keeping|stopp).* from\b|ha(?:s|ve)n't"
    r"|miss\w* (?:\w+ ){1,2}(?:date|dead))"
)
_TURN = Pattern(
    r"(?i)^\W*who.*?(?P<phrase> (?P<side>before|prior to|after(?<!look after)(?<!looks after)"
    r"(?<!looked after)"
    r"(?<!looking after)) (?P<person>(?!the |that|now|then|it\b)@?[^\W\d][\w'-]*(?: [^\W\d][\w'-]*)??)"
    r"(?: (?:did|left|had it|took (?:it )?over))?)\W*$"
)
_INHERITED = Pattern(
    r"(?i)^\W*who did (?P<person>\S+(?: \S+)?) (?:inherit|take over|get) (?P<what>.{1,100}) from\W*$"
)
_ASIDE = Pattern(r"(?i)(?<=\w),? (?:now|given|seeing) that .{1,100}$")
_THE_YEAR = Pattern(r"(?i) of the (?=(?:year|quarter|month|week)\W*$)")
_TENSES = {
    Tense.FIRST: r"\b(?:original(?:ly)?|initial(?:ly)?|first(?! \w+ of)|to begin with)\b",
    Tense.EVER: r"\b(?:over time|history|ever|owners|over the years)\b",
    Tense.FORMER: r"\b(?:previous(?:ly)?|former(?:ly)?|used to|before (?:that|now|then|it))\b|\bbefore\W*$",
    Tense.FUTURE: r"\b(?:will|won't|going to|taking (?:it )?over|the next|successor|replacing)\b|'ll\b",
    Tense.PRESENT: r"\b(?:is|are|am|do|does|has|have|now|current(?:ly)?|still|(?:who|what|when|how)'?s)\b",
    Tense.PAST: r"\b(?:was|were|did|had|got|went|held|kept|took|ran|led|made|stood|chose|wrote|built"
    r"|put|brought|\w{3,}ed)\b",
}


def read_question(text: str, present: int, zone: tzinfo) -> Asked | None:
    """None if it asks nothing that the graph holds."""
    text, turn = _ASIDE.sub("?", text).replace("’", "'"), None
    if inherited := _INHERITED.match(text):
        text = f"Who owned {inherited['what']} before {inherited['person']}?"
    dates = [(date.start, date.end) for date in find_dates(text, moments.to_day(present, zone), "past")]
    found = _TURN.match(text) if len(text) <= forms.LONGEST_FORM else None
    if found and not any(end > found.start("person") for _, end in dates):
        turn = Turn("after" if found["side"].lower() == "after" else "before", found["person"])
        text = text[: found.start("phrase")] + text[found.end("phrase") :]
    undated = text[: dates[-1][0]].rstrip() if dates and not text[dates[-1][1] :].strip("?.! ") else text
    undated += " due" * text[len(undated) :].lower().startswith(" due ")
    signals: list[Range] = []
    via = None
    if not (form := forms.fixed_form(undated)):
        frames = Tagger.load().read_question(text)
        signals = [(frame.start, frame.end) for frame in frames]
        form, via = _tagged(text, frames, signals, dates) if frames else (forms.untagged_form(undated), None)
    if not form:
        return None
    start, end = form.what or (0, 0)
    end = min(end, len(undated.rstrip())) if start < len(undated.rstrip()) else end
    rest = f"{text[:start]} it {text[end:]}"
    tense, window = (
        tense_and_window(rest, present, zone) if form.what else (Tense.PRESENT, _days(text, present, zone))
    )
    courses = courses_in(text)
    return Asked(
        Asking(form.act, via, tense, window, Course.ENDS in courses, Course.RESUMES in courses),
        text[start:end],
        subject.phrases(text, signals + dates),
        is_plain=bool(via) or forms.is_plain(form.act, text),
        about_delay=form.act == "reason" and bool(HELD_UP.search(text)),
        turn=Turn("during", form.who) if form.who else turn,
    )


def _tagged(
    text: str, frames: list[Frame], signals: list[Range], dates: list[Range]
) -> tuple[Form | None, str | None]:
    """The question's form, and the act that leads to its subject."""
    frames = [frame if _names_something(text, frame) else replace(frame, roles={}) for frame in frames]
    inner = max(frames, key=_likeness_to_inner)
    tagged = next(iter(inner.roles.values()), None)
    what = subject.completed(text, tagged[0], signals) if tagged else subject.leftover(text, signals + dates)
    act, via = inner.act, None
    outer = next((frame for frame in frames if not frame.roles and frame.act != inner.act), None)
    if outer and inner.act in _HOPS:
        # In "I need access to the CRM. Who owns it?" the first sentence only names the subject.
        act, via = outer.act, inner.act if outer.start < inner.start else None
    if not (what and (allowed := forms.checked(act, text))):
        return None, None
    if allowed == "reason":
        return Form(allowed, what), None
    return (allowed == "status" and forms.by_its_noun(text, what)) or Form(allowed, what), via


def tense_and_window(text: str, present: int, zone: tzinfo) -> tuple[Tense, tuple[int, int] | None]:
    """When a question asks about. Its subject must have been taken out, as a name may look like a date."""
    tense = tense_of(text)
    window = _window(text, present, zone, tense)
    return Tense.PAST if window and tense is Tense.FORMER else tense, window


def _names_something(text: str, frame: Frame) -> bool:
    return any(subject.phrases(text[start:end], []) for spans in frame.roles.values() for start, end in spans)


def _likeness_to_inner(frame: Frame) -> tuple[bool, bool, float]:
    """The frame that holds the subject. Where none does, a two-hop question's second comes last."""
    return "what" in frame.roles, bool(frame.roles), frame.confidence if frame.roles else frame.start


def tense_of(text: str) -> Tense:
    return next(
        (tense for tense, cue in _TENSES.items() if re.search(cue, text, re.IGNORECASE)), Tense.PRESENT
    )


def _days(text: str, present: int, zone: tzinfo) -> tuple[int, int] | None:
    """In which a list of deadlines falls."""
    for phrase in find_dates(text, moments.to_day(present, zone), "future"):
        first, last = moments.start_of(phrase.first, zone), moments.end_of(phrase.last, zone)
        return {"before": (present, first - 1), "by": (present, last)}.get(phrase.relation, (first, last))
    return None


def _window(text: str, present: int, zone: tzinfo, tense: Tense) -> tuple[int, int] | None:
    today = moments.to_day(present, zone)
    text = _THE_YEAR.sub(" of this ", text)
    phrase = next(iter(find_dates(text, today, "future" if tense is Tense.FUTURE else "past")), None)
    if phrase is None or (phrase.first <= today <= phrase.last and tense is Tense.PRESENT):
        return None
    first, last = moments.start_of(phrase.first, zone), moments.end_of(phrase.last, zone)
    if phrase.relation == "before":
        return first - 1, first - 1
    if phrase.relation == "after":
        return last, max(last, present)
    return (last, last) if phrase.relation == "by" or phrase.first == phrase.last else (first, last)
