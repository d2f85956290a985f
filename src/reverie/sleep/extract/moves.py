"""A turn is a message as extraction reads it, and a move is one frame of a turn."""

from dataclasses import dataclass, replace
from functools import cached_property

from reverie.assertions import Mention, Span, Utterance
from reverie.language.passages import Range, sentences
from reverie.models.tagger import Frame

OFFER_REACH = 8  # turns for which a request or a proposal awaits its answer

_CONFIDENT, _CERTAIN = 0.6, 0.8
_MENTIONED = 0.55
_OPTIONAL_ROLES = frozenset({"why", "aka", "old", "date"})


def is_confident(frame: Frame) -> bool:
    """Without a doubtful argument the frame would read as if it said "it", so it goes as a whole."""
    needed = (certainty for role, certainty in frame.certainty.items() if role not in _OPTIONAL_ROLES)
    return frame.confidence >= _CONFIDENT and min(needed, default=1) >= _CERTAIN


@dataclass(frozen=True)
class Turn:
    """`text` is the author's own words, at the offsets that they have in the utterance."""

    index: int
    utterance: Utterance
    text: str

    @cached_property
    def speaker(self) -> Mention | None:
        author = self.utterance.author
        return Mention(author, "person", self.utterance.author_id) if author else None

    @cached_property
    def sentences(self) -> list[Range]:
        return sentences(self.utterance.text)

    def spans(self, *ranges: Range) -> tuple[Span, ...]:
        """The whole sentences that these ranges touch."""
        return tuple(
            Span(self.utterance.id, first, last)
            for first, last in self.sentences
            if any(start < last and first < end for start, end in ranges)
        )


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
        spans = self.turn.spans((self.frame.start, self.frame.end))
        return spans[0].start, spans[-1].end

    @property
    def sentence(self) -> str:
        return self.turn.text[slice(*self.bounds)]

    def as_mention(self) -> "Move | None":
        """Where the act is in doubt, what the move names can still be the "it" of a later one."""
        named = {
            role: ranges
            for role, ranges in self.frame.roles.items()
            if role in ("task", "asset") and self.frame.certainty.get(role, 1) >= _MENTIONED
        }
        return Move(self.turn, replace(self.frame, act="issue", roles=named)) if named else None

    def texts(self, role: str) -> list[str]:
        return [" ".join(self.turn.text[start:end].split()) for start, end in self.frame.roles.get(role, [])]
