"""Transcripts, captions and chat of Zoom and Teams meetings."""

from reverie.sources.meetings.turns import claims, reader

__all__ = ["claims", "reader"]
