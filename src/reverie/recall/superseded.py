"""Marks the hits that state a fact which no longer holds."""

from dataclasses import replace

from reverie.assertions import FINISHED
from reverie.graph.periods import Period
from reverie.graph.view import GraphView
from reverie.records import Hit
from reverie.store import assertions


def ended_periods(view: GraphView, hits: list[Hit], present: int) -> dict[int, Period]:
    """For each such hit's id, a period that it supports and that has ended."""
    ids = {hit.id for hit in hits}
    return {
        span.message_id: period
        for period in view.around(assertions.citing(view.tx, ids))
        if period.end <= present and period.predicate != FINISHED
        for claim in period.claims
        for span in claim.spans
        if span.message_id in ids
    }


def marked(hits: list[Hit], ended: dict[int, Period]) -> list[Hit]:
    return [replace(hit, superseded=True) if hit.id in ended else hit for hit in hits]
