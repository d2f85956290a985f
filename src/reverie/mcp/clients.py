"""Adds Reverie to a client's settings, and keeps all else that is in them."""

import shutil
import sys
from collections.abc import Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any

from reverie.drafts import draft_of
from reverie.errors import InputError
from reverie.mcp import SERVER_NAME, jsonc


class Client(StrEnum):
    CLAUDE_CODE = "claude-code"
    VSCODE = "vscode"
    CURSOR = "cursor"


_SERVER_LISTS = {
    Client.CLAUDE_CODE: (".mcp.json", "mcpServers"),
    Client.VSCODE: (".vscode/mcp.json", "servers"),
    Client.CURSOR: (".cursor/mcp.json", "mcpServers"),
}
_HOOK_SETTINGS = ".claude/settings.local.json"  # not the shared file: capturing is each person's own choice
_HOOK_EVENTS = ("UserPromptSubmit", "Stop", "SessionEnd")
_HOOK_SECONDS = 10
_LAUNCH = ["-P", "-m", "reverie"]  # -P, or a folder called reverie in the project would be run instead


def connect(
    client: Client, project: Path, shared: Sequence[str], serving: Sequence[str], *, hooks: bool
) -> list[Path]:
    """Returns the files. The server gets the `shared` and `serving` options, and the hooks the first."""
    if hooks and client is not Client.CLAUDE_CODE:
        raise InputError(f"Only claude-code has hooks: leave out --hooks for {client}.")
    if not project.is_dir():
        raise InputError(f"{project} is not a folder: give the project's.")
    name, key = _SERVER_LISTS[client]
    entry = {"type": "stdio", "command": sys.executable, "args": [*_LAUNCH, "mcp", *shared, *serving]}
    changed = {project / name: _with_server(project / name, key, entry)}
    if hooks:
        changed[project / _HOOK_SETTINGS] = _with_hooks(project / _HOOK_SETTINGS, shared)
    for file, text in changed.items():
        _write(file, text)
    return list(changed)


def _with_server(file: Path, key: str, entry: Mapping[str, Any]) -> str:
    text, settings = _read(file)
    _part(file, _part(file, settings, key, {}), SERVER_NAME, {})
    for name, value in entry.items():  # one by one, so that its `env` stays
        text = jsonc.with_value(text, (key, SERVER_NAME, name), value)
    return text


def _with_hooks(file: Path, options: Sequence[str]) -> str:
    arguments = [*_LAUNCH, "hook", *options]
    hook = {"type": "command", "command": sys.executable, "args": arguments, "timeout": _HOOK_SECONDS}
    text, settings = _read(file)
    for event in _HOOK_EVENTS:
        groups = _part(file, _part(file, settings, "hooks", {}), event, [])
        if earlier := [each for group in groups for each in _own_hooks(group)]:
            earlier[0].update(hook)
        else:
            groups.append({"hooks": [hook]})
        text = jsonc.with_value(text, ("hooks", event), groups)
    return text


def _own_hooks(group: object) -> list[dict[str, Any]]:
    match group:
        case {"hooks": list(hooks)}:
            own = [*_LAUNCH, "hook"]
            return [each for each in hooks if isinstance(each, dict) and _starts_with(each.get("args"), own)]
    return []


def _starts_with(arguments: object, first: list[str]) -> bool:
    return isinstance(arguments, list) and arguments[: len(first)] == first


def _read(file: Path) -> tuple[str, dict[str, Any]]:
    try:
        text = file.read_text("utf-8-sig") if file.exists() else ""
        text = text if text.strip() else "{}\n"
        settings = jsonc.loads(text)
    except ValueError as error:
        raise InputError(f"{file} is not JSON in UTF-8 ({error}): correct it or save it as UTF-8.") from None
    if not isinstance(settings, dict):
        raise InputError(f"{file} does not hold a JSON object: correct or remove it.")
    return text, settings


def _part(file: Path, settings: dict[str, Any], key: str, empty: Any) -> Any:
    if type(part := settings.get(key, empty)) is not type(empty):
        raise InputError(f"{key!r} in {file} is not of the form that the client reads: correct or remove it.")
    return part


def _write(file: Path, text: str) -> None:
    """Through a link if it is one, and with the permissions that it has or would get."""
    file = file.resolve()
    file.parent.mkdir(exist_ok=True)
    file.touch()
    with draft_of(file) as draft:
        shutil.copymode(file, draft)
        draft.write_text(text, "utf-8")
