"""Gathers a message's words, in Slack's markup, from its text, blocks, attachments and files."""

from collections.abc import Iterable
from typing import Any

from reverie.sources.slack.markup import escape
from reverie.sources.slack.shapes import Post

# Link previews and forwarded messages are not the poster's words.
_BORROWED = ("from_url", "original_url", "is_share", "is_msg_unfurl", "is_app_unfurl")
_FILE_STUBS = ("hidden_by_limit", "tombstone")


def content(post: Post, *, by_bot: bool) -> str:
    if post.comment and post.comment.comment:
        return post.comment.comment
    parts = [_body(post)]
    if by_bot or not parts[0]:
        parts += map(_card, _items(post.attachments))
    for upload in post.uploads:
        title = escape(upload.title or upload.name)
        if title and upload.mode not in _FILE_STUBS and title not in post.text:
            parts.append(f"[file: {title}]")
        if upload.initial_comment and upload.initial_comment.comment not in post.text:
            parts.append(upload.initial_comment.comment)
    return _lines(parts)


def _body(post: Post) -> str:
    """Rich text blocks repeat the text. Beside an app's other blocks, the text is just a notification."""
    text, blocks = post.text.strip(), _items(post.blocks)
    if text and all(isinstance(block, dict) and block.get("type") == "rich_text" for block in blocks):
        return text
    shown = _lines(map(_block, blocks))
    return shown if text in shown else _lines((text, shown))


def _block(block: Any) -> str:
    match block:
        case {"type": "actions" | "button" | "input"}:
            return ""
        case {"type": "rich_text_section", "elements": list(leaves)}:
            return _run(leaves)
        case {"type": "rich_text_quote", "elements": list(leaves)}:
            return "\n".join(f"&gt; {line}" for line in _run(leaves).split("\n"))
        case {"type": "rich_text_preformatted", "elements": list(leaves)}:
            return f"```{_run(leaves)}```"
        case {"type": "rich_text_list", "elements": list(items)}:
            is_ordered = block.get("style") == "ordered"
            return _lines(
                f"{f'{n}.' if is_ordered else '•'} {_block(item)}" for n, item in enumerate(items, 1)
            )
        case {"type": "table", "rows": list(rows)}:
            return _lines(" | ".join(map(_block, _items(row))) for row in rows)
        case {"text": str(text)}:
            return text
        case dict():
            children = [block.get("text"), *_items(block.get("fields")), *_items(block.get("elements"))]
            return _lines(map(_block, children))
    return ""


def _run(leaves: list[Any]) -> str:
    return "".join(map(_leaf, leaves))


def _leaf(leaf: Any) -> str:
    match leaf:
        case {"type": "link", "url": str(url)}:
            return f"<{escape(url)}|{escape(_string(leaf.get('text')))}>"
        case {"type": "user", "user_id": str(user)}:
            return f"<@{user}>"
        case {"type": "channel", "channel_id": str(channel)}:
            return f"<#{channel}>"
        case {"type": "usergroup", "usergroup_id": str(name)} | {"type": "broadcast", "range": str(name)}:
            return f"@{name}"
        case {"type": "emoji", "name": str(name)}:
            return f":{name}:"
        case {"text": str(text), "style": {"strike": True}}:
            return f"~{escape(text)}~"
        case {"text": str(text), "style": {"code": True}}:
            return f"`{escape(text)}`"
        case {"text": str(text)} | {"fallback": str(text)} | {"value": str(text)}:
            return escape(text)
    return ""


def _card(card: object) -> str:
    if not isinstance(card, dict) or any(map(card.get, _BORROWED)):
        return ""
    parts = [_string(card.get(key)) for key in ("pretext", "title", "text")]
    for field in _items(card.get("fields")):
        pair = (field.get("title"), field.get("value")) if isinstance(field, dict) else ()
        parts.append(": ".join(filter(None, map(_string, pair))))
    parts += map(_block, _items(card.get("blocks")))
    return _lines(parts) or _string(card.get("fallback"))


def _items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _string(value: object) -> str:
    return str(value) if isinstance(value, str | int | float) else ""


def _lines(parts: Iterable[str]) -> str:
    return "\n".join(filter(None, map(str.strip, parts)))
