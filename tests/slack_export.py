"""Writes small Slack exports for tests.

slack = SlackExport()
sam = slack.user("Sam Lee")
root = slack.post("eng", sam, "Who owns billing?")
slack.post("eng", sam, "I do", thread=root)
path = slack.write_zip(tmp_path / "export.zip")
"""

import json
import zlib
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from zipfile import ZIP_DEFLATED, ZipFile


def make_id(prefix, name):
    """The same name has the same id in every export, as in successive exports of one workspace."""
    return f"{prefix}{zlib.crc32(name.encode()):08X}"


class SlackExport:
    def __init__(self, team="T0EXAMPLE"):
        self.team = team
        # Path in the export -> a JSON array, or bytes to be written as they are.
        self.files = defaultdict(list, {"users.json": [], "channels.json": []})
        self._channels = {}
        self._clock = datetime(2026, 2, 3, 10, 0, tzinfo=UTC)

    def user(self, real_name, *, display_name="", **fields):
        """Add a member and return their id. `fields` are Slack's own, such as `deleted` and `is_bot`."""
        entry = {
            "id": make_id("U", real_name),
            "team_id": self.team,
            "name": real_name.lower().replace(" ", "."),
            "profile": {"real_name": real_name, "display_name": display_name},
            **fields,
        }
        self.files["users.json"].append(entry)
        return entry["id"]

    def channel(self, name, *, private=False, members=(), **fields):
        """Add a channel and return its id."""
        entry = {"id": make_id("C", name), "name": name, "members": list(members), **fields}
        self.files["groups.json" if private else "channels.json"].append(entry)
        self._channels[name] = self._channels[entry["id"]] = name
        return entry["id"]

    def dm(self, *members):
        """Add a direct conversation and return its id."""
        dm_id = make_id("D", "".join(members))
        self.files["dms.json"].append({"id": dm_id, "members": list(members)})
        self._channels[dm_id] = dm_id
        return dm_id

    def post(self, channel, user, text, *, at=None, thread=None, **fields):
        """Add a record and return its `ts`.

        `channel` is an id or a name; a new name becomes a public channel. `at` is an ISO time with a zone,
        by default a minute after the last post. `thread` is the root's `ts`.
        """
        if channel not in self._channels:
            self.channel(channel)
        self._clock = datetime.fromisoformat(at) if at else self._clock + timedelta(minutes=1)
        ts = f"{int(self._clock.timestamp())}.{self._clock.microsecond:06}"
        record = {"type": "message", "ts": ts, "user": user, "text": text, "thread_ts": thread, **fields}
        record = {key: value for key, value in record.items() if value is not None}
        self.files[f"{self._channels[channel]}/{self._clock:%Y-%m-%d}.json"].append(record)
        return record.get("ts")

    def record(self, ts):
        """The record of a post, which can be changed in place."""
        return next(record for day in self._days() for record in day if record["ts"] == ts)

    def remove(self, ts):
        for day in self._days():
            day[:] = [record for record in day if record["ts"] != ts]

    def _days(self):
        return (content for name, content in self.files.items() if "/" in name)

    def write_folder(self, path):
        for name, content in self._encoded():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            (path / name).write_bytes(content)
        return path

    def write_zip(self, path, *, top=""):
        with ZipFile(path, "w", ZIP_DEFLATED) as archive:
            for name, content in self._encoded():
                archive.writestr(top + name, content)
        return path

    def _encoded(self):
        for name, content in self.files.items():
            yield name, content if isinstance(content, bytes) else json.dumps(content, indent=1).encode()
