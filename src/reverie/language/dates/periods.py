"""Calendar arithmetic on runs of days. Weeks start on Monday."""

from calendar import FRIDAY, SATURDAY, SUNDAY, monthrange
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from typing import Literal, NamedTuple

Lean = Literal["past", "future"]
Part = Literal["start", "middle", "end"]

_DAYS_IN = {"day": 1, "week": 7, "weekend": 7, "fortnight": 14}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}


class Period(NamedTuple):
    first: date
    last: date

    @property
    def is_week(self) -> bool:
        return self.last.weekday() == SUNDAY and (self.last - self.first).days == 6


def one_day(day: date) -> Period:
    return Period(day, day)


def days_from(first: date, count: int) -> Period:
    return Period(first, first + timedelta(count - 1))


def months_from(year: int, month: int, count: int = 1) -> Period:
    first = date(year, month, 1)
    return Period(first, shift(first, count, "month") - timedelta(1))


def existing_days(candidates: Iterable[tuple[int, int, int]]) -> list[Period]:
    """Those of the (year, month, day) triples that the calendar has."""
    days = []
    for candidate in candidates:
        with suppress(ValueError):
            days.append(one_day(date(*candidate)))
    return days


def weekday_in_week(day: date, weekday: int) -> date:
    return day + timedelta(weekday - day.weekday())


def shift(day: date, count: int, unit: str) -> date:
    if unit in _DAYS_IN:
        return day + timedelta(count * _DAYS_IN[unit])
    year, month = divmod(day.year * 12 + day.month - 1 + count * _MONTHS_IN[unit], 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def shift_working_days(day: date, count: int) -> date:
    step = timedelta(1 if count > 0 else -1)
    for _ in range(abs(count)):
        day += step
        while day.weekday() > FRIDAY:
            day += step
    return day


def enclosing(day: date, unit: str) -> Period:
    """The calendar unit around a day. A weekend is the one that ends the day's week."""
    if unit == "day":
        return one_day(day)
    if unit == "weekend":
        return days_from(weekday_in_week(day, SATURDAY), 2)
    if months := _MONTHS_IN.get(unit):
        return months_from(day.year, day.month - (day.month - 1) % months, months)
    return days_from(weekday_in_week(day, 0), 7)


def part_of(period: Period, part: Part) -> Period:
    """About a third of a period. Of a week, only the working days count."""
    first, last = period
    if period.is_week:
        return days_from(first + timedelta({"start": 0, "middle": 2, "end": 3}[part]), 2)
    length = (last - first).days + 1
    if length < 3:
        return one_day(first if part == "start" else last)
    third = 10 if 28 <= length <= 31 else length // 3
    if part == "end":
        return Period(first + timedelta(2 * third), last)
    return days_from(first + timedelta(third if part == "middle" else 0), third)


def nearest(periods: Iterable[Period], day: date, lean: Lean) -> Period | None:
    """The period around a day or the closest on the leaning side; failing that, the closest on the other."""
    ordered = sorted(periods, reverse=lean == "past")
    for period in ordered:
        if period.first <= day if lean == "past" else period.last >= day:
            return period
    return ordered[-1] if ordered else None
