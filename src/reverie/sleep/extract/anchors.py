"""A second opinion on the tagger, which can be sure of an act in words that never express one."""

import re

from reverie.sleep.extract import gate
from reverie.sleep.extract.moves import Move
from reverie.sleep.extract.names import KEY

_SURE = 0.9
_TYPICAL = 0.8  # the gate's score from which a sentence is worded like the examples


def _any_of(words: str, marks: str = "(?!)") -> re.Pattern[str]:
    """In `words`, a star stands for any ending and an underscore for a space."""
    options = "|".join(words.split()).replace("*", r"\w*").replace("_", " ")
    return re.compile(rf"\b(?:{options})\b|{marks}", re.IGNORECASE)


_HOLDING = _any_of(
    """own* maintain* responsib* accountab* in_charge look*_after tak* took hand* runs? running lead* manag*
    belong* mov* pass* transfer* inherit* keeps? stays? cover* assign* reassign* giv* pick* grab* driv* overs*
    coordinat* mine yours goes_to gets dibs dri (?:is|are|m|re)_(?:on|with|doing) (?:is|also|that.?s)_me
    i.?ll i_will i_can""",
    r"=|->|→|:\s*@|^\W*[\w -]+ has\b",
)
_ANCHORS = {
    "take": _HOLDING,
    "hold": _HOLDING,
    "due": _any_of(
        """due deadline* by before until till? eta date target* slip* push* mov* postpon* delay* exten* land*
        need* aim* bump* reschedul* schedul* expect* deliver* later_than forward then instead"""
    ),
    "block": _any_of(
        "block* a?wait* hold* held stall* delay* stuck until till? pending gat* can.?t cannot without stop*"
    ),
    "need": _any_of("depend* rel[iy]* needs? requires? without built_on runs?_on reads?_from downstream"),
    "decide": _any_of(
        """deci[ds]* agree* settl* final rul* policy cho[os]* pick* approv* sign*_off switch* stick* scrap*
        resolved vot* verdict official* adopt* revers* (?:go|goes|going|gone|went)_(?:with|for|ahead|forward)
        (?:my|the|our)_call calling
        from_now it_is (?:is|are)_out let.?s we(?:.?ll|_will)_(?:use|go|keep)"""
    ),
}


def is_anchored(move: Move) -> bool:
    """A frame with arguments needs a usual word as its signal, or else more confidence and other support."""
    anchor = _ANCHORS.get(move.act)
    if not move.frame.roles or (anchor and (word := anchor.search(move.signal)) and word[0][0].isalpha()):
        return True
    if move.frame.confidence < _SURE:
        return False
    if not anchor or anchor.search(move.sentence) or (move.act != "decide" and KEY.search(move.sentence)):
        return True
    return bool(gate.cue_strengths([move.sentence])[0] >= _TYPICAL)
