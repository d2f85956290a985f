"""Quotes, answers, hits and episodes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from reverie.cli.page import Page, counted, dotted, some_of
from reverie.language.text import shortened
from reverie.records import Answer, Citation, Episode, Hit, StoredMessage

_LONGEST_ASIDE = 200
_PARTICIPANTS_LISTED = 4


def quote(page: Page, cited: Citation, *, indent: str = "  ", emphasis: str = "") -> None:
    style, accent = ("dim", "dim") if cited.superseded else (emphasis, "cyan")
    page.block(cited.quote, style=style, margin=(f"{indent}│ ", accent))
    under = f"{indent}  "
    where = dotted(page.day(cited.at), channel(cited.channel), f"episode {cited.episode_id}")
    mark = " (superseded)" if cited.superseded else ""
    page.line((_author(cited), accent), (f" · {where}", "dim"), (mark, "yellow"), lead=under)
    if cited.url:
        page.unbroken(cited.url, "dim", lead=under)


def quotes(page: Page, citations: Sequence[Citation]) -> None:
    for cited in joined(citations):
        page.gap()
        quote(page, cited)


def joined(citations: Sequence[Citation]) -> list[Citation]:
    """Slices of one message read as one quote."""
    runs = (list(run) for _, run in groupby(citations, lambda cited: (cited.message_id, cited.superseded)))
    return [replace(run[0], quote=" … ".join(cited.quote for cited in run)) for run in runs]


def answer(page: Page, given: Answer) -> None:
    verdict(page, given)
    if len(given.context) > 1:
        page.gap()
        page.line((f"In the conversation (episode {given.citations[0].episode_id})", "dim"))
        for message in given.context:
            _aside(page, message, is_cited=any(cited.message_id == message.id for cited in given.citations))
    if given.memory_until:
        page.gap()
        page.hint(f"This memory runs to {page.minute(given.memory_until)} {page.zone}.")


def verdict(page: Page, given: Answer) -> None:
    """The answer and its proof. An answer that is itself a quote is not said twice."""
    if given.answer is None:
        page.line(("I don't know.", "bold yellow"), " Nothing in this memory answers that.")
    elif given.citations and given.answer == given.citations[0].quote:
        quote(page, given.citations[0], emphasis="bold")
        quotes(page, given.citations[1:])
    else:
        page.line((given.answer, "bold"))
        quotes(page, given.citations)


def hits(page: Page, found: Sequence[Hit]) -> None:
    quotes(page, [Citation.of(hit, hit.quote, superseded=hit.superseded) for hit in found])


def stored(page: Page, message: StoredMessage) -> None:
    page.line(("Remembered", "green"), f" as {message.source_id}")
    quote(page, Citation.of(message, message.text))


def episodes(page: Page, listed: Sequence[Episode]) -> None:
    for each in listed:
        page.gap()
        about = dotted(page.minute(each.started_at), channel(each.channel), each.intent.replace("_", " "))
        page.line((f"Episode {each.id}", "bold"), (f" · {about}", "dim"), hang="  ")
        page.line(shortened(each.summary, _LONGEST_ASIDE), lead="  ")
        people = some_of(each.participants, _PARTICIPANTS_LISTED)
        page.line((dotted(counted(len(each.messages), "message"), people), "dim"), lead="  ")


def episode(page: Page, shown: Episode) -> None:
    page.line((dotted(f"Episode {shown.id}", channel(shown.channel)), "bold"))
    page.pairs(
        [
            ("Summary", shown.summary),
            ("Intent", dotted(shown.intent.replace("_", " "), f"salience {shown.salience:.2f}")),
            ("Tags", ", ".join(shown.tags)),
            ("Previous", shown.previous_id and f"episode {shown.previous_id}"),
            ("Next", shown.next_id and f"episode {shown.next_id}"),
        ]
    )
    for message in shown.messages:
        page.gap()
        details = dotted(page.minute(message.at), f"id {message.source_id}")
        page.line((_author(message), "cyan"), (f" · {details}", "dim"), hang="  ")
        page.block(message.text, margin=("  │ ", "dim"))


def channel(name: str) -> str:
    return name and "#" + name.removeprefix("#")


def _author(said: Citation | StoredMessage) -> str:
    return said.author or "Unknown author"


def _aside(page: Page, message: StoredMessage, *, is_cited: bool) -> None:
    style = "" if is_cited else "dim"
    said = [(f"{_author(message)}: ", f"bold {style}"), (shortened(message.text, _LONGEST_ASIDE), style)]
    page.line(*said, lead=("  → ", "cyan") if is_cited else "    ", hang="      ")
