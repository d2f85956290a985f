"""Times as they are stored and compared: whole microseconds since 1970, in UTC."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo

from reverie.errors import InputError

UNDATED = 2**62  # sorts after every real time
SECOND = 1_000_000
DAY = 86_400 * SECOND

When = datetime | date | str

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def now() -> int:
    return from_datetime(datetime.now(UTC), UTC)


def from_datetime(at: datetime | None, zone: tzinfo) -> int:
    """A time without a zone is read in `zone`."""
    if at is None:
        return UNDATED
    return ((at if at.tzinfo else at.replace(tzinfo=zone)) - _EPOCH) // _MICROSECOND


def to_datetime(moment: int | None) -> datetime | None:
    return None if moment is None or abs(moment) == UNDATED else _EPOCH + moment * _MICROSECOND


def to_day(moment: int, zone: tzinfo) -> date:
    return (_EPOCH + moment * _MICROSECOND).astimezone(zone).date()


def start_of(when: When, zone: tzinfo) -> int:
    """The first instant of a day, or the given time itself."""
    return _read(when, time.min, zone)


def end_of(when: When, zone: tzinfo) -> int:
    """The last instant of a day, or the given time itself."""
    return _read(when, time.max, zone)


def present(as_of: When | None, zone: tzinfo) -> int:
    """The present as a question sees it."""
    return now() if as_of is None else end_of(as_of, zone)


def is_plausible(moment: int) -> bool:
    """Years outside 1000 to 9000 are placeholders or damage, and overflow when dates are added to them."""
    return moment == UNDATED or -970 * 365 * DAY < moment < 7030 * 365 * DAY


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise InputError(f"{name!r} is not a time zone: use a name such as Europe/Berlin.") from None


def _read(when: When, time_of_day: time, zone: tzinfo) -> int:
    try:
        if isinstance(when, str):
            when = when.strip()
            when = datetime.fromisoformat(when) if len(when) > len("YYYY-MM-DD") else date.fromisoformat(when)
        moment = from_datetime(
            when if isinstance(when, datetime) else datetime.combine(when, time_of_day), zone
        )
    except (ValueError, TypeError):
        moment = None
    if moment is None or not is_plausible(moment):
        raise InputError(
            f"{str(when)!r} is not a usable date: write it as 2026-03-14 or 2026-03-14T09:30:00Z."
        )
    return moment
