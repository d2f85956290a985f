"""import."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

from reverie.cli.invocation import Invocation, command
from reverie.cli.options import Channels, Since
from reverie.cli.page import Page
from reverie.cli.progress import progress
from reverie.cli.views import messages
from reverie.cli.views import upkeep as views
from reverie.errors import InputError, ModelError, keywords_only
from reverie.records import ImportReport, SleepRun, Stage
from reverie.serialise import jsonable


def _flag(name: str, meaning: str) -> Any:
    return Option(name, help=meaning)


def _number(meaning: str) -> Any:
    return Option(metavar="N", help=meaning)


IncludePrivate = Annotated[bool, _flag("--include-private", "Keep private channels and DMs.")]
IncludeBots = Annotated[bool, _flag("--include-bots", "Keep bots' messages.")]
KeepLinks = Annotated[bool, _flag("--keep-links", "Keep links' paths, not just their hosts.")]
NoEmbed = Annotated[bool, _flag("--no-embed", "Leave the vectors for `reverie reindex`.")]
NoSleep = Annotated[bool, _flag("--no-sleep", "Leave the facts for `reverie sleep`.")]


@command(creates_store=True, takes_reader=False)
def import_(
    call: Invocation,
    paths: Annotated[list[str], Argument(metavar="PATH", help="Files, folders or zip archives.")],
    include_private: IncludePrivate = False,
    private_to: Annotated[
        str | None, Option(metavar="PERSON", help="Show what would be public to this reader alone.")
    ] = None,
    include_bots: IncludeBots = False,
    skip_deactivated: Annotated[bool, _flag("--skip-deactivated", "Leave out former members.")] = False,
    channel: Channels = None,
    since: Since = None,
    min_score: Annotated[int | None, _number("Only conversations with this much signal; try 4.")] = None,
    limit: Annotated[int | None, _number("Only the best N conversations of each export.")] = None,
    per_channel: Annotated[int | None, _number("At most N conversations from each channel.")] = None,
    keep_links: KeepLinks = False,
    workspace_url: Annotated[
        str | None, Option(metavar="URL", help="Slack's address, for permalinks.")
    ] = None,
    date: Annotated[
        str | None, Option("--date", metavar="DATE", help="When a meeting started, or a note was written.")
    ] = None,
    preview: Annotated[bool, _flag("--preview", "Only count: store nothing, and print no text.")] = False,
    no_embed: NoEmbed = False,
    no_sleep: NoSleep = False,
    ask: Annotated[str | None, Option(metavar="QUESTION", help="Then answer this.")] = None,
) -> None:
    """Recognises the format from the content. Importing again adds only what is new."""
    from reverie.settings import missing_store

    for path in paths:
        if not os.access(path, os.F_OK):
            raise InputError(f"{path} does not exist: check the path.")
    if preview and missing_store(call.db):
        call.db = ":memory:"
    reports = _read(
        call,
        paths,
        include_private=include_private,
        private_to=private_to,
        include_bots=include_bots,
        skip_deactivated=skip_deactivated,
        channels=channel or (),
        since=since,
        min_score=min_score,
        limit=limit,
        per_channel=per_channel,
        keep_links=keep_links,
        workspace_url=workspace_url,
        date=date,
        preview=preview,
    )
    if reports:
        conclude(call, _summed(reports), embed=not no_embed, sleep=not no_sleep, question=ask)
    if len(reports) < len(paths):
        raise Exit(1)


def conclude(
    call: Invocation, report: ImportReport, *, embed: bool, sleep: bool, question: str | None = None
) -> None:
    """Shows what was read, and does the work that follows."""
    if not call.as_json:
        views.imported(call.page, report)
    run = None if report.preview else _follow_up(call, report, embed=embed, sleep=sleep)
    answer = call.memory.recall(question) if question and not report.preview else None
    if call.as_json:
        call.page.json({**jsonable(report), "sleep": run, "answer": answer})
    elif answer:
        call.page.gap()
        messages.answer(call.page, answer)


def _read(call: Invocation, paths: Sequence[str], **options: Any) -> list[ImportReport]:
    """An export that is refused does not hold up the others."""
    memory, reports = call.memory, []
    for path in paths:
        try:
            with progress(Stage.READING) as report:
                reports.append(memory.import_path(Path(path), embed=False, on_progress=report, **options))
        except InputError as error:
            Page(sys.stderr).error(str(error))
    return reports


def _follow_up(call: Invocation, report: ImportReport, *, embed: bool, sleep: bool) -> SleepRun | None:
    """The slow part, which nobody needs to wait for."""
    memory, aside, run = call.memory, Page(sys.stderr), None
    waiting = memory.status()
    if (embed and waiting.pending_vectors) or (sleep and waiting.pending_sleep):
        aside.console.line()
        aside.hint("`reverie ask` already works, in another terminal. Its answers improve as this goes on.")
    if embed:
        try:
            with progress(Stage.EMBEDDING) as on_progress:
                report.embedded = memory.embed(on_progress)
        except ModelError as error:
            report.notice = keywords_only(error)
            aside.warning(report.notice)
    if sleep:
        with progress(Stage.SLEEPING) as on_progress:
            run = memory.sleep(on_progress)
    if not call.as_json:
        call.page.gap()
        views.ready(call.page, run, memory.status(), call.spelled('ask "YOUR QUESTION"'))
    return run


def _summed(reports: Sequence[ImportReport]) -> ImportReport:
    total = ImportReport(
        ", ".join(dict.fromkeys(each.format for each in reports)), preview=reports[0].preview
    )
    for report in reports:
        total.add(report)
    return total
