"""Who owns a thing or has a task: statements, requests, and questions with their answers."""

import re
from collections.abc import Iterable
from dataclasses import replace

from reverie.assertions import Assertion, Mention, Span
from reverie.models.tagger import Frame
from reverie.sleep.extract import names, timing
from reverie.sleep.extract.conversation import Conversation, Offer, Reference, Topic
from reverie.sleep.extract.moves import Move, Turn

_BARE_NAME = re.compile(
    r"\s*(@[\w.-]+(?: [A-Z][\w'-]+)?|[A-Z][\w'-]+(?: [A-Z][\w'-]+)?)(?: does| is)?[.!]?\s*"
)
_PROMPT = re.compile(
    r"\s*(?:(?i:ok|and|then),? )?(@?[\w.-]+(?: [\w'-]+)??)(?:,? (?:then|maybe|you|\d+))? ?\?+\s*"
)
_FOLLOW_UP = re.compile(r"(?i)\s*(?:and|(?:and )?(?:what|how) about) (the(?: [\w-]+){1,3}) ?\?\s*")
# Unasked, "I can sell that" is about the work, and no offer to do it.
_OTHER_DEED = re.compile(
    r"(?i)\bi(?:.?ll| will| can) (?!(?:do|take|handle|grab|pick|own|fix|get|look|sort|cover|have|see|finish"
    r"|write|run|lead|drive|deal|work|tackle|start|jump|dig)\b)\w+ (?:it|that|this|them)\b"
)
_OWNING = re.compile(r"\b(?:own|maintain)", re.IGNORECASE)
_SECOND_PERSON = re.compile(r"\b(?:you|yours?|u|ur|please|pls)\b|@", re.IGNORECASE)


def take(conversation: Conversation, move: Move) -> None:
    says_what_later = not move.frame.roles and any(
        other.act == "take" and other.frame.roles for other in conversation.moves
    )
    if move.speaker and (not says_what_later or _answered(conversation, move, [move.speaker], [])):
        _give(conversation, move, [move.speaker])


def hold(conversation: Conversation, move: Move) -> None:
    if holders := conversation.people.named(move):
        _give(conversation, move, holders)
    elif not _SECOND_PERSON.search(move.sentence):
        conversation.things(move)
    elif addressee := conversation.people.you(move):
        _give(conversation, move, [addressee])
    elif move.frame.roles:
        ask(conversation, move)  # whoever answers was meant


def drop(conversation: Conversation, move: Move) -> None:
    holders = conversation.people.named(move) or filter(None, [move.speaker])
    things = conversation.things(move) or conversation.in_focus(move)
    at = timing.takes_effect(move, conversation.zone)
    for holder in holders:
        for thing in things:
            thing.topic.holder = None
            conversation.say(move, replace(_holding(holder, thing, at), ends=True))


def ask(conversation: Conversation, move: Move) -> None:
    things = conversation.things(move) or _requested(conversation, move)
    addressed = conversation.people.addressed(move)
    addressees = conversation.people.named(move) or ([addressed] if addressed else [])
    conversation.offers.append(Offer(move, things, addressees))


def whose(conversation: Conversation, move: Move) -> None:
    conversation.offers.append(Offer(move, conversation.things(move) or conversation.in_focus(move)))


def issue(conversation: Conversation, move: Move) -> None:
    conversation.things(move)


def answer_with_name(conversation: Conversation, turn: Turn) -> None:
    """Reads a message that is only a name, straight after "who owns this?", as the answer."""
    asked = [offer.move for offer in conversation.offers if offer.move.act == "whose"]
    name = _BARE_NAME.fullmatch(turn.text)
    if not name or conversation.moves or not asked or asked[-1].turn.index != turn.index - 1:
        return
    if person := conversation.people.surely_called(name[1], turn):
        _give(conversation, Move(turn, Frame("hold", 1, *name.span(1), {})), [person])


def ask_by_name(conversation: Conversation, turn: Turn) -> None:
    """Reads a message that is only "Ana?", while a request is open, as passing the request to her."""
    asked = [offer for offer in conversation.offers if offer.move.act == "ask"]
    name = _PROMPT.fullmatch(turn.text)
    if not name or conversation.moves or not asked or asked[-1].move.speaker != turn.speaker:
        return
    if person := conversation.people.surely_called(name[1], turn):
        move = Move(turn, Frame("ask", 1, *name.span(1), {}))
        conversation.offers.append(Offer(move, conversation.in_focus(move), [person], asked[-1].terms))


def ask_about(conversation: Conversation, turn: Turn) -> None:
    """Reads "And the archive?" as asking whose it is, which counts only if someone then claims it."""
    if (name := _FOLLOW_UP.fullmatch(turn.text)) and all(move.act == "issue" for move in conversation.moves):
        whose(conversation, Move(turn, Frame("whose", 1, *name.span(1), {"asset": [name.span(1)]})))


def accept(conversation: Conversation, move: Move, offer: Offer, holder: Mention) -> None:
    _assign(conversation, move, holder, offer.about, offer)
    settle(conversation, move, offer)


def settle(conversation: Conversation, move: Move, offer: Offer) -> None:
    """Closes an offer that this move accepts, and asserts its terms."""
    conversation.offers.remove(offer)
    for term in offer.terms:
        conversation.say(move, replace(term, at=move.turn.utterance.at), offer.move.spans)


def _requested(conversation: Conversation, move: Move) -> list[Reference]:
    """What a request or an order without a name is about. Words before it may name something new."""
    if move.follows_new_matter:
        conversation.lose_track(move.turn)
    return conversation.in_focus(move, lambda topic: topic.name.type != "blocker" or move.act == "ask")


def _give(conversation: Conversation, move: Move, holders: list[Mention]) -> None:
    things = conversation.things(move)
    offer = _answered(conversation, move, holders, things)
    things = things or (offer.about if offer else _pointed_at(conversation, move))
    # "Ana and Raj have billing and search" pairs off.
    shares = [[thing] for thing in things] if len(holders) == len(things) else [things] * len(holders)
    for holder, share in zip(holders, shares, strict=True):
        _assign(conversation, move, holder, share, offer)
    if offer and len(things) >= len(offer.about):
        settle(conversation, move, offer)


def _answered(
    conversation: Conversation, move: Move, holders: list[Mention], things: list[Reference]
) -> Offer | None:
    """The open request or question that the move answers: one put to this person, or else the latest."""
    topics = {thing.topic for thing in things}
    offers = [
        offer
        for offer in reversed(conversation.offers)
        if offer.move.act in ("ask", "whose", "hold")
        and offer.move.turn is not move.turn
        and offer.about
        and (not topics or topics & {thing.topic for thing in offer.about})
    ]
    return min(offers, key=lambda offer: holders[0] not in offer.addressees, default=None)


def _pointed_at(conversation: Conversation, move: Move) -> list[Reference]:
    if move.act == "hold":
        found = _requested(conversation, move)
    elif _OTHER_DEED.search(move.clause):
        return []
    else:  # nobody takes with a bare "mine" what someone else has just taken
        found = conversation.in_focus(move, lambda topic: topic.name.type != "blocker")
        found = [thing for thing in found if conversation.is_thread or not thing.topic.holder]
    if found and (blockers := found[0].topic.blockers) and found[0].topic.last_raised is move.turn:
        # After "A is stuck on B", "on it" is more likely about B, which is a task only if it has a key.
        return [conversation.refer(topic, move.turn) for topic in blockers[-1:] if names.is_key(topic.name)]
    return found


def _assign(
    conversation: Conversation, move: Move, holder: Mention, things: Iterable[Reference], offer: Offer | None
) -> None:
    asked: tuple[Span, ...] = offer.move.spans if offer else ()
    for thing in things:
        topic = conversation.refer(thing.topic, move.turn).topic
        if _is_owned_outright(conversation, move, topic):
            topic.name = names.thing(topic.name.text, "asset") or topic.name
        # "I'll do it tomorrow" makes a task one's own today.
        is_deferred = not topic.is_task or move.act == "hold"
        at = timing.takes_effect(move, conversation.zone) if is_deferred else move.turn.utterance.at
        if offer and at == move.turn.utterance.at:
            at = max(at, timing.announced_start(offer.move, conversation.zone))
        topic.holder = holder
        topic.is_lasting = topic.is_lasting or bool(_OWNING.search(move.signal))
        assertion = _holding(holder, thing, at)
        if topic.is_task and names.is_errand(topic.name):
            topic.unasserted = replace(assertion, spans=(*assertion.spans, *asked, *move.spans))
        else:
            conversation.say(move, assertion, asked)


def _is_owned_outright(conversation: Conversation, move: Move, topic: Topic) -> bool:
    """Whether "she owns it" speaks of something that was only mentioned, and that is not named as work."""
    return (
        bool(_OWNING.search(move.signal))
        and topic.introduced is move.turn
        and not move.frame.roles.keys() & {"task", "asset"}
        and not names.is_work(topic.name)
        and all(other.act != "due" for other in conversation.moves)
    )


def _holding(holder: Mention, thing: Reference, at: int) -> Assertion:
    if thing.topic.is_task:
        return Assertion("assigned_to", replace(thing.name, type=names.TASK), holder, at, thing.spans)
    return Assertion("owns", holder, thing.name, at, thing.spans)
