"""Assistants and their tools wrap in tags what nobody said."""

from collections.abc import Iterable


def without_elements(text: str, names: Iterable[str]) -> str:
    """Removes each `<name ...>...</name>`. A tag that is never closed was only mentioned, and stays."""
    if "</" in text:
        for name in names:
            *pieces, last = text.split(f"</{name}>")
            text = "".join(_before_opening(piece, name) for piece in pieces) + last
    return text.strip()


def _before_opening(piece: str, name: str) -> str:
    start = max(piece.rfind(f"<{name}>"), piece.rfind(f"<{name} "))
    return piece[:start] if start >= 0 else f"{piece}</{name}>"
