"""Picks the few messages that are worth the tagger's time."""

from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from reverie.language.ngrams import NgramModel
from reverie.language.passages import sentences
from reverie.models.tagger import FILES
from reverie.sleep.extract.moves import OFFER_REACH, Move, Turn

MODEL = FILES / "gate.npz"
CUE = "cue"

# A short exchange costs little to read, and a busy room is mostly chatter.
LENIENT, STRICT = 0.04, 0.25

_OFFERS = frozenset({"ask", "whose", "propose", "pick"})
_DEPENDENT = frozenset({"yes", "no", "issue", "done"})  # these matter only beside another act
_POINTING = frozenset({"take", "hold", "ask", "due", "block", "need", "whose"})
_LOOK_BACK, _LOOK_AHEAD = 3, 2


def cue_strengths(texts: Sequence[str]) -> NDArray[np.float32]:
    """For each text, how likely its likeliest sentence is to hold an act."""
    if not texts:
        return np.empty(0, np.float32)
    cut = [[text[start:end] for start, end in sentences(text)] or [""] for text in texts]
    counts = np.fromiter(map(len, cut), np.int64)
    scores = _model().probabilities([sentence for text in cut for sentence in text])
    return np.maximum.reduceat(scores[:, _model().labels.index(CUE)], counts.cumsum() - counts)


def cued(episodes: Sequence[Sequence[Turn]]) -> list[set[int]]:
    """The indexes, in each episode, of the turns whose wording suggests an act."""
    texts = [turn.text for turns in episodes for turn in turns]
    strengths = iter(cue_strengths(texts).tolist())
    return [
        {turn.index for turn in turns if next(strengths) >= (STRICT if turn.is_in_crowd else LENIENT)}
        for turns in episodes
    ]


def is_busy(turns: Sequence[Turn]) -> bool:
    return bool(turns) and turns[0].is_in_crowd


def context(turns: Sequence[Turn], moves: Sequence[Move]) -> Iterable[int]:
    """The turns that may answer these moves, take them back, or name what they point at."""
    for move in moves:
        if move.act not in _DEPENDENT:
            index, ahead = move.turn.index, OFFER_REACH if move.act in _OFFERS else _LOOK_AHEAD
            yield from range(index + 1, min(index + 1 + ahead, len(turns)))
            if move.act in _POINTING and not move.frame.roles.keys() & {"task", "asset"}:
                yield from (0, *range(max(0, index - _LOOK_BACK), index))


@cache
def _model() -> NgramModel:
    return NgramModel.load(MODEL)
