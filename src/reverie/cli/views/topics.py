"""Packed contexts and topic bubbles."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from reverie.cli.page import Page, counted, dotted
from reverie.cli.views import facts
from reverie.language.text import shortened

if TYPE_CHECKING:
    from reverie.recall.bubbles import Bubble
    from reverie.recall.context import Context

_SHOWN = 3


def context(page: Page, packed: "Context") -> None:
    for line in packed.text.splitlines():
        page.unbroken(line, "")


def bubbles(page: Page, listed: Sequence["Bubble"]) -> None:
    for bubble in listed:
        page.heading(bubble.label)
        held = counted(len(bubble.facts), "fact") if bubble.facts else None
        page.line(
            (dotted(bubble.full_label, counted(len(bubble.episodes), "episode"), held), "dim"), lead="  "
        )
        for fact in bubble.facts[:_SHOWN]:
            facts.headline(page, fact, lead=("  • ", "dim"))
        for excerpt in bubble.episodes[:_SHOWN]:
            opening = shortened(excerpt.quotes[0].quote, 80)
            page.line(opening, (f" · episode {excerpt.episode_id}", "dim"), lead=("  │ ", "dim"))
