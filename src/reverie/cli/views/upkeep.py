"""The state of a memory, and reports of the work done on it."""

from collections.abc import Sequence
from dataclasses import asdict

from reverie.cli.page import Page, counted, dotted, some_of
from reverie.cli.views import facts, messages
from reverie.records import Ageing, ImportReport, SleepRun, Status

_MOST_LISTED = 20
_CHANNELS_LISTED = 8
_TO_INCLUDE = {"private": " (--include-private keeps them)", "bot": " (--include-bots keeps them)"}


def status(page: Page, state: Status) -> None:
    first, last = state.first_message_at, state.last_message_at
    sizes = dotted(
        counted(state.messages, "message"),
        counted(state.episodes, "episode"),
        counted(state.channels, "channel"),
        counted(state.people, "person", "people"),
    )
    page.pairs(
        [
            ("Store", state.store),
            ("Group", state.group),
            (
                "Holds",
                sizes if state.messages else "nothing yet: run `reverie import`, or try `reverie demo`",
            ),
            ("Covers", first and f"{page.day(first)} to {page.day(last)}"),
            ("Time zone", state.time_zone),
            ("Vectors", state.embedding_model),
            *(("Pending", work) for work in _pending(state) or ["nothing"]),
        ]
    )


def imported(page: Page, report: ImportReport) -> None:
    """A sum, with what was read as its total."""
    edits = f", {report.edited:,} of them edits" if report.edited else ""
    rows = [
        (report.stored, "would be imported" if report.preview else f"stored{edits}"),
        *([(report.unchanged, "unchanged")] if report.unchanged else []),
        *(
            (number, f"skipped: {reason}{_TO_INCLUDE.get(reason, '')}")
            for reason, number in report.skipped.items()
        ),
    ]
    width = len(f"{report.read:,}")
    page.line((f"Read {counted(report.read, 'message')}", "bold"), (f" · {report.format}", "dim"))
    for number, outcome in rows:
        page.line(outcome, lead=(f"  {number:>{width + 3},} ", "cyan"))
    page.gap()
    channels = [f"{messages.channel(name)} {number:,}" for name, number in report.channels.items()]
    page.pairs(
        [
            ("Channels", some_of(channels, len(channels) if report.preview else _CHANNELS_LISTED)),
            (
                "Removed",
                counted(report.deleted, "message") + " that the source deleted" if report.deleted else "",
            ),
            ("Ignored", counted(report.other_files, "other file") if report.other_files else ""),
            *(("Problem", problem) for problem in report.problems),
        ]
    )


def ready(page: Page, run: SleepRun | None, state: Status, ask: str) -> None:
    """The end of an import."""
    if run and (run.id or run.failures):
        sleep_summary(page, run)
    page.pairs(("Pending", work) for work in _pending(state))
    if state.messages:
        page.unbroken(ask, "cyan", lead="Ready: ")


def sleep_summary(page: Page, run: SleepRun) -> None:
    page.line((f"Slept on {counted(run.episodes, 'episode')}", "bold"), f": {_tally(run)}.")
    for failure in run.failures:
        page.warning(failure)


def sleep_diff(page: Page, run: SleepRun) -> None:
    aged = asdict(run.experience or Ageing())
    page.pairs(
        [("Experience", dotted(*(f"{n:,} {what.replace('_', ' ')}" for what, n in aged.items() if n)))]
    )
    if run.id is None and not run.failures:
        page.line("Nothing is new since the last sleep.")
        return
    sleep_summary(page, run)
    for title, listed in (
        ("Added", run.facts_added),
        ("Closed", run.facts_closed),
        ("Reopened", run.facts_reopened),
    ):
        if listed:
            page.heading(title)
        facts.headlines(page, listed[-_MOST_LISTED:])
        if len(listed) > _MOST_LISTED:
            page.hint(f"  and {len(listed) - _MOST_LISTED:,} earlier, which `reverie facts --history` lists")
    if run.entities_added:
        page.heading("New names")
        page.line(some_of(run.entities_added, _MOST_LISTED), lead="  ")


def runs(page: Page, listed: Sequence[SleepRun]) -> None:
    for run in listed:
        trouble = dotted(
            counted(len(run.failures), "failure") if run.failures else None,
            None if run.finished_at else "not finished",
        )
        page.line(
            f"{counted(run.episodes, 'episode')}: {_tally(run)}",
            (trouble and f" ({trouble})", "yellow"),
            lead=(f"{page.minute(run.started_at)}  ", "dim"),
        )


def _pending(state: Status) -> list[str]:
    work = (
        (state.pending_vectors, "passage", "to embed: run `reverie reindex`"),
        (state.pending_sleep, "episode", "to turn into facts: run `reverie sleep`"),
    )
    return [f"{counted(number, noun)} {advice}" for number, noun, advice in work if number]


def _tally(run: SleepRun) -> str:
    others = {"closed": len(run.facts_closed), "reopened": len(run.facts_reopened)}
    added = f"{counted(len(run.facts_added), 'fact')} added"
    return ", ".join([added, *(f"{number:,} {what}" for what, number in others.items() if number)])
