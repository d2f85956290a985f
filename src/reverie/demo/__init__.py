"""A small, invented team history and questions to put to it. They go through `Memory` like any others."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from reverie.errors import InputError

if TYPE_CHECKING:
    from reverie.memory import Memory

GROUP = "demo"
HISTORY = Path(__file__).with_name("history.jsonl")


def questions() -> list[str]:
    return Path(__file__).with_name("questions.txt").read_text("utf-8").splitlines()


def load(memory: "Memory") -> None:
    """Refuses a group that is in other use, where invented facts would pass for real ones."""
    if memory.status().messages and not _is_loaded(memory):
        raise InputError(
            f"The group {memory.group} holds your own messages, and the demo's are invented: "
            "give it another with --group."
        )
    memory.import_path(HISTORY)
    memory.sleep()


def _is_loaded(memory: "Memory") -> bool:
    opening = json.loads(HISTORY.read_text("utf-8").partition("\n")[0])["text"]
    return any(hit.text == opening for hit in memory.search(opening))
