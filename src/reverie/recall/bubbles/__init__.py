"""Topic bubbles: what memory holds, grouped by what it is about."""

from reverie.recall.bubbles.explorer import Bubble, Explorer

__all__ = ["Bubble", "Explorer"]
