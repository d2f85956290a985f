"""Facts, and what is made of them: briefs, changes, reflections and entities."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from reverie.cli.page import Page, Part, dotted
from reverie.cli.views import messages
from reverie.records import Brief, Citation, Correction, Entity, Fact, FactChange, Reflection, Unconfirmed

_QUOTES_SHOWN = 4


def headline(page: Page, fact: Fact, *, lead: Part = "") -> None:
    """The fact and its period, on one line."""
    name = "bold" if fact.current else ""
    verb = f" {fact.predicate.replace('_', ' ')} "
    details = dotted(_period(page, fact), f"fact {fact.id}")
    page.line((fact.subject, name), verb, (fact.object, name), (f" · {details}", "dim"), lead=lead)


def cited(page: Page, fact: Fact, *, indent: str = "") -> None:
    under = f"{indent}  "
    headline(page, fact, lead=indent)
    page.pairs([("Reason", fact.reason), *(("Note", note) for note in fact.notes)], indent=under)
    _evidence(page, fact.evidence, under)
    if fact.ended_by:
        page.line(("Ended by", "dim"), lead=under)
        _evidence(page, fact.ended_by, under)


def facts(page: Page, listed: Sequence[Fact]) -> None:
    for fact in listed:
        page.gap()
        cited(page, fact)


def headlines(page: Page, listed: Sequence[Fact]) -> None:
    for fact in listed:
        headline(page, fact, lead=("• ", "dim"))


def brief(page: Page, given: Brief) -> None:
    sections = {
        "Owners": given.owners,
        "Open tasks": given.open_tasks,
        "Deadlines": given.deadlines,
        "Blockers": given.blockers,
        "Dependencies": given.dependencies,
        "Recent decisions": given.decisions,
    }
    if not any([*sections.values(), given.reflections, given.statements]):
        page.line(f"No current facts are known about {given.topic}.")
        page.hint("`reverie search` finds the messages that mention it.")
    for title, listed in sections.items():
        if listed:
            page.heading(title)
        for fact in listed:
            cited(page, fact, indent="  ")
            page.gap()
    if given.reflections:
        page.heading("Patterns")
    for reflection in given.reflections:
        _reflection(page, reflection, indent="  ")
    if given.statements:
        page.heading("Also said")
    for statement in given.statements:
        messages.quote(page, statement, indent="    ")
        page.gap()


def changes(page: Page, listed: Sequence[FactChange]) -> None:
    for day, on_day in groupby(listed, lambda change: page.day(change.at)):
        page.heading(day)
        for cause, together in groupby(on_day, _cause):
            for change in together:
                colour = "green" if change.kind == "started" else "yellow"
                headline(page, change.fact, lead=(f"  {change.kind:8}", colour))
            _evidence(page, cause, "    ")
            page.gap()


def reflections(page: Page, listed: Sequence[Reflection]) -> None:
    for reflection in listed:
        _reflection(page, reflection)


def entities(page: Page, listed: Sequence[Entity]) -> None:
    for kind, of_kind in groupby(sorted(listed, key=lambda each: each.type), lambda each: each.type):
        page.heading(kind)
        for each in of_kind:
            page.line(
                each.name, (f" · also {', '.join(each.aliases)}" if each.aliases else "", "dim"), lead="  "
            )


def entity(page: Page, shown: Entity) -> None:
    page.line((shown.name, "bold"))
    page.pairs(
        [("type", shown.type), ("also", ", ".join(shown.aliases)), *shown.properties.items()], indent="  "
    )
    if shown.enrichment:
        page.heading("From outside the conversations")
        page.pairs(shown.enrichment.items(), indent="  ")


def correction(page: Page, made: Correction) -> None:
    details = dotted(f"correction {made.id}", made.author, page.day(made.at))
    undone = f" (undone {page.day(made.undone_at)})" if made.undone_at else ""
    page.line(
        made.about, (f" · {details}", "dim"), (undone, "yellow"), lead=(f"{made.kind}: ", "bold"), hang="  "
    )
    page.pairs([("Note", made.note)], indent="  ")


def corrections(page: Page, listed: Sequence[Correction]) -> None:
    for made in listed:
        correction(page, made)


def unconfirmed(page: Page, listed: Sequence[Unconfirmed]) -> None:
    for each in listed:
        page.heading(f"Message {each.message_id}")
        _evidence(page, each.evidence, "  ")
        for fact in each.would_end:
            headline(page, fact, lead=("  would end: ", "yellow"))
    page.gap()
    page.hint("Settle each with `reverie correct confirm ID` or `reverie correct decline ID`.")


def _cause(change: FactChange) -> list[Citation]:
    """A handover ends one fact and starts another with the same words, which are shown once."""
    citations = change.fact.evidence if change.kind == "started" else change.fact.ended_by
    return [replace(each, superseded=False) for each in citations]


def _evidence(page: Page, citations: Sequence[Citation], indent: str) -> None:
    quotes = messages.joined(citations)
    for each in quotes[:_QUOTES_SHOWN]:
        messages.quote(page, each, indent=indent)
    if len(quotes) > _QUOTES_SHOWN:
        page.hint(f"{indent}  and {len(quotes) - _QUOTES_SHOWN:,} more, which --json gives")


def _reflection(page: Page, reflection: Reflection, *, indent: str = "") -> None:
    page.line((reflection.text, "bold"), lead=indent)
    _evidence(page, reflection.evidence, f"{indent}  ")
    page.gap()


def _period(page: Page, fact: Fact) -> str | None:
    if fact.invalid_at:
        return f"{page.day(fact.valid_at)} to {page.day(fact.invalid_at)}"
    if fact.ended_by and not fact.current:
        return "ended"
    return f"{'since' if fact.current else 'from'} {page.day(fact.valid_at)}" if fact.valid_at else None
