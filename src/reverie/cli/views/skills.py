"""Skills and their patterns, for a person to review."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from reverie.cli.page import Page, counted, dotted

if TYPE_CHECKING:
    from reverie.skills import Pattern, Skill

_STYLES = {"candidate": "yellow", "approved": "green", "rejected": "red"}


def headline(page: Page, shown: "Skill") -> None:
    details = dotted(f"version {shown.version}", f"id {shown.id}", shown.reviewer)
    page.line((shown.name, "bold"), " ", (shown.status, _STYLES[shown.status]), (f" · {details}", "dim"))


def headlines(page: Page, listed: Sequence["Skill"]) -> None:
    for each in listed:
        headline(page, each)


def skill(page: Page, shown: "Skill") -> None:
    headline(page, shown)
    page.line(shown.description)
    page.heading("Steps")
    for number, step in enumerate(shown.steps, 1):
        page.line(step, lead=(f"{number}. ", "dim"))
    page.heading("Guardrails")
    for guardrail in shown.guardrails:
        page.line(guardrail, lead=("• ", "dim"))
    page.heading("Evidence")
    for each in shown.evidence:
        details = dotted(f"{each.kind} {each.id}", page.day(each.at))
        page.line(each.text or "(not shown)", (f" · {details}", "dim"), lead=("• ", "dim"))


def proposed(page: Page, listed: Sequence["Skill"]) -> None:
    headlines(page, listed)
    page.gap()
    page.hint("Read one with `reverie skills show ID`. Agents get it after `reverie skills approve ID`.")


def patterns(page: Page, listed: Sequence["Pattern"]) -> None:
    for each in listed:
        details = dotted(counted(each.occurrences, "success", "successes"), each.status or "not proposed yet")
        page.line((each.name, "bold"), (f" · {details}", "dim"))
        page.line(each.description, lead="  ")


def exported(page: Page, files: Sequence[str]) -> None:
    for file in files:
        page.unbroken(file, "")
