"""Decides which entity each mention means. The answer depends on the mentions, never on their arrival."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from reverie.assertions import ALIAS, FINISHED
from reverie.graph.abbreviations import IN_FULL
from reverie.graph.names import Family, Name, is_identifier, read_name
from reverie.language.likeness import is_english
from reverie.sleep.people import Roster
from reverie.sleep.shortening import Use, clips, may_shorten, overlap, respells, shortens
from reverie.store.mentions import Occurrence

MentionId = tuple[int, str]  # an assertion's id, and a side

_PROGRESS = frozenset({"due", "blocks"})


@dataclass(frozen=True)
class Rulings:
    """What people, or a model, settled about names, by key."""

    merged: Mapping[str, str] = field(default_factory=dict)
    split: frozenset[str] = frozenset()


def resolve(mentions: Sequence[Occurrence], roster: Roster, rulings: Rulings) -> dict[MentionId, str]:
    """Public mentions are resolved on their own, so that private talk changes nothing for outsiders."""
    by_channel = defaultdict(list)
    for mention in sorted(mentions, key=lambda mention: (mention.said_at, mention.key)):
        by_channel[mention.private_channel].append(mention)
    public = by_channel.pop(None, [])
    entities = _Resolver(public, roster, rulings).entities()
    for private in by_channel.values():
        inside = _Resolver(public + private, roster, rulings).entities()
        known_as = {inside[_id(mention)]: entities[_id(mention)] for mention in reversed(public)}
        entities |= {
            _id(mention): known_as.get(inside[_id(mention)], inside[_id(mention)]) for mention in private
        }
    return entities


def _id(mention: Occurrence) -> MentionId:
    return mention.assertion_id, mention.side


def _name(mention: Occurrence) -> Name:
    return read_name(mention.text, Family.of_key(mention.key))


def _use(mention: Occurrence) -> Use:
    return Use(_name(mention), mention.type, mention.said_at)


def _respelt(mentions: list[Occurrence], rulings: Rulings) -> list[Occurrence]:
    """Each mistyped or abbreviated name as the one name that it can stand for."""
    first_uses = {_name(mention): mention for mention in reversed(mentions)}
    by_word = defaultdict(list)
    for name in first_uses:
        for word in name.words:
            by_word[word].append(name)
    meant = {}
    for name in first_uses:
        family = Family.of_key(name.key)
        if name.key in rulings.split or all(is_english(word) and word not in IN_FULL for word in name.words):
            continue
        near = (other for word in name.words for other in by_word[word] if Family.of_key(other.key) is family)
        right = sorted(other for other in near if respells(family, name.words, other.words))
        if len({other.key for other in right}) == 1:
            meant[name] = first_uses[right[0]]
    return [
        mention._replace(text=use.text, key=use.key) if (use := meant.get(_name(mention))) else mention
        for mention in mentions
    ]


class _Resolver:
    def __init__(self, mentions: list[Occurrence], roster: Roster, rulings: Rulings) -> None:
        self._mentions = _respelt(mentions, rulings)
        self._roster = roster
        self._split = rulings.split
        self._links = {**dict(self._aliases()), **rulings.merged}
        self._linked = {*self._links, *self._links.values()}
        self._resolved: dict[MentionId, str] = {}
        self._in_own_right = {each.key for each in self._mentions if each.predicate not in _PROGRESS}
        self._finished_at: dict[str, int] = {}
        # The mentions resolved so far that a later, shorter one may mean.
        self._by_word: defaultdict[str, defaultdict[Name, list[Occurrence]]] = defaultdict(
            lambda: defaultdict(list)
        )

    def entities(self) -> dict[MentionId, str]:
        for mention in sorted(self._mentions, key=self._turn):
            key = mention.key if mention.key in self._split else self._meaning(mention)
            entity = self._resolved[_id(mention)] = self._follow_links(key)
            if mention.predicate == FINISHED:
                self._finished_at[entity] = max(
                    mention.said_at, self._finished_at.get(entity, mention.said_at)
                )
            if mention.key not in self._split and not _recalls_decision(mention):
                for word in set(_name(mention).words):
                    self._by_word[word][_name(mention)].append(mention)
        return self._resolved

    @staticmethod
    def _turn(mention: Occurrence) -> tuple[bool, int, int, str]:
        """Longer names go first, and decisions before the words that withdraw them."""
        return _recalls_decision(mention), -len(set(_name(mention).words)), mention.said_at, mention.key

    def _meaning(self, mention: Occurrence) -> str:
        family = Family.of_key(mention.key)
        if family is Family.DECISION:
            return self._decision_recalled(mention) if mention.ends else mention.key
        if family is Family.PARTY and (people := self._roster.candidates(mention)):
            return people.pop() if len(people) == 1 else f"{mention.key}#"
        return mention.key if mention.key in self._linked else self._only_longer_name(family, mention)

    def _only_longer_name(self, family: Family, mention: Occurrence) -> str:
        """The one entity that the name shortens, or of several the one that is not yet finished."""
        short = _use(mention)
        rarest = min((self._by_word[word] for word in short.name.words), key=len)
        meant: set[str] = set()
        unfinished: set[str] = set()
        for name, uses in rarest.items():
            if name.key == mention.key or Family.of_key(name.key) is not family:
                continue
            if may_shorten(family, short.name.words, name.words):
                fitting = (use for use in uses if self._may_mean(family, mention, use))
                meant |= (entities := {self._resolved[_id(use)] for use in fitting})
                unfinished.update(key for key in entities if self._finished_at.get(key, short.at) >= short.at)
                if len(unfinished) > 1:
                    return mention.key
        likeliest = unfinished or meant
        return likeliest.pop() if len(likeliest) == 1 else mention.key

    def _may_mean(self, family: Family, mention: Occurrence, longer: Occurrence) -> bool:
        """A task's first word means the task if nobody holds or finishes anything by that name alone."""
        short, long = _use(mention), _use(longer)
        return shortens(family, short, long) or (mention.key not in self._in_own_right and clips(short, long))

    def _decision_recalled(self, mention: Occurrence) -> str:
        """The earlier decision that shares most words with what is withdrawn, and of those the latest."""
        words = _name(mention).words
        earlier = [
            (name.key == mention.key, overlap(words, name.words), use.said_at, name.key)
            for word in set(words)
            for name, uses in self._by_word[word].items()
            if Family.of_key(name.key) is Family.DECISION and may_shorten(Family.DECISION, words, name.words)
            for use in uses
            if use.said_at < mention.said_at or name.key == mention.key
        ]
        return max(earlier)[-1] if earlier else mention.key

    def _aliases(self) -> Iterator[tuple[str, str]]:
        """A description that was given to two tickets is an alias of neither."""
        sides = {_id(mention): mention for mention in self._mentions if mention.predicate == ALIAS}
        targets = defaultdict(set)
        for (assertion_id, side), alias in sides.items():
            if (
                side == "subject"
                and (main := sides.get((assertion_id, "object")))
                and not _are_twins(alias, main)
            ):
                targets[alias.key].add(main.key)
        for key, mains in targets.items():
            if len(mains) == 1 and self._split.isdisjoint({key, *mains}):
                yield key, mains.pop()

    def _follow_links(self, key: str) -> str:
        path: list[str] = []
        while key in self._links and key not in path:
            path.append(key)
            key = self._links[key]
        return min(path[path.index(key) :]) if key in path else key


def _recalls_decision(mention: Occurrence) -> bool:
    return mention.ends and Family.of_key(mention.key) is Family.DECISION


def _are_twins(one: Occurrence, other: Occurrence) -> bool:
    """OPS-73 and OPS-37, or v1 and v2, are never one thing, whatever a bracket suggests."""

    def lettering(words: Iterable[str]) -> list[str]:
        return [word for word in words if not is_identifier(word)]

    return lettering(_name(one).words) == lettering(_name(other).words)
