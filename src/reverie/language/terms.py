"""Turns text into the terms that keyword search matches, in any script."""

import re
import threading
import unicodedata
from functools import lru_cache
from itertools import chain

import Stemmer

STOP_WORDS = frozenset(
    """a about after again all also am an and any anyone are as at be been before being both but by can
    could d did do does doing don for from had has have having he her here hers him his how i if in into
    is it its just ll m me more most my of on or other our ours out over re s she should so some such t
    than that the their them then there these they this those to too up us ve very was we were what when
    where which while who whom whose why will with would you your""".split()  # noqa: SIM905  # a list would fill 110 lines
)
_LONGEST_TERM = 64

# These scripts put no space between words, or glue particles to them, so pairs of characters stand in.
_UNSPACED = "\u0e00-\u0eff\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7a3"
_RUN = re.compile(rf"([{_UNSPACED}]+)|((?:[^\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+)")
_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u0652\u00ad\u200b-\u200d]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})|(?<=[a-z]{2})(?=[A-Z]{2})")
_CONTRACTION = re.compile(r"['’](?:s|d|m|t|ll|re|ve)\b", re.IGNORECASE)
_COMPOUND = re.compile(r"(?<![^\W_])[^\W_]++(?:[-_.][^\W_]+)+")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})

_threads = threading.local()


def terms(text: str) -> list[str]:
    """Every term of a text, with repeats and stop words. Terms hold no ASCII punctuation or space."""
    return list(chain.from_iterable(map(_token_terms, text.split())))


def words(text: str) -> list[str]:
    """A text's words in lower case, without accents and not stemmed. Identifiers come apart."""
    return [_fold(run[0]) for run in _RUN.finditer(_HUMP.sub(" ", _plain(text)))]


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS]


def stem(word: str) -> str:
    if not hasattr(_threads, "stemmer"):  # a stemmer is not thread-safe
        _threads.stemmer = Stemmer.Stemmer("english", 0)
    stemmed: str = _threads.stemmer.stemWord(word[:_LONGEST_TERM])
    return stemmed


STOP_TERMS = frozenset(map(stem, STOP_WORDS))


def _token_terms(token: str) -> tuple[str, ...]:
    return _cached_terms(token) if len(token) <= _LONGEST_TERM else _analyse(token)


def _analyse(token: str) -> tuple[str, ...]:
    token = _plain(token)
    found: list[str] = []
    for unspaced, spaced in _RUN.findall(token):
        if unspaced:
            found += _grams(unspaced)
        else:
            humps = _HUMP.split(spaced)
            found += (stem(_fold(word)) for word in ([*humps, spaced] if humps[1:] else humps))
    # Joined up as well, so that OPS-73 outranks OPS-37 beside a 73, and "wifi" finds "wi-fi".
    joined = (re.sub("[-_.]", "", compound) for compound in _COMPOUND.findall(token))
    return (*found, *(stem(_fold(word)) for word in joined if word.isascii()))


_cached_terms = lru_cache(maxsize=1 << 16)(_analyse)


def _grams(run: str) -> list[str]:
    pairs = [run[index : index + 2] for index in range(len(run) - 1)]
    ideographs = [character for character in run if "\u3400" <= character <= "\u9fff"]
    return pairs + (ideographs or [run[0]])  # a word of one character is found too


def _plain(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    return _CONTRACTION.sub("", text)


def _fold(word: str) -> str:
    return word.lower() if word.isascii() else word.casefold().translate(_PLAIN_LETTERS)
