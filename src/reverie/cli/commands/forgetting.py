"""forget."""

import sys
from functools import partial
from typing import Annotated

from typer import Exit, Option, confirm

from reverie.cli.invocation import Invocation, command
from reverie.cli.options import LARGEST
from reverie.cli.page import Page, counted
from reverie.errors import InputError
from reverie.records import ForgetReport


@command()
def forget(
    call: Invocation,
    source_id: Annotated[str | None, Option(metavar="ID", help="One message, by its id.")] = None,
    episode: Annotated[int | None, Option(min=0, max=LARGEST, metavar="ID", help="One conversation.")] = None,
    channel: Annotated[str | None, Option(metavar="NAME", help="All that was said in this channel.")] = None,
    author: Annotated[str | None, Option(metavar="NAME", help="All that this person said.")] = None,
    everything: Annotated[bool, Option("--everything", help="All that the group holds.")] = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Only count what would go.")] = False,
    yes: Annotated[bool, Option("--yes", "-y", help="Do not ask first.")] = False,
) -> None:
    """It takes the messages that match all that is given. --group only says which group to look in."""
    if everything == any(given is not None for given in (source_id, episode, channel, author)):
        raise InputError(
            "Say what to forget: give --source-id, --episode, --channel or --author, "
            "or else --everything for the whole group."
        )
    remove = partial(
        call.memory.forget,
        source_id=source_id,
        episode=episode,
        channel=channel,
        author=author,
        group=everything,
    )
    if not (dry_run or yes):
        _confirm(f"{_extent(remove(dry_run=True))} from the group {call.memory.group}")
    call.show(remove(dry_run=dry_run), _outcome)


def _confirm(what: str) -> None:
    if not (sys.stdin and sys.stdin.isatty()):
        raise InputError(f"This would remove {what}, and there is no terminal to ask on: add --yes.")
    page = Page(sys.stderr)
    page.line(f"This removes {what}. It cannot be undone.")
    if not confirm("Forget them?", err=True):
        page.line("Nothing was forgotten.")
        raise Exit(1)


def _outcome(page: Page, report: ForgetReport) -> None:
    page.line(("Would forget" if report.dry_run else "Forgot", "bold"), f" {_extent(report)}.")


def _extent(report: ForgetReport) -> str:
    return (
        f"{counted(report.messages, 'message')} in {counted(report.episodes, 'episode')} "
        f"(cited by {counted(report.facts, 'fact')})"
        + (f" and {counted(report.experience, 'piece')} of agents' experience" if report.experience else "")
    )
