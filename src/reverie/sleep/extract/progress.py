"""Deadlines, blockers, dependencies and finished work."""

import re
from collections.abc import Sequence
from dataclasses import replace

from reverie.assertions import FINISHED, Assertion, Mention
from reverie.graph.names import TICKET
from reverie.language.terms import words
from reverie.moments import SECOND
from reverie.sleep.extract import names, timing
from reverie.sleep.extract.conversation import Conversation, Offer, Reference, Topic
from reverie.sleep.extract.mood import is_asked
from reverie.sleep.extract.moves import Move

_MOMENTS_LATER = 5 * 60 * SECOND

_DEPENDING = re.compile(r"depend|rel[iy]|need|requir", re.IGNORECASE)
_BLOCKING = re.compile(r"block|hold|wait|stuck|way", re.IGNORECASE)
_RELATIVE = re.compile(r",? \(?(?:which|that)(?: in turn| itself)?(?: is| are|['’]s)? ?", re.IGNORECASE)
_PROMISED = re.compile(r"\b(?:they|promis\w+|arriv\w+|come|coming)\b", re.IGNORECASE)
_FORMERLY = re.compile(r"\b(?:was|were|had been)\b", re.IGNORECASE)
_ACTIVE = re.compile(r"\b(?:block|hold|stall|delay|stop+|gat)(?:e?s|ing)\b", re.IGNORECASE)


def due(conversation: Conversation, move: Move) -> None:
    awaited = _antecedent(conversation, move, "by", "blocker") or _awaited(conversation, move)
    tasks = awaited or _tasks(conversation, move)
    if not (day := timing.deadline(move, conversation.zone)) or _is_former_date(conversation, move):
        return
    date = Mention(day.isoformat(), "date")
    deadlines = [_link("due", move, task, date) for task in tasks]
    if is_asked(move):
        request = next((offer for offer in conversation.offers if offer.move.turn is move.turn), None)
        if not request:
            conversation.offers.append(request := Offer(move))
        request.terms += [replace(deadline, spans=(*deadline.spans, *move.spans)) for deadline in deadlines]
        return
    for task, deadline in zip(tasks, deadlines, strict=True):
        _make_task(conversation, task.topic)
        if task.topic.unasserted:
            conversation.say(move, task.topic.unasserted)
            task.topic.unasserted = None
        conversation.say(move, deadline)


def done(conversation: Conversation, move: Move) -> None:
    def fits(topic: Topic) -> bool:
        is_tracked = (
            names.is_key(topic.name) or topic.holder == move.speaker or topic.last_raised is move.turn
        )
        return topic.name.type == names.TASK and (is_tracked or not move.follows_new_matter)

    if not move.frame.roles and _closes_a_deal(conversation, move):
        return
    tasks = conversation.things(move) or conversation.in_focus(move, fits)
    for task in tasks:
        task.topic.is_finished = True
        conversation.say(move, _link(FINISHED, move, task, None))


def block(conversation: Conversation, move: Move) -> None:
    tasks = _tasks(conversation, move)
    blockers = conversation.named(move, "by", "blocker", focus=False)
    if not blockers and "task" in move.frame.roles and _points_back(move):
        blockers = conversation.in_focus(move, lambda topic: all(topic is not task.topic for task in tasks))
    for task in tasks:
        for blocker in blockers:
            if blocker.topic is not task.topic:
                task.topic.blockers.append(blocker.topic)
                conversation.say(move, _link("blocks", move, blocker, task))


def unblock(conversation: Conversation, move: Move) -> None:
    tasks = conversation.things(move) or conversation.in_focus(move, lambda topic: bool(topic.blockers))
    cleared = conversation.named(move, "by", "blocker", focus=False)
    if not tasks and not cleared:
        tasks = _tasks(conversation, move)
    for task in tasks:
        # What arrived is seldom worded as what was missing, so it singles out a blocker only if it is known.
        known = [
            blocker
            for blocker in cleared
            if blocker.topic in task.topic.blockers or names.is_key(blocker.name)
        ]
        ended: Sequence[Reference | None] = known or (None,)
        for side in ended:
            conversation.say(move, replace(_link("blocks", move, side, task), ends=True))
        task.topic.blockers = [
            topic for topic in task.topic.blockers if known and topic is not known[0].topic
        ]
    for blocker in [] if tasks and _BLOCKING.search(move.signal) else cleared:
        conversation.say(move, replace(_link("blocks", move, blocker, None), ends=True))
        if not tasks:  # what has arrived is no longer owed
            conversation.say(move, _link(FINISHED, move, blocker, None))


def need(conversation: Conversation, move: Move) -> None:
    """Also ends a dependency, for the act "unneed"."""
    if TICKET.match(move.sentence) and not _DEPENDING.search(move.signal):
        return  # a ticket's title describes a fault
    users = _antecedent(conversation, move, "on", "asset") or conversation.named(move, "asset")
    needed = conversation.named(move, "on", "asset", focus=False)
    named = {reference.topic for reference in users + needed}
    if bool(users) != bool(needed):
        other = conversation.in_focus(move, lambda topic: topic not in named and not topic.is_task)
        if not other and not users and _DEPENDING.search(move.signal):
            other = conversation.asked_about(move)
        if not other and "depend" in move.signal:
            other = conversation.in_focus(move, lambda topic: topic not in named)
        users, needed = users or other, needed or other
    for user in users:
        for dependency in needed:
            if dependency.topic is not user.topic:
                conversation.say(
                    move, replace(_link("depends_on", move, user, dependency), ends=move.act == "unneed")
                )


def _closes_a_deal(conversation: Conversation, move: Move) -> bool:
    """Whether "done" means "agreed": someone else has only just accepted a task or a date."""
    return any(
        source.act in ("yes", "take")
        and source.speaker != move.speaker
        and move.turn.utterance.at - source.turn.utterance.at <= _MOMENTS_LATER
        for source, _ in conversation.asserted[-1:]
    )


def _tasks(conversation: Conversation, move: Move) -> list[Reference]:
    def is_work(topic: Topic) -> bool:
        is_taken = move.act == "due" and topic.holder is not None and not topic.is_lasting
        return topic.name.type == names.TASK or is_taken

    return conversation.things(move) or conversation.in_focus(move, is_work)


def _antecedent(conversation: Conversation, move: Move, role: str, kind: str) -> list[Reference]:
    """What "which" means in "A waits for B, which is due on Friday": B, named in this role just before."""
    for other in conversation.moves:
        for _, end in other.frame.roles.get(role, [])[-1:]:
            if end < move.frame.start and _RELATIVE.fullmatch(move.turn.text, end, move.frame.start):
                return conversation.named(other, role, kind)[-1:]
    return []


def _awaited(conversation: Conversation, move: Move) -> list[Reference]:
    """After "A waits for B", "they promise it for Friday" is about B."""
    blocks = [
        other for other in conversation.moves if other.act == "block" and other.frame.end < move.frame.start
    ]
    is_promised = blocks and _PROMISED.search(move.clause) and not _names_own_task(move, blocks[-1])
    return conversation.named(blocks[-1], "by", "blocker")[-1:] if is_promised else []


def _names_own_task(move: Move, earlier: Move) -> bool:
    return any(start > earlier.frame.end for start, _ in move.frame.roles.get("task", []))


def _is_former_date(conversation: Conversation, move: Move) -> bool:
    """Whether the message recalls this date only to give another, as in "it was due today, now Friday"."""
    return bool(_FORMERLY.search(move.opening + move.signal)) and any(
        other.act == "due" and other.frame.start > move.frame.start for other in conversation.moves
    )


def _make_task(conversation: Conversation, topic: Topic) -> None:
    """What gets a deadline is work, so whoever has it was assigned it and does not own it."""
    if topic.is_task or topic.is_lasting:
        return
    owned, topic.name = topic.name, replace(topic.name, type=names.TASK)
    conversation.asserted = [
        (source, replace(said, predicate="assigned_to", subject=topic.name, object=said.subject))
        if said.predicate == "owns" and said.object == owned
        else (source, said)
        for source, said in conversation.asserted
    ]


def _points_back(move: Move) -> bool:
    """Whether the signal follows a pronoun, as in "it is holding up the launch"."""
    before = words(move.turn.text[move.bounds[0] : move.frame.end])
    return bool(_ACTIVE.search(move.signal)) and not {"it", "this", "that", "which"}.isdisjoint(before[-4:])


def _link(
    predicate: str, move: Move, subject: Reference | None, target: Reference | Mention | None
) -> Assertion:
    spans = [span for side in (subject, target) if isinstance(side, Reference) for span in side.spans]
    return Assertion(
        predicate,
        subject.name if subject else None,
        target.name if isinstance(target, Reference) else target,
        move.turn.utterance.at,
        tuple(spans),
    )
