"""Loads one command and runs it. Whatever is refused ends as one line on standard error."""

import io
import logging
import os
import sys
from difflib import get_close_matches
from importlib import import_module
from inspect import getdoc
from typing import Any

import typer
from typer.core import TyperGroup

from reverie.cli.catalogue import COMMANDS
from reverie.cli.page import Page
from reverie.errors import InputError, ReverieError
from reverie.language.text import storable

_FAILED, _MISUSED = 1, 2


def run(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    name, *rest = [*arguments[1:], "--help"] if arguments[0] == "help" else arguments
    if name == "--version":
        from importlib.metadata import version

        print("reverie", version("reverie"))
        return 0
    if name not in COMMANDS:
        Page(sys.stderr).error(_not_a_command(name))
        return _MISUSED
    log, warnings = logging.getLogger("reverie"), _Warnings()
    log.addHandler(warnings)
    try:
        _require_text(rest)
        parser = load(name)
        bare = ["--help"] if isinstance(parser, TyperGroup) else []
        return parser.main(rest or bare, f"reverie {name}", standalone_mode=False) or 0
    except ReverieError as error:
        Page(sys.stderr).error(str(error))
        return _FAILED
    except typer.TyperException as error:
        fault = error.format_message().rstrip(".")
        Page(sys.stderr).error(f"{fault} (see `reverie {name} --help`).")
        return _MISUSED
    except OSError as error:  # such as a full disk under `reverie facts > file`
        Page(sys.stderr).error(
            f"{error.filename or 'The output'} cannot be used ({error.strerror}): check it."
        )
        sys.stdout = None  # or Python would try to flush it again on the way out
        return _FAILED
    except typer.Abort:
        return _FAILED
    finally:
        log.removeHandler(warnings)


def load(name: str) -> Any:
    """The parser of a command. Typer does not export its type."""
    target, summary = COMMANDS[name]
    module, attribute = target.split(".")
    found = getattr(import_module(f"reverie.cli.commands.{module}"), attribute)
    root = typer.Typer(rich_markup_mode=None, add_completion=False)
    settings = {"help_option_names": ["-h", "--help"], "max_content_width": 100}
    if isinstance(found, typer.Typer):
        root.add_typer(found, name=name, help=f"{summary}.", context_settings=settings)
    else:
        root.command(name, help=f"{summary}.\n\n{getdoc(found) or ''}", context_settings=settings)(found)
    return typer.main.get_group(root).commands[name]


def _require_text(arguments: list[str]) -> None:
    """A file's name may be any bytes."""
    for argument in arguments:
        if storable(argument) != argument and not os.access(argument, os.F_OK):
            raise InputError(f"{argument[:40]!r} is not valid text: set the terminal's encoding to UTF-8.")


def _not_a_command(name: str) -> str:
    if name.startswith("-"):
        return f"The command comes before {name}, as in `reverie status --db team.db`: see `reverie --help`."
    remedy = next((f"did you mean `reverie {near}`?" for near in get_close_matches(name, COMMANDS)), None)
    return f"There is no command {name!r}: {remedy or '`reverie --help` lists them.'}"


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        Page(sys.stderr).warning(record.getMessage())
