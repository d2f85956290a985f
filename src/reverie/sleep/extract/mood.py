"""Tells what is stated from what is asked, supposed or denied.

The tagger has learnt the same distinctions. These rules catch its slips where the grammar is plain.
"""

import re
from collections.abc import Callable

from reverie.sleep.extract.moves import CLAUSE_BREAK, Move

_STATING = frozenset(
    {"take", "hold", "drop", "due", "done", "block", "unblock", "need", "unneed", "decide", "undo"}
)
_DENIABLE = frozenset({"take", "hold", "drop", "due", "done", "block", "unblock", "need"})
_WORDED_AS_DENIAL = frozenset({"drop", "unblock"})  # "it isn't blocked any more"

_QUESTION_END = re.compile(r"\?\W*(?::\w+:\W*)*$")
_QUESTION_TAG = re.compile(
    r"\W*(?:right|correct|no|yes|yeah|(?:is|does|was|did)n.?t \w+|or\b.*)\W*", re.IGNORECASE
)
_QUESTION_START = re.compile(
    r"\W*(?:does|did(?= (?:you|we|any))|(?:is|are|was|has) (?:it|that|this|there|we|you|any\w+)"
    r"|why|how come)\b",
    re.IGNORECASE,
)
_SUPPOSED_SENTENCE = re.compile(
    r"^\W*(?:(?:and|but|so|ok|well)\W+)?(?:if(?! (?:any\w+|you|it helps))|unless|suppose|assuming)\b"
    r"|\b(?:what if|imagine|hypothetically|in theory|pretend|in an ideal world)\b",
    re.IGNORECASE,
)
SUPPOSED = re.compile(
    r"\b(?:if|unless|whether|wish|maybe|perhaps|might|probably|possibly|hopefully|doubt|rumou?r|used to"
    r"|consider(?:ing)? \w+ing|thinking (?:of|about)|(?:do|did)n.?t (?:think|know|believe))\b",
    re.IGNORECASE,
)
_RECOUNTED = re.compile(
    r"\b(?:back (?:when|then)|(?:years?|ages) ago|last year|in the (?:old days|past)|almost|nearly|originally"
    r"|in (?:the )?(?:19|20)\d\d|(?:at|in) my (?:last|old|previous|former))\b",
    re.IGNORECASE,
)
_PAST_FORM = re.compile(r"\b(?:\w{2,}ed|was|were|had|ran|led|took|chose|went)\b", re.IGNORECASE)
_DENIAL = re.compile(
    r"(?:\bnot|\bnever|\bno longer|(?:is|are|was|do|does|has|have)n.?t)\s+(?:\w+\s+)?$", re.IGNORECASE
)
_DENIED_SIGNAL = re.compile(
    r"(?i)(?:\bnot|\bnever|n.?t) (?:\w+ly )?"
    r"(?:block|stuck|own|depend|rel[iy]|assign|due|done|finish|responsib)\w*(?: \w+)?$"
)
_MISSED_DATE = re.compile(r"(?i)(?:\bnot|n.?t) (?:going to |gonna |be able to )?(?:make|hit|meet)\b")
_YET_TO_COME = re.compile(r"(?i)\b(?:goes|ships|launches|lands|will|should|almost|nearly|half)\b")
_PART = re.compile(r"(?i)(?:the |a )?(?:\w+ )?(?:half|part|draft|phase|batch|round|most|some) (?:\w+ )?of\b")
_EXCEPTION = re.compile(r"(?i)\b(?:except|apart from)\b")
_AFTER_EVENT = re.compile(
    r"(?i)\W*(?:once|when|as soon as)\b(?! (?:i|you) (?:get|have|can)\b).*(?:\bwill|['’]ll)\b"
)
_PERFECT = re.compile(r"(?i)\b(?:has|have|is|are)\b")
_PAST_NEED = re.compile(r"(?i)(?:depended|relied|needed|required)\b")
_THIRD_PERSON = re.compile(r"(?i)\b(?:he|she|they)\b")
_FIRST_PERSON = re.compile(r"(?i)\b(?:i|we|me|us|talked|spoke|met|slept)\b")
_AND_DID = re.compile(r"(?i)\band (?:decided|chose)\b")
_EAGERNESS = re.compile(r"(?i)\bcan(?:no|.)?t wait\b")
_WILL = re.compile(r"(?i)(?:\bi.?ll|\bwill|\bcan)$")
_PARTICLE = re.compile(r"(?i)(?:out|up|off|down|back|over|around|in|on|to) (?:the|an?|my|our|some) ")
_IDIOM = re.compile(
    r"(?i)ll (?:pass(?: on\b|\W*$)|have to\b|be (?:back|there|here|late)\b)"
    r"|^\W*mine is\b|\bfull responsibility"
)
JOKE = re.compile(
    r"\bj/?k\b|(?<!not )(?<!no )(?<!you )\b(?:kidding|joking)\b|(?<!\S)/s\b|april fool", re.IGNORECASE
)


def is_meant(move: Move) -> bool:
    if move.act != "no" and JOKE.search(move.turn.text, move.frame.end):
        return False
    if move.act not in _STATING:
        return move.act != "yes" or not is_asked(move)
    clause = move.opening + move.signal
    return not (
        (is_asked(move) and move.act != "due")  # a date that is asked for waits for its answer
        or _SUPPOSED_SENTENCE.search(move.turn.text[move.bounds[0] : move.frame.end])
        or SUPPOSED.search(clause)
        or (move.act in _DENIABLE and _DENIAL.search(move.opening))
        or (move.act in _DENIABLE - _WORDED_AS_DENIAL and _DENIED_SIGNAL.search(clause))
        or (move.act in _RULED_OUT and _RULED_OUT[move.act](move))
        or _is_recounted(move)
        or _is_in_quotation_marks(move)
    )


def is_asked(move: Move) -> bool:
    """Whether the move's own clause is a question. In "it's blocked, can you look?" the first one is not."""
    first, last = move.bounds
    if not _QUESTION_END.search(move.sentence):
        return bool(_QUESTION_START.match(move.sentence)) and not CLAUSE_BREAK.search(move.sentence)
    end = max(end for start, end in move.ranges if first <= start < last)
    later = CLAUSE_BREAK.split(move.turn.text[end:last])[1:]
    return not later or bool(_QUESTION_TAG.fullmatch(later[0]))


def _is_unfinished(move: Move) -> bool:
    """Whether the finish is still to come, or only a part of the work is done."""
    is_partial = _EXCEPTION.search(move.clause) or any(map(_PART.match, move.texts("task")))
    return bool(is_partial or _YET_TO_COME.search(_lead_in(move)))


def _is_no_handover(move: Move) -> bool:
    """Whether it waits for some event, or what moves is a deadline."""
    is_awaited = _AFTER_EVENT.match(move.sentence) and "date" not in move.frame.roles
    return bool(is_awaited) or any(task.lower().endswith(" deadline") for task in move.texts("task"))


def _is_someone_elses(move: Move) -> bool:
    """Whether "she decided" it. Without a name, it would be put down to the author."""
    lead_in, so_far = _lead_in(move), move.turn.text[move.bounds[0] : move.frame.end]
    shares_subject = _AND_DID.search(lead_in) and not _FIRST_PERSON.search(so_far)
    return "who" not in move.frame.roles and bool(shares_subject or _THIRD_PERSON.search(lead_in))


def _lead_in(move: Move) -> str:
    """The signal and the two words before it."""
    return " ".join([*move.opening.split()[-2:], move.signal])


def names_no_work(move: Move) -> bool:
    """Whether the task is only a piece of a verb phrase, as in "I'll buy it" or "I'll dig out the map"."""
    is_promise = _WILL.search(move.signal)
    return any((is_promise and task.isalpha()) or _PARTICLE.match(task) for task in move.texts("task"))


def _is_recounted(move: Move) -> bool:
    """Whether the move's clause tells of old times or of what nearly happened."""
    return bool(_RECOUNTED.search(move.clause) and _PAST_FORM.search(move.signal))


def _is_in_quotation_marks(move: Move) -> bool:
    line = move.turn.text[: move.frame.start].rpartition("\n")[2]
    opened = line.count('"') % 2 or line.count("“") > line.count("”")
    return bool(opened) and any(mark in move.turn.text[move.frame.end :] for mark in '"”')


# What only looks like each act.
_RULED_OUT: dict[str, Callable[[Move], object]] = {
    "take": lambda move: names_no_work(move) or _IDIOM.search(move.sentence),
    "hold": _is_no_handover,
    "due": lambda move: _MISSED_DATE.search(move.opening + move.signal),
    "done": _is_unfinished,
    "block": lambda move: _EAGERNESS.search(move.opening + move.signal),
    "need": lambda move: _PAST_NEED.match(move.signal) and not _PERFECT.search(move.opening),
    "decide": _is_someone_elses,
}
