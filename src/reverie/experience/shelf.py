"""`memory.agent.shelf`: JSON values under a path of labels, for frameworks that want a key-value store."""

import hmac
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from reverie import moments
from reverie.awake.embedding import Embedder
from reverie.experience import cleaning, writing
from reverie.experience.matching import Matcher
from reverie.experience.writing import Entry
from reverie.recall.search.searcher import clean_question
from reverie.store import audit
from reverie.store.experience import nodes
from reverie.store.experience.nodes import NO_CHANNEL, StoredNode
from reverie.store.experience.partition import ExperienceScope, Partition

_TYPE = "artifact"
_DIGEST_LENGTH = 20


@dataclass(frozen=True, slots=True)
class Shelved:
    """`path` and `value` are redacted. `score` is its match to a query, if there was one."""

    path: tuple[str, ...]
    value: dict[str, Any]
    created_at: datetime | None
    updated_at: datetime | None
    score: float | None = None


class Shelf:
    """Each value is a node of experience, so it is redacted, searched and forgotten like any other."""

    def __init__(self, scope: ExperienceScope, embedder: Embedder) -> None:
        self._scope = scope
        self._embedder = embedder
        self._signs = embedder.new_index()

    def put(self, path: Sequence[str], value: Mapping[str, Any]) -> None:
        """Replaces what is there."""
        with self._scope.writing() as tx:
            labels = [tx.redact(label) for label in path]
            entry = Entry(_TYPE, None, dict(value), properties={"path": labels})
            node = writing.drafted(tx, "agent", entry, NO_CHANNEL)._replace(key=_key(tx, path))
            if old := _at(tx, path):
                writing.remove(tx, old.id)
                node = node._replace(created_at=old.created_at)
            writing.store(tx, [node])
        self._embedder.catch_up_if_possible(only=tx.indexed)

    def get(self, path: Sequence[str]) -> Shelved | None:
        with self._scope.reading() as tx:
            return _shown(node) if (node := _at(tx, path)) else None

    def remove(self, path: Sequence[str]) -> None:
        """The next sleep clears its bytes off the disk."""
        with self._scope.writing() as tx:
            if node := _at(tx, path):
                audit.note(tx.home, "experience.remove", node.id, count=writing.remove(tx, node.id))

    def as_stored(self, value: Mapping[str, Any]) -> dict[str, Any]:
        """Redacted as `put` would, to be compared with what is there."""
        with self._scope.reading() as tx:
            return dict(cleaning.value(tx, "value", dict(value)))

    def under(self, prefix: Sequence[str] = (), query: str | None = None) -> list[Shelved]:
        """All that is below a path: the best match to `query` first, or else the latest."""
        with self._scope.reading() as tx:
            found = nodes.keyed_from(tx, _key(tx, prefix) + "/")
            if not (query and query.strip() and found):
                return [_shown(node) for node in found]
            matcher = Matcher(tx, self._embedder, self._signs)
            matcher.look_for([clean_question(tx.home, query)], [frozenset([_TYPE])], limit=1)
            matcher.score([node.id for node in found])
        scored = [_shown(node, matcher.matches.get(node.id, 0)) for node in found]
        return sorted(scored, key=lambda each: -(each.score or 0))


def _key(tx: Partition, path: Sequence[str]) -> str:
    """Keyed hashes, since a label may be an address, and two must stay two."""
    secret = tx.home.group.secret
    digests = (hmac.digest(secret, label.encode(errors="surrogatepass"), "sha256").hex() for label in path)
    return "/".join(["shelf", *(digest[:_DIGEST_LENGTH] for digest in digests)])


def _at(tx: Partition, path: Sequence[str]) -> StoredNode | None:
    return next(iter(nodes.by_id(tx, nodes.ids_by_key(tx, [_key(tx, path)]).values()).values()), None)


def _shown(node: StoredNode, score: float | None = None) -> Shelved:
    try:
        value = json.loads(node.content)
    except ValueError:  # someone edited the node
        value = {"content": node.content}
    times = moments.to_datetime(node.created_at), moments.to_datetime(node.updated_at)
    return Shelved(tuple(node.properties["path"]), value, *times, score)
