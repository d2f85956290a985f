"""Finds what "it" means where the earlier message names it in passing.

"Two depots have asked for a night timetable" is no act, so the tagger marks nothing in it. Read together with
the reply, "Ben, could you take that on?", it does.
"""

from collections.abc import Sequence
from dataclasses import replace

from reverie.graph.names import TICKET
from reverie.models.tagger import Tagger
from reverie.sleep.extract import gate
from reverie.sleep.extract.moves import SURE, Move, Turn

_POINTING = frozenset({"take", "hold", "ask"})
_THINGS = ("task", "asset")
_REACH = 3  # turns
_LONGEST = 300  # characters; the tagger reads a longer text in parts


def supply(turns: Sequence[Turn], moves: dict[int, list[Move]]) -> None:
    """Adds a mention to the message that a request or a commitment points at, if nothing nearby has one."""
    if gate.is_busy(turns):  # there the message before is seldom the one that is answered
        return
    for index in sorted(moves.keys() - {0}):
        pointing = next((move for move in moves[index] if move.act in _POINTING), None)
        nearby = {0, *range(max(0, index - _REACH), index + 1)}
        if not pointing or any(_names_something(turns[each], moves.get(each, [])) for each in nearby):
            continue
        if mention := _mention(turns[index - 1], pointing):
            moves[index - 1] = [*moves.get(index - 1, []), mention]


def _names_something(turn: Turn, moves: list[Move]) -> bool:
    return bool(TICKET.search(turn.text)) or any(
        role in move.frame.roles for move in moves for role in _THINGS
    )


def _mention(earlier: Turn, pointing: Move) -> Move | None:
    opening = earlier.text.rstrip()
    both = f"{opening}{'' if opening.endswith(('.', '!', '?')) else '.'} {pointing.sentence}"
    if not opening or len(both) > _LONGEST:
        return None
    for frame in Tagger.load().read_messages([both])[0]:
        for role in _THINGS if frame.act == pointing.act and frame.start > len(opening) else ():
            if frame.certainty.get(role, 0) >= SURE and (name := frame.roles[role][-1])[1] <= len(opening):
                return Move(
                    earlier, replace(frame, act="issue", start=name[0], end=name[1], roles={role: [name]})
                )
    return None
