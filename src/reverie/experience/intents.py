"""What each intent looks for and how it weighs the axes, and the words, English or Korean, that signal it."""

import re
from typing import NamedTuple

from reverie.errors import InputError
from reverie.experience.records import Intent, Resonance
from reverie.language.terms import content_words


class Strategy(NamedTuple):
    weights: Resonance
    favours: tuple[str, ...] = ()  # types
    hops: int = 1


STRATEGIES = {
    Intent.SIMILAR_DECISIONS: Strategy(Resonance(0.30, 0.30, 0.15, 0.05, 0.20), ("decision",), hops=2),
    Intent.PAST_FAILURES: Strategy(Resonance(0.25, 0.35, 0.20, 0.05, 0.15), hops=2),
    Intent.RELATED_RULES: Strategy(Resonance(0.35, 0.25, 0.10, 0.10, 0.20), ("rule", "lesson")),
    Intent.REASONING_CHAIN: Strategy(
        Resonance(0.30, 0.20, 0.25, 0.05, 0.20), ("decision", "reasoning", "outcome", "lesson"), hops=2
    ),
    Intent.CONTEXT_EXPLORE: Strategy(Resonance(0.20, 0.15, 0.15, 0.10, 0.40), hops=2),
    Intent.GENERAL: Strategy(Resonance(0.35, 0.20, 0.15, 0.10, 0.20)),
}

# The first that fits wins: "why did the deploy fail" asks for failures.
_CUES = {
    Intent.PAST_FAILURES: r"\b(fail(s|ed|ing|ures?)?|errors?|mistakes|(went|gone|go) wrong|broke|outages?"
    r"|incidents?|pitfalls?|crash(es|ed)?|did(n['’]t| not) work)\b|실패|오류|에러|장애|실수|잘못",
    Intent.RELATED_RULES: r"\b(rules?|polic(y|ies)|guidelines?|constraints?|conventions?|best practices?"
    r"|(am i|are we) allowed)\b|규칙|규정|정책|지침|제약|원칙|주의",
    Intent.REASONING_CHAIN: r"\b(why (did|do|was|were|have)|^why|reasoning|rationale|reasons? (for|behind)"
    r"|what led to)\b|(?<!\w)왜(?!\w)|이유|근거|어째서|경위",
    Intent.SIMILAR_DECISIONS: r"\b(decid(e|ed|ing)|decisions?|cho(se|sen|ose|ices?)|should (i|we) (use|pick)"
    r"|similar (cases?|situations?))\b|결정|선택|비슷한|유사",
    Intent.CONTEXT_EXPLORE: r"\b(related to|connected (to|with)|context|overview|background|explore"
    r"|everything about)\b|관련|맥락|배경|주변|연관",
}
_PATTERNS = {intent: re.compile(cues, re.IGNORECASE) for intent, cues in _CUES.items()}
_FAILING = re.compile(
    r"\b(fail(s|ed|ing|ures?)?|mistakes|pitfalls?|(went|gone|go) wrong|did(n['’]t| not) work)\b|실패\w*",
    re.IGNORECASE,
)


def topic_of(query: str, intent: Intent) -> str:
    """In a search for failures, the words for failing would match every one, whatever its subject."""
    topic = _FAILING.sub("", query) if intent is Intent.PAST_FAILURES else query
    return topic if content_words(topic) else query


def intent_of(query: str, given: str | None) -> Intent:
    if given is None:
        return next((intent for intent, cue in _PATTERNS.items() if cue.search(query)), Intent.GENERAL)
    if given not in tuple(Intent):
        raise InputError(f"{given[:80]!r} is not an intent: use one of {', '.join(Intent)}, or leave it out.")
    return Intent(given)
