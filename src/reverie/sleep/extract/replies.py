"""Yes, no and "only joking": what each does to what went before."""

import re

from reverie.assertions import Assertion, Mention, Span
from reverie.moments import SECOND
from reverie.sleep.extract import deciding, holding
from reverie.sleep.extract.conversation import Conversation, Offer
from reverie.sleep.extract.mood import JOKE
from reverie.sleep.extract.moves import Move, Turn
from reverie.sleep.extract.people import is_same_person

_UNADDRESSED_REACH = 3  # turns in which a bare "sure" can answer something put to nobody in particular
_TAKE_BACK_REACH = 3
_CORRECTION_DELAY = 15 * 60 * SECOND

_VOLUNTEERING = re.compile(
    r"\b(?:(?:can|could|may|shall|should|if) i|(?:want|like) me to)\b"
    r"(?! (?:hand|give|pass|leave|ask|assign|put))",
    re.IGNORECASE,
)
_STEPPING_IN = re.compile(r"\bi(?:.?ll| will| can| could)\b", re.IGNORECASE)
_SYMPATHY = re.compile(
    r"(?<!:)\+1|\b(?:agreed?|same|seconded|good (?:idea|call|point)|please)\b", re.IGNORECASE
)
_CORRECTION = re.compile(r"(?i)\b(?:sorry|oops|whoops|i meant?|correction|typo|my bad|wait)\b|^\s*\*|\*\s*$")
_RETRACTION = re.compile(
    r"\b(?:(?:scratch|ignore|disregard|forget) (?:that|me|the above|my last)"
    r"|wrong (?:channel|thread|window)(?!,? but)|^actually,? no(?=[,.]))\b",
    re.IGNORECASE,
)


def yes(conversation: Conversation, move: Move) -> None:
    others = {other.act for other in conversation.moves}
    offer = _replied_to(conversation, move)
    if not offer or not move.speaker or "no" in others:
        return
    asked = offer.move
    if asked.act == "propose":
        if not others & {"decide", "propose"} and not offer.declined_by:
            deciding.adopt(conversation, move, offer)
    elif asked.act == "due":
        if "due" not in others:
            holding.settle(conversation, move, offer)
    elif _VOLUNTEERING.search(asked.sentence):
        if asked.speaker:
            holding.accept(conversation, move, offer, asked.speaker)
    elif not others & {"take", "hold"} and (offer.addressees or not _SYMPATHY.search(move.sentence)):
        holding.accept(conversation, move, offer, move.speaker)


def no(conversation: Conversation, move: Move) -> None:
    if offer := _replied_to(conversation, move):
        offer.declined_by.append(move.speaker)
    elif all(other.act != "take" for other in conversation.moves):
        # A task that was handed out and refused at once was never the refuser's.
        conversation.asserted = [
            (source, assertion)
            for source, assertion in conversation.asserted
            if not (
                source.act == "hold"
                and source.turn is _last_heard(conversation, move.turn)
                and move.speaker in (assertion.subject, assertion.object)
            )
        ]


def take_back(conversation: Conversation, turn: Turn) -> None:
    """Withdraws what the speaker last said, if this turn opens by disowning it."""
    opening = " ".join(turn.text.split()[:6])
    if JOKE.search(opening) or _RETRACTION.search(opening):
        recent = conversation.turns[max(0, turn.index - _TAKE_BACK_REACH) : turn.index]
        last = next((other for other in reversed(recent) if other.speaker == turn.speaker), None)
        conversation.offers = [offer for offer in conversation.offers if offer.move.turn is not last]
        if last:
            conversation.asserted = [
                (source, assertion)
                for source, assertion in conversation.asserted
                if source.turn is not last
                and (source.turn.index < last.index or not _cites(assertion.spans, last))
            ]


def correct(conversation: Conversation, turn: Turn) -> None:
    """Withdraws the holder or date that the speaker has just given, if this turn puts it right."""
    if not _CORRECTION.search(turn.utterance.text):
        return
    restated = {_slot(assertion) for source, assertion in conversation.asserted if source.turn is turn}
    conversation.asserted = [
        (source, assertion)
        for source, assertion in conversation.asserted
        if not (
            source.speaker == turn.speaker
            and 0 < turn.index - source.turn.index <= _TAKE_BACK_REACH
            and turn.utterance.at - source.turn.utterance.at <= _CORRECTION_DELAY
            and _slot(assertion) in restated - {None}
        )
    ]


def _slot(assertion: Assertion) -> tuple[str, Mention | None] | None:
    """What the assertion gives its one holder or one date to."""
    if assertion.ends or assertion.predicate not in ("owns", "assigned_to", "due"):
        return None
    return assertion.predicate, assertion.object if assertion.predicate == "owns" else assertion.subject


def _cites(spans: tuple[Span, ...], turn: Turn) -> bool:
    return any(span.message_id == part.id for span in spans for part in turn.parts)


def _last_heard(conversation: Conversation, turn: Turn) -> Turn | None:
    return next(
        (other for other in conversation.turns[: turn.index][::-1] if other.speaker != turn.speaker), None
    )


def _replied_to(conversation: Conversation, move: Move) -> Offer | None:
    """The latest offer that this speaker is in a position to accept or decline."""
    turn = move.turn
    answering = conversation.people.addressed(move)
    for offer in reversed(conversation.offers):
        asked = offer.move
        if asked.act in ("whose", "pick") or asked.speaker == turn.speaker:
            continue
        if answering and answering.person_id is not None and answering != asked.speaker:
            continue
        if (
            offer.declined_by
            and asked.act == "ask"
            and move.act == "yes"
            and _STEPPING_IN.search(move.opening + move.signal)
        ):
            return offer
        if offer.addressees and not _VOLUNTEERING.search(asked.sentence):
            if turn.speaker and any(is_same_person(turn.speaker, person) for person in offer.addressees):
                return offer
        elif turn.index - asked.turn.index <= _UNADDRESSED_REACH and not _is_sidetracked(
            conversation, asked, turn
        ):
            return offer
    return None


def _is_sidetracked(conversation: Conversation, asked: Move, turn: Turn) -> bool:
    """Whether another question has come between, which a yes would answer instead."""
    heard = _last_heard(conversation, turn)
    return heard is not None and heard.index > asked.turn.index and "?" in heard.text
