"""The normal form of a name: spellings share a key, and near twins do not."""

import re
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from reverie.language.names import spell
from reverie.language.terms import STOP_WORDS, stem
from reverie.ontology import Ontology


class Family(StrEnum):
    """Names mean the same entity only within a family. Systems and tasks share one: talk blurs them."""

    PARTY = "party"
    THING = "thing"
    DECISION = "decision"

    @classmethod
    def of_type(cls, ontology: Ontology, type_name: str) -> "Family":
        return next(
            (family for family in (cls.PARTY, cls.DECISION) if ontology.is_a(type_name, family)), cls.THING
        )

    @classmethod
    def of_key(cls, key: str) -> "Family":
        return cls(key.partition(":")[0])


class Name(NamedTuple):
    key: str
    words: tuple[str, ...]  # stemmed, in order, without stop words
    definite: bool  # "the migration" points back at something


def _stems(listing: str) -> frozenset[str]:
    return frozenset(map(stem, listing.split()))


# Words that say what kind of thing something is, and not which.
KINDS_OF_ASSET = _stems(
    "service system repo repository project cluster pipeline tool module component area team"
)
KINDS_OF_WORK = _stems("ticket task work issue bug fix job item thing stuff project effort piece pr")
KIND_WORDS = KINDS_OF_ASSET | KINDS_OF_WORK

_ACRONYM = re.compile(r"\b[A-Z]{2,}\b")  # IT and US are no stop words
TICKET = re.compile(r"\b(?!UTF|SHA|ISO|RFC|AES|GPT|COVID)[A-Z][A-Z0-9]{1,9}-\d{1,6}\b")
_LONGEST_KEY = 300


@lru_cache(maxsize=1 << 15)
def read_name(text: str, family: Family) -> Name:
    found, definite = spell(text)
    if family is Family.PARTY:
        return Name(_key(family, found), tuple(found), definite)
    # A lone letter at the end tells "cluster A" from "cluster I", though it is a stop word.
    idle = STOP_WORDS if text.isupper() else STOP_WORDS.difference(map(str.lower, _ACRONYM.findall(text)))
    telling = [word for word in found[:-1] if word not in idle]
    telling += [word for word in found[-1:] if word not in idle or len(word) == 1 or not telling]
    return Name(_key(family, [*found[:-1], _singular(found[-1])]), tuple(map(stem, telling)), definite)


def is_party(key: str) -> bool:
    return key.startswith(Family.PARTY)


def is_literal(key: str) -> bool:
    """Whether a fact's side is a value, such as a date, and not an entity."""
    return key.startswith("=")


def is_identifier(word: str) -> bool:
    return any(map(str.isdigit, word))


def for_display(text: str) -> str:
    return " ".join(text.replace("`", "").split()).strip('*_"“”').removeprefix("@") or text


def _key(family: Family, parts: list[str]) -> str:
    """Without spaces, so that "rate engine" is "RateEngine"; numbers stay apart, so that 1.12 is not 11.2."""
    return f"{family}:{''.join(f'{part}.' if part[-1:].isdigit() else part for part in parts)}"[:_LONGEST_KEY]


def _singular(word: str) -> str:
    return word[:-1] if len(word) > 4 and word.endswith("s") and not word.endswith("ss") else word


def telling_words(name: str) -> frozenset[str]:
    return frozenset(read_name(name, Family.THING).words) - KIND_WORDS
