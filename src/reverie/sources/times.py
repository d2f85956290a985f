"""Times as exports write them: in fields, and in the names of files."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time
from decimal import Decimal
from typing import Annotated

from pydantic import PlainValidator

from reverie import moments
from reverie.moments import When

_UNIX_TIME = re.compile(r"[0-9]{9,13}(?:\.[0-9]+)?")
_EARLIEST_UNIX_TIME = 10**8  # 1973: a smaller number is more likely a year, or a date such as 20260203
_MILLISECONDS_FROM = 10**11
_IN_NAME = re.compile(
    r"""(?P<utc>GMT)?(?<![0-9])
    (?P<year>(?:19|20)[0-9]{2})(?P<mark>[-_.]?)(?P<month>[0-9]{2})(?P=mark)(?P<day>[0-9]{2})
    (?:[-_T\ ](?P<hour>[0-9]{2})[-_.:]?(?P<minute>[0-9]{2})(?:[-_.:]?(?P<second>[0-9]{2}))?)?(?![0-9])""",
    re.VERBOSE,
)


def read_time(value: object) -> datetime | None:
    if value is None or isinstance(value, datetime):
        return value
    if value == "":
        return None
    if isinstance(value, Decimal) or (
        isinstance(value, str) and _UNIX_TIME.fullmatch(value := value.strip())
    ):
        value = float(value)
    with suppress(ValueError, OverflowError, OSError):
        if isinstance(value, str):
            return datetime.fromisoformat(value)
        if isinstance(value, int | float) and value >= _EARLIEST_UNIX_TIME:
            return datetime.fromtimestamp(value / 1000 if value >= _MILLISECONDS_FROM else value, UTC)
    raise ValueError("should be an ISO 8601 time such as 2026-02-03T10:15:00Z, or a number of Unix seconds")


Time = Annotated[datetime | None, PlainValidator(read_time)]


def given_time(when: When) -> datetime:
    """Keeps a time without a zone as it is, since only the store knows the group's."""
    moments.start_of(when, UTC)  # refuses what is not a date
    return datetime.fromisoformat(str(when).strip())


def time_in_name(name: str) -> datetime | None:
    """Only a date that starts with its year counts: 03-02-2026 could be either of two days."""
    for found in _IN_NAME.finditer(name):
        year, month, day, *clock = (
            int(found[part] or 0) for part in ("year", "month", "day", "hour", "minute", "second")
        )
        with suppress(ValueError):
            hour, minute, second = clock
            zone = UTC if found["utc"] else None
            return datetime.combine(date(year, month, day), time(hour, minute, second), zone)
    return None
