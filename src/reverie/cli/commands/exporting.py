"""export and backup."""

import sys
from typing import Annotated

from typer import Argument, Option

from reverie.cli.invocation import Invocation, command
from reverie.cli.page import Page
from reverie.errors import InputError
from reverie.records import ExportReport

Overwrite = Annotated[bool, Option("--overwrite", help="Replace the file if it exists.")]


@command()
def export(
    call: Invocation,
    path: Annotated[
        str, Argument(metavar="PATH", help="A .jsonl, .md or .json file, also with .gz; or - for a pipe.")
    ] = "-",
    format_name: Annotated[
        str | None, Option("--format", metavar="NAME", help="jsonl, markdown or graph, whatever PATH is.")
    ] = None,
    overwrite: Overwrite = False,
) -> None:
    """JSON Lines restore whole with `reverie import`. Markdown is for people, and JSON is the graph."""
    if path != "-":
        call.show(call.memory.export(path, format_name, overwrite=overwrite), _written)
    elif sys.stdout.isatty():
        raise InputError(
            "An export is not for the terminal: name a file, as in `reverie export memory.jsonl`."
        )
    else:
        call.memory.export(sys.stdout.buffer, format_name)


@command(takes_reader=False)
def backup(
    call: Invocation,
    path: Annotated[str, Argument(metavar="PATH", help="The copy, which is itself a store.")],
    overwrite: Overwrite = False,
) -> None:
    """Copies a SQLite store, with all its groups and vectors. Others may go on writing meanwhile."""
    call.show(call.memory.backup(path, overwrite=overwrite), _written)


def _written(page: Page, report: ExportReport) -> None:
    page.line((f"Wrote {report.path}", "bold"), (f" · {report.format}", "dim"))
    if report.format == "backup":
        page.hint("It holds every group. To use it, give it to --db.")
    elif report.restores_whole:
        page.hint("It holds private channels and the group's key. `reverie import` restores it.")
    elif report.format == "jsonl":
        page.hint("It holds this reader's messages alone. An export without --reader restores whole.")
    else:
        page.hint("This format cannot be restored: for that, export to a .jsonl file.")
