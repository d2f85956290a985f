"""Scores how much a conversation is worth keeping, for imports that keep only the best."""

import re
from collections.abc import Sequence

from reverie.awake.observe import Intent, intents_in
from reverie.language.dates import mentions_time

_INTENT_POINTS = {
    Intent.DECISION: 5,
    Intent.BLOCKER: 4,
    Intent.ASSIGNMENT: 4,
    Intent.UPDATE: 2,
    Intent.PROPOSAL: 2,
    Intent.STATUS_REQUEST: 2,
}
_DEADLINE_POINTS = 3
_THREAD_POINTS = 2
_MANY_REACTIONS = 3

# A time alone is no deadline ("lovely weather today"): it has to follow one of these words closely.
_LIMIT = re.compile(r"\b(?:by|due|deadline|before|until|no later than)\b[^.!?\n]{1,30}", re.IGNORECASE)


def signal_score(texts: Sequence[str], *, threaded: bool, reactions: int, files: int) -> int:
    """4 or more is worth keeping. Small talk scores 0 or 1, and a threaded decision with a deadline 10."""
    substance = sum(_INTENT_POINTS[intent] for intent in intents_in(texts))
    substance += _DEADLINE_POINTS * any(map(mentions_time, _LIMIT.findall("\n".join(texts))))
    attention = _THREAD_POINTS * threaded + (reactions > 0) + (reactions >= _MANY_REACTIONS) + (files > 0)
    # Jokes and holiday photos draw replies and reactions too.
    return substance + attention if substance else min(attention, 1)
