"""Finds the index files and day files of an export, and reads them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from reverie.errors import InputError
from reverie.sources.files import File
from reverie.sources.parsing import ShapeT, checked, parse_json
from reverie.sources.reader import DamageError
from reverie.sources.slack.shapes import Conversation, User

_USER_INDEXES = ("users.json", "org_users.json")
_PUBLIC_INDEX = "channels.json"
_CONVERSATION_INDEXES = (_PUBLIC_INDEX, "groups.json", "dms.json", "mpims.json")
_DAY_FILE = re.compile(r"\d{4}-\d{2}-\d{2}\.json")
_TS_FIELD = re.compile(rb'"ts"\s*:\s*"[0-9]+\.[0-9]{6}"')
# Unpacking on Windows replaces the colons.
FILE_COMMENTS = re.compile(r"FC\W?_?(?P<id>F[A-Z0-9]+)\W?_?(?P<title>.*)")

_Path = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Folder:
    """Where one conversation's day files are. `team` is its workspace's name in an organisation's export."""

    team: str
    name: str


@dataclass(slots=True)
class Layout:
    users: list[User] = field(default_factory=list)
    conversations: list[tuple[str, Conversation]] = field(default_factory=list)  # each with its team
    days: defaultdict[Folder, list[File]] = field(default_factory=lambda: defaultdict(list))
    is_organisation: bool = False


def claims(file: File, head: bytes) -> bool:
    """By name, so that a damaged file is reported. Only the layout as a whole shows that it is Slack's."""
    return file.parts[-1] in (*_USER_INDEXES, *_CONVERSATION_INDEXES) or (
        len(file.parts) > 1 and _is_day(file)
    )


def is_day_file(head: bytes) -> bool:
    return bool(_TS_FIELD.search(head))


def find_layout(files: Sequence[File]) -> Layout | None:
    root = _root(files) if any(map(_is_day, files)) else None
    if root is None:
        return None
    layout = Layout()
    for file in files:
        if file.parts[: len(root)] == root:
            _place(file, file.parts[len(root) :], layout)
    return layout


def read_array(file: File) -> list[Any]:
    records = parse_json(file.read(), file.label)
    if records is None:  # slackdump's empty array
        return []
    if not isinstance(records, list):
        raise DamageError("is not a JSON array: export it again")
    return records


def _root(files: Sequence[File]) -> _Path | None:
    """The folder with the index files. Repacking can put it at any depth."""
    above_days = {file.parts[:-2] for file in files if len(file.parts) > 1 and _is_day(file)}
    roots = {}
    for file in files:
        folder, name = file.parts[:-1], file.parts[-1]
        # Other products' exports have a users.json too.
        is_index = name in _CONVERSATION_INDEXES or (name in _USER_INDEXES and folder in above_days)
        if is_index:
            roots[folder[:-2] if folder[-2:-1] == ("teams",) else folder] = file.label
    if len(roots) > 1:
        first, second, *_ = roots.values()
        raise InputError(f"{first} and {second} belong to two Slack exports: import one at a time.")
    return next(iter(roots), None)


def _place(file: File, path: _Path, layout: Layout) -> None:
    team = ""
    if len(path) > 2 and path[0] == "teams":
        team, path = path[1], path[2:]
    *folders, name = path
    layout.is_organisation |= bool(team) or name == "org_users.json"
    if not folders and name in _USER_INDEXES:
        layout.users += _read_index(file, User)
    elif not folders and name in _CONVERSATION_INDEXES:
        for conversation in _read_index(file, Conversation):
            conversation.is_private |= name != _PUBLIC_INDEX or conversation.is_im or conversation.is_mpim
            layout.conversations.append((team, conversation))
    # A file's title can hold slashes, which make the folder of its comments deeper.
    elif folders and _is_day(file) and (len(folders) == 1 or FILE_COMMENTS.match(folders[0])):
        layout.days[Folder(team, "/".join(folders))].append(file)


def _is_day(file: File) -> bool:
    return bool(_DAY_FILE.fullmatch(file.parts[-1]))


def _read_index(file: File, shape: type[ShapeT]) -> list[ShapeT]:
    """Damage here stops the import: without its index, a message would get the wrong key or audience."""
    try:
        entries = read_array(file)
    except DamageError as damage:
        raise InputError(damage.sentence(file.label)) from damage
    try:
        return [checked(shape, entry) for entry in entries if entry]
    except DamageError as damage:
        raise InputError(damage.sentence(f"An entry of {file.label}")) from damage
