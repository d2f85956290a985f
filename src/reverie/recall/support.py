"""Checks a quote against what was asked. Being about a thing is not saying who owns it or when it is due."""

import re

from reverie.graph.names import KIND_WORDS, Family, read_name
from reverie.language.dates import mentions_time
from reverie.language.terms import terms
from reverie.recall.asking import Asking
from reverie.records import Citation

_CUES = {
    "holder": r"own|maintain|responsible|in charge|look(?:s|ing)? after|assigned|contact|handl|lead|runs?\b",
    "work": r"own|maintain|responsible|in charge|look(?:s|ing)? after|assigned|work(?:s|ing)? on",
    "deadline": r"due|deadline|by |target|planned|scheduled|expect",
    "blocker": r"block|wait|stuck|h[eo]ld|until",
    "blocked": r"block|wait|stuck|h[eo]ld|until",
    "needs": r"depend|rel(?:y|ies)|need|require|uses?\b|built on|runs on",
    "users": r"depend|rel(?:y|ies)|need|require|uses?\b|built on|runs on",
}
_CUE_PATTERNS = {act: re.compile(rf"(?i)\b(?:{cue})") for act, cue in _CUES.items()}
_UNSETTLED = re.compile(
    r"(?i)\?|n['’]t\b|\b(?:not|never|if|maybe|perhaps|might|could|should|would|suggest|propose|wonder|lol|jk)\b"
)


def supports(quote: Citation, asked: tuple[Asking, str] | None) -> bool:
    """For the relations that the graph holds, a quote must state one outright."""
    if not asked or not (cue := _CUE_PATTERNS.get(asked[0].act)):
        return True
    asking, subject = asked
    names_it = set(read_name(subject, Family.THING).words) - KIND_WORDS <= set(
        terms(f"{quote.quote} {quote.author}")
    )
    return (
        names_it
        and not asking.via
        and bool(cue.search(quote.quote))
        and not _UNSETTLED.search(quote.quote)
        and (asking.act != "deadline" or mentions_time(quote.quote))
    )
