"""From the tagger's frames to the moves that a turn is taken to make."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from reverie.language.passages import Range
from reverie.models.tagger import Frame, Tagger
from reverie.sleep.extract import anchors, gate
from reverie.sleep.extract.mood import is_meant, names_no_work
from reverie.sleep.extract.moves import Move, Turn, overlaps

_ARTICLE_AND_NOUN = re.compile(r"(?i)(the|our) \w[\w-]*")
_ENDED = re.compile(r"(?i)n['’]?t\b|\b(?:no|not|nothing|never|stop|remov|drop|cut|gone|used to|any ?more)")
_CONTACTING = re.compile(r"(?i)\b(?:ask|call|chase|email|message|nudge|ping|remind|ring|tell)$")
_PERSON = r"@?[A-Z][\w'-]+(?: [A-Z][\w'-]+)?"
_GAPPED = re.compile(rf" (?:over )?to ({_PERSON}),? and (the(?: [\w-]+){{1,4}}?|[\w-]+) to ({_PERSON})")
_LIKELY_OLD = 0.7
_TAKING_BACK = re.compile(r"(?i)reclaim|resum|tak\w+ (?:\w+ )?back")
_YOURS = re.compile(r"(?i)\byours\b(?! truly)")
_ASSENT = re.compile(
    r"(?i)\s*(k+|ok(?:ay)?|y(?:e[sp]|ea?h?|up|a)|sure|[👍👌]|:(?:\+1|thumbsup|ok_hand):)(?::skin-tone-\d:)?[^\w?]*"
)
_CLAUSE = re.compile(r"(?i)(?=[^\W_])(?:(?:and|but|so|then|also|ok|okay)\W++)*([^,;\n]*[^,;\s])")
_ENDINGS = frozenset({"done", "due"})
_STRONG_CUE = 0.75


def read(turns: Sequence[Turn]) -> list[list[Move]]:
    frames = Tagger.load().read_messages([turn.text for turn in turns])
    moves = [list(_sifted(turn, found)) for turn, found in zip(turns, frames, strict=True)]
    for number, move in _overlooked(turns, moves):
        moves[number] = sorted([*moves[number], move], key=lambda each: each.frame.start)
    return moves


def _sifted(turn: Turn, frames: list[Frame]) -> Iterator[Move]:
    if assent := _ASSENT.fullmatch(turn.text):
        frames = [Frame("yes", 1, *assent.span(1), {})]
    moves = [_repaired(Move(turn, frame)) for frame in frames]
    for move in moves:
        if anchors.is_trusted(move) and is_meant(move) and not _is_description(move, moves):
            yield from _ungapped(move)
        elif not names_no_work(move) and (mention := move.as_mention()):
            yield mention


def _ungapped(move: Move) -> list[Move]:
    """The move, or both handovers in "I'm handing A to Ana and B to Raj", which share a verb."""
    roles = move.frame.roles
    kind = next((role for role in ("asset", "task") if role in roles), None)
    if move.act != "hold" or not kind or not (gap := _GAPPED.match(move.turn.text, roles[kind][0][1])):
        return [move]
    pairs = ((roles[kind][0], gap.span(1)), (gap.span(2), gap.span(3)))
    return [
        Move(move.turn, replace(move.frame, roles={**roles, kind: [thing], "who": [who]}))
        for thing, who in pairs
    ]


def _is_description(move: Move, moves: list[Move]) -> bool:
    """Whether an unusual signal is only a part of a ticket's description."""
    described = (found for other in moves for found in other.frame.roles.get("aka", []))
    is_inside = any(start <= move.frame.start and move.frame.end <= end for start, end in described)
    return is_inside and not anchors.has_usual_signal(move)


def _repaired(move: Move) -> Move:
    """Mends the slips that the words themselves show, and leaves out a doubtful `old`."""
    text, frame = move.turn.text, move.frame
    roles = {
        role: [_with_noun(text, found) for found in ranges]
        for role, ranges in frame.roles.items()
        if role != "old" or frame.certainty[role] >= _LIKELY_OLD
    }
    if {"task", "asset"} <= roles.keys():  # rivals for one place
        del roles[min("task", "asset", key=frame.certainty.__getitem__)]
    if frame.act == "take" and (errand := _CONTACTING.search(move.signal)) and "task" in roles:
        # In "I'll ring the printers", the task is to ring them.
        roles["task"] = [(frame.start + errand.start(), roles["task"][-1][1])]
    certainty = {role: frame.certainty[role] for role in roles}
    return Move(move.turn, replace(frame, act=_direction(move), roles=roles, certainty=certainty))


def _with_noun(text: str, name: Range) -> Range:
    longer = _ARTICLE_AND_NOUN.match(text, name[0])
    return longer.span() if longer and longer.end(1) == name[1] else name


def _direction(move: Move) -> str:
    """The act, or its opposite where the tagger has confused a start with an end, or you with me."""
    if move.act == "drop" and _TAKING_BACK.search(move.signal):
        return "hold" if "who" in move.frame.roles else "take"
    if move.act == "take" and _YOURS.search(move.signal):
        return "hold"
    if move.act == "unneed" and move.signal.startswith("depend"):
        return move.act if _ENDED.search(move.clause) else "need"
    return move.act


def _overlooked(turns: Sequence[Turn], moves: list[list[Move]]) -> Iterator[tuple[int, Move]]:
    """Reads promising clauses again on their own, for a completion or a new date.

    The words around one can distract the tagger, and a missed ending leaves a stale fact standing.
    """
    unread = [
        (number, clause)
        for number, turn in enumerate(turns)
        for clause in _unread_clauses(turn, moves[number])
        if anchors.mentions_any(_ENDINGS, turn.text[slice(*clause)])
    ]
    texts = [turns[number].text[slice(*clause)] for number, clause in unread]
    promising = [index for index, cue in enumerate(gate.cue_strengths(texts)) if cue >= _STRONG_CUE]
    for index, frames in zip(
        promising, Tagger.load().read_messages([texts[i] for i in promising]), strict=True
    ):
        number, (start, _) = unread[index]
        for move in _sifted(turns[number], [_shifted(frame, start) for frame in frames]):
            if move.act in _ENDINGS and "task" in move.frame.roles and anchors.has_usual_signal(move):
                yield number, move


def _unread_clauses(turn: Turn, moves: list[Move]) -> Iterator[Range]:
    used = [found for move in moves if move.act != "issue" for found in move.ranges]
    for sentence in turn.sentences:
        for clause in _CLAUSE.finditer(turn.text, *sentence):
            is_read = clause[1] == turn.text.strip() or any(overlaps(clause.span(1), found) for found in used)
            if not is_read:
                yield clause.span(1)


def _shifted(frame: Frame, by: int) -> Frame:
    roles = {role: [(start + by, end + by) for start, end in ranges] for role, ranges in frame.roles.items()}
    return replace(frame, start=frame.start + by, end=frame.end + by, roles=roles)
