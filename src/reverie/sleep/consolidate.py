"""Brings the graph in line with what episodes assert, inside one transaction, and says what changed.

The transaction must see the whole group.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from reverie.graph.names import Family, for_display, is_party, read_name
from reverie.graph.periods import Period
from reverie.graph.view import GraphView
from reverie.sleep.findings import Findings
from reverie.sleep.neighbourhood import Neighbourhood
from reverie.sleep.people import Roster, names_of, nicknames
from reverie.sleep.replace import replace_assertions
from reverie.sleep.resolve import Rulings, resolve
from reverie.store import assertions, corrections, directory, mentions, nodes, retrievals, statements
from reverie.store.corrections import Kind
from reverie.store.mentions import Occurrence, Usage
from reverie.store.nodes import Node
from reverie.store.runs import Diff
from reverie.store.transaction import AnyRow, Transaction

_GUESSED = frozenset({"system", "task", "blocker", "person", "concept"})


def episodes(tx: Transaction, episode_ids: Collection[int], findings: Mapping[int, Findings]) -> Diff:
    """An episode without findings no longer exists."""
    statements.replace(tx, {id_: findings[id_].statements if id_ in findings else [] for id_ in episode_ids})
    obsolete, changed_ids = replace_assertions(tx, episode_ids, findings, corrections.ontology(tx))
    if not (touched := mentions.occurrences(tx, "assertion_id", changed_ids)):
        return Diff()
    resolution, keys = _Resolution(tx), {mention.key for mention in touched}
    affected = resolution.neighbourhood.of_mentions(keys, resolution.roster)
    return resolution.run(keys, affected, touched, obsolete)


def directory_changes(tx: Transaction, ids: Collection[int]) -> Diff:
    """`ids` are of people who are new or renamed, and of channels that have turned private."""
    diff = people_called(tx, names_of(directory.people_among(tx, ids)))
    if closed := [channel.id for channel in directory.channels_among(tx, ids)]:
        diff.extend(names(tx, mentions.keys_in(tx, closed)))
    return diff


def people_called(tx: Transaction, known_as: Iterable[str]) -> Diff:
    """Looks again at the mentions that people who came, went or were renamed may answer to."""
    parties = [read_name(name, Family.PARTY) for name in known_as]
    words = {word for name in parties for word in (*name.words, *nicknames(name.words))}
    alike = mentions.spellings(tx, "word", words)
    alike |= mentions.spellings(tx, "key", {name.key for name in parties})
    return names(tx, {name.key for name in alike if is_party(name.key)})


def names(tx: Transaction, keys: Collection[str]) -> Diff:
    if not keys:
        return Diff()
    resolution = _Resolution(tx)
    return resolution.run(keys, resolution.neighbourhood.of_names(keys), [], [])


class _Resolution:
    def __init__(self, tx: Transaction) -> None:
        self._tx = tx
        self._rulings = _rulings(tx)
        self.roster = Roster(tx)
        self.neighbourhood = Neighbourhood(tx, self._rulings)

    def run(
        self, keys: Collection[str], affected: set[str], touched: list[Occurrence], obsolete: list[AnyRow]
    ) -> Diff:
        """Resolves the `touched` mentions, and all those of the names that the changed `keys` affect."""
        tx, gone = self._tx, {row.id for row in obsolete}
        nearby = [*mentions.occurrences(tx, "key", affected), *(m for m in touched if m.key not in affected)]
        staying = [mention for mention in nearby if mention.assertion_id not in gone]
        meant = resolve(staying, self.roster, self._rulings)
        moved = {(m.assertion_id, m.side): m for m in staying if m.entity != meant[m.assertion_id, m.side]}
        changed = mentions.occurrences(
            tx, "assertion_id", {m.assertion_id for m in (*touched, *moved.values())}
        )
        entities = {key for m in changed for key in (m.entity, meant.get((m.assertion_id, m.side))) if key}
        topics = {key for key in entities if not is_party(key)} or entities

        before = GraphView(tx).about(topics)
        assertions.remove(tx, obsolete)
        mentions.unindex(tx, {mention.key for mention in touched if mention.assertion_id in gone})
        mentions.point(tx, {mention_id: meant[mention_id] for mention_id in moved})
        new_nodes = self._name_nodes(entities | {m.entity for m in staying if m.entity and m.key in keys})
        diff = _compare(before, GraphView(tx).about(topics))
        retrievals.remove_about(tx, topics)
        diff.nodes = new_nodes
        return diff

    def _name_nodes(self, keys: set[str]) -> list[int]:
        """Makes, renames and removes nodes to match their mentions. Returns the ids of the new ones."""
        tx, usage, uses = self._tx, defaultdict(list), defaultdict(list)
        for each in mentions.usage(tx, keys):
            usage[each.entity].append(each)
        public = {key for key, kinds in usage.items() if not all(each.private for each in kinds)}
        names = {key: self.roster.name_of(key, in_public=key in public) for key in sorted(usage)}
        for mention in mentions.occurrences(tx, "entity", [key for key, name in names.items() if not name]):
            uses[mention.entity].append(mention)
        stored = nodes.by_key(tx, keys)
        wanted = []
        for key, name in names.items():
            node = stored.get(key) or Node(tx.group.new_id(), key, "", "")
            if node.properties is None:
                node = node._replace(name=name or _first_spelling(key, uses[key]), type=_type(usage[key]))
            wanted.append(node)
        nodes.save(tx, (node for node in wanted if node != stored.get(node.key)))
        nodes.remove(
            tx, (node.id for node in stored.values() if node.key not in usage and node.properties is None)
        )
        return [node.id for node in wanted if node.key not in stored]


def _rulings(tx: Transaction) -> Rulings:
    merged, split = {}, set[str]()
    for made in corrections.history(tx):
        if made.kind == Kind.MERGE and not made.undone_at:
            merged[made.targets[0]] = made.targets[1]
            split.difference_update(made.targets)
        elif made.kind == Kind.SPLIT and not made.undone_at:
            merged.pop(made.targets[0], None)
            split.add(made.targets[0])
    return Rulings(merged, frozenset(split))


def _first_spelling(key: str, uses: list[Occurrence]) -> str:
    public = [use for use in uses if not use.private_channel]
    return for_display(min(public or uses, key=lambda use: (use.key != key, use.said_at, use.text)).text)


def _type(usage: list[Usage]) -> str:
    """The commonest, in public if at all. A type that extraction cannot give was stated, and wins."""
    public = [each for each in usage if not each.private]
    return max(
        sorted(public or usage),
        key=lambda each: (each.type not in _GUESSED, each.type != "blocker", each.times),
    ).type


def _compare(before: Iterable[Period], after: Iterable[Period]) -> Diff:
    was_open = {period.claims[0].id: period.ended_by is None for period in before}
    diff = Diff()
    for period in after:
        opener = period.claims[0].id
        if opener not in was_open:
            diff.opened.append(opener)
        if period.ended_by and was_open.get(opener, True):
            diff.closed.append(opener)
        if not period.ended_by and not was_open.get(opener, True):
            diff.revived.append(opener)
    return diff
