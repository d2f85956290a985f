"""Brings the graph in line with what episodes assert, inside one transaction, and says what changed."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping

from reverie.graph.names import Family, for_display, read_name
from reverie.graph.periods import Period
from reverie.graph.view import GraphView
from reverie.sleep.findings import Findings
from reverie.sleep.neighbourhood import affected_by
from reverie.sleep.people import Roster, nicknames
from reverie.sleep.replace import replace_assertions
from reverie.sleep.resolve import Rulings, resolve
from reverie.store import assertions, corrections, directory, mentions, nodes, retrievals, statements
from reverie.store.corrections import Kind
from reverie.store.mentions import Occurrence
from reverie.store.nodes import Node
from reverie.store.runs import Diff
from reverie.store.transaction import AnyRow, Transaction


class Consolidator:
    """Its transactions must see the whole group."""

    def __init__(self) -> None:
        self._roster = (0, Roster([]))

    def episodes(
        self, tx: Transaction, episode_ids: Collection[int], findings: Mapping[int, Findings]
    ) -> Diff:
        """An episode without findings no longer exists."""
        statements.replace(
            tx, {id_: findings[id_].statements if id_ in findings else [] for id_ in episode_ids}
        )
        obsolete, changed_ids = replace_assertions(tx, episode_ids, findings, corrections.ontology(tx))
        changed = mentions.occurrences(tx, "assertion_id", changed_ids)
        return self._resolve(tx, {mention.key for mention in changed}, set(changed_ids), obsolete)

    def directory_changes(self, tx: Transaction, ids: Collection[int]) -> Diff:
        """`ids` are of people who are new or renamed, and of channels that have turned private."""
        diff = self.people_called(tx, self._current_roster(tx).names_of(ids))
        if closed := [channel.id for channel in directory.channels_among(tx, ids)]:
            diff.extend(self.names(tx, mentions.keys_in(tx, closed)))
        return diff

    def people_called(self, tx: Transaction, known_as: Iterable[str]) -> Diff:
        """Looks again at the mentions that people who came, went or were renamed may answer to."""
        names = [read_name(name, Family.PARTY) for name in known_as]
        words = {word for name in names for word in (*name.words, *nicknames(name.words))}
        alike = mentions.spellings(tx, "word", words)
        alike |= mentions.spellings(tx, "key", {name.key for name in names})
        return self.names(tx, {name.key for name in alike if Family.of_key(name.key) is Family.PARTY})

    def names(self, tx: Transaction, keys: Collection[str]) -> Diff:
        return self._resolve(tx, keys, set(), [])

    def _resolve(
        self, tx: Transaction, keys: Collection[str], changed_ids: set[int], obsolete: list[AnyRow]
    ) -> Diff:
        if not keys:
            return Diff()
        rulings = _rulings(tx)
        gone = {row.id for row in obsolete}
        nearby = affected_by(tx, keys, rulings)
        staying = [mention for mention in nearby if mention.assertion_id not in gone]
        meant = resolve(staying, self._current_roster(tx), rulings)
        moved = {(m.assertion_id, m.side): m for m in staying if m.entity != meant[m.assertion_id, m.side]}
        changed = mentions.occurrences(tx, "assertion_id", changed_ids | {id_ for id_, _ in moved})
        entities = {key for m in changed for key in (m.entity, meant.get((m.assertion_id, m.side))) if key}
        topics = {key for key in entities if Family.of_key(key) is not Family.PARTY} or entities

        before = GraphView(tx).about(topics)
        assertions.remove(tx, obsolete)
        mentions.unindex(tx, {mention.key for mention in nearby} - {mention.key for mention in staying})
        mentions.point(tx, {mention_id: meant[mention_id] for mention_id in moved})
        new_nodes = self._name_nodes(tx, entities | {m.entity for m in staying if m.entity and m.key in keys})
        diff = _compare(before, GraphView(tx).about(topics))
        retrievals.remove_about(tx, topics)
        diff.nodes = new_nodes
        return diff

    def _name_nodes(self, tx: Transaction, keys: set[str]) -> list[int]:
        """Makes, renames and removes nodes to match their mentions. Returns the ids of the new ones."""
        uses = defaultdict(list)
        for mention in mentions.occurrences(tx, "entity", keys):
            uses[mention.entity or ""].append(mention)
        stored = nodes.by_key(tx, keys)
        wanted = []
        for key in sorted(uses):
            node = stored.get(key) or Node(tx.group.new_id(), key, "", "")
            name = self._current_roster(tx).name_of(key) or _first_spelling(key, uses[key])
            wanted.append(
                node if node.properties is not None else node._replace(name=name, type=_type(uses[key]))
            )
        nodes.save(tx, (node for node in wanted if node != stored.get(node.key)))
        nodes.remove(
            tx, (node.id for node in stored.values() if node.key not in uses and node.properties is None)
        )
        return [node.id for node in wanted if node.key not in stored]

    def _current_roster(self, tx: Transaction) -> Roster:
        revision, roster = self._roster
        if revision != tx.group.people_revision:
            roster = Roster(directory.all_people(tx))
            self._roster = (tx.group.people_revision, roster)
        return roster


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
    return for_display(
        min(_public_if_any(uses), key=lambda use: (use.key != key, use.said_at, use.text)).text
    )


def _type(uses: list[Occurrence]) -> str:
    """The commonest. A type that extraction cannot give was stated, and wins."""
    counts = Counter(use.type for use in _public_if_any(uses))
    return max(sorted(counts), key=lambda kind: (kind not in _GUESSED, kind != "blocker", counts[kind]))


_GUESSED = frozenset({"system", "task", "blocker", "person", "concept"})


def _public_if_any(uses: list[Occurrence]) -> list[Occurrence]:
    return [use for use in uses if not use.private_channel] or uses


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
