"""Finds the hits that state a fact which no longer holds, or which someone has rejected."""

from dataclasses import replace

from reverie.assertions import FINISHED
from reverie.graph.periods import Period
from reverie.graph.view import GraphView
from reverie.records import Hit
from reverie.store import assertions


class Superseded:
    def __init__(self, view: GraphView, hits: list[Hit], present: int) -> None:
        claims = assertions.citing(view.tx, [hit.id for hit in hits])
        self.rejected = {span.message_id for claim in claims if view.rejects(claim) for span in claim.spans}
        self.ended: dict[int, Period] = {
            span.message_id: period
            for period in view.around(claims)
            if period.end <= present and period.predicate != FINISHED
            for claim in period.claims
            for span in claim.spans
        }
        self.hits = [
            replace(hit, superseded=True) if hit.id in self.ended or hit.id in self.rejected else hit
            for hit in hits
        ]
