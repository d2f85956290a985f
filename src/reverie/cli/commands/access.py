"""token and audit."""

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from reverie.cli.invocation import Invocation, command
from reverie.cli.options import Limit
from reverie.cli.page import Page, dotted
from reverie.records import AuditEntry

if TYPE_CHECKING:
    from reverie.access import Token, Tokens

app = Typer()

Name = Annotated[str, Argument(metavar="NAME", help="What the token is for, such as ci or sam-laptop.")]


@app.command()
@command(creates_store=True, takes_reader=False)
def create(
    call: Invocation,
    name: Name,
    role: Annotated[str, Option("--role", metavar="ROLE", help="read, write or review.")] = "read",
    person: Annotated[
        str | None,
        Option(metavar="NAME", help="Whose private channels it sees, and in whose name it writes."),
    ] = None,
) -> None:
    """Print a new token for the group. From the first one on, every request needs a token."""
    with _tokens(call) as tokens:
        secret = tokens.create(call.memory.group, name, role, person)
    call.show({"token": secret}, lambda page, _: page.unbroken(secret, ""))
    Page(sys.stderr).hint("Keep it now: only its hash is stored.")


@app.command("list")
@command(takes_reader=False)
def list_(call: Invocation) -> None:
    """List the group's tokens."""
    with _tokens(call) as tokens:
        issued = tokens.all(call.memory.group)
    if issued or call.as_json:
        call.show(issued, _show_tokens)
    else:
        call.page.line(f"The group {call.memory.group} has no token.")


@app.command()
@command(takes_reader=False)
def revoke(call: Invocation, name: Name) -> None:
    """Stop a token from working, on every server, at once."""
    with _tokens(call) as tokens:
        call.show(tokens.revoke(call.memory.group, name), lambda page, token: _show_tokens(page, [token]))


@command(takes_reader=False)
def audit(call: Invocation, limit: Limit = 50) -> None:
    call.show(call.memory.audit(limit), _show_audit, if_empty="Nothing was approved, corrected or forgotten.")


@contextmanager
def _tokens(call: Invocation) -> Iterator["Tokens"]:
    from reverie.access import Tokens
    from reverie.store.migrate import open_store

    call.memory.extent()  # refuses a mistyped path before it is created
    with closing(open_store(call.db)) as database:
        yield Tokens(database)


def _show_tokens(page: Page, tokens: list["Token"]) -> None:
    for token in tokens:
        revoked = f"revoked {page.day(token.revoked_at)}" if token.revoked_at else None
        about = dotted(token.role, token.person, f"created {page.day(token.created_at)}", revoked)
        page.line((token.name, "bold"), f"  {about}")


def _show_audit(page: Page, entries: list[AuditEntry]) -> None:
    for entry in entries:
        item = f"count {entry.count:,}" if entry.item_id is None else f"id {entry.item_id}"
        page.line((f"{page.minute(entry.at)}  ", "dim"), dotted(entry.action, item, entry.actor))
