"""One module a system, each with an `Adapter`. They run in that system's environment, without Reverie's.

An adapter opens a store in a folder, and has `add(messages)` and `search(question)`, which returns ids.
A peer's also has `load(messages)`, for filling a large store. It is never timed.
"""

from typing import Any

Message = dict[str, Any]  # a line of Reverie's JSON Lines

HITS = 10


def spoken(message: Message) -> str:
    """What a peer stores. None of them ranks by author, so the name goes into the text."""
    return f"{message['author']}: {message['text']}"
