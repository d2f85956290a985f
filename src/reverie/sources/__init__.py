"""Turns exports into `reverie.incoming` records. Sources do not store, redact or filter."""

from reverie.sources.export import Export, open_export
from reverie.sources.files import File
from reverie.sources.reader import DamageError, Options, Reader, Source

__all__ = ["DamageError", "Export", "File", "Options", "Reader", "Source", "open_export"]
