"""What extraction reads and what it finds: "these words start, or end, this relation"."""

from dataclasses import dataclass
from typing import NamedTuple

# Two predicates are never facts themselves.
FINISHED = "finished"  # the subject is done or cancelled, which ends its assignment, deadline and blocks
ALIAS = "alias"  # the subject is another name for the object


class Utterance(NamedTuple):
    """A message of an episode. `at` is a moment, and `origin` an `incoming.Origin`."""

    id: int
    author_id: int | None
    author: str | None
    at: int
    origin: str
    text: str


class Span(NamedTuple):
    message_id: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Mention:
    """A name as it was written. Which entity it means is settled later, and may change.

    `type` is one of the ontology's, or "date" with an ISO date as `text`. `person_id` is set where the
    conversation itself says who is meant: "I", "you", or whoever accepted.
    """

    text: str
    type: str
    person_id: int | None = None


@dataclass(frozen=True, slots=True)
class Assertion:
    """`at` is when it takes effect, which for an announced handover is later than it was said.

    One that `ends` may leave a side open: "X is unblocked" ends whatever blocks X.
    `spans` are the evidence in the order said, such as a request and its acceptance.
    """

    predicate: str
    subject: Mention | None
    object: Mention | None
    at: int
    spans: tuple[Span, ...]
    ends: bool = False
    reason: str | None = None
