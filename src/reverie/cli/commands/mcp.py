"""mcp, connect and hook."""

import json
import os
import sys
from pathlib import Path
from threading import Timer
from typing import Annotated
from urllib.parse import urlsplit

from typer import Argument, Option

from reverie.cli.invocation import Db, Group
from reverie.cli.page import Page
from reverie.errors import InputError
from reverie.mcp import clients
from reverie.mcp.clients import Client

Reader = Annotated[
    str | None,
    Option("--reader", metavar="PERSON", help="Also show the private channels that this person is in."),
]
Tools = Annotated[
    str, Option(metavar="NAMES", help="Offer only these, with commas between, as in recall,agent_*.")
]
AllowForget = Annotated[bool, Option("--allow-forget", help="Let agents erase one item at a time.")]


def mcp(
    http: Annotated[
        int | None, Option(min=0, max=65_535, metavar="PORT", help="Serve HTTP on loopback, not stdio.")
    ] = None,
    tools: Tools = "",
    allow_forget: AllowForget = False,
    db: Db = None,
    group: Group = None,
    reader: Reader = None,
) -> None:
    """Without --group, each call must give a group_id. Private channels are hidden without --reader."""
    from reverie.mcp import transports
    from reverie.mcp.server import build_server
    from reverie.pool import MemoryPool
    from reverie.settings import NOBODY

    with MemoryPool(db) as pool:
        if group is not None:
            pool.get(group, reader or NOBODY).extent()  # so that a bad group or reader is refused at once
        server = build_server(
            lambda access: pool.get(access.group, reader or NOBODY),
            group=group,
            tools=_listed(tools),
            allow_forget=allow_forget,
        )
        if http is None:
            transports.serve_stdio(server)
        else:
            transports.serve_http(server, http, lambda url: Page(sys.stderr).line(f"Serving MCP at {url}"))


def connect(
    client: Annotated[Client, Argument(metavar="CLIENT", help="claude-code, vscode or cursor.")],
    project: Annotated[Path, Option(metavar="FOLDER", help="By default, the current one.")] = Path(),
    hooks: Annotated[
        bool, Option("--hooks", help="In Claude Code, also add context to prompts and capture transcripts.")
    ] = False,
    tools: Tools = "",
    allow_forget: AllowForget = False,
    db: Db = None,
    group: Group = None,
    reader: Reader = None,
) -> None:
    """Writes to the client's settings in the project, and keeps what is there."""
    from reverie.mcp.server import choose_tools
    from reverie.settings import DEFAULT_GROUP

    choose_tools(_listed(tools), allow_forget=allow_forget)
    shared = _options(db=_to_save(db), group=group or DEFAULT_GROUP, reader=reader)
    serving = [*_options(tools=tools), *["--allow-forget"] * allow_forget]
    page = Page(sys.stdout)
    for file in clients.connect(client, project, shared, serving, hooks=hooks):
        page.line(f"Added Reverie to {file}.")
    page.hint(f"Restart {client} in that folder to use it.")


def hook(
    timeout: Annotated[float, Option(min=0, max=600, metavar="SECONDS", help="Give up after this.")] = 5,
    db: Db = None,
    group: Group = None,
    reader: Reader = None,
) -> None:
    """Reads the event from standard input, and always exits with 0. `reverie connect --hooks` sets it up."""
    deadline = Timer(timeout, os._exit, [0])  # a store survives being left at any point
    deadline.start()
    try:
        from reverie.mcp.hooks import respond

        print(respond(json.load(sys.stdin.buffer), db, group, reader), end="", flush=True)
    except Exception as error:  # no fault of memory's may stop someone's work
        Page(sys.stderr).warning(f"Reverie's hook did nothing. {error}")
    finally:
        deadline.cancel()


def _listed(names: str) -> list[str]:
    return names.replace(",", " ").split()


def _options(**values: str | None) -> list[str]:
    return [word for name, value in values.items() if value for word in (f"--{name}", value)]


def _to_save(db: str | None) -> str | None:
    """A client starts the server in a folder of its own choice, and its settings are often shared."""
    from reverie.settings import store_file

    if db and "://" in db and (urlsplit(db).password or "password=" in db):
        raise InputError("The store's URL holds a password, which would be saved: use ~/.pgpass instead.")
    return str(file.absolute()) if db and (file := store_file(db)) else db
