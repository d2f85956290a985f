"""Turns exports into `reverie.incoming` records. Sources do not store, redact or filter."""

from reverie.sources.export import Export, open_export

__all__ = ["Export", "open_export"]
