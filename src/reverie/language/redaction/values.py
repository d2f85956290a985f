"""Redacts JSON values, in which a key can be the only sign that its value is a secret."""

from collections.abc import Callable
from typing import Any

_LONGEST_SECRET = 256


def redact_within(value: Any, redact: Callable[[str], str], key: str = "") -> Any:
    if isinstance(value, dict):
        return {redact(name): redact_within(item, redact, name) for name, item in value.items()}
    if isinstance(value, list):
        return [redact_within(item, redact, key) for item in value]
    if not (isinstance(value, str) or type(value) is int):
        return value
    text = redact(value) if isinstance(value, str) else str(value)
    if key and len(text) <= _LONGEST_SECRET:
        opening = f'{key}: "'
        named = redact(f'{opening}{text}"')
        if named.startswith(opening):
            text = named[len(opening) :].removesuffix('"')
    return value if text == str(value) else text
