"""The forms that a date takes in lower-case text, each a pattern and the function that reads it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from reverie.language.dates import periods
from reverie.language.dates import vocabulary as words
from reverie.language.dates.periods import Lean, Period, enclosing, one_day, shift


@dataclass(frozen=True)
class Viewpoint:
    """`today` fixes "tomorrow"; `pivot` and `lean` fix "friday", which in a range follows the other end."""

    today: date
    pivot: date
    lean: Lean

    def choose(self, candidates: Iterable[Period], which: str | None = None) -> Period | None:
        if which in ("last", "past"):
            return max((period for period in candidates if period.last < self.today), default=None)
        if which in ("next", "coming"):
            return min((period for period in candidates if period.first > self.today), default=None)
        return periods.nearest(candidates, self.pivot, self.lean)


Match = re.Match[str]
Reader = Callable[[Match, Viewpoint], Period | None]


@dataclass(frozen=True)
class Form:
    """A weak form, like "2022" or "3/14", is a date only after a word that announces one."""

    source: str
    read: Reader
    weak: bool

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        # The guards keep out pieces of ticket numbers, versions, paths, addresses and amounts.
        return re.compile(
            rf"\b(?<![#@$£€/.:=])(?:(?<!\w-)|(?<=mid-))(?:{self.source})(?![\w%@]|[./:]\w|[,-]\d)"
        )


FORMS: list[Form] = []


def _form(source: str, *, weak: bool = False) -> Callable[[Reader], Reader]:
    def register(read: Reader) -> Reader:
        FORMS.append(Form(source, read, weak))
        return read

    return register


def any_of(choices: Iterable[str]) -> str:
    return f"(?:{'|'.join(sorted(choices, key=len, reverse=True))})"


# What follows a date but not an adjective or a modal verb: "on the 2nd we ship", "on the 2nd attempt".
PHRASE_ENDS = (
    r"(?= *(?:$|\n|[^\w\s'’-])| +(?:-|(?:and|or|but|so|if|at|to|for|in|on|by|with|about|as|then|when|who|what"
    r"|which|why|how|i|we|you|they|he|she|it|the|is|was|were|did|now|instead|please|pls|too|not|latest"
    r"|because|until|till|through|after|before|eod|cob)\b))"
)
CLOCK = (
    rf"(?:[0-9]{{1,2}}(?::[0-9]{{2}})? ?[ap]m|[0-9]{{1,2}}:[0-9]{{2}}|{any_of(words.HOURS)}"
    r"|close of (?:business|play)|end of (?:the )?day)"
)
_WHICH = r"(?:(?:this )?(?P<which>this|next|last|past|coming) )?"
_WEEKDAY = rf"(?P<weekday>{any_of(words.WEEKDAYS)})"
_ON_WEEKDAY = rf"(?:{_WEEKDAY}\.?,? )?"
_MONTH = rf"(?P<month>{any_of(words.MONTHS)})"
_FULL_YEAR = r"(?:19|20)[0-9]{2}"
_YEAR = rf"(?:(?:\.?,? |,|-| of )(?P<year>{_FULL_YEAR}|(?:last|this|next) year))?"
_SUFFIX = r"(?:st|nd|rd|th)"
_DIGITS = r"[0-9]{1,2}"
_NTH = rf"(?:{_DIGITS}{_SUFFIX}|{any_of(words.ORDINALS)})"
_DAY = rf"(?P<day>{_DIGITS}{_SUFFIX}?)"
_UNTIL_DAY = rf"(?:(?: ?[-–] ?| to | and )(?P<until>{_DIGITS}{_SUFFIX}?))?"
_COUNT = rf"(?:a (?=couple|few))?(?P<count>[0-9]{{1,3}}|{any_of(words.COUNTS)})(?: of)?"
_UNIT = rf"(?P<unit>{any_of(words.UNITS)})"
_LENGTH = rf"{_COUNT} (?P<working>working |business )?{_UNIT}s?"
_STEPS = {"last": -1, "past": -1, "previous": -1, "next": 1, "coming": 1, "following": 1}


def _number(text: str) -> int:
    return words.ORDINALS.get(text) or words.COUNTS.get(text) or int(text.rstrip("stndrh"))


def _years(match: Match, view: Viewpoint) -> Iterable[int]:
    if not (year := match["year"]):
        return range(view.pivot.year - 4, view.pivot.year + 5)  # wide enough for 29 February
    if year.isdigit():
        return [int(year) + (2000 if len(year) == 2 else 0)]
    return [view.today.year + _STEPS.get(year.split()[0], 0)]


def _yearly(match: Match, view: Viewpoint, month: int, length: int) -> Period | None:
    candidates = [periods.months_from(year, month, length) for year in _years(match, view)]
    return view.choose(candidates, match["which"])


def _coming(day: date, weekday: str) -> date:
    return day + timedelta((words.WEEKDAYS[weekday] - day.weekday()) % 7)


def _moved(day: date, match: Match, direction: int) -> date:
    count, unit = direction * _number(match["count"]), words.UNITS[match["unit"]]
    if match["working"] and unit == "day":
        return periods.shift_working_days(day, count)
    return shift(day, count, unit)


@_form(
    rf"{_ON_WEEKDAY}(?P<year>{_FULL_YEAR})[-/](?P<month>{_DIGITS})[-/](?P<day>{_DIGITS})"
    r"(?:t[0-9:.]+[0-9](?:z|[+-][0-9:]+)?)?"
)
def _year_first(match: Match, view: Viewpoint) -> Period:
    return one_day(date(int(match["year"]), int(match["month"]), int(match["day"])))


@_form(rf"{_ON_WEEKDAY}(?P<a>{_DIGITS})[/.-](?P<b>{_DIGITS})[/.-](?P<year>{_FULL_YEAR})")
@_form(
    rf"{_ON_WEEKDAY}(?!24/7|1/[234]\b(?!/)|2/3\b(?!/)|3/4\b(?!/))"
    rf"(?P<a>{_DIGITS})/(?P<b>{_DIGITS})(?:/(?P<year>[0-9]{{2}}))?{PHRASE_ENDS}",
    weak=True,
)
def _numeric(match: Match, view: Viewpoint) -> Period | None:
    """Where day and month could be either way round, the nearer reading wins."""
    a, b = int(match["a"]), int(match["b"])
    readings = (reading for year in _years(match, view) for reading in ((year, a, b), (year, b, a)))
    return view.choose(periods.existing_days(readings))


@_form(rf"{_ON_WEEKDAY}(?:the )?{_DAY}{_UNTIL_DAY}(?: of | |-)?{_MONTH}{_YEAR}")
@_form(rf"{_ON_WEEKDAY}(?:the )?(?P<day>{_NTH})(?P<until>) of {_MONTH}{_YEAR}")
@_form(rf"{_ON_WEEKDAY}{_MONTH}\.? (?:the )?{_DAY}{_UNTIL_DAY}{_YEAR}")
@_form(rf"{_ON_WEEKDAY}{_MONTH} (?:the )?(?P<day>{_NTH})(?P<until>){_YEAR}{PHRASE_ENDS}")
def _day_and_month(match: Match, view: Viewpoint) -> Period | None:
    month, day = words.MONTHS[match["month"]], _number(match["day"])
    period = view.choose(periods.existing_days((year, month, day) for year in _years(match, view)))
    if period and match["until"]:
        return Period(period.first, period.first.replace(day=_number(match["until"])))
    return period


@_form(rf"{_WEEKDAY},? (?:the )?(?P<day>{_DIGITS}{_SUFFIX})")
@_form(rf"{_ON_WEEKDAY}the (?P<day>{_DIGITS}{_SUFFIX}){PHRASE_ENDS}")
@_form(rf"{_ON_WEEKDAY}(?!(?:the )?(?:first|second|third))(?:the )?(?P<day>{_NTH}){PHRASE_ENDS}", weak=True)
def _day_of_month(match: Match, view: Viewpoint) -> Period | None:
    months = (shift(view.pivot, step, "month") for step in range(-2, 3))
    days = periods.existing_days((month.year, month.month, _number(match["day"])) for month in months)
    on_weekday = [day for day in days if day.first.weekday() == words.WEEKDAYS.get(match["weekday"])]
    return view.choose(on_weekday or days)


@_form(rf"(?:the )?(?P<day>{_NTH}) of (?P<which>the|this|next|last) month")
def _day_of_relative_month(match: Match, view: Viewpoint) -> Period | None:
    steps = (-1, 0, 1) if match["which"] == "the" else (_STEPS.get(match["which"], 0),)
    months = (shift(view.today, step, "month") for step in steps)
    return view.choose(periods.existing_days((day.year, day.month, _number(match["day"])) for day in months))


@_form(rf"{_WHICH}{_MONTH}{_YEAR}")
def _month(match: Match, view: Viewpoint) -> Period | None:
    return _yearly(match, view, words.MONTHS[match["month"]], 1)


@_form(rf"{_WHICH}q(?P<quarter>[1-4]){_YEAR}")
@_form(rf"{_WHICH}(?:the )?(?P<quarter>{_NTH}) quarter{_YEAR}")
def _quarter(match: Match, view: Viewpoint) -> Period | None:
    return _yearly(match, view, 3 * _number(match["quarter"]) - 2, 3)


@_form(rf"{_WHICH}(?:the )?(?P<season>{any_of(words.SEASONS)}){_YEAR}(?(year)|(?(which)|{PHRASE_ENDS}))")
def _season(match: Match, view: Viewpoint) -> Period | None:
    return _yearly(match, view, words.SEASONS[match["season"]], 3)


@_form(rf"(?<!\bon )(?P<year>{_FULL_YEAR})(?:{PHRASE_ENDS}|(?! [a-z]*[b-hj-z]s\b| [kmg]b\b))", weak=True)
def _year(match: Match, view: Viewpoint) -> Period:
    return periods.months_from(int(match["year"]), 1, 12)


@_form(rf"{_WHICH}{_WEEKDAY}")
def _weekday(match: Match, view: Viewpoint) -> Period | None:
    """A bare "friday" is never today, and "next friday" is the one in next week."""
    which = match["which"]
    day = periods.weekday_in_week(view.today if which else view.pivot, words.WEEKDAYS[match["weekday"]])
    if which == "next":
        return one_day(shift(day, 1, "week"))
    days = (shift(day, step, "week") for step in (-1, 0, 1))
    if which == "this":
        return one_day(shift(day, int(view.lean == "future" and day < view.today), "week"))
    return view.choose((one_day(day) for day in days if day != view.pivot), which)


@_form(rf"{_WEEKDAY} week{PHRASE_ENDS}")
def _week_after_weekday(match: Match, view: Viewpoint) -> Period:
    return one_day(shift(_coming(view.today, match["weekday"]), 1, "week"))


@_form(rf"{_WEEKDAY},? (?:of )?(?P<which>this|next|last) week")
@_form(rf"(?P<which>this|next|last) week,? (?:on )?{_WEEKDAY}")
def _weekday_of_week(match: Match, view: Viewpoint) -> Period:
    week = shift(view.today, _STEPS.get(match["which"], 0), "week")
    return one_day(periods.weekday_in_week(week, words.WEEKDAYS[match["weekday"]]))


@_form(rf"(?:(?:the )?day (?P<beyond>after|before) )?(?P<name>{any_of(words.DAYS_AWAY)})")
def _named_day(match: Match, view: Viewpoint) -> Period:
    days = words.DAYS_AWAY[match["name"]] + {"after": 1, "before": -1}.get(match["beyond"], 0)
    return one_day(shift(view.today, days, "day"))


@_form(rf"this {any_of(words.TIMES_OF_DAY)}|last night|eod|close of (?:business|play)")
@_form(CLOCK, weak=True)
def _time_of_day(match: Match, view: Viewpoint) -> Period:
    return one_day(shift(view.today, -1 if match[0] == "last night" else 0, "day"))


@_form(rf"(?<!the )(?P<which>this|next|last) {_UNIT}(?! of\b)")
@_form(rf"(?:the |this )?(?P<which>previous|following|current) {_UNIT}")
def _relative_unit(match: Match, view: Viewpoint) -> Period:
    unit = words.UNITS[match["unit"]]
    return enclosing(shift(view.today, _STEPS.get(match["which"], 0), unit), unit)


@_form(rf"(?:the )?{_UNIT} (?P<which>after next|before last)")
def _unit_beyond(match: Match, view: Viewpoint) -> Period:
    unit = words.UNITS[match["unit"]]
    return enclosing(shift(view.today, 2 if match["which"] == "after next" else -2, unit), unit)


@_form(rf"(?:the )?weekend{PHRASE_ENDS}")
def _weekend(match: Match, view: Viewpoint) -> Period | None:
    return view.choose(enclosing(shift(view.pivot, step, "week"), "weekend") for step in (-1, 0))


@_form(rf"(?P<unit>{any_of(words.UNIT_ENDS)})")
@_form(r"(?:the )?end[ -]of[ -](?:the )?(?P<unit>week|month|quarter|year)")
@_form(r"(?P<unit>month|quarter|year)[ -]end" + PHRASE_ENDS)
def _end_of_unit(match: Match, view: Viewpoint) -> Period | None:
    unit = words.UNIT_ENDS.get(match["unit"], match["unit"])
    units = (enclosing(shift(view.today, step, unit), unit) for step in (-1, 0, 1))
    return view.choose(periods.part_of(period, "end") for period in units)


@_form(rf"(?:the |this )?(?P<which>past|last|next|coming) {_COUNT} {_UNIT}s")
@_form(rf"(?:the |this |(?=past|coming))(?P<which>past|last|next|coming) (?P<count>){_UNIT}(?! of\b)")
def _window(match: Match, view: Viewpoint) -> Period | None:
    unit = words.UNITS[match["unit"]]
    edge = shift(view.today, _STEPS[match["which"]] * _number(match["count"] or "1"), unit)
    if unit == "weekend" and not match["count"]:
        return view.choose((enclosing(day, unit) for day in (edge, view.today)), match["which"])
    return Period(min(edge, view.today), max(edge, view.today))


@_form(rf"{_LENGTH} (?:ago|back)")
def _ago(match: Match, view: Viewpoint) -> Period:
    return enclosing(_moved(view.today, match, -1), words.UNITS[match["unit"]])


@_form(rf"(?:in|within) {_LENGTH}(?:['’]s? time| time)?(?P<origin>)")
@_form(rf"{_LENGTH} (?:from|on) (?P<origin>now|today|tomorrow|{any_of(words.WEEKDAYS)})")
@_form(rf"\A{_LENGTH}\Z(?P<origin>)")
def _ahead(match: Match, view: Viewpoint) -> Period:
    origin = view.today + timedelta(words.DAYS_AWAY.get(match["origin"], 0))
    if match["origin"] in words.WEEKDAYS:
        origin = _coming(origin, match["origin"])
    return one_day(_moved(origin, match, 1))
