"""Edit logs: records that change or delete another message, and whose own `ts` is the time of the change."""

from dataclasses import dataclass, field
from typing import Any

from reverie.sources.parsing import checked
from reverie.sources.slack.shapes import Post, moment

_DELETIONS = ("message_deleted", "tombstone")
_CHANGES = ("message_changed", *_DELETIONS)


@dataclass(frozen=True, slots=True)
class Change:
    """`post` is the message as the change left it, under its own `ts`."""

    post: Post
    deletes: bool
    rewords: bool


def read_change(record: object) -> Change | None:
    """The change that a record describes, in any of Slack's shapes, or None for any other record."""
    if not isinstance(record, dict) or record.get("subtype") not in _CHANGES:
        return None
    changed_at = checked(Post, record).ts
    before = _first_object(record, "original", "previous_message", "previous")
    after = _first_object(record, "message")
    target = record.get("original_ts") or record.get("deleted_ts") or after.get("ts") or before.get("ts")
    wording = after or record
    post = checked(
        Post,
        {
            **record,
            "subtype": "",
            **before,
            **after,
            **{key: wording.get(key) for key in ("text", "blocks")},
            "ts": target or changed_at,
            "edited": {"ts": changed_at},
        },
    )
    deletes = record["subtype"] in _DELETIONS or post.subtype in _DELETIONS
    # Slack also logs a change when it adds a link preview.
    return Change(post, deletes, rewords=bool(post.text or post.blocks) and post.text != before.get("text"))


@dataclass(slots=True)
class ChangeLog:
    """The net effect of one channel's changes, by the `ts` of the message changed."""

    edits: dict[str, Post] = field(default_factory=dict)
    deleted: set[str] = field(default_factory=set)

    def add(self, change: Change) -> None:
        ts = change.post.ts
        if change.deletes:
            self.deleted.add(ts)
        elif change.rewords and (ts not in self.edits or _is_newer(change.post, self.edits[ts])):
            self.edits[ts] = change.post

    def latest(self, post: Post) -> Post:
        edit = self.edits.get(post.ts)
        if edit is None or not _is_newer(edit, post):
            return post
        return post.model_copy(update={"text": edit.text, "blocks": edit.blocks, "edited": edit.edited})


def _is_newer(post: Post, other: Post) -> bool:
    return (post.edited_at or moment(post.ts)) >= (other.edited_at or moment(other.ts))


def _first_object(record: dict[str, Any], *keys: str) -> dict[str, Any]:
    return next((record[key] for key in keys if isinstance(record.get(key), dict)), {})
