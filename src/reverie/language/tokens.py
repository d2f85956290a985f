"""Counts tokens for a model that is not known, erring high."""

import re

_SYLLABLE = r"[^\Waeiou\d_]?[aeiou][a-z]?"
_COMMON = "the|and|that|with|from|this|for|was|will|have|not|by|to|of|is|in|on|it|we"
_PIECE = re.compile(rf" (?:{_COMMON})\b| ?{_SYLLABLE}| ?[A-Za-z]|.", re.ASCII | re.DOTALL)


def tokens_at_most(text: str) -> int:
    """Tokenizers merge common syllables of Latin letters. Of all else, a byte can take a token."""
    return len(_PIECE.findall(text)) + len(text.encode()) - len(text)
