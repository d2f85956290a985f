"""Finds the words that name what a question is about. The tagger's span may be cut short, or missing."""

import re
from collections.abc import Sequence
from itertools import groupby

from reverie.graph.names import KINDS_OF_ASSET
from reverie.language.passages import Range
from reverie.language.terms import STOP_WORDS, stem

_WORD = re.compile(r"\w+(?:[-./']\w+)*|[,:;?!.]")
_VERBS = frozenset({"is", "are", "was", "were", "has", "have", "keeps", "seems"})


def completed(text: str, span: Range, signals: Sequence[Range]) -> Range:
    """Runs on through "the move to" or "the reminder" to the "HERE" or "service" that follows."""
    start, end = span
    for word in _WORD.finditer(text, end):
        is_dangling = _is_filler(text[start:end].split()[-1])
        if _is_break(word, signals) or not (is_dangling or stem(word[0].lower()) in KINDS_OF_ASSET):
            break
        end = word.end()
    return start, end


def leftover(text: str, taken: Sequence[Range]) -> Range | None:
    """The longest stretch that is neither the question's frame nor its date."""
    stretches = [
        [word for word in run if not _is_filler(word[0])]
        for is_break, run in groupby(_WORD.finditer(text), lambda word: _is_break(word, taken))
        if not is_break
    ]
    longest = max(reversed(stretches), key=len, default=None)
    return (longest[0].start(), longest[-1].end()) if longest else None


def phrases(text: str, taken: Sequence[Range]) -> list[str]:
    """Each unbroken run of telling words, then each without its first: "the database checkout uses"."""
    runs = groupby(_WORD.finditer(text), lambda word: _is_break(word, taken) or _is_filler(word[0]))
    found = [[word[0] for word in run] for is_gap, run in runs if not is_gap]
    return [" ".join(run[skip:]) for skip in (0, 1) for run in found if run[skip:]]


def _is_break(word: re.Match[str], taken: Sequence[Range]) -> bool:
    is_taken = any(start < word.end() and word.start() < end for start, end in taken)
    return is_taken or word[0] in _VERBS or not word[0][0].isalnum()


def _is_filler(word: str) -> bool:
    """A stop word in capitals is a name: IT, HERE."""
    return word.lower().partition("'")[0] in STOP_WORDS and not (word[1:] and word.isupper())
