"""A second opinion on the tagger, from the usual words for each act.

The tagger can be sure of an act in words that never express one, and unsure of the plainest wording.
"""

import re
from collections.abc import Iterable

from reverie.graph.names import TICKET
from reverie.sleep.extract import gate
from reverie.sleep.extract.moves import SURE, Move, is_confident, is_plausible, overlaps

_EVEN = 0.5
_LONG_POST = 400  # characters
_TYPICAL = 0.8  # the gate's score from which a sentence is worded like the examples


def _any_of(words: str) -> re.Pattern[str]:
    """In `words`, a star stands for any ending and an underscore for a space."""
    options = "|".join(words.split()).replace("*", r"\w*").replace("_", " ")
    return re.compile(rf"\b(?:{options})\b", re.IGNORECASE)


_HOLDING = _any_of(
    """own* maintain* responsib* accountab* in_charge look*_after tak* took hand* runs? running lead* manag*
    belong* mov* pass* transfer* inherit* keeps? stays? cover* assign* reassign* give giving given
    pick* grab* driv* overs* coordinat* reclaim* start* mine yours goes_to gets dibs dri has_(?:it|them)
    (?:is|are|m|re)_(?:on|with|doing) (?:is|also|that.?s)_me so_(?:is|are) i.?ll i_will i_can"""
)
_ROSTER_LINE = re.compile(r"=|->|→|:\s*@|^\W*+[\w -]+ has\b")
_ANCHORS = {
    "take": _HOLDING,
    "hold": _HOLDING,
    "drop": _any_of(
        """step* giv* gave hand* drop* off leav* left quit* retir* resign* relinquish* unassign* releas* stop*
        out done_with no_longer not can.?t cannot won.?t (?:do|does|is).?n.?t let*_go up_for_grabs back"""
    ),
    "ask": _any_of(
        """(?:can|could|would|will|do)_(?:you|u|some*|any*) (?:you|u)_(?:want|mind|able|up_for) takers?
        volunteers? who_(?:can|could|wants|has_(?:room|time|capacity|bandwidth))"""
    ),
    "due": _any_of(
        """due deadline* cut.?off by before until till? eta date target* slip* slid* push* mov* postpon*
        delay* exten* land* need* aim* bump* reschedul* schedul* expect* deliver* commit* promis* later_than
        forward then instead"""
    ),
    "done": _any_of(
        """done finished completed? closed resolved fixed shipped delivered submitted merged signed wrapped
        cancell?ed published launched released (?:is|are|went)_live"""
    ),
    "block": _any_of(
        """block* a?wait* hold* held stall* delay* stuck until till? pending gat* can.?t cannot without stop*
        hit_a in_the_way"""
    ),
    "need": _any_of(
        """depend* rel[iy]* needs? requires? without built_on runs?_on reads?_(?:from|its) pulls_from through
        downstream"""
    ),
    "decide": _any_of(
        """deci[ds]* agree* settl* final rul* policy cho[os]* picked picking approv* sign*_off switch* stick*
        scrap* resolved vot* verdict official* adopt* revers* (?:my|the|this|our)_call calling from_now it_is
        (?:go|goes|going|gone|went)_(?:with|for|ahead|forward) (?:is|are)_out let.?s
        we(?:.?ll|_will)_(?:use|go|keep) we(?:.?re|_are)_not"""
    ),
}
_FREELY_WORDED = frozenset({"ask", "done"})  # too many wordings to hold an unusual one against the tagger


def is_trusted(move: Move) -> bool:
    """A usual word makes up for doubt. A frame without one needs more confidence, and other support."""
    if not move.frame.roles and move.act != "drop":
        is_buried = move.act in ("take", "hold") and move.frame.start > _LONG_POST  # so it answers nobody
        return is_confident(move.frame) and not is_buried
    if has_usual_signal(move):
        # Doubt about "I own" is more often over a joke or private life than over the wording.
        is_suspect = move.act in ("take", "hold") and move.frame.confidence < _EVEN
        return is_confident(move.frame) or (is_plausible(move.frame) and not is_suspect)
    if not is_confident(move.frame) or move.frame.confidence < SURE:
        return False
    anchor = _ANCHORS.get(move.act)
    if not anchor or move.act in _FREELY_WORDED:
        return True
    if _is_amid_much_else(move):
        return move.act == "due" and bool(anchor.search(move.clause))
    if anchor.search(move.sentence):
        return True
    if anchor is _HOLDING and _ROSTER_LINE.search(move.sentence):
        return True
    if move.act in ("decide", "drop"):
        return move.act == "decide" and _is_typical(move)
    return bool(TICKET.search(move.sentence)) or _is_typical(move)


def has_usual_signal(move: Move) -> bool:
    """A part of the usual wording will do, except for a doubtful claim to hold something: often a joke."""
    if not (anchor := _ANCHORS.get(move.act)):
        return False
    if anchor is _HOLDING and move.frame.confidence < SURE:
        return bool(anchor.search(move.signal))
    found = anchor.finditer(move.turn.text, *move.bounds)
    return any(overlaps(word.span(), (move.frame.start, move.frame.end)) for word in found)


def mentions_any(acts: Iterable[str], text: str) -> bool:
    return any(_ANCHORS[act].search(text) for act in acts)


def _is_amid_much_else(move: Move) -> bool:
    """Long posts and busy rooms hold so many sentences that the tagger's rare slips outnumber the facts."""
    is_crowded = move.turn.is_in_crowd or len(move.turn.text) > _LONG_POST
    return (
        is_crowded and not TICKET.search(move.sentence) and not any("@" in who for who in move.texts("who"))
    )


def _is_typical(move: Move) -> bool:
    return bool(gate.cue_strengths([move.sentence])[0] >= _TYPICAL)
