"""Finds the entities that a reader's own words name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from reverie.graph.abbreviations import IN_FULL
from reverie.graph.names import KIND_WORDS, Family, is_identifier, read_name
from reverie.language.likeness import is_english
from reverie.language.terms import stem, terms, words
from reverie.language.typos import stems_one_slip_from
from reverie.store import assertions, mentions, messages, passages
from reverie.store.mentions import Spelling
from reverie.store.transaction import Transaction

_MOST_CANDIDATES = 30
_MOST_SHARING = 100
_MOST_CITED = 8
_SYNONYMS = IN_FULL | {
    stem(word): stem(group.split()[0])
    for group in (
        "migration move switch switchover cutover transition port",
        "shutdown sunset retirement decommission deprecation removal",
        "launch release rollout opening golive",
        "upgrade update bump",
        "ui screen interface",
        "integration sync connector",
        "redesign revamp overhaul rework rewrite refresh",
    )
    for word in group.split()
}
_SHUTS_DOWN = re.compile(r"(?i)\b(?:(?:switch|turn)(?:ing)? off|shut(?:ting)? down)\b")
_PLURAL_OF_NUMBER = re.compile(r"(?<=-\d)s\b|(?<=\d{3})s\b")  # I-9s, 1099s
# Whoever asks about "a checkout outage" wants checkout's owner.
_TROUBLES = frozenset(terms("outage incident problem question error alert access broken faulty"))


def named_exactly(tx: Transaction, phrase: str, families: Iterable[Family]) -> set[str]:
    keys = [read_name(phrase, family).key for family in families]
    return mentions.entities_meant(tx, keys) or mentions.entities_meant(tx, keys, "entity")


def link(tx: Transaction, phrase: str, family: Family) -> list[set[str]]:
    """Sets of entities that fit equally well, the best first. A different number never fits."""
    if exact := named_exactly(tx, phrase, [family]):
        return [exact]
    phrase = _abbreviated(tx, _PLURAL_OF_NUMBER.sub("", _SHUTS_DOWN.sub("shutdown of", phrase)))
    asked = _corrected(tx, phrase, family)
    # "The launch of the shop" is a launch, as is "the shop launch".
    head = read_name(phrase.partition(" of ")[0], family).words[-1]
    telling = set(asked) - KIND_WORDS
    telling |= {
        word for pair in IN_FULL.items() if not telling.isdisjoint(pair) for word in pair
    } - KIND_WORDS
    spellings = list(mentions.spellings(tx, "word", telling, family=family))
    closest = sorted(spellings, key=lambda name: (-len(telling & set(name.words)), len(name.words), name.key))
    names_of = defaultdict(set)
    for use in mentions.occurrences(tx, "key", {name.key for name in closest[:_MOST_CANDIDATES]}):
        if use.entity:
            names_of[use.entity].add(read_name(use.text, family).words)
    tiers = defaultdict(set)
    for entity, names in names_of.items():
        if fit := _fit(tx, entity, asked, head, names, spellings):
            tiers[fit].add(entity)
    return [tiers[fit] for fit in sorted(tiers, reverse=True)]


def sharing_words(tx: Transaction, weights: Mapping[str, float], family: Family) -> set[str]:
    """The entities whose names hold the greatest weight of these stems."""
    names = mentions.spellings(tx, "word", weights, family=family)
    closest = sorted(
        (-sum(weights.get(word, 0) for word in sorted(set(name.words))), name.key) for name in names
    )
    return mentions.entities_meant(tx, {key for _, key in closest[:_MOST_SHARING]})


def _abbreviated(tx: Transaction, phrase: str) -> str:
    """With "SSO" for "single sign-on", if that is what the group calls it."""
    said = words(phrase)
    runs = {
        "".join(word[0] for word in said[start : start + size]): (start, start + size)
        for size in (3, 4)
        for start in range(len(said) - size + 1)
    }
    for name in sorted(mentions.spellings(tx, "word", runs)):
        for initials in runs.keys() & set(name.words):
            start, end = runs[initials]
            return " ".join([*said[:start], initials, *said[end:]])
    return phrase


def _corrected(tx: Transaction, phrase: str, family: Family) -> list[str]:
    """A word that nobody in the group has used is taken for the name's word one slip away."""
    asked = read_name(phrase, family).words
    unknown = set(asked) - passages.frequencies(tx, asked).keys()
    corrections = {}
    for word in [word for word in words(phrase) if stem(word) in unknown and not is_english(stem(word))][:2]:
        slips = stems_one_slip_from(word)
        near = mentions.spellings(tx, "word", slips)
        if len(meant := slips & {each for name in near for each in name.words}) == 1:
            corrections[stem(word)] = meant.pop()
    return [corrections.get(word, word) for word in asked]


def _fit(
    tx: Transaction,
    entity: str,
    asked: list[str],
    head: str,
    names: set[tuple[str, ...]],
    others: list[Spelling],
) -> int:
    """3 for the same words, 2 for fewer, 1 where the talk about the entity explains the rest, else 0."""
    wanted = _telling(asked)
    known = [_telling(name) for name in names]
    missing = wanted - set().union(*known) - _TROUBLES
    if any(map(is_identifier, missing)):
        return 0
    if not missing:
        return 3 if any(name <= wanted for name in known) else 2
    # "billing migration" is not "billing", but "restore drill" may be "the DR drill".
    if _telling([head]) & missing and not any(name - wanted for name in known):
        return 0
    # "The v1 shutdown" leaves out what another name, "the shop API v1", says.
    versions = {word for name in known for word in name if is_identifier(word)}
    implied = _telling(word for other in others if versions & set(other.words) for word in other.words)
    # A thread about "the north gate" may well speak of "the south gate", so a rival word must be cited.
    is_rival = all(name - wanted for name in known)
    around = _words_around(tx, entity, whole_episodes=not is_rival)
    return int(len(missing) <= len(wanted) / 2 and missing - implied <= around)


def _telling(stems: Iterable[str]) -> set[str]:
    return {_SYNONYMS.get(word, word) for word in stems} - KIND_WORDS


def _words_around(tx: Transaction, entity: str, *, whole_episodes: bool) -> set[str]:
    cited = {span.message_id for claim in assertions.about(tx, [entity]) for span in claim.spans}
    said = list(messages.by_id(tx, sorted(cited)[-_MOST_CITED:]).values())
    if whole_episodes:
        said = messages.in_episodes(tx, {message.episode_id for message in said})
    return _telling(term for message in said for term in terms(message.text))
