"""A first pass over the day files, for what an earlier message needs from a later one."""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from typing import Any

from reverie.sources.parsing import checked
from reverie.sources.reader import DamageError
from reverie.sources.slack.changes import Change, read_change
from reverie.sources.slack.layout import Folder, Layout, read_array
from reverie.sources.slack.shapes import Profile

_WORKSPACE_LINK = re.compile(
    r"(?P<base>https://(?!(?:app|files)\.)[a-z0-9-]+(?:\.enterprise)?\.slack\.com)"
    r"/(?:archives|files)/(?P<subject>[\w.-]+)"
)


class Survey:
    def __init__(self, layout: Layout) -> None:
        self.changes: defaultdict[Folder, list[Change]] = defaultdict(list)
        self.former_names: defaultdict[Folder, list[str]] = defaultdict(list)
        self.strangers: dict[str, Profile] = {}  # authors who are missing from the user index
        self.teams: Counter[str] = Counter()
        self.links: Counter[tuple[str, str]] = Counter()  # a workspace's address, and a channel or user in it
        self._listed = {user.id for user in layout.users}
        self._humans: set[str] = set()
        self._apps: set[str] = set()
        for folder, days in layout.days.items():
            for day in days:
                with suppress(DamageError):  # the second pass reports all damage
                    self.note(folder, read_array(day))

    def is_app(self, stranger: str) -> bool:
        """Whether only an app has spoken for them."""
        return stranger in self._apps and stranger not in self._humans

    def note(self, folder: Folder, records: list[Any]) -> None:
        for record in records:
            if isinstance(record, dict):
                with suppress(DamageError):
                    self._note_events(folder, record)
                    self._note_workspace(record)
                    self._note_stranger(record)

    def _note_events(self, folder: Folder, record: dict[str, Any]) -> None:
        if change := read_change(record):
            self.changes[folder].append(change)
        elif record.get("subtype") in ("channel_name", "group_name") and "old_name" in record:
            self.former_names[folder].append(str(record["old_name"]))

    def _note_workspace(self, record: dict[str, Any]) -> None:
        if isinstance(team := record.get("team"), str) and team:
            self.teams[team] += 1
        for field in ("text", "file", "files"):
            if ".slack.com/" in (content := str(record.get(field))):
                self.links.update(_WORKSPACE_LINK.findall(content))

    def _note_stranger(self, record: dict[str, Any]) -> None:
        user = record.get("user")
        if not isinstance(user, str) or user in self._listed:
            return
        by_app = bool(record.get("bot_id"))
        if not record.get("subtype") or by_app:
            (self._apps if by_app else self._humans).add(user)
        if profile := record.get("user_profile") or (
            user not in self.strangers and record.get("bot_profile")
        ):
            self.strangers[user] = checked(Profile, profile)
