"""The types and predicates that every group starts with."""

from reverie.ontology.model import Ontology, Predicate, PropertyDef, TypeDef

_TYPES = (
    TypeDef("knowledge", None, "Anything known"),
    TypeDef("entity", "knowledge", "Something with a name"),
    TypeDef("concept", "knowledge", "An idea or a subject"),
    TypeDef(
        "decision",
        "knowledge",
        "A choice that was made",
        [PropertyDef("rationale", required=True), PropertyDef("alternatives", "list")],
    ),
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
    TypeDef("agent", "party", "An AI agent"),
    TypeDef("sprint", "entity", "A fixed period of work"),
    TypeDef("artifact", "knowledge", "A file, document or other product of work"),
    TypeDef("lesson", "knowledge", "What an outcome taught"),
    TypeDef("rule", "knowledge", "Something that must or must not be done"),
    TypeDef("type_def", "knowledge", "A category that other nodes belong to"),
    TypeDef("agent_activity", None, "Anything that an agent did"),
    TypeDef(
        "session",
        "agent_activity",
        "An agent's work on one task",
        [PropertyDef("agent_id"), PropertyDef("status")],
    ),
    TypeDef(
        "tool_call",
        "agent_activity",
        "One use of a tool",
        [
            PropertyDef("tool_name", required=True),
            PropertyDef("success", "bool"),
            PropertyDef("duration_ms", "float"),
        ],
    ),
    TypeDef("observation", "agent_activity", "Something that an agent noticed"),
    TypeDef("reasoning", "agent_activity", "A step in an agent's thinking"),
    TypeDef(
        "outcome",
        "agent_activity",
        "How a decision or a session turned out",
        [PropertyDef("success", "bool", required=True), PropertyDef("impact")],
    ),
)
_PARTY = ("person", "party")
_THING = ("system", "entity", "concept")
_WORK = ("task", "entity")
_ROOTS = ("knowledge", "agent_activity")
_ANYTHING = ("concept", *_ROOTS)

_PREDICATES = (
    Predicate("owns", _PARTY, _THING, single="subject", mirror="assigned_to"),
    Predicate("assigned_to", _WORK, _PARTY, single="object", while_unfinished=["subject"], mirror="owns"),
    Predicate("due", _WORK, ["date"], single="object", while_unfinished=["subject"]),
    Predicate("blocks", ("blocker", "knowledge"), _WORK, while_unfinished=["subject", "object"]),
    Predicate("depends_on", ("system", *_ROOTS), ("system", *_ROOTS)),
    Predicate("decided", _PARTY, ["decision"]),
    Predicate("mentions", ("concept", "knowledge"), ("concept", "knowledge")),
    Predicate("part_of", ("system", *_ROOTS), ("system", *_ROOTS)),
    Predicate("member_of", _PARTY, ["team"]),
    Predicate("works_at", ["person"], ["company"], single="object"),
    Predicate("builds", ("company", "party"), ("product", "entity")),
    Predicate("has_domain", ["company"], ["text"], single="object"),
    Predicate("related", _ANYTHING, _ANYTHING),
    Predicate("caused", _ANYTHING, _ANYTHING),
    Predicate("produced", _ANYTHING, _ANYTHING),
    Predicate("contradicts", _ANYTHING, _ANYTHING),
    Predicate("supersedes", _ANYTHING, _ANYTHING),
    Predicate("is_a", _ANYTHING, ("concept", "knowledge")),
    Predicate("learned_from", ("lesson", "rule"), ("outcome", *_ROOTS)),
    Predicate("invoked", ("agent", "decision", "agent_activity"), ["tool_call"]),
    Predicate("resulted_in", ["decision"], ["outcome"]),
    Predicate("followed_by", _ANYTHING, _ANYTHING),
)

DEFAULT_ONTOLOGY = Ontology({kind.name: kind for kind in _TYPES}, {rule.name: rule for rule in _PREDICATES})
