"""Asks a model what an episode is for and how much it matters."""

import time
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from reverie.awake.observe import Intent
from reverie.models.chat import ChatModel
from reverie.models.prompts import ONLY_DATA
from reverie.sleep.llm.stretches import Line, message_ids, shown
from reverie.store.verdicts import Kind, Verdict

_INSTRUCTIONS = f"""Classify a team's conversation. {ONLY_DATA}
intent: decision (something was settled), blocker (work is stuck), assignment (someone takes on or hands \
over work), status_request, proposal (not yet settled), update (progress or news), or other.
importance, to a colleague a month later: none (small talk), low, medium, high, or critical."""
_SALIENCE = {"none": 0.0, "low": 0.25, "medium": 0.5, "high": 0.75, "critical": 1.0}
_MOST_TOKENS = 60


class Classification(BaseModel):
    intent: Intent
    importance: Literal["none", "low", "medium", "high", "critical"]


def classify(lines: Sequence[Line], digest: str, model: ChatModel) -> list[Verdict]:
    """The verdict's body holds the episode's new columns."""
    started = time.perf_counter()
    reply = model.ask(_INSTRUCTIONS, shown(lines), Classification, _MOST_TOKENS)
    body = {
        "intent": reply.intent,
        "salience": _SALIENCE[reply.importance],
        "provider": model.name,
        "milliseconds": round((time.perf_counter() - started) * 1000, 3),
    }
    return [Verdict(Kind.INTENT, digest, lines[0].message_id, message_ids(lines), body)]
