"""The types and predicates that every group starts with."""

from reverie.ontology.model import Ontology, Predicate, PropertyDef, TypeDef

_TYPES = (
    TypeDef("knowledge", None, "Anything known"),
    TypeDef("entity", "knowledge", "Something with a name"),
    TypeDef("concept", "knowledge", "An idea or a subject"),
    TypeDef("decision", "knowledge", "A choice that was made", [PropertyDef("rationale", required=True)]),
    TypeDef("party", "entity", "Whoever can hold work or decide"),
    TypeDef("person", "party", "A human being"),
    TypeDef("team", "party", "People who work together"),
    TypeDef("company", "entity", "An organisation", [PropertyDef("domain")]),
    TypeDef("product", "entity", "Something made for others to use"),
    TypeDef("project", "entity", "A lasting effort"),
    TypeDef("system", "entity", "A service, machine, account, process or area that has an owner"),
    TypeDef("repository", "system", "A body of source code"),
    TypeDef("task", "entity", "Work that gets finished"),
    TypeDef("blocker", "entity", "Something in the way of work"),
)
_PARTY = ("person", "party")
_THING = ("system", "entity", "concept")
_WORK = ("task", "entity")

_PREDICATES = (
    Predicate("owns", _PARTY, _THING, single="subject", mirror="assigned_to"),
    Predicate("assigned_to", _WORK, _PARTY, single="object", while_unfinished=["subject"], mirror="owns"),
    Predicate("due", _WORK, ["date"], single="object", while_unfinished=["subject"]),
    Predicate("blocks", ("blocker", "knowledge"), _WORK, while_unfinished=["subject", "object"]),
    Predicate("depends_on", ("system", "knowledge"), ("system", "knowledge")),
    Predicate("decided", _PARTY, ["decision"]),
    Predicate("mentions", ("concept", "knowledge"), ("concept", "knowledge")),
    Predicate("part_of", _THING, _THING),
    Predicate("member_of", _PARTY, ["team"]),
    Predicate("works_at", ["person"], ["company"], single="object"),
    Predicate("builds", ("company", "party"), ("product", "entity")),
    Predicate("has_domain", ["company"], ["text"], single="object"),
)

DEFAULT_ONTOLOGY = Ontology({kind.name: kind for kind in _TYPES}, {rule.name: rule for rule in _PREDICATES})
