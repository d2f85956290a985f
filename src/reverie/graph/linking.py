"""Finds the entities that a reader's own words name."""

from collections import defaultdict
from collections.abc import Iterable

from reverie.graph.names import KIND_WORDS, Family, is_identifier, read_name
from reverie.language.terms import stem, terms, words
from reverie.language.typos import stems_one_slip_from
from reverie.store import assertions, mentions, messages, passages
from reverie.store.transaction import Transaction

_MOST_CANDIDATES = 30
_SYNONYMS = {
    stem(word): stem(group.split()[0])
    for group in (
        "migration move switch switchover cutover transition port",
        "shutdown sunset retirement decommission deprecation removal",
        "launch release rollout opening",
        "upgrade update bump",
        "redesign revamp overhaul rework rewrite refresh",
    )
    for word in group.split()
}


def named_exactly(tx: Transaction, phrase: str, families: Iterable[Family]) -> set[str]:
    keys = [read_name(phrase, family).key for family in families]
    uses = mentions.occurrences(tx, "key", keys) or mentions.occurrences(tx, "entity", keys)
    return {use.entity for use in uses if use.entity}


def link(tx: Transaction, phrase: str, family: Family) -> list[set[str]]:
    """Sets of entities that fit equally well, the best first. A different number never fits."""
    if exact := named_exactly(tx, phrase, [family]):
        return [exact]
    asked = _corrected(tx, phrase, family)
    telling = set(asked) - KIND_WORDS
    spellings = [
        name for name in mentions.spellings(tx, "word", telling) if Family.of_key(name.key) is family
    ]
    closest = sorted(spellings, key=lambda name: (-len(telling & set(name.words)), len(name.words), name.key))
    names_of = defaultdict(set)
    for use in mentions.occurrences(tx, "key", {name.key for name in closest[:_MOST_CANDIDATES]}):
        if use.entity:
            names_of[use.entity].add(read_name(use.text, family).words)
    tiers = defaultdict(set)
    for entity, names in names_of.items():
        if fit := _fit(tx, entity, asked, names):
            tiers[fit].add(entity)
    return [tiers[fit] for fit in sorted(tiers, reverse=True)]


def sharing_words(tx: Transaction, stems: Iterable[str], family: Family) -> set[str]:
    keys = {name.key for name in mentions.spellings(tx, "word", stems) if Family.of_key(name.key) is family}
    return {use.entity for use in mentions.occurrences(tx, "key", keys) if use.entity}


def _corrected(tx: Transaction, phrase: str, family: Family) -> list[str]:
    """A word that nobody in the group has used is taken for the name's word one slip away."""
    asked = read_name(phrase, family).words
    unknown = set(asked) - passages.frequencies(tx, asked).keys()
    corrections = {}
    for word in [word for word in words(phrase) if stem(word) in unknown][:2]:
        slips = stems_one_slip_from(word)
        near = mentions.spellings(tx, "word", slips)
        if len(meant := slips & {each for name in near for each in name.words}) == 1:
            corrections[stem(word)] = meant.pop()
    return [corrections.get(word, word) for word in asked]


def _fit(tx: Transaction, entity: str, asked: list[str], names: set[tuple[str, ...]]) -> int:
    """3 for the same words, 2 for fewer, 1 where the talk about the entity explains the rest, else 0."""
    wanted = _telling(asked)
    known = [_telling(name) for name in names]
    missing = wanted - set().union(*known)
    if any(map(is_identifier, missing)):
        return 0
    if not missing:
        return 3 if any(name <= wanted for name in known) else 2
    # "billing migration" is not "billing", but "restore drill" may be "the DR drill".
    head = _telling(asked[-1:])
    if head & missing and not any(name - wanted for name in known):
        return 0
    return int(len(missing) <= len(wanted) / 2 and missing <= _words_around(tx, entity))


def _telling(stems: Iterable[str]) -> set[str]:
    return {_SYNONYMS.get(word, word) for word in stems} - KIND_WORDS


def _words_around(tx: Transaction, entity: str) -> set[str]:
    cited = {span.message_id for claim in assertions.about(tx, [entity]) for span in claim.spans}
    return _telling(term for message in messages.by_id(tx, cited).values() for term in terms(message.text))
