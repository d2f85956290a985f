"""A turn is a message as extraction reads it, and a move is one frame of a turn."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from reverie.assertions import Mention, Span, Utterance
from reverie.language.passages import Range, sentences
from reverie.models.tagger import Frame
from reverie.sleep.extract.names import stems

SHORT_EXCHANGE = 12  # messages; a longer episode is a busy one
OFFER_REACH = 8  # turns for which a request or a proposal awaits its answer

CLAUSE_BREAK = re.compile(r"[,;:(—–]\s|\s-+\s|[—(]|\b(?:but|so|because)\b", re.IGNORECASE)

SURE = 0.9
_CONFIDENT, _CERTAIN = 0.6, 0.8  # in the act, and in each argument
_PLAUSIBLE, _LIKELY = 0.35, 0.55
_NEW_MATTER = 3  # telling words
_OPTIONAL_ROLES = frozenset({"why", "aka", "old", "date"})


def overlaps(one: Range, other: Range) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def is_confident(frame: Frame) -> bool:
    """Without a doubtful argument the frame would read as if it said "it", so it goes as a whole."""
    return frame.confidence >= _CONFIDENT and _certainty(frame) >= _CERTAIN


def is_plausible(frame: Frame) -> bool:
    """Whether only the act is in doubt, or only an argument."""
    if frame.confidence >= SURE:
        return _certainty(frame) >= _LIKELY
    return frame.confidence >= _PLAUSIBLE and _certainty(frame) >= _CERTAIN


def _certainty(frame: Frame) -> float:
    return min((value for role, value in frame.certainty.items() if role not in _OPTIONAL_ROLES), default=1)


@dataclass(frozen=True)
class Turn:
    """`text` is the author's own words, at the offsets that they have in the utterance.

    `rest` is the later messages in which the sentence goes on. Each follows in `text` after one space.
    """

    index: int
    utterance: Utterance
    text: str
    rest: tuple[Utterance, ...] = ()
    is_in_crowd: bool = False  # its episode is a busy one

    @property
    def parts(self) -> tuple[Utterance, ...]:
        return self.utterance, *self.rest

    @cached_property
    def speaker(self) -> Mention | None:
        author = self.utterance.author
        return Mention(author, "person", self.utterance.author_id) if author else None

    @cached_property
    def sentences(self) -> list[Range]:
        return sentences(" ".join(part.text for part in self.parts))

    def around(self, *ranges: Range) -> list[Range]:
        """The whole sentences that these ranges touch."""
        return [sentence for sentence in self.sentences if any(overlaps(found, sentence) for found in ranges)]

    def spans(self, *ranges: Range) -> tuple[Span, ...]:
        """Those sentences, as slices of the stored messages."""
        touched, spans, offset = self.around(*ranges), list[Span](), 0
        for part in self.parts:
            size = len(part.text)
            spans += (
                Span(part.id, max(first - offset, 0), min(last - offset, size))
                for first, last in touched
                if overlaps((first, last), (offset, offset + size))
            )
            offset += size + 1
        return tuple(spans)


@dataclass(frozen=True)
class Move:
    turn: Turn
    frame: Frame

    @property
    def act(self) -> str:
        return self.frame.act

    @property
    def speaker(self) -> Mention | None:
        return self.turn.speaker

    @property
    def signal(self) -> str:
        return self.turn.text[self.frame.start : self.frame.end]

    @property
    def ranges(self) -> list[Range]:
        """Of the signal and every argument."""
        arguments = (found for ranges in self.frame.roles.values() for found in ranges)
        return [(self.frame.start, self.frame.end), *arguments]

    @cached_property
    def spans(self) -> tuple[Span, ...]:
        return self.turn.spans(*self.ranges)

    @cached_property
    def bounds(self) -> Range:
        """Of the sentence that holds the signal."""
        touched = self.turn.around((self.frame.start, self.frame.end))
        return touched[0][0], touched[-1][1]

    @property
    def sentence(self) -> str:
        return self.turn.text[slice(*self.bounds)]

    @property
    def opening(self) -> str:
        """The words of the signal's clause that come before it."""
        return CLAUSE_BREAK.split(self.turn.text[self.bounds[0] : self.frame.start])[-1]

    @property
    def clause(self) -> str:
        return self.opening + CLAUSE_BREAK.split(self.turn.text[self.frame.start : self.bounds[1]])[0]

    @property
    def follows_new_matter(self) -> bool:
        """Whether enough is said before it in the message for "it" to mean something in there."""
        return len(stems(self.turn.text[: min(self.ranges)[0]])) >= _NEW_MATTER

    def as_mention(self) -> "Move | None":
        """Where the act is in doubt, what the move names can still be the "it" of a later one."""
        named = {
            role: ranges
            for role, ranges in self.frame.roles.items()
            if role in ("task", "asset", "aka") and self.frame.certainty.get(role, 1) >= _LIKELY
        }
        return Move(self.turn, replace(self.frame, act="issue", confidence=0, roles=named)) if named else None

    def texts(self, role: str) -> list[str]:
        return [" ".join(self.turn.text[start:end].split()) for start, end in self.frame.roles.get(role, [])]
