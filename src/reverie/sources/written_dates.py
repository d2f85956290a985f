"""Dates as people and spreadsheets write them. One that could be either of two days is never guessed."""

import re
from contextlib import suppress
from datetime import datetime, timedelta, timezone

from reverie.sources.reader import DamageError
from reverie.sources.times import read_time

_DAY_AND_MONTH = re.compile(r"(?<![0-9:./-])([0-9]{1,2})([-/.]) ?([0-9]{1,2})\2 ?(?:[0-9]{2}){1,2}\b")
# Whatever is missing from a date is taken from a default, so two defaults show that something is.
_DEFAULTS = (datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-02"))
_REMEDY = "write it as 2026-02-03 or 2026-02-03T10:15:00Z"


class DateColumn:
    """Dates written alike, so that 25/02/2026 among them shows how to read 03/02/2026."""

    def __init__(self) -> None:
        self._day_first: set[bool] = set()

    def note(self, written: str) -> None:
        if found := _DAY_AND_MONTH.search(written):
            if int(found[1]) > 12 or found[2] == ".":
                self._day_first.add(True)
            if int(found[3]) > 12:
                self._day_first.add(False)

    def read(self, written: str) -> datetime | None:
        with suppress(ValueError):
            return read_time(written)
        found = _DAY_AND_MONTH.search(written)
        if found and len(self._day_first) != 1 and int(found[1]) != int(found[3]):
            raise DamageError(
                f"has the date {found[0]}, in which day and month cannot be told apart: {_REMEDY}"
            )
        return _parse(written, day_first=bool(found) and True in self._day_first)


def _parse(written: str, *, day_first: bool) -> datetime:
    from dateutil.parser import parse

    with suppress(ValueError, ArithmeticError):
        first, second = (
            parse(written[:100], default=day, dayfirst=day_first, tzinfos=_zone) for day in _DEFAULTS
        )
        if first == second:
            return first
    raise DamageError(f"has a date that is incomplete or cannot be read: {_REMEDY}")


def _zone(name: str | None, offset: int | None) -> timezone | None:
    if name and offset is None:
        raise ValueError("abbreviations such as CST and IST each name several zones")
    return None if offset is None else timezone(timedelta(seconds=offset))
