"""Cuts an episode into stretches that a small model can read whole."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from reverie.language.passages import passages
from reverie.models.prompts import block
from reverie.sleep.extract.moves import Turn
from reverie.sleep.extract.own_words import turns_of
from reverie.store.episodes import Transcript

_STRETCH_CHARS = 1_800
_FRAMING_CHARS = 50  # what a line costs beyond its text


class Line(NamedTuple):
    """A message, or one passage of a long one."""

    turn: Turn
    start: int
    end: int

    @property
    def message_id(self) -> int:
        return self.turn.utterance.id

    @property
    def text(self) -> str:
        return " ".join(self.turn.text[self.start : self.end].split())


class Stretch(NamedTuple):
    """`earlier` is shown so that replies make sense, and was itself read in another stretch."""

    earlier: list[Line]
    own: list[Line]

    @property
    def lines(self) -> list[Line]:
        return self.earlier + self.own


def stretches_of(transcript: Transcript) -> list[Stretch]:
    """Only what people say for themselves is in them. A late reply changes the last one alone."""
    stretches: list[Stretch] = []
    room = 0
    for turn in turns_of(transcript):
        if turn.utterance.id in transcript.claims:
            continue
        for line in (Line(turn, start, end) for start, end in passages(turn.text)):
            if not line.text:
                continue
            if (size := len(line.text) + _FRAMING_CHARS) > room:
                earlier = [stretches[0].own[0], stretches[-1].own[-1]] if stretches else []
                stretches.append(Stretch(list(dict.fromkeys(earlier)), []))
                room = _STRETCH_CHARS
            stretches[-1].own.append(line)
            room -= size
    return stretches


def shown(lines: Sequence[Line]) -> str:
    return block(
        "messages",
        (
            {"message": number, "author": line.turn.utterance.author, "text": line.text}
            for number, line in enumerate(lines, 1)
        ),
    )


def message_ids(lines: Iterable[Line]) -> list[int]:
    return sorted({line.message_id for line in lines})
