"""Shows long work on standard error: a bar on a terminal, and otherwise a line now and then."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as bars

from reverie.cli.page import Page
from reverie.records import OnProgress, Progress, Stage

_SECONDS_BETWEEN_LINES = 5
_WORDS = {
    Stage.READING: ("Reading", "messages"),
    Stage.EMBEDDING: ("Embedding", "passages"),
    Stage.SLEEPING: ("Finding facts", "episodes"),
}


@contextmanager
def progress(stage: Stage) -> Iterator[OnProgress]:
    """Work is committed in batches, so after Ctrl-C it only remains to say how to resume."""
    page = Page(sys.stderr)
    columns = (
        bars.TextColumn("{task.description}"),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TextColumn("{task.fields[done]}", style="dim"),
        bars.TimeRemainingColumn(compact=True),
    )
    bar = bars.Progress(
        *columns,
        console=page.console,
        transient=True,
        redirect_stdout=False,
        disable=not page.console.is_interactive,
    )
    task = bar.add_task(_WORDS[stage][0], total=1, done="")
    last_line_at = time.monotonic()

    def report(step: Progress) -> None:
        nonlocal last_line_at
        doing, unit = _WORDS[step.stage]
        bar.update(task, description=doing, completed=step.fraction, done=f"{step.done:,} {unit}")
        if bar.disable and time.monotonic() - last_line_at > _SECONDS_BETWEEN_LINES:
            last_line_at = time.monotonic()
            page.line(f"{doing}: {step.fraction:.0%}, {step.done:,} {unit}")

    try:
        with bar:
            yield report
    except KeyboardInterrupt:
        page.line("Stopped, and nothing is lost. To carry on from here, run the same command.")
        raise
