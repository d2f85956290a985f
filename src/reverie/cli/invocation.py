"""What commands have in common: the options that choose a memory, and the two forms of output."""

import inspect
import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Annotated, Any, TypeVar
from zoneinfo import ZoneInfo

from typer import Option

from reverie.cli.page import Page
from reverie.errors import InputError

if TYPE_CHECKING:
    from reverie.memory import Memory

Result = TypeVar("Result")
Function = Callable[..., None]

Db = Annotated[
    str | None,
    Option("--db", envvar="REVERIE_DB", metavar="PATH", help="The store: a file or a PostgreSQL URL."),
]
Group = Annotated[
    str | None,
    Option("--group", envvar="REVERIE_GROUP", metavar="NAME", help="Whose memory, within the store."),
]
Reader = Annotated[
    str | None, Option("--reader", metavar="PERSON", help="Hide the private channels that they are not in.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON, with the library's field names.")]
_SHARED = {"db": (Db, None), "group": (Group, None), "reader": (Reader, None), "as_json": (AsJson, False)}


class Models(Enum):
    """The models that a command nearly always needs, which then load while the rest starts."""

    NONE = auto()
    ENCODER = auto()
    ENCODER_AND_TAGGER = auto()


@dataclass
class Invocation:
    """One run of a command. The memory opens on first use."""

    db: str | None = None
    group: str | None = None
    reader: str | None = None
    as_json: bool = False
    may_create: bool = False
    models: Models = Models.NONE

    @cached_property
    def memory(self) -> "Memory":
        from reverie.settings import missing_store  # all late, so that --help does not wait for them

        if self.db is not None and not self.db.strip():
            raise InputError("The path given to --db is empty: name a file, or leave the option out.")
        if self.db and not self.may_create and missing_store(self.db):
            raise InputError(
                f"There is no store at {self.db}: check the path, or create it with `reverie import`."
            )
        if self.models is not Models.NONE:
            from reverie.models.preloading import preload

            preload(tagger=self.models is Models.ENCODER_AND_TAGGER)
        from reverie.memory import Memory

        return Memory(self.db, self.group, reader=self.reader)

    @cached_property
    def page(self) -> Page:
        """Standard output, with times in the group's zone."""
        return Page(sys.stdout, ZoneInfo(self.memory.time_zone))

    def show(self, result: Result, view: Callable[[Page, Result], None], *, if_empty: str = "") -> None:
        """Prints the result as JSON if that was asked for, and otherwise through its view."""
        if self.as_json:
            self.page.json(result)
        elif result == []:
            self.page.line(if_empty)
            self.explain_emptiness()
        else:
            view(self.page, result)

    def explain_emptiness(self, otherwise: str = "") -> None:
        """Finding nothing may only mean a mistyped group, or work still to do."""
        status = self.memory.status()
        if not status.messages:
            self.page.hint(f"The group {status.group} is empty: check --group, or run `reverie import`.")
        elif status.pending_sleep:
            self.page.hint("Some conversations still wait for `reverie sleep`.")
        elif otherwise:
            self.page.hint(otherwise)

    def spelled(self, command: str) -> str:
        """A command line for the same store and group. A URL is left out, as it may hold a password."""
        options = {"--db": "URL" if "://" in (self.db or "") else self.db, "--group": self.group}
        given = [f"{name} {shlex.quote(value)}" for name, value in options.items() if value]
        return " ".join(["reverie", command, *given])

    def close(self) -> None:
        if "memory" in vars(self):
            self.memory.close()


def command(
    *, creates_store: bool = False, takes_reader: bool = True, models: Models = Models.NONE
) -> Callable[[Function], Function]:
    """Gives a function --db, --group, --reader and --json, which reach it as its first argument.

    A function that declares one of them itself keeps its own.
    """

    def decorate(function: Function) -> Function:
        _, *own = inspect.signature(function).parameters.values()
        shared = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)
            for name, (annotation, default) in _SHARED.items()
            if (takes_reader or name != "reader") and all(each.name != name for each in own)
        ]

        @wraps(function)
        def invoke(**given: Any) -> None:
            options = {each.name: given.pop(each.name) for each in shared}
            call = Invocation(**options, may_create=creates_store, models=models)
            try:
                function(call, **given)
            finally:
                call.close()

        # Typer finds a command's options in these two.
        vars(invoke)["__signature__"] = inspect.Signature([*own, *shared])
        invoke.__annotations__ = {each.name: each.annotation for each in (*own, *shared)}
        return invoke

    return decorate
