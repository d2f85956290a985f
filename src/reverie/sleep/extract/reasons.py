"""Finds a decision's reason in a later message."""

import re
from dataclasses import replace

from reverie.language.passages import Range
from reverie.models.tagger import Tagger
from reverie.sleep.extract import bursts, names
from reverie.sleep.extract.conversation import Conversation
from reverie.sleep.extract.moves import SURE, Move, Turn

_REACH = 2  # turns

_MARKED = re.compile(
    r"(?i)\W*(?:(?:mainly|mostly|just|partly) )?(?:because|bc|cos|coz|cuz|since"
    r"|(?:the |main |my )*(?:reason(?:ing)?|rationale)(?: is| being)?(?: that)?|why(?=[:?]))\b[\s:,?-]*"
)
_ASKS_WHY = re.compile(r"(?i)\b(?:why(?! not| don)|how come|what.?s the (?:reason|thinking|rationale))")


def explain(conversation: Conversation, turn: Turn) -> None:
    """Gives the speaker's last decision its reason, if it has none and this turn is one."""
    for place, (move, said) in reversed(list(enumerate(conversation.asserted))):
        if turn.index - move.turn.index > _REACH:
            return
        is_unexplained = said.predicate == "decided" and not said.reason and move.turn is not turn
        if is_unexplained and move.speaker == turn.speaker and (found := _reason(conversation, move, turn)):
            reason = names.tidy(" ".join(turn.text[slice(*found)].split()))
            if names.says_something(reason):
                spans = (*said.spans, *turn.spans(found))
                conversation.asserted[place] = move, replace(said, reason=reason, spans=spans)


def _reason(conversation: Conversation, decision: Move, turn: Turn) -> Range | None:
    if not turn.sentences or any(move.act in ("decide", "undo", "propose") for move in conversation.moves):
        return None
    start, end = turn.sentences[0]
    between = conversation.turns[decision.turn.index + 1 : turn.index]
    is_asked_for = any(_ASKS_WHY.search(other.text) for other in between[-1:])
    marked = _MARKED.match(turn.text, start, end)
    if marked and (is_asked_for or all(other.speaker == turn.speaker for other in between)):
        return marked.end(), end
    if "?" in turn.text[start:end]:
        return None
    if is_asked_for and between[-1].speaker != turn.speaker:
        return start, end
    is_afterthought = not between and bursts.follows_at_once(decision.turn, turn)
    return _read_together(decision, turn) if is_afterthought else None


def _read_together(decision: Move, turn: Turn) -> Range | None:
    """What the tagger takes for the reason when the two messages are one."""
    opening = decision.sentence.rstrip(". ") + ". "
    for frame in Tagger.load().read_messages([opening + turn.text])[0]:
        if frame.start < len(opening) and frame.certainty.get("why", 0) >= SURE:
            start, end = frame.roles["why"][0][0], frame.roles["why"][-1][1]
            if start >= len(opening):
                return start - len(opening), end - len(opening)
    return None
