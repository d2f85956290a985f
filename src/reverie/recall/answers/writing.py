"""Has a language model judge whether the best messages answer a question, and word the answer."""

import re
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import tzinfo
from typing import NamedTuple

from pydantic import BaseModel

from reverie import moments
from reverie.awake.observe import observe
from reverie.errors import ModelError, StoreError
from reverie.language.terms import terms
from reverie.models.chat import ChatModel
from reverie.models.endpoint import UnavailableError
from reverie.models.prompts import ONLY_DATA, block, bounded, locate
from reverie.recall.answers.quoting import LONGEST_ANSWER
from reverie.records import Citation, Hit
from reverie.store import messages, verdicts
from reverie.store.scope import Scope
from reverie.store.transaction import within_group
from reverie.store.verdicts import Kind, Verdict

_INSTRUCTIONS = f"""Answer a question from a team's messages alone. {ONLY_DATA}
answerable: true only if the messages state the answer. Being on the topic is not enough, and nor is a \
question, a suggestion, or the same thing said of another person or thing. Later messages outrank earlier.
evidence: the number and exact words of each message that states the answer.
answer: one or two short sentences that add nothing to the evidence, or "" if it is not answerable."""
_MOST_HITS, _MOST_CITATIONS, _MOST_TOKENS = 8, 3, 450
_RETRY_SECONDS = 30
_NUMBER = re.compile(r"\d+")


class Evidence(BaseModel):
    message: int
    quote: str = bounded(maxLength=LONGEST_ANSWER)


class Reply(BaseModel):
    answerable: bool
    evidence: list[Evidence] = bounded(maxItems=_MOST_CITATIONS)
    answer: str = bounded(maxLength=LONGEST_ANSWER)


class Written(NamedTuple):
    """No `text` if the messages do not answer."""

    text: str | None
    citations: list[Citation]


class Writer:
    def __init__(self, scope: Scope, model: ChatModel) -> None:
        self.name = model.name
        self._scope = scope
        self._model = model
        self._outage: tuple[float, str] | None = None

    def write(self, question: str, hits: Sequence[Hit], present: int, *, learn: bool) -> Written:
        """Raises `ModelError` if the model fails, or says what the messages do not bear out."""
        hits = hits[:_MOST_HITS]
        ids = [hit.id for hit in hits]
        with self._scope.reading() as tx:
            content = _shown(question, hits, present, tx.group.zone)
            digest = verdicts.digest(tx, Kind.ANSWER, self.name, list(map(within_group, ids)), content)
            recorded = verdicts.find(tx, digest)
        reply = Reply(**recorded.body) if recorded else self._ask(content)
        written = self._checked(reply, hits, content)
        if learn and not recorded:
            body = reply if written.text else Reply(answerable=False, evidence=[], answer="")
            self._record(Verdict(Kind.ANSWER, digest, ids[0], ids, body.model_dump()), hits)
        return written

    def _ask(self, content: str) -> Reply:
        if self._outage and time.monotonic() < self._outage[0]:
            raise ModelError(self._outage[1])  # so that a server that is down does not slow every question
        try:
            return self._model.ask(_INSTRUCTIONS, content, Reply, _MOST_TOKENS)
        except UnavailableError as error:
            self._outage = (time.monotonic() + _RETRY_SECONDS, str(error))
            raise

    def _checked(self, reply: Reply, hits: Sequence[Hit], content: str) -> Written:
        if not reply.answerable:
            return Written(None, [])
        numbered = dict(enumerate(hits, 1))
        citations = [
            Citation.of(hit, hit.quote[slice(*place)], superseded=hit.superseded)
            for cited in reply.evidence[:_MOST_CITATIONS]
            if (hit := numbered.get(cited.message)) and (place := locate(cited.quote, hit.quote))
        ]
        text = "".join(filter(str.isprintable, " ".join(reply.answer.split())))
        if not (citations and 0 < len(text) <= LONGEST_ANSWER) or _invents(text, content):
            raise ModelError(
                f"The chat model {self.name} gave an answer that the messages do not bear out: "
                "try a more capable CHAT_MODEL."
            )
        return Written(text, list(dict.fromkeys(citations)))

    def _record(self, verdict: Verdict, hits: Sequence[Hit]) -> None:
        with suppress(StoreError), self._scope.writing(wait=False) as tx:  # never worth an error or a wait
            now = messages.by_id(tx, verdict.rests_on)
            if all(hit.id in now and now[hit.id].text == hit.text for hit in hits):
                verdicts.add(tx, [verdict])


def _shown(question: str, hits: Sequence[Hit], present: int, zone: tzinfo) -> str:
    said = (
        {
            "message": number,
            "author": hit.author or hit.origin,
            "date": hit.at and f"{hit.at.astimezone(zone):%A %d %B %Y, %H:%M}",
            **({"no longer true": True} if hit.superseded else {}),
            "text": hit.quote,
        }
        for number, hit in enumerate(hits, 1)
    )
    asked = {"today": f"{moments.to_day(present, zone):%A %d %B %Y}", "text": question}
    return f"{block('messages', said)}\n{block('question', [asked])}"


def _invents(answer: str, content: str) -> bool:
    """Whether the answer holds a name or a number that the model was not shown."""
    shown = content.replace("\\n", " ").replace("\\u003c", " ")
    named = {term for name in observe([[answer]])[0].mentions for term in terms(name)}
    numbers, shown_numbers = (
        {int(digits[:30]) for digits in _NUMBER.findall(text)} for text in (answer, shown)
    )
    return not (named <= set(terms(shown)) and numbers <= shown_numbers)
