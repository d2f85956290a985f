"""ontology, and its subcommands."""

import json
from typing import Annotated, Any, Literal

from typer import Argument, Option, Typer

from reverie.cli.invocation import Invocation, command
from reverie.cli.views import facts
from reverie.cli.views import ontology as views
from reverie.errors import InputError
from reverie.ontology import Predicate, PropertyDef, TypeDef

Name = Annotated[str, Argument(metavar="NAME")]
Side = Literal["subject", "object"]
_PROPERTY = "NAME[:TYPE]"

app = Typer()


@app.command()
@command(takes_reader=False)
def show(call: Invocation) -> None:
    """List the types and the predicates."""
    call.show(call.memory.graph.ontology, views.ontology)


@app.command("type")
@command(creates_store=True, takes_reader=False)
def define_type(
    call: Invocation,
    name: Name,
    parent: Annotated[str, Option(metavar="TYPE", help="The type that it inherits from.")] = "entity",
    description: Annotated[str, Option(metavar="TEXT", help="What it is.")] = "",
    optional: Annotated[
        list[str] | None,
        Option(
            "--property", metavar=_PROPERTY, help="Of type str, bool, int, float, date or list. Repeatable."
        ),
    ] = None,
    required: Annotated[
        list[str] | None, Option(metavar=_PROPERTY, help="A property that must be given. Repeatable.")
    ] = None,
) -> None:
    """Define a type for this group."""
    properties = [_property(each, required=True) for each in required or ()]
    properties += [_property(each, required=False) for each in optional or ()]
    call.memory.graph.define(TypeDef(name, parent, description, properties))
    call.show(call.memory.graph.ontology.types[name], views.type_definition)


@app.command("predicate")
@command(creates_store=True, takes_reader=False)
def define_predicate(
    call: Invocation,
    name: Name,
    domain: Annotated[
        list[str] | None, Option(metavar="TYPE", help="Its subject's type. Repeatable.")
    ] = None,
    range_: Annotated[
        list[str] | None,
        Option("--range", metavar="TYPE", help="Its object's type, or date or text. Repeatable."),
    ] = None,
    single: Annotated[Side | None, Option(help="The side that has one value at a time.")] = None,
    while_unfinished: Annotated[
        list[str] | None, Option(metavar="SIDE", help="It ends when its subject, or object, is finished.")
    ] = None,
) -> None:
    """Define a predicate for this group."""
    predicate = Predicate(
        name, domain or Predicate.domain, range_ or Predicate.range, single, while_unfinished or ()
    )
    call.memory.graph.define(predicate)
    call.show(predicate, views.predicate)


@app.command()
@command(creates_store=True)
def describe(
    call: Invocation,
    name: Name,
    kind: Annotated[str, Argument(metavar="TYPE")],
    properties: Annotated[list[str] | None, Argument(metavar="PROPERTY=VALUE")] = None,
) -> None:
    """Give an entity a type and properties.

    Write a bool, a number or a list as in JSON.
    """
    declared = {each.name: each.value_type for each in call.memory.graph.ontology.infer_properties(kind)}
    values = dict(_assignment(each, declared) for each in properties or ())
    call.show(call.memory.graph.describe(name, kind, values), facts.entity)


def _property(written: str, *, required: bool) -> PropertyDef:
    name, _, value_type = written.partition(":")
    return PropertyDef(name, value_type or "str", required)


def _assignment(written: str, declared: dict[str, str]) -> tuple[str, Any]:
    name, equals, value = written.partition("=")
    if not (name and equals):
        raise InputError(f"{written!r} does not set a property: write it as name=value.")
    if declared.get(name, "str") in ("str", "date"):
        return name, value
    try:
        return name, json.loads(value)
    except ValueError:
        raise InputError(
            f"{written!r} does not give a {declared[name]}: write the value as in JSON."
        ) from None
