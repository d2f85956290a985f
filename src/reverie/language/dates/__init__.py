"""English date phrases in chat and in questions, resolved against a given day."""

from reverie.language.dates.periods import Lean
from reverie.language.dates.phrases import DatePhrase, Relation, find_dates
from reverie.language.dates.screening import mentions_time

__all__ = ["DatePhrase", "Lean", "Relation", "find_dates", "mentions_time"]
