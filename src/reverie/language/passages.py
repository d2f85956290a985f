"""Cuts text into sentences, and long text into passages that an encoder can read whole."""

import re

PASSAGE_CHARS = 800

Range = tuple[int, int]

_SENTENCE_END = re.compile(
    r"""(?<!\b[A-Z]\.)(?<!\b(?:Mr|Ms|Dr|St|vs)\.)(?<!\b(?:e\.g|i\.e|Mrs)\.)
                               (?<=[.!?])[ \t]+ | (?<=[。！？]) | \n""",
    re.VERBOSE,
)
_BREAKS = ("\n\n", "\n", ". ", "。", " ")


def sentences(text: str) -> list[Range]:
    """Where each sentence or line starts and ends, without the space around it."""
    found, start = [], 0
    for end, following in [*(gap.span() for gap in _SENTENCE_END.finditer(text)), (len(text), len(text))]:
        piece = text[start:end]
        if stripped := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            found.append((first, first + len(stripped)))
        start = following
    return found


def passages(text: str) -> list[Range]:
    """Consecutive ranges that cover the text. All but the last are at least half full."""
    found, start = [], 0
    while len(text) - start > PASSAGE_CHARS:
        end = _best_break(text, start + PASSAGE_CHARS // 2, start + PASSAGE_CHARS)
        found.append((start, end))
        start = end
    return [*found, (start, len(text))]


def _best_break(text: str, earliest: int, latest: int) -> int:
    for mark in _BREAKS:
        if (found := text.rfind(mark, earliest, latest)) >= 0:
            return found + len(mark)
    return latest
