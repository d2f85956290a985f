"""Stores the tool calls of agents' transcripts: a session for each request, with the calls that served it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from reverie.awake.calls import Call, call_mark, session_mark
from reverie.awake.ingest import Outcome
from reverie.awake.intake import forgotten_mark
from reverie.errors import InputError
from reverie.experience import activity, writing
from reverie.experience.writing import Entry
from reverie.incoming import Skipped
from reverie.language.redaction.values import redact_within
from reverie.store import directory, messages
from reverie.store.experience import nodes, partition
from reverie.store.experience.nodes import StoredNode
from reverie.store.experience.partition import Partition
from reverie.store.transaction import Transaction

_LONGEST_TEXT = 4_000
_GAP = "\n[…]\n"


def store_calls(home: Transaction, calls: Sequence[Call]) -> list[Outcome | Skipped]:
    with partition.writing(home) as tx:
        batch = _Batch(tx, calls)
        outcomes = [batch.take(call) for call in calls]
        writing.store(tx, batch.new)
    return outcomes


class _Batch:
    """A node's key is the mark by which it would be known if it were forgotten."""

    def __init__(self, tx: Partition, calls: Sequence[Call]) -> None:
        self._tx = tx
        self.new: list[StoredNode] = []
        marks = {mark for call in calls for mark in self._marks(call)}
        self._forgotten = messages.forgotten_among(tx.home, marks)
        self._stored = nodes.ids_by_key(tx, (mark.hex() for mark in marks))
        self._channel_ids: dict[tuple[str, str], int] = {}

    def take(self, call: Call) -> Outcome | Skipped:
        marks = self._marks(call)
        key, session_key = marks[0].hex(), marks[1].hex()
        if not self._forgotten.isdisjoint(marks):
            return Outcome.FORGOTTEN
        if key in self._stored:
            return Outcome.UNCHANGED
        try:
            session_id = self._stored.get(session_key) or self._add(call, session_key, self._session(call))
            self._add(call, key, self._tool_call(call, session_id))
        except InputError as error:
            return Skipped("past a limit", f"A tool call in {call.channel.name[:80]} was left out. {error}")
        return Outcome.NEW

    def _marks(self, call: Call) -> list[bytes]:
        """The call's, its session's, and that of the message that made the request."""
        place = self._tx.home.group, call.channel.source, call.channel.key
        request_id = call.request.source_id if call.request else ""
        own = [call_mark(*place, call.record.source_id), session_mark(*place, request_id)]
        return [*own, forgotten_mark(*place, request_id)]

    def _session(self, call: Call) -> Entry:
        request = self._clipped(call.request.text) if call.request else ""
        entry = activity.session(call.channel.source, request, (), None, call.record.at)
        return replace(entry, properties={**entry.properties, "status": "imported"})

    def _tool_call(self, call: Call, session_id: int) -> Entry:
        made = call.record
        arguments: Any = redact_within(made.arguments, self._clipped)
        result = self._clipped(made.result)
        return activity.tool_call(session_id, made.tool, arguments, result, not made.failed, None, made.at)

    def _add(self, call: Call, key: str, entry: Entry) -> int:
        place = call.channel.source, call.channel.key
        if place not in self._channel_ids:
            self._channel_ids[place] = directory.save_channel(self._tx.home, call.channel)
        node = writing.drafted(self._tx, call.channel.source, entry, self._channel_ids[place])
        self.new.append(node._replace(key=key, imported=True))
        self._stored[key] = node.id
        return node.id

    def _clipped(self, text: str) -> str:
        """Redacted first, as a secret that is cut in two may no longer look like one."""
        text, half = self._tx.redact(text), _LONGEST_TEXT // 2
        return text if len(text) <= _LONGEST_TEXT + len(_GAP) else f"{text[:half]}{_GAP}{text[-half:]}"
