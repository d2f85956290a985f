"""Quick looks at a text's words, which spare most texts the full grammar."""

import re
from collections.abc import Iterable
from string import ascii_letters, digits

from reverie.language.dates import vocabulary as words


def _encoded(*groups: Iterable[str]) -> frozenset[bytes]:
    return frozenset(word.encode() for group in groups for word in group)


# Translating bytes lowers the case, blanks punctuation and turns each digit into 0, all in one pass.
_KEPT = dict(zip(ascii_letters + digits, ascii_letters.lower() + "0" * 10, strict=True))
_FOLD = bytes(ord(_KEPT.get(chr(byte), " ")) for byte in range(256))

_AMBIGUOUS = _encoded(words.AMBIGUOUS)
_TIME_WORDS = (
    _encoded(words.MONTHS, words.WEEKDAYS, words.SEASONS, words.DAYS_AWAY, words.TIMES_OF_DAY, words.HOURS)
    | _encoded(words.UNITS, (f"{unit}s" for unit in words.UNITS), words.UNIT_ENDS)
    | _encoded(f"{day}s" for day in words.WEEKDAYS if day.endswith("day"))
    | _encoded(("ago", "recently", "lately", "hours", "midweek", "0moro", "0am", "00am", "0pm", "00pm"))
) - _AMBIGUOUS
_DOUBTFUL = _AMBIGUOUS | _encoded(
    ("0000", "q0"), (f"{n}{end}" for n in ("0", "00") for end in ("st", "nd", "rd", "th"))
)
_HINTS = _TIME_WORDS | _DOUBTFUL | _encoded(words.ORDINALS, ("business", "play"))
_MONTH = "|".join(words.MONTHS)
_CONFIRMATION = re.compile(
    r"\b(?:(?:in|on|by|of|since|until|till|before|after|during|from|due|last|next|this|early|mid|late)[ -]"
    rf"(?:(?:19|20)\d\d|{'|'.join(sorted(words.AMBIGUOUS))}|the \d\d?(?:st|nd|rd|th))"
    rf"|(?:{_MONTH})\.? \d+(?:st|nd|rd|th)?|\d\d?(?:st|nd|rd|th)? (?:of )?(?:{_MONTH})"
    r"|\d{4}-\d\d-\d\d\w*|\d\d?[/.]\d\d?[/.]\d{4}|q[1-4])\b"
)
_NUMERIC_HINT = re.compile(r"\d(?:/\d|:\d\d| [ap]m)", re.IGNORECASE)


def _tokens(text: str) -> list[bytes]:
    return text.encode("ascii", "replace").translate(_FOLD).split()


def mentions_time(text: str) -> bool:
    """Whether a text speaks of a time or a length of time. Looser than `find_dates`, and far cheaper."""
    tokens = _tokens(text)
    if not _TIME_WORDS.isdisjoint(tokens):
        return True
    return not _DOUBTFUL.isdisjoint(tokens) and _CONFIRMATION.search(text.lower()) is not None


def may_hold_date(text: str) -> bool:
    return not _HINTS.isdisjoint(_tokens(text)) or _NUMERIC_HINT.search(text) is not None
