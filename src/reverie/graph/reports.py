"""Facts, briefs and changes, for a reader."""

from collections.abc import Collection

from reverie import moments
from reverie.graph.linking import link
from reverie.graph.names import KIND_WORDS, Family, read_name
from reverie.graph.periods import Period
from reverie.graph.reflections import reflect
from reverie.graph.view import GraphView
from reverie.language.terms import terms
from reverie.records import Brief, Citation, Fact, FactChange
from reverie.store import assertions, mentions, messages, statements
from reverie.store.transaction import Transaction

_RECENT_DECISIONS = 5
_STATEMENTS = 5


def periods_about(view: GraphView, name: str | None) -> list[Period]:
    """Everything, or what involves the entities that the name means."""
    return view.everything() if name is None else view.about(_entities(view.tx, view.tx.group.redact(name)))


def _entities(tx: Transaction, name: str) -> set[str]:
    return {key for family in Family for tier in link(tx, name, family)[:1] for key in tier}


def facts(
    view: GraphView, present: int, *, history: bool, about: str | None, predicate: str | None
) -> list[Fact]:
    if predicate is not None:
        view.ontology.require_predicate(predicate)

    def is_wanted(period: Period) -> bool:
        is_known = min(period.start, period.claims[0].said_at) <= present
        return predicate in (None, period.predicate) and (is_known if history else period.holds_at(present))

    return view.facts(filter(is_wanted, periods_about(view, about)), present)


def brief(view: GraphView, topic: str, related_messages: Collection[int], present: int) -> Brief:
    """Covers the entities that the topic names, and those whose names hold all of its words."""
    tx = view.tx
    wanted = set(read_name(topic, Family.THING).words)
    wanted = wanted - KIND_WORDS or wanted
    holding_all = {name.key for name in mentions.spellings(tx, "word", wanted) if wanted <= set(name.words)}
    keys = _entities(tx, topic) | mentions.entities_meant(tx, holding_all)
    periods = view.about(keys)
    tasks = {period.subject.key for period in periods if period.predicate == "assigned_to"} - keys
    periods += [period for period in view.about(tasks) if period.predicate in ("due", "blocks")]
    on_topic = [
        id_ for id_, said in messages.by_id(tx, related_messages).items() if wanted <= set(terms(said.text))
    ]
    periods += [
        period for period in view.around(assertions.citing(tx, on_topic)) if period.predicate == "decided"
    ]
    periods = sorted(
        {period.claims[0].id: period for period in periods}.values(), key=lambda period: period.start
    )
    known = view.facts(periods, present)

    def having(predicate: str) -> list[Fact]:
        return [fact for fact in known if fact.current and fact.predicate == predicate]

    cited = {citation.message_id for fact in known for citation in fact.evidence}
    sides = (side for period in periods for side in (period.subject, period.object))
    return Brief(
        topic=topic,
        entities=sorted(
            {side.name for side in sides if side.key in keys and Family.of_key(side.key) != Family.DECISION}
        ),
        owners=having("owns"),
        open_tasks=having("assigned_to"),
        deadlines=having("due"),
        blockers=having("blocks"),
        dependencies=having("depends_on"),
        decisions=having("decided")[::-1][:_RECENT_DECISIONS],
        reflections=reflect(view, (period for period in periods if period.start <= present)),
        statements=stated(tx, _STATEMENTS, set(on_topic) - cited),
    )


def stated(tx: Transaction, limit: int, among: Collection[int] | None = None) -> list[Citation]:
    spans = statements.newest(tx, limit, among)
    said = messages.by_id(tx, {span.message_id for span in spans})
    return [Citation.of(said[message], said[message].text[start:end]) for message, start, end in spans]


def changes_between(view: GraphView, first: int, last: int) -> list[FactChange]:
    """In the order in which they took effect."""
    changes = []
    for fact in view.facts(view.around(assertions.between(view.tx, first, last)), last):
        for kind, at in (("started", fact.valid_at), ("ended", fact.invalid_at)):
            if at and first <= moments.from_datetime(at, view.tx.group.zone) <= last:
                changes.append(FactChange(kind, at, fact))
    return sorted(changes, key=lambda change: (change.at, change.kind == "started"))
