"""Picks the declarative sentences of a salient episode that stand on their own."""

import re
from collections.abc import Iterator, Sequence

from reverie.assertions import Span, Utterance
from reverie.incoming import Origin
from reverie.language.passages import sentences

_SALIENT = 0.15
_MOST_PER_EPISODE = 3
_SHORTEST, _LONGEST = 25, 240

_DECLARES = re.compile(
    r"\s(?:is|are|has|have|uses?|runs?|needs?|lives?|costs?|takes?|requires?|supports?|means|expires?|must)\s"
)
_LEANS_ON_CONTEXT = re.compile(
    r"(?i)(?:i|you|he|she|it|they|this|that|these|those|there|here|and|but|so|or)\b"
)
_NOT_ASSERTED = re.compile(
    r"(?i)^(?:\W|(?:who|what|when|where|why|how|which|is|are|do|does|can)\b)|[?~{}=]|:$"
    r"|\b(?:if|unless|maybe|perhaps|might|would|could|should|probably|guess|think|wonder|lol|jk|you|your)\b"
)
_SPECIFIC = re.compile(r"\d+|(?<=\s)[A-Z]\w+|\b\w+[-_]\w+|\b(?:our|we)\b")


def statements_of(utterances: Sequence[Utterance], salience: float) -> list[Span]:
    if salience < _SALIENT:
        return []
    found = [scored for utterance in utterances for scored in _candidates(utterance)]
    return [span for _, span in sorted(found, key=lambda scored: -scored[0])[:_MOST_PER_EPISODE]]


def _candidates(utterance: Utterance) -> Iterator[tuple[int, Span]]:
    text = utterance.text
    if utterance.origin not in (Origin.PERSON, Origin.AGENT) or "```" in text or not _DECLARES.search(text):
        return
    for start, end in sentences(text):
        sentence = text[start:end]
        if not (_SHORTEST <= len(sentence) <= _LONGEST and _DECLARES.search(sentence)):
            continue
        quoted = text.startswith(">", text.rfind("\n", 0, start) + 1)
        if not (quoted or _LEANS_ON_CONTEXT.match(sentence) or _NOT_ASSERTED.search(sentence)):
            yield len(_SPECIFIC.findall(sentence)), Span(utterance.id, start, end)
