"""Follows one subject through the talk: the sentences that name it, and the replies that point at it."""

import re
from collections.abc import Collection, Iterable, Iterator
from datetime import UTC
from itertools import groupby, pairwise
from operator import attrgetter
from typing import NamedTuple

from reverie import moments
from reverie.assertions import Span, Utterance
from reverie.graph.names import KIND_WORDS, Family, read_name
from reverie.incoming import Origin
from reverie.language.passages import sentences
from reverie.language.terms import STOP_WORDS, terms
from reverie.records import StoredMessage
from reverie.sleep.extract.own_words import in_earnest, own_words
from reverie.store import keywords, messages
from reverie.store.episodes import Transcript
from reverie.store.filters import MessageFilter
from reverie.store.schema import PASSAGE_BITS
from reverie.store.transaction import Transaction

SUBJECT = "§"

_MOST_NAMING = 12  # messages, for each name
_LONGEST_SENTENCE = 400
_REACH = 2  # messages after one that names the subject, in which "it" may be the subject
_REPLIES = 4
_PAUSE = 3 * 60 * 60 * moments.SECOND  # only a thread goes on after a longer one
_WORD = re.compile(r"\w+(?:[-./]\w+)*")
_DETERMINER = re.compile(r"(?i)\b(?:the|our|this|that|an?) +$")
_STRUCK_OUT = re.compile(r" \n(?= )")
_POINTER = re.compile(r"(?i)\b(?:(?:this|that) one|it|them|this|that)\b")


class Remark(NamedTuple):
    """In `text` the subject's name, or else the word that points at it, has become `SUBJECT`."""

    text: str
    is_named: bool
    is_in_its_thread: bool
    is_amended: bool  # some of its words were struck out
    span: Span
    said: Utterance
    later: list[Utterance]  # the next few messages of its episode
    speakers: set[str]


def telling_words(name: str) -> frozenset[str]:
    return frozenset(read_name(name, Family.THING).words) - KIND_WORDS


def messages_naming(
    tx: Transaction, wordings: Iterable[frozenset[str]], most: int, only: MessageFilter
) -> set[int]:
    """For each wording, the `most` that were stored last."""
    found = (keywords.postings(tx, sorted(words), most, only) for words in wordings)
    return {message_id for passages in found for message_id in (passages >> PASSAGE_BITS).tolist()}


def remarks_on(tx: Transaction, names: Collection[str], until: int) -> list[Remark]:
    """From the episodes in which it was last named. Only people's own, earnest words count."""
    wordings = sorted({words for name in names if (words := telling_words(name))}, key=len, reverse=True)
    only = MessageFilter(until=until, keep_undated=True, hidden_channels=tx.hidden_channels)
    naming = messages_naming(tx, wordings, _MOST_NAMING, only)
    talk = messages.in_episodes(tx, messages.episodes_of(tx, naming)) if naming else []
    remarks: list[Remark] = []
    for _, group in groupby(talk, attrgetter("episode_id")):
        episode = list(group)
        said = [each for each in map(_utterance, episode) if each.at <= until or each.at == moments.UNDATED]
        turns = in_earnest(Transcript(0, episode[0].channel, 0, said, {}))
        by_people = (turn.utterance for turn in turns if turn.utterance.origin == Origin.PERSON)
        meant = [each._replace(text=own_words(each)) for each in by_people]
        remarks += _in_episode(meant, naming, wordings)
    return sorted(remarks, key=lambda remark: (remark.said.at, remark.span))


def _utterance(message: StoredMessage) -> Utterance:
    at = moments.from_datetime(message.at, UTC)
    return Utterance(message.id, None, message.author, at, message.origin, message.text)


def _in_episode(said: list[Utterance], naming: set[int], wordings: list[frozenset[str]]) -> Iterator[Remark]:
    speakers = {each.author for each in said if each.author}
    is_its_thread = any(b.at - a.at > _PAUSE for a, b in pairwise(said)) and said[0].id in naming
    named_at = -_REACH - 1
    for place, utterance in enumerate(said):
        is_near = is_its_thread or place - named_at <= _REACH
        if not (is_near or utterance.id in naming):
            continue
        # Words that were struck out leave a line break, though their sentence goes on.
        text = _STRUCK_OUT.sub("  ", utterance.text).replace(SUBJECT, " ").replace("’", "'")
        for start, end in sentences(text):
            if end - start > _LONGEST_SENTENCE:
                continue
            named = next(filter(None, (_masked(text[start:end], words) for words in wordings)), None)
            if named:
                named_at, is_near = place, True
            if is_near:
                masked = named or _POINTER.sub(SUBJECT, text[start:end])
                span, later = Span(utterance.id, start, end), said[place + 1 : place + 1 + _REPLIES]
                is_amended = bool(_STRUCK_OUT.search(utterance.text, start, end))
                yield Remark(masked, bool(named), is_its_thread, is_amended, span, utterance, later, speakers)


def _masked(sentence: str, name: frozenset[str]) -> str | None:
    """None unless the name's words stand together, with none between but the likes of "of the"."""
    found = [(word, set(terms(word[0]))) for word in _WORD.finditer(sentence)]
    for first, (opening, its_terms) in enumerate(found):
        if name.isdisjoint(its_terms):
            continue
        seen, end = set[str](), 0
        for word, own in found[first:]:
            if name <= seen and own.isdisjoint(KIND_WORDS):
                break
            if name.isdisjoint(own) and own.isdisjoint(KIND_WORDS) and word[0].lower() not in STOP_WORDS:
                break
            seen, end = seen | own, word.end()
        if name <= seen:
            return _DETERMINER.sub("", sentence[: opening.start()]) + SUBJECT + sentence[end:]
    return None
