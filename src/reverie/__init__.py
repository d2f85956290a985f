"""Reverie: a local-first memory for teams and their AI agents."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reverie.asynchronous import AsyncMemory
    from reverie.awake.selection import Selection
    from reverie.errors import (
        InputError,
        LimitError,
        ModelError,
        NotFoundError,
        ReverieError,
        ServiceError,
        StoreError,
    )
    from reverie.memory import Memory
    from reverie.ontology import Predicate, PropertyDef, TypeDef
    from reverie.records import Answer, AnswerOrigin, Citation, Episode, Fact, Hit, ImportReport
    from reverie.settings import Settings

__all__ = [
    "Answer",
    "AnswerOrigin",
    "AsyncMemory",
    "Citation",
    "Episode",
    "Fact",
    "Hit",
    "ImportReport",
    "InputError",
    "LimitError",
    "Memory",
    "ModelError",
    "NotFoundError",
    "Predicate",
    "PropertyDef",
    "ReverieError",
    "Selection",
    "ServiceError",
    "Settings",
    "StoreError",
    "TypeDef",
]

_LIGHTEST_FIRST = ("errors", "records", "ontology", "settings", "memory", "asynchronous")


def __getattr__(name: str) -> object:
    """Names load on first use, so that `reverie --help` does not wait for the database and NumPy."""
    if name in __all__:
        for module in _LIGHTEST_FIRST:
            if found := getattr(import_module(f"reverie.{module}"), name, None):
                return found
    raise AttributeError(f"module 'reverie' has no attribute {name!r}")
