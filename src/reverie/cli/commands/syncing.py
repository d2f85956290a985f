"""sync, and its subcommands."""

import sys
from typing import Annotated

from typer import Option, Typer

from reverie.cli.commands.importing import IncludeBots, IncludePrivate, KeepLinks, NoEmbed, NoSleep, conclude
from reverie.cli.invocation import Invocation, command
from reverie.cli.options import Channels, Since
from reverie.cli.page import Page
from reverie.cli.progress import progress
from reverie.records import Stage

app = Typer()


@app.command()
@command(creates_store=True, takes_reader=False)
def slack(
    call: Invocation,
    full: Annotated[bool, Option("--full", help="Read all history again, not just the recent.")] = False,
    include_private: IncludePrivate = False,
    include_bots: IncludeBots = False,
    channel: Channels = None,
    since: Since = None,
    keep_links: KeepLinks = False,
    no_embed: NoEmbed = False,
    no_sleep: NoSleep = False,
) -> None:
    """Read new messages, edits and deletions with the token in SLACK_TOKEN."""
    with progress(Stage.READING) as on_progress:
        report = call.memory.sync_slack(
            full=full,
            embed=False,
            keep_links=keep_links,
            include_private=include_private,
            include_bots=include_bots,
            channels=channel or (),
            since=since,
            on_progress=on_progress,
        )
    conclude(call, report, embed=not no_embed, sleep=not no_sleep)


@app.command()
def slack_manifest() -> None:
    """Print the manifest from which to create the Slack app."""
    from reverie.sources.slack.api import manifest

    Page(sys.stdout).json(manifest())
