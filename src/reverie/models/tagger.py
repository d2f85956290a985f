"""Finds frames in a message or a question: an act, the words that signal it, and its arguments.

The model is trained by `training/tagger`, whose README lists the acts and roles.
"""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import accumulate, chain, groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from reverie.language.passages import Range
from reverie.models.runtime import on_every_core, once, open_session

FILES = Path(__file__).with_name("tagger_files")

_WORD = re.compile(
    r"https?://\S+|(?<!\w):[a-z+-][\w+-]*:|[@#]?\w+(?:[-./]\w+)*|\n\s*|[^\s\ufe0f\U0001f3fb-\U0001f3ff]"
)
_STAND_INS = {"’": "'", "👍": ":+1:", "👌": ":ok_hand:", "👎": ":-1:", "✅": ":white_check_mark:", "→": "->"}
_LIST_JOINT = re.compile(r"(?i)\s*(?:[,&+/\n]|,? ?(?:and|plus|as well as)(?: also| on| by)?)[\s•*-]*")
# A wording may come in parts, a few words apart.
_JOINTS = dict.fromkeys(("choice", "old", "why"), re.compile(r"(?: [\w'’-]+){0,4} "))
_PIECES_PER_WORD = 6
_WINDOW_WORDS = 72
_SIGNAL = 0.3  # a word this likely to signal some act belongs to a frame

Scores = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Frame:
    """`start` and `end` enclose the signal. All ranges are character offsets, in text order.

    `confidence` is in the act, and `certainty` in each role.
    """

    act: str
    confidence: float
    start: int
    end: int
    roles: dict[str, list[Range]]
    certainty: dict[str, float] = field(default_factory=dict)


class _Argument(NamedTuple):
    start: int
    end: int
    certainty: float


class Tokens(NamedTuple):
    """The network's inputs. `firsts` is where each word starts in `ids`."""

    ids: list[int]
    shapes: list[int]
    firsts: list[int]


def split_words(text: str) -> list[Range]:
    """Names such as rate-limiter, PAY-88 or :tada: stay whole. A line break is a word."""
    return [word.span() for word in _WORD.finditer(text)]


class Vocabulary:
    """Turns words into tokens, the same way in training and in use."""

    SHAPES = 8

    def __init__(self, file: Path) -> None:
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(file)).compile()
        self._pieces = lru_cache(maxsize=1 << 16)(self._cut)
        self._opening, self._unknown, self._closing = self._tokenizer.encode("[UNK]", padding=None).ids

    def tokens(self, text: str, words: Sequence[Range]) -> Tokens:
        pieces = [self._pieces(text[start:end]) for start, end in words]
        shapes = ([_shape(text, word)] * len(cut) for word, cut in zip(words, pieces, strict=True))
        return Tokens(
            [self._opening, *chain.from_iterable(pieces), self._closing],
            [0, *chain.from_iterable(shapes), 0],
            list(accumulate(map(len, pieces[:-1]), initial=1)),
        )

    def _cut(self, word: str) -> list[int]:
        word = "¶" if word[0] == "\n" else "url" if "://" in word else _STAND_INS.get(word, word)
        ids = self._tokenizer.encode(word.encode(errors="replace").decode(), padding=None).ids
        return list(ids[1:-1][:_PIECES_PER_WORD]) or [self._unknown]


def _shape(text: str, word: Range) -> int:
    """What the uncased vocabulary loses: capitals, and whether a space comes before."""
    start, end = word
    letters = text[start:end]
    case = 0 if letters == letters.lower() else 1 if letters.istitle() else 2 if letters.isupper() else 3
    return case + 4 * (start > 0 and not text[start - 1].isspace())


class Tagger:
    def __init__(self, folder: Path) -> None:
        self._vocabulary = Vocabulary(folder / "tokenizer.json")
        self._session = open_session(folder / "model.onnx")
        labels = json.loads((folder / "labels.json").read_text("utf-8"))
        self._roles: list[str] = labels["roles"]
        self._acts: list[tuple[str, list[str]]] = list(labels["acts"].items())
        self._read_again = lru_cache(maxsize=512)(self._read)  # an episode is read whole whenever it grows

    @staticmethod
    @once
    def load() -> "Tagger":
        return Tagger(FILES)

    def read_question(self, text: str) -> list[Frame]:
        return self._read(text, is_question=True)

    def read_messages(self, texts: Sequence[str]) -> list[list[Frame]]:
        # One text a call: quantisation would make a text's scores depend on the others in its batch.
        return on_every_core(self._read_again, texts)

    def _read(self, text: str, *, is_question: bool = False) -> list[Frame]:
        frames: list[Frame] = []
        for words in _windows(text):
            given = self._vocabulary.tokens(text, words)._asdict() | {"is_question": [is_question]}
            inputs = {name: np.array([values], np.int64) for name, values in given.items()}
            acts, signals, tags = self._session.run(None, inputs)
            frames += _distinct(
                self._frames(text, words, acts, dict(zip(signals.tolist(), tags, strict=True)))
            )
        return frames

    def _frames(
        self, text: str, words: list[Range], acts: Scores, tags: dict[int, Scores]
    ) -> Iterator[Frame]:
        """`acts` scores each word, "no act" first. `tags` scores every word's role, for each signal."""
        signalling = acts[:, 0] < 1 - _SIGNAL
        labels = np.where(signalling, acts[:, 1:].argmax(1) + 1, 0).tolist()
        for label, group in groupby(range(len(words)), labels.__getitem__):
            if label:
                run = list(group)
                name, allowed = self._acts[label - 1]
                weights = acts[run, label]
                scores = np.average([tags[word] for word in run], axis=0, weights=weights)
                found = {
                    role: _likeliest_list(text, arguments, _JOINTS.get(role, _LIST_JOINT))
                    for role, arguments in self._arguments(words, scores, allowed).items()
                }
                roles = {role: [(each.start, each.end) for each in found[role]] for role in found}
                certainty = {role: min(each.certainty for each in found[role]) for role in found}
                yield Frame(name, float(weights.max()), words[run[0]][0], words[run[-1]][1], roles, certainty)

    def _arguments(
        self, words: list[Range], scores: Scores, allowed: list[str]
    ) -> dict[str, list[_Argument]]:
        """Tag 0 is no role; role n begins with tag 2n + 1 and goes on with 2n + 2."""
        numbers = [self._roles.index(role) for role in allowed]
        scores = scores[:, [0, *(2 * number + step for number in numbers for step in (1, 2))]]
        outside = np.exp(scores[:, 0] - np.logaddexp.reduce(scores, axis=1)).tolist()
        roles: dict[str, list[_Argument]] = {}
        for (start, end), tag, doubt in zip(words, _best_tags(scores), outside, strict=True):
            if tag:
                found = roles.setdefault(allowed[(tag - 1) // 2], [])
                begun = _Argument(start, end, 0) if tag % 2 else found.pop()
                found.append(_Argument(begun.start, end, max(begun.certainty, 1 - doubt)))
        return roles


def _likeliest_list(text: str, arguments: list[_Argument], joint: re.Pattern[str]) -> list[_Argument]:
    """A role repeats only in a list. Of rivals for it that stand apart, one is a slip."""
    lists = [[arguments[0]]]
    for argument in arguments[1:]:
        if joint.fullmatch(text, lists[-1][-1].end, argument.start):
            lists[-1].append(argument)
        else:
            lists.append([argument])
    best = max(lists, key=lambda items: max(item.certainty for item in items))
    if len(best) == 2 and text[best[0].end : best[1].start].strip() == ",":  # two clauses, not a list
        return [max(best, key=lambda item: item.certainty)]
    return best


def _distinct(frames: Iterable[Frame]) -> list[Frame]:
    """A signal may come in parts, as in "moving the launch to Friday". They make one frame."""
    kept: list[Frame] = []
    for frame in frames:
        if kept and frame.roles and (frame.act, frame.roles) == (kept[-1].act, kept[-1].roles):
            kept[-1] = max(kept[-1], frame, key=lambda part: part.confidence)
        else:
            kept.append(frame)
    return kept


def _best_tags(scores: Scores) -> list[int]:
    """The likeliest tags in which every argument has a beginning (Viterbi)."""
    count = scores.shape[1]
    moves = np.zeros((count, count), np.float32)
    for inside in range(2, count, 2):
        moves[:, inside] = -np.inf
        moves[inside - 1 : inside + 1, inside] = 0
    best, origins = moves[0] + scores[0], []
    for row in scores[1:]:
        options = best[:, None] + moves
        origins.append(options.argmax(0))
        best = options.max(0) + row
    tags = [int(best.argmax())]
    for origin in reversed(origins):
        tags.append(int(origin[tags[-1]]))
    return tags[::-1]


def _windows(text: str) -> Iterator[list[Range]]:
    """All the words, in runs no longer than those trained on, cut after a sentence where one ends."""
    words, start = split_words(text), 0
    while start < len(words):
        end = start + _WINDOW_WORDS
        if end < len(words):
            cuts = range(end, start + _WINDOW_WORDS // 4, -1)
            end = next((cut for cut in cuts if text[words[cut - 1][0]] in ".!?\n"), end)
        yield words[start:end]
        start = end
