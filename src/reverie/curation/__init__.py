"""Looks at entities, defines types, and corrects what sleep found."""

from reverie.curation.graph import Graph

__all__ = ["Graph"]
