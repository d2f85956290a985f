"""Stored text in a Markdown document, where it must stay text."""

import re

_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def inline(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _CONTROL.sub("\ufffd", " ".join(text.split())))


def verbatim(text: str) -> str:
    """An indented block, which nothing within it can end. It must not follow a list."""
    return "\n".join(f"    {_CONTROL.sub(chr(0xFFFD), line)}" for line in text.splitlines())
