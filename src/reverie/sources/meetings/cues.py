"""What each layout of a transcript is read into."""

from dataclasses import dataclass, field
from datetime import timedelta

from reverie.incoming import Skipped

CLOCK = r"(?:[0-9]{1,3}:)?[0-9]{1,2}:[0-9]{1,2}"


@dataclass(slots=True)
class Cue:
    """`utterance` is shared by the pieces of one, and `recipient` is set for a direct message."""

    offset: timedelta
    speaker: str | None
    text: str
    utterance: str | None = None
    recipient: str | None = None


@dataclass(slots=True)
class Transcript:
    """With `wall_clock`, offsets count from midnight instead of from the start of the meeting."""

    cues: list[Cue] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    wall_clock: bool = False
    is_chat: bool = False


def offset(clock: str) -> timedelta:
    seconds, minutes, hours, *_ = (*map(int, reversed(clock.split(":"))), 0)
    return timedelta(hours=hours, minutes=minutes, seconds=seconds)
