"""A group's experience has an id range and index statistics of its own, in the tables that messages use.

So every query of the index serves it unchanged, and no number of tool calls can crowd a search of messages,
slow it, or shift the rarity of its terms. The range and the counters are a second row of `groups`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from reverie.ontology import Ontology
from reverie.store import corrections
from reverie.store.scope import Scope, locked_group, read_group
from reverie.store.transaction import Group, Transaction

SUFFIX = "\texperience"  # no group's own name holds a tab


@dataclass(kw_only=True)
class Partition(Transaction):
    """`home` is the same transaction on the group itself, which has the entities, channels and secret."""

    home: Transaction
    indexed: list[int] = field(default_factory=list)  # the nodes whose passages it wrote

    @cached_property
    def ontology(self) -> Ontology:
        return corrections.ontology(self.home)

    def redact(self, text: str) -> str:
        return self.home.group.redact(text)


def reading(home: Transaction) -> Partition:
    return _bind(home, read_group(home.connection, home.group.name + SUFFIX))


@contextmanager
def writing(home: Transaction) -> Iterator[Partition]:
    with locked_group(home.connection, home.group.name + SUFFIX) as group:
        yield _bind(home, group)


def _bind(home: Transaction, group: Group) -> Partition:
    return Partition(home.connection, group, home.hidden_channels, home=home)


class ExperienceScope(Scope):
    @contextmanager
    def reading(self) -> Iterator[Partition]:
        with super().reading() as home:
            yield reading(home)

    @contextmanager
    def writing(self, *, wait: bool = True) -> Iterator[Partition]:
        with super().writing(wait=wait) as home, writing(home) as partition:
            yield partition

    def whole_group(self) -> "ExperienceScope":
        return ExperienceScope(self.database, self.group)
