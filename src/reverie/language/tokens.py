"""Counts tokens for a model that is not known, erring high."""

import re

_SYLLABLE = "[b-df-hk-npr-twyB-DF-HK-NPR-TW]?[aeiou][b-df-hk-npr-twy]?"
_COMMON = "the|and|that|with|from|this|for|was|will|have|not|by|to|of|is|in|on|it|we"
_PIECE = re.compile(rf" (?:{_COMMON})\b| ?{_SYLLABLE}| ?[A-Za-z]|.", re.ASCII | re.DOTALL)


def tokens_at_most(text: str) -> int:
    """Tokenizers merge common syllables of Latin letters. Of all else, a byte can take a token."""
    return len(_PIECE.findall(text)) + len(text.encode()) - len(text)
