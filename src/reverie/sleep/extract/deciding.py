"""Decisions: stated, reached by assent to a proposal, and reversed."""

import re
from dataclasses import replace

from reverie.assertions import Assertion, Mention, Span
from reverie.language.passages import Range
from reverie.sleep.extract import names
from reverie.sleep.extract.conversation import Conversation, Offer
from reverie.sleep.extract.mood import SUPPOSED
from reverie.sleep.extract.moves import Move, overlaps

_DECISION = "decision"
_BARE_CHOICE = 3  # words; a choice this short needs the question beside it to be understood
_OWN_CALL = re.compile(r"(?i)\b(?:my (?:call|decision|ruling)|i(?:.?ve| have)? decided|i was wrong)\b")
_LATER_CLAUSE = re.compile(r"(?:[.,;:] |\n| and (?=\w+ing\b))((?:(?![.,;:] |\n| because | since ).)+)")
_INSTEAD = re.compile(
    r"(?i)\b(?:instead|from now on|(?:go|going) (?:with|back to)|(?:switch|return)\w* to|bring\w* back)\b"
)
_NEW_STATE = re.compile(r"(?i)\b(?:is|are) \w+ again\b|\bonly\W*$")  # a reason can be worded like this too
_CUT_SHORT = re.compile(r"(?i) (?:when|if|unless|until|for|to|of|with|and|as|the|a)$")
_DISMISSED = re.compile(r"(?i)[.,;:] ((?:[\w-]+ ){0,3}[\w-]+) (?:is|are) (?:out|off|dead|gone)\b")
# A choice that is cut off from these words says the opposite of what was decided.
_REFUSAL = re.compile(
    r"(?i)\b(?:not|never|no|no (?:longer|more)|against|(?:wo|do|are|is|ca|should)n.?t|stop(?:ping)?"
    r"|(?:dropp|scrapp|cancell?|kill|ditch|bann|cutt|ax|discontinu|abandon)ing)"
    r" (?:(?:to|be|going|gonna|do|doing|us(?:e|ing)|with) ){0,3}\Z"
)


def decide(conversation: Conversation, move: Move) -> None:
    if any(other.act == "due" and other.bounds == move.bounds for other in conversation.moves):
        return  # moving a date makes a deadline, not a decision as well
    choice = _wording(move, "choice") or _refused(move)
    proposal = _latest(conversation, "propose")
    if proposal and not choice:
        adopt(conversation, move, proposal)
        return
    if old := _wording(move, "old"):
        _reverse(conversation, move, old)
    if choice:
        _reverse_by_subject(conversation, move, choice)
        is_adopted = proposal and _shared_words(choice, _wording(proposal.move, "choice") or "") > 0.5
        _record(conversation, move, choice, proposal.move if proposal and is_adopted else None)


def adopt(conversation: Conversation, move: Move, proposal: Offer) -> None:
    """Whoever gives the word decides."""
    if choice := _wording(proposal.move, "choice"):
        _record(conversation, move, choice, proposal.move)


def undo(conversation: Conversation, move: Move) -> None:
    """Ends a decision, and records the one that replaces it if the tagger has not marked that."""
    is_marked = any(other.act == "decide" for other in conversation.moves)
    if is_marked or not (clause := _replacement(move)):
        _withdraw(conversation, move)
        if not is_marked and (choice := _refused(move)):
            _record(conversation, move, choice, None)
        return
    old = [found for found in move.frame.roles.get("old", []) if found[1] <= clause[0]]
    if dismissed := _DISMISSED.search(move.turn.text, move.frame.end, clause[0]):
        old = [dismissed.span(1)]
    why = [found for found in move.frame.roles.get("why", []) if not overlaps(found, clause)]
    roles = {**move.frame.roles, "old": old, "choice": [clause], "why": why}
    move = Move(move.turn, replace(move.frame, roles=roles))
    _withdraw(conversation, move)
    if choice := _wording(move, "choice"):
        _reverse_by_subject(conversation, move, choice)
        _record(conversation, move, choice, None)


def _reverse_by_subject(conversation: Conversation, move: Move, choice: str) -> None:
    """ "The ban" is too little to find a decision by, but what replaces it is on the same subject."""
    for other in conversation.moves:
        reversal = move if other.frame.start == move.frame.start else other
        old = _wording(reversal, "old") or reversal.signal
        if reversal.act == "undo" and len(names.stems(old)) <= _BARE_CHOICE:
            _reverse(conversation, move, f"{old}: {choice}", reversal.spans)


def _replacement(move: Move) -> Range | None:
    """The first clause after a reversal that says how things are to be instead."""
    for clause in _LATER_CLAUSE.finditer(move.turn.text, move.frame.end):
        is_reason = any(overlaps(found, clause.span(1)) for found in move.frame.roles.get("why", []))
        is_new = _INSTEAD.search(clause[1]) or (_NEW_STATE.search(clause[1]) and not is_reason)
        if is_new and "?" not in clause[1] and not SUPPOSED.search(clause[1]):
            return clause.span(1)
    return None


def _withdraw(conversation: Conversation, move: Move) -> None:
    if old := _wording(move, "old"):
        _reverse(conversation, move, old)
    elif standing := _standing(conversation, move):
        meant = max(reversed(standing), key=lambda each: _shared_words(each[0].text, move.sentence))
        _reverse(conversation, move, meant[0].text)
    elif (question := _latest(conversation, "pick")) and (subject := _wording(question.move, "choice")):
        _reverse(conversation, move, subject, question.move.spans)
    elif (root := conversation.turns[0]) is not move.turn and root.sentences:
        # "Scrapping it" answers whoever opened the conversation, if those words fit an earlier decision.
        opening = root.sentences[0]
        if names.says_something(subject := names.tidy(root.text[slice(*opening)])):
            _reverse(conversation, move, subject, root.spans(opening))


def propose(conversation: Conversation, move: Move) -> None:
    if _wording(move, "choice"):
        conversation.offers.append(Offer(move))


def pick(conversation: Conversation, move: Move) -> None:
    conversation.offers.append(Offer(move))


def _record(conversation: Conversation, move: Move, choice: str, proposal: Move | None) -> None:
    support = proposal.spans if proposal else ()
    question = _latest(conversation, "pick")
    subject = _wording(question.move, "choice") if question else None
    if (
        question
        and subject
        and len(names.stems(choice)) <= _BARE_CHOICE
        and not _shared_words(choice, subject)
    ):
        choice, support = f"{choice} for {subject}", (*support, *question.move.spans)
    reason = _wording(move, "why") or (_wording(proposal, "why") if proposal else None)
    decision = Mention(choice, _DECISION)
    is_own = _OWN_CALL.search(move.sentence)
    for decider in (not is_own and conversation.people.named(move)[:1]) or filter(None, [move.speaker]):
        conversation.say(
            move, Assertion("decided", decider, decision, move.turn.utterance.at, support, reason=reason)
        )
    conversation.offers = [
        offer for offer in conversation.offers if offer.move.act not in ("propose", "pick")
    ]


def _reverse(conversation: Conversation, move: Move, old: str, support: tuple[Span, ...] = ()) -> None:
    decision = Mention(old, _DECISION)
    for earlier, spans in _standing(conversation, move):
        if _shared_words(old, earlier.text) >= 0.5:
            decision, support = earlier, spans
    reason = _wording(move, "why")
    conversation.say(
        move, Assertion("decided", None, decision, move.turn.utterance.at, support, True, reason)
    )


def _standing(conversation: Conversation, move: Move) -> list[tuple[Mention, tuple[Span, ...]]]:
    """The decisions of earlier turns, with their evidence."""
    return [
        (assertion.object, assertion.spans)
        for source, assertion in conversation.asserted
        if assertion.predicate == "decided"
        and assertion.object
        and not assertion.ends
        and source.turn is not move.turn
    ]


def _latest(conversation: Conversation, act: str) -> Offer | None:
    return next((offer for offer in reversed(conversation.offers) if offer.move.act == act), None)


def _wording(move: Move, role: str) -> str | None:
    """The role's words, from its first part to its last, if they say something."""
    if not (ranges := move.frame.roles.get(role)):
        return None
    start, end = ranges[0][0], ranges[-1][1]
    if role == "choice" and (refusal := _REFUSAL.search(move.turn.text, max(0, start - 40), start)):
        start = refusal.start()
    text = names.tidy(" ".join(move.turn.text[start:end].split()))
    return text if names.says_something(text) and not _CUT_SHORT.search(text) else None


def _refused(move: Move) -> str | None:
    """Giving something up is a choice too: "not doing night buses", "scrapping the loyalty card"."""
    if not (old := move.frame.roles.get("old")):
        return None
    choice = _wording(Move(move.turn, replace(move.frame, roles={"choice": old})), "choice")
    return choice if choice != _wording(move, "old") else None


def _shared_words(one: str, other: str) -> float:
    """The share of the shorter text's words that the other has too."""
    first, second = set(names.stems(one)), set(names.stems(other))
    return len(first & second) / max(1, min(len(first), len(second)))
