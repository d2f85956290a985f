"""Slack's `<...>` tokens and entities, as readable text."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass

_TOKEN = re.compile(
    r"""<(?P<target>
        @[UWB][A-Z0-9]+ | \#[CGD][A-Z0-9]+
        | !(?:here|channel|everyone|group) | !(?:subteam|date)\^[^<>|]+
        | (?:[a-zA-Z][a-zA-Z0-9+.-]*://|mailto:|tel:|sms:|sip:|skype:|callto:)[^<>|\s]+
    )(?:\|(?P<label>[^<>]*))?>""",
    re.VERBOSE,
)
_SCHEME = re.compile(r"^[^:]*:(?://)?")


@dataclass(frozen=True, slots=True)
class Markup:
    user_name: Callable[[str], str | None]
    channel_name: Callable[[str], str | None]

    def to_text(self, markup: str) -> str:
        # Tokens first: an escaped "<" is text, and must not become one.
        return _unescape(_TOKEN.sub(self._token, markup))

    def _token(self, token: re.Match[str]) -> str:
        target, label = token["target"], token["label"] or ""
        sigil, subject = target[0], target[1:]
        if sigil == "@":
            return "@" + (escape(self.user_name(subject) or "") or label.removeprefix("@") or subject)
        if sigil == "#":
            return "#" + (escape(self.channel_name(subject) or "") or label or subject)
        if sigil == "!":
            return _special(subject, label)
        return _link(target, label)


def escape(text: str) -> str:
    return html.escape(text, quote=False)


def _unescape(markup: str) -> str:
    return markup.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _special(command: str, label: str) -> str:
    kind, *arguments = command.split("^")
    if kind == "date":
        return label or arguments[0]
    if kind == "subteam":
        return "@" + (label.removeprefix("@") or arguments[0])
    return f"@{kind}"


def _link(target: str, label: str) -> str:
    address = _SCHEME.sub("", target)
    if target.startswith(("mailto:", "tel:")):
        # Slack makes these from what was typed. The bare value is the form that redaction knows.
        is_repeat = not label or _letters_and_digits(address) in _letters_and_digits(label)
        return (label or address) if is_repeat else f"{label} ({address})"
    # A label that repeats the address, whole or shortened, would carry its path past redaction.
    host = address.partition("/")[0].removeprefix("www.")
    if not label or label == target or (f"{host}/" in label and " " not in label):
        return target
    return f"[{label}]({target.replace('(', '%28').replace(')', '%29')})"


def _letters_and_digits(text: str) -> str:
    return "".join(filter(str.isalnum, text))
