"""Claude Code's hooks: context for each prompt, and the transcript into memory after each turn."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from typing import Any

from reverie.errors import InputError
from reverie.settings import DEFAULT_GROUP, NOBODY, missing_store

_BUDGET = 1_500  # a token stands for five characters at most, and the client takes 10,000
_LONGEST_PROMPT = 2_000


def respond(event: Mapping[str, Any], db: str | None, group: str | None, reader: str | None) -> str:
    """What to print, which is nothing unless there is context to add."""
    if absent := missing_store(db):
        raise InputError(f"There is no store at {absent}: run `reverie connect` again with the right --db.")
    match event:
        case {"hook_event_name": "UserPromptSubmit" as name, "prompt": str(prompt)} if prompt.strip():
            if block := _context(prompt, db, group, reader):
                return json.dumps({"hookSpecificOutput": {"hookEventName": name, "additionalContext": block}})
        case {"hook_event_name": "Stop" | "SessionEnd", "transcript_path": str(transcript)}:
            _capture(transcript, db, group, reader)
    return ""


def _context(prompt: str, db: str | None, group: str | None, reader: str | None) -> str:
    from reverie.models.preloading import preload  # late: capturing needs neither

    preload()
    from reverie.memory import Memory

    with Memory(db, group, reader=reader or NOBODY) as memory:
        return memory.context(prompt.strip()[:_LONGEST_PROMPT], _BUDGET).text


def _capture(transcript: str, db: str | None, group: str | None, reader: str | None) -> None:
    """In a process of its own, which can wait for the store and outlive the session."""
    chosen = {"REVERIE_GROUP": group or DEFAULT_GROUP} | ({"REVERIE_DB": db} if db else {})
    privacy = [f"--private-to={reader}"] if reader else []  # the agent may have repeated what only they see
    subprocess.Popen(
        [sys.executable, "-P", "-m", "reverie", "import", *privacy, "--", transcript],
        env=os.environ | chosen,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
