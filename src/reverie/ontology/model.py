"""An ontology, and what it can say about a node or an edge."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, Literal

from reverie.errors import InputError

LITERALS = ("date", "text")  # a predicate's object may be one of these in place of a node

_NAME = re.compile(r"[a-z][a-z0-9_]{0,63}")


def is_iso_date(value: object) -> bool:
    try:
        return date.fromisoformat(str(value)).isoformat() == value
    except ValueError:
        return False


_VALUE_TYPES: dict[str, Callable[[object], bool]] = {
    "str": lambda value: isinstance(value, str),
    "bool": lambda value: isinstance(value, bool),
    "int": lambda value: type(value) is int,
    "float": lambda value: type(value) in (int, float),
    "date": is_iso_date,
    "list": lambda value: isinstance(value, list),
}


@dataclass(frozen=True)
class PropertyDef:
    name: str
    value_type: str = "str"
    required: bool = False


@dataclass(frozen=True)
class TypeDef:
    name: str
    parent: str | None = "entity"
    description: str = ""
    properties: Sequence[PropertyDef] = ()


@dataclass(frozen=True)
class Predicate:
    """The first of `domain` and of `range` is the type assumed when none is given.

    `single` names the side that has one value at a time: a thing has one owner, so `owns` has one subject.
    `while_unfinished` names the sides whose finishing ends the fact.
    `mirror` is the predicate that says the same of another kind of thing, with the sides swapped.
    """

    name: str
    domain: Sequence[str] = ("entity",)
    range: Sequence[str] = ("entity",)
    single: Literal["subject", "object"] | None = None
    while_unfinished: Sequence[str] = ()
    mirror: str | None = None


@dataclass(frozen=True)
class Ontology:
    types: Mapping[str, TypeDef]
    predicates: Mapping[str, Predicate]

    def is_a(self, name: str, ancestor: str) -> bool:
        return name == ancestor or any(kind.name == ancestor for kind in self._lineage(name))

    def with_subtypes(self, *names: str) -> frozenset[str]:
        for name in names:
            self.require_type(name)
        return frozenset(kind for kind in self.types if any(self.is_a(kind, name) for name in names))

    def require_type(self, name: str) -> None:
        if name not in self.types:
            raise InputError(f"{name[:80]!r} is not a type: use one of {', '.join(self.types)}.")

    def require_predicate(self, name: str) -> None:
        if name not in self.predicates:
            raise InputError(f"{name[:80]!r} is not a predicate: use one of {', '.join(self.predicates)}.")

    def infer_properties(self, name: str) -> list[PropertyDef]:
        """A type's own properties and its ancestors'. The nearest definition of a name wins."""
        inherited = {
            each.name: each for kind in reversed(list(self._lineage(name))) for each in kind.properties
        }
        return list(inherited.values())

    def validate_node(self, name: str, properties: Mapping[str, Any]) -> list[str]:
        """What is wrong, if anything. Properties that the type does not declare are allowed."""
        if name not in self.types:
            return [f"{name!r} is not a type"]
        faults = []
        for declared in self.infer_properties(name):
            if (value := properties.get(declared.name)) is None:
                faults += [f"{declared.name!r} is required"] if declared.required else []
            elif not _VALUE_TYPES[declared.value_type](value):
                faults.append(f"{declared.name!r} must be of type {declared.value_type}")
        return faults

    def validate_edge(self, predicate: str, subject_type: str, object_type: str) -> list[str]:
        if not (rule := self.predicates.get(predicate)):
            return [f"{predicate!r} is not one of the predicates ({', '.join(self.predicates)})"]
        return [
            f"the {side} of {predicate} must be {' or '.join(allowed)}, not {given}"
            for side, given, allowed in (
                ("subject", subject_type, rule.domain),
                ("object", object_type, rule.range),
            )
            if not any(self.is_a(given, kind) for kind in allowed)
        ]

    def with_definition(self, new: TypeDef | Predicate) -> "Ontology":
        """Raises `InputError` if the definition does not fit."""
        faults = (
            []
            if _NAME.fullmatch(new.name)
            else ["use lower-case letters, digits and underscores in its name"]
        )
        if isinstance(new, TypeDef):
            faults += self._faults_of_type(new)
            extended = Ontology({**self.types, new.name: new}, self.predicates)
        else:
            faults += self._faults_of_predicate(new)
            extended = Ontology(self.types, {**self.predicates, new.name: new})
        if faults:
            raise InputError(f"{new.name!r} cannot be defined: {'; '.join(faults)}.")
        return extended

    def _faults_of_type(self, new: TypeDef) -> Iterator[str]:
        if new.name in LITERALS:
            yield "choose another name"
        if new.parent is not None and new.parent not in self.types:
            yield f"define its parent {new.parent!r} first"
        elif new.parent is not None and self.is_a(new.parent, new.name):
            yield "it would be its own ancestor"
        for declared in new.properties:
            if declared.value_type not in _VALUE_TYPES:
                yield f"the type of {declared.name!r} must be one of {', '.join(_VALUE_TYPES)}"

    def _faults_of_predicate(self, new: Predicate) -> Iterator[str]:
        if not (new.domain and new.range):
            yield "give it a domain and a range"
        for unknown in sorted({*new.domain, *(set(new.range) - set(LITERALS))} - self.types.keys()):
            yield f"define the type {unknown!r} first"
        if not {new.single, *new.while_unfinished} <= {None, "subject", "object"}:
            yield 'name a side as "subject" or "object"'
        if new.mirror is not None and new.mirror not in self.predicates:
            yield f"define the predicate {new.mirror!r} first"

    def _lineage(self, name: str | None) -> Iterator[TypeDef]:
        while name and (kind := self.types.get(name)):
            yield kind
            name = kind.parent
