"""Finds the hits that state a fact which no longer holds, or which someone has rejected."""

from dataclasses import replace

from reverie.assertions import FINISHED, Span
from reverie.graph.periods import Period
from reverie.graph.view import GraphView
from reverie.records import Citation, Hit
from reverie.store import assertions


class Superseded:
    """`rejected` and `ended` are ids of messages, whose other sentences may well still be true."""

    def __init__(self, view: GraphView, hits: list[Hit], present: int) -> None:
        claims = assertions.citing(view.tx, [hit.id for hit in hits])
        self._texts = {hit.id: hit.text for hit in hits}
        self._rejected = [span for claim in claims if view.rejects(claim) for span in claim.spans]
        self._ended = {
            span: period
            for period in view.around(claims)
            if period.end <= present and period.predicate != FINISHED
            for claim in period.claims
            for span in claim.spans
        }
        self.rejected = {span.message_id for span in self._rejected}
        self.ended = {span.message_id for span in self._ended}
        self.hits = [
            replace(hit, superseded=True) if hit.id in self.ended or hit.id in self.rejected else hit
            for hit in hits
        ]

    def is_rejected(self, quote: Citation) -> bool:
        return any(self._overlaps(quote, span) for span in self._rejected)

    def ended_in(self, quote: Citation) -> Period | None:
        """The past period that these very words speak of."""
        return next(
            (self._ended[span] for span in reversed(self._ended) if self._overlaps(quote, span)), None
        )

    def _overlaps(self, quote: Citation, span: Span) -> bool:
        if span.message_id != quote.message_id:
            return False
        start = self._texts[quote.message_id].find(quote.quote)
        return start < span.end and span.start < start + len(quote.quote)
