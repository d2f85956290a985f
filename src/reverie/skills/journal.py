"""The log of answered recalls that workflows are detected from."""

import time
from collections import defaultdict, deque
from contextlib import suppress

from reverie import moments
from reverie.errors import StoreError
from reverie.records import Answer
from reverie.skills import workflows
from reverie.store import erasure, skills
from reverie.store.scope import Scope
from reverie.store.skills import LoggedRecall

_LONGEST_QUESTION = 300
_MOST_IN_A_MINUTE = 6


class Journal:
    """Each entry is a write to disk, so a burst of like questions is only sampled."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._written: defaultdict[tuple[str, ...], deque[float]] = defaultdict(
            lambda: deque(maxlen=_MOST_IN_A_MINUTE)
        )

    def note(self, question: str, answer: Answer) -> None:
        if not (answer.answer and (workflow := workflows.classify(question))):
            return
        family, aspects = workflow
        written, now = self._written[family, *aspects], time.monotonic()
        if len(written) == written.maxlen and now - written[0] < 60:
            return
        written.append(now)
        cited = sorted({citation.message_id for citation in answer.citations})
        with suppress(StoreError), self._scope.writing(wait=False) as tx:  # never worth an error or a wait
            found = erasure.messages_where(tx, "id", cited)
            if len(found) == len(cited):  # or else one was forgotten meanwhile
                asked = tx.group.redact(question)[:_LONGEST_QUESTION]
                channel_ids = sorted({message.channel_id for message in found})
                entry = (family, aspects, asked, tx.reader_name, moments.now(), cited, channel_ids)
                skills.log(tx, LoggedRecall(tx.group.new_id(), *entry))
