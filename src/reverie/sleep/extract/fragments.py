"""Messages of a few words, which mean something only as an answer or as a correction."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from reverie.graph.names import TICKET
from reverie.language.likeness import is_english
from reverie.language.passages import Range
from reverie.models.tagger import Frame, Tagger
from reverie.sleep.extract import bursts, gate
from reverie.sleep.extract.mood import SUPPOSED
from reverie.sleep.extract.moves import SURE, Move, Turn, is_confident
from reverie.sleep.extract.names import stems
from reverie.sleep.extract.people import People

_LONGEST = 40  # characters
_ASKING = re.compile(r"(?i)\b(?:when|what)\b.*\b(?:due|deadline|block|holding|waiting|stuck|depend).*\?\s*$")
_DAY = re.compile(
    r"(?i)(?:by |on |the |this |next |end of )*(?:\d\d?(?:st|nd|rd|th)|\d\d?\w{0,2} [a-z]{3,9}"
    r"|[a-z]{3,9} \d\d?\w{0,2}|(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}|today|tomorrow|week|month)"
)
_THING = re.compile(rf"(?:[Tt]he|[Oo]ur)(?: [\w'-]+){{1,3}}|{TICKET.pattern}")
_PERSON = re.compile(r"@\w[\w.-]*(?: [A-Z][\w'-]+)?|[A-Z][a-zà-ž'-]+(?: [A-Z][\w'-]+)?")
_CORE = re.compile(r"\s*(.*?)[\s.!]*", re.DOTALL)
_CORRECTION = re.compile(
    r"(?i)\s*(?:(?:(?:sorry|oops|whoops|no|wait|correction|i meant?|make that)\b[\s,:*]*)+|\*)"
    r"(?P<after>.+?)(?:,? not .+|,? sorry)?[\s.!*]*|\s*(?P<before>.+?)(?:\*|,? i meant?)[\s.!]*"
)
_MEANT = re.compile(r"(?i)\*|\bi meant?\b|correction|make that")
# For each kind of question: the act that its answer makes, the role asked about, and the role answered.
_ANSWERS = {
    "deadline": ("due", "task", "date", _DAY),
    "blocker": ("block", "task", "by", _THING),
    "needs": ("need", "asset", "on", _THING),
}


def answer(turns: Sequence[Turn], moves: dict[int, list[Move]]) -> None:
    """Reads "when is the tender due?", then "March 28", as a mention and a deadline."""
    if gate.is_busy(turns):
        return
    for asked, reply in pairwise(turns):
        is_exchange = asked.speaker != reply.speaker and len(reply.text) <= _LONGEST
        if not is_exchange or not _ASKING.search(asked.text[-120:]) or SUPPOSED.search(asked.text):
            continue
        if all(move.act == "issue" for move in moves.get(reply.index, [])):
            for mention, move in _answered(asked, reply):
                moves[asked.index], moves[reply.index] = [*moves.get(asked.index, []), mention], [move]


def _answered(asked: Turn, reply: Turn) -> Iterator[tuple[Move, Move]]:
    start, end = asked.sentences[-1]
    frames = Tagger.load().read_question(asked.text[start:end])
    if len(frames) != 1 or frames[0].act not in _ANSWERS or not is_confident(frames[0]):
        return
    act, subject, role, shape = _ANSWERS[frames[0].act]
    said = _CORE.fullmatch(reply.text)
    if said and shape.fullmatch(said[1]):
        for first, last in frames[0].roles.get("what", [])[:1]:
            name = start + first, start + last
            yield _move(asked, "issue", subject, name), _move(reply, act, role, said.span(1))


def correct(turns: Sequence[Turn], moves: dict[int, list[Move]]) -> None:
    """Reads "*Thursday" or "I meant Ben" as giving another date or holder to what was just named."""
    for first, second in pairwise(turns):
        if not moves.get(first.index) or len(second.text) > _LONGEST or not second.text.strip():
            continue
        if bursts.follows_at_once(first, second) and (said := _CORRECTION.fullmatch(second.utterance.text)):
            place = said.span("after" if said["after"] else "before")
            act, role = ("due", "date") if _DAY.fullmatch(second.text, *place) else ("hold", "who")
            wrong = [move for move in moves[first.index] if move.act == act and role in move.frame.roles]
            if len(wrong) == 1 and (act == "due" or _is_name(second, place, turns)):
                moves[second.index] = [_move(second, act, role, place)]


def _is_name(turn: Turn, place: Range, turns: Sequence[Turn]) -> bool:
    if not _MEANT.search(turn.utterance.text):  # "sorry Ben" is an apology
        return False
    text = turn.text[slice(*place)]
    is_proper = _PERSON.fullmatch(text) and not any(map(is_english, stems(text)))
    return bool(is_proper or People(turns).surely_called(text, turn))


def _move(turn: Turn, act: str, role: str, place: Range) -> Move:
    return Move(turn, Frame(act, SURE, *place, {role: [place]}))
