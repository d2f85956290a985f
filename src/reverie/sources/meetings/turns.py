"""Dates a meeting, and joins its cues into turns."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, time, timedelta
from functools import cache
from itertools import pairwise
from pathlib import Path

from reverie.errors import InputError
from reverie.incoming import Channel, Message, Record
from reverie.sources.files import ZIP_MAGIC, File
from reverie.sources.keys import key_of, person_called
from reverie.sources.meetings import teams, vtt, zoom
from reverie.sources.meetings.cues import Cue
from reverie.sources.reader import EMPTY, DamageError, Options, Reader
from reverie.sources.times import time_in_name

_ZOOM_FOLDER = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2} [0-9]{2}\.[0-9]{2}\.[0-9]{2} .+")
_PAUSE = timedelta(seconds=60)
# A long turn is cut at the end of a sentence, so that a quote's time is near its words.
_LONG_TURN, _LONGEST_TURN = 1000, 4000
_DAY = timedelta(days=1)


def claims(file: File, head: bytes) -> bool:
    if file.suffix == ".md":  # a note that quotes a meeting
        return False
    if not head.startswith(ZIP_MAGIC):
        return bool(
            vtt.START.match(head) or zoom.layout(head[:4000].decode(errors="replace").replace("\r", "\n"))
        )
    if file.suffix != ".docx" and b"word/" not in head:
        return False
    with suppress(DamageError):  # `reader` reports it
        return bool(teams.read(file).cues)
    return True


def reader(files: Sequence[File], options: Options) -> Reader:
    """Among several files, a date that was given serves only those whose names have none."""
    starts = {}
    for file in files:
        named = time_in_name(file.stem) or time_in_name(_zoom_folder(file))
        if not (start := (options.date or named) if len(files) == 1 else (named or options.date)):
            raise InputError(
                f"{file.label} does not say when the meeting was: give --date, such as 2026-02-03 or "
                "2026-02-03T10:00, or put that date in the file's name."
            )
        starts[file] = start
    return Reader.of_each("meeting", files, lambda file: _records(file, starts[file]))


def _zoom_folder(file: File) -> str:
    """Zoom saves each meeting's files under the same names, in a folder named for its time and title."""
    name = Path(file.label).absolute().parent.name
    return name if _ZOOM_FOLDER.fullmatch(name) else ""


def _records(file: File, start: datetime) -> Iterator[Record]:
    head = file.head()
    read = teams.read if head.startswith(ZIP_MAGIC) else vtt.read if vtt.START.match(head) else zoom.read
    transcript = read(file)
    yield from transcript.skipped
    cues = [cue for cue in transcript.cues if cue.text]
    yield from [EMPTY] * (len(transcript.cues) - len(cues))
    if not cues:
        return
    # The day and the first words make a meeting the same one under any file name.
    key = key_of(start.date(), cues[0].offset, cues[0].text.split()[0], cues[0].speaker)
    meeting = Channel("meetings", key, _zoom_folder(file) or file.stem)
    channel = cache(lambda speaker, recipient: _direct(meeting, speaker, recipient) if recipient else meeting)
    if transcript.wall_clock:
        start = datetime.combine(start.date(), time.min, start.tzinfo)
        _carry_past_midnight(cues)
    uses: Counter[int] = Counter()
    for turn in cues if transcript.is_chat else _turns(cues):
        second = int(turn.offset.total_seconds())
        uses[second] += 1
        author = person_called(turn.speaker) if turn.speaker else None
        source_id = f"{key}/{second}.{uses[second]}"
        yield Message(
            channel(turn.speaker, turn.recipient), turn.text, source_id, author, start + turn.offset
        )


def _direct(meeting: Channel, *names: str) -> Channel:
    pair = sorted(names)
    return Channel(
        "meetings", key_of(meeting.key, *pair), ", ".join(pair), True, tuple(map(person_called, pair))
    )


def _carry_past_midnight(cues: list[Cue]) -> None:
    for previous, cue in pairwise(cues):
        cue.offset += _DAY * round((previous.offset - cue.offset) / _DAY)


def _turns(cues: list[Cue]) -> list[Cue]:
    """Joins a speaker's consecutive cues, and the pieces of an utterance that someone else talked over."""
    turns: list[Cue] = []
    by_utterance: dict[tuple[str | None, str], Cue] = {}
    previous = cues[0]
    for cue in cues:
        turn = by_utterance.get((cue.speaker, cue.utterance)) if cue.utterance else None
        if (
            turn is None
            and turns
            and turns[-1].speaker == cue.speaker
            and cue.offset - previous.offset < _PAUSE
        ):
            turn = turns[-1]
        if turn and len(turn.text) < (_LONG_TURN if turn.text.endswith((".", "?", "!")) else _LONGEST_TURN):
            turn.text += f" {cue.text}"
        else:
            turns.append(turn := replace(cue))
        if cue.utterance:
            by_utterance[cue.speaker, cue.utterance] = turn
        previous = cue
    return turns
