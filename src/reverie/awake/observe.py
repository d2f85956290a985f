"""Says what an episode is for, how much it matters and what it is about, without a language model."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache
from itertools import accumulate, chain, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from reverie.language.ngrams import NgramModel
from reverie.language.passages import sentences
from reverie.language.terms import STOP_WORDS

PROVIDER = "ngrams"
WEIGHTS = Path(__file__).with_name("intents.npz")


class Intent(StrEnum):
    DECISION = "decision"
    BLOCKER = "blocker"
    ASSIGNMENT = "assignment"
    STATUS_REQUEST = "status_request"
    PROPOSAL = "proposal"
    UPDATE = "update"
    OTHER = "other"


@dataclass(frozen=True)
class Observation:
    """`summary` is a slice of a message. `tags` are the intents held, strongest first, then key words."""

    intent: Intent
    salience: float
    summary: str
    mentions: tuple[str, ...]
    tags: tuple[str, ...]


# The salience of an episode that surely holds this intent and no other. An outcome outranks what led to it.
_WORTH = {
    Intent.DECISION: 0.85,
    Intent.BLOCKER: 0.75,
    Intent.ASSIGNMENT: 0.65,
    Intent.UPDATE: 0.5,
    Intent.PROPOSAL: 0.45,
    Intent.STATUS_REQUEST: 0.35,
}
_STATEMENT_CHARS = 200
_TELLING_CHARS = 60
_MOST_MENTIONS = 12
_MOST_KEY_WORDS = 4
_FILLER_WORDS = 200

_NOT_PROSE = re.compile(r"\[[a-z_ -]{1,24}:[^\]\s]{1,200}\]|(?:https?://|\]\()\S+|```.*?```", re.DOTALL)
_NAME = re.compile(
    r"""(?<![\w@.:/`-]) (?:
        `(?P<code> [^`\s]{2,60} )`
      | (?P<exact> [A-Z][A-Z0-9]{1,9}-\d{1,7}
                | [a-z]++ (?: [A-Z][a-z] | _[a-z] | \.[a-z]{2} ) [\w.]{0,50} ) \b
      | (?P<phrase> (?: @\w | [A-ZÀ-ÖØ-Þ]\w ) (?: [.-]?\w ){0,40}+
                   (?: [ ][A-ZÀ-ÖØ-Þ]\w{1,40}+ ){0,3} ) \b (?!['’]t)
    )""",
    re.VERBOSE,
)
_CALENDAR = re.compile(
    r"(mon|tues|wednes|thurs|fri|satur|sun)day|mon|tue|wed|thu|fri|january|february|march|april|may|june|july"
    r"|august|september|october|november|december"
)
_INFLECTED = re.compile(r"[a-z]{4,}(?:ing|ed|ly)")
_KEY_WORD = re.compile(r"(?<![\w@'’])[^\W\d_]{3,24}(?![\w'’])")


def observe(episodes: Sequence[Sequence[str]]) -> list[Observation]:
    """An observation for each episode, given as its messages' texts. Quickest in batches."""
    statements = list(map(_statements, episodes))
    chances = _chances(list(chain.from_iterable(statements)))
    bounds = pairwise(accumulate(map(len, statements), initial=0))
    return [
        _observation(texts, said, chances[start:end])
        for texts, said, (start, end) in zip(episodes, statements, bounds, strict=True)
    ]


def intents_in(texts: Sequence[str]) -> list[Intent]:
    """Every intent that a conversation holds, strongest first; none for small talk."""
    said = _statements(texts)
    return _present(_peaks(_chances(said)), len(said))


def _observation(texts: Sequence[str], said: list[str], chances: NDArray[np.float32]) -> Observation:
    peaks = _peaks(chances)
    intents = _present(peaks, len(said))
    intent = intents[0] if intents else Intent.OTHER
    summary = _summary(said, chances, intent)
    prose = _NOT_PROSE.sub("\n", "\n".join(texts))
    return Observation(
        intent=intent,
        salience=round(1 - math.prod(1 - _WORTH[each] * peak**2 for each, peak in peaks.items()), 3),
        summary=summary,
        mentions=tuple(name for name, _ in Counter(_names(prose)).most_common(_MOST_MENTIONS)),
        tags=(*(each.value for each in intents), *_key_words(summary, prose.lower())),
    )


@cache
def _model() -> NgramModel:
    return NgramModel.load(WEIGHTS)


def _statements(texts: Sequence[str]) -> list[str]:
    """Short messages whole, and long ones by the sentence, so that one sentence is not lost among many."""
    said = []
    for text in texts:
        if len(text) <= _STATEMENT_CHARS:
            said.append(text)
        else:
            said += (_clipped(text[start:end]) for start, end in sentences(text))
    return said


def _clipped(sentence: str) -> str:
    return sentence if len(sentence) <= _STATEMENT_CHARS else sentence[:_STATEMENT_CHARS].rsplit(" ", 1)[0]


def _chances(said: list[str]) -> NDArray[np.float32]:
    """A row a statement, and a column for each intent of _WORTH."""
    model = _model()
    return model.probabilities(said)[:, [model.labels.index(intent) for intent in _WORTH]]


def _peaks(chances: NDArray[np.float32]) -> dict[Intent, float]:
    return dict(zip(_WORTH, chances.max(axis=0, initial=0).tolist(), strict=True))


def _present(peaks: dict[Intent, float], statements: int) -> list[Intent]:
    # Among many statements one will look like a decision by chance, so the bar rises with their number.
    bar = 1 - 0.6 * max(statements, 1) ** -0.2
    present = [intent for intent, peak in peaks.items() if peak >= bar]
    return sorted(present, key=lambda intent: -_WORTH[intent] * peaks[intent])


def _summary(said: list[str], chances: NDArray[np.float32], intent: Intent) -> str:
    """The statement that best shows the intent, preferring one long enough to say what it is about."""
    if not said:
        return ""
    fit = chances.sum(axis=1) if intent is Intent.OTHER else chances[:, list(_WORTH).index(intent)]
    return said[(fit * np.minimum(list(map(len, said)), _TELLING_CHARS)).argmax()].strip()


def _names(prose: str) -> Iterator[str]:
    for match in _NAME.finditer(prose):
        if not (phrase := match["phrase"]):
            yield match["code"] or match["exact"]
            continue
        before = prose[max(match.start() - 2, 0) : match.start()]
        if name := _proper_part(phrase, opens_sentence=not (before[:1].isalnum() and before[1:] == " ")):
            yield name


@lru_cache(maxsize=1 << 14)
def _proper_part(phrase: str, *, opens_sentence: bool) -> str:
    """A run of capitalised words, less those whose capital has another cause: "Thanks Ana" names Ana."""
    first, *rest = phrase.split()
    if first.startswith("@"):
        return " ".join([first, *(word for word in rest[:1] if not _is_ordinary(word))])
    kept = rest if opens_sentence and _is_ordinary(first) else [first, *rest]
    quiet = (word for word in kept if not (word.isupper() and _is_ordinary(word)))
    return " ".join(word for word in quiet if not _is_never_a_name(word.lower()))


def _is_ordinary(word: str) -> bool:
    vocabulary, word = _model().vocabulary, word.lower()
    return vocabulary.rank(word) < vocabulary.size or bool(_INFLECTED.fullmatch(word))


def _is_never_a_name(word: str) -> bool:
    return word in STOP_WORDS or bool(_CALENDAR.fullmatch(word))


def _key_words(summary: str, prose: str) -> list[str]:
    """The summary's rarer words, those that the episode repeats first."""
    words = dict.fromkeys(_KEY_WORD.findall(_NOT_PROSE.sub(" ", summary).lower()))
    weights = {word: prose.count(word) * rarity for word in words if (rarity := _rarity(word))}
    return sorted(weights, key=lambda word: -weights[word])[:_MOST_KEY_WORDS]


@lru_cache(maxsize=1 << 14)
def _rarity(word: str) -> float:
    """0 for a word that is no use as a tag, or that would pass for an intent."""
    if _is_never_a_name(word) or word in _model().labels:
        return 0
    return max(math.log(_model().vocabulary.rank(word) / _FILLER_WORDS), 0)
