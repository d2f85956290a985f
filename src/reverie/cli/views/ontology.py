"""Types and predicates."""

from reverie.cli.page import Page, dotted
from reverie.ontology import Ontology, Predicate, TypeDef


def ontology(page: Page, shown: Ontology) -> None:
    page.heading("Types")
    _subtypes(page, shown, None, "  ")
    page.heading("Predicates")
    for rule in shown.predicates.values():
        predicate(page, rule, indent="  ")


def type_definition(page: Page, kind: TypeDef, *, indent: str = "") -> None:
    properties = ", ".join(
        f"{each.name}: {each.value_type}{' (required)' if each.required else ''}" for each in kind.properties
    )
    details = dotted(kind.description, properties)
    page.line((kind.name, "bold"), (f"  {details}", "dim"), lead=indent, hang=f"{indent}    ")


def predicate(page: Page, rule: Predicate, *, indent: str = "") -> None:
    sides = f"  {' or '.join(rule.domain)} → {' or '.join(rule.range)}"
    limits = dotted(
        rule.single and f"one {rule.single} at a time",
        f"until its {' or '.join(rule.while_unfinished)} is finished" if rule.while_unfinished else None,
    )
    page.line(
        (rule.name, "bold"), sides, (limits and f" · {limits}", "dim"), lead=indent, hang=f"{indent}    "
    )


def _subtypes(page: Page, shown: Ontology, parent: str | None, indent: str) -> None:
    for kind in shown.types.values():
        if kind.parent == parent:
            type_definition(page, kind, indent=indent)
            _subtypes(page, shown, kind.name, f"{indent}  ")
