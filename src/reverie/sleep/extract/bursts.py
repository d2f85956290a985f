"""Joins the messages over which someone has spread one sentence."""

import re
from collections.abc import Sequence
from dataclasses import replace

from reverie.moments import SECOND, UNDATED
from reverie.sleep.extract.moves import Turn

_PAUSE = 3 * 60 * SECOND
_MOST_PARTS = 5
_LONGEST_PART = 200  # characters

_ENDED = re.compile(r"[.!?]\W*$")
# No sentence ends in these words, and none begins with those.
_LEFT_OPEN = re.compile(
    r"(?i)(?:\b(?:the|an?|our|my|and|but|because|bc|since|until|till?|by|to|of|for|from|with|w/|than|is|are"
    r"|owns|needs|due|(?:blocked|stuck|waiting|depends?|relies|rely) on|(?:take|takes|taking) over)"
    r"|[,:…]|\.\.\.| [-–—])\s*$"
)
_CARRIES_ON = re.compile(
    r"(?i)\s*(?:…|\.\.\.|(?:because|bc|cos|coz|cuz|until|till?|by(?! the way)|to(?! be )|from|instead of"
    r"|which|as of|starting|effective|due|on(?! it\b| my way)|owns|needs|depends|relies|goes|belongs|moves"
    r"|blocks|(?:is|are|was|has|have)(?! (?:it|that|this|there|you|we|any)))\b"
    r"|(?:and|plus) the(?: [\w-]+){1,2}(?: too| as well)?\W*$)"
)


def joined(turns: Sequence[Turn]) -> list[Turn]:
    """Numbered anew. Whole sentences stay apart, so each keeps its own mood and its own "it"."""
    found: list[Turn] = []
    for turn in turns:
        if found and _continues(found[-1], turn):
            last = found[-1]
            found[-1] = replace(last, text=f"{last.text} {turn.text}", rest=(*last.rest, turn.utterance))
        else:
            found.append(turn if turn.index == len(found) else replace(turn, index=len(found)))
    return found


def follows_at_once(first: Turn, second: Turn) -> bool:
    """Whether one person sent both with hardly a pause."""
    before, after = first.parts[-1], second.utterance
    return (
        after.author is not None
        and (before.author_id, before.author) == (after.author_id, after.author)
        and after.at != UNDATED
        and after.at - before.at <= _PAUSE
    )


def _continues(first: Turn, second: Turn) -> bool:
    if not follows_at_once(first, second) or len(first.parts) == _MOST_PARTS:
        return False
    if max(len(first.parts[-1].text), len(second.text)) > _LONGEST_PART:
        return False
    if not first.text.strip() or not second.text.strip():
        return False
    if _LEFT_OPEN.search(first.text[-20:]):
        return True
    return not _ENDED.search(first.text) and "?" not in second.text and bool(_CARRIES_ON.match(second.text))
