"""Keeps the vectors of experience up with its text, by the same steps and model as those of messages."""

from collections.abc import Collection, Sequence

from reverie.awake.embedding import Embedder
from reverie.experience.indexing import body, under_title
from reverie.models.encoder import Vectors
from reverie.settings import Settings
from reverie.store.experience import index, nodes
from reverie.store.experience.partition import ExperienceScope
from reverie.store.transaction import Transaction
from reverie.store.vectors import Unembedded


class NodeEmbedder(Embedder):
    def __init__(self, scope: ExperienceScope, settings: Settings, of_messages: Embedder) -> None:
        super().__init__(scope, settings)
        self._of_messages = of_messages

    def _encode(self, texts: Sequence[str]) -> Vectors:
        return self._of_messages._encode(texts)  # so that the model is loaded once

    def _pending(self, tx: Transaction, item_ids: Collection[int]) -> list[Unembedded]:
        rows = index.to_embed(tx, item_ids)
        owners = nodes.by_id(tx, {row[0] for row in rows})
        bodies = {node.id: body(node) for node in owners.values()}
        pending = []
        for node_id, passage_id, start, stop in rows:
            node = owners[node_id]
            text, kind = under_title(node, bodies[node_id][start:stop]), index.type_code(node.type)
            pending.append(Unembedded(passage_id, node_id, node.channel_id, kind, node.updated_at, text))
        return pending

    def _items(self, tx: Transaction) -> dict[int, int]:
        return {node_id: node_id for node_id in nodes.all_ids(tx)}
