"""Takes e-mail addresses, phone numbers, secrets and link targets out of text.

Each module here finds one kind. Each looks for a cheap cue before it runs a costly pattern, and every
repetition in a pattern is bounded or anchored at the start of a run, so time is linear in the text.
"""

import hmac

from reverie.language.redaction.emails import hide_emails
from reverie.language.redaction.links import trim_links
from reverie.language.redaction.passwords import hide_passwords
from reverie.language.redaction.phones import hide_phones
from reverie.language.redaction.placeholders import DIGEST_LENGTH, PLACEHOLDER, Kind
from reverie.language.redaction.tokens import hide_private_keys, hide_tokens

__all__ = ["PLACEHOLDER", "Redactor"]

_MOST_ROUNDS = 8


class Redactor:
    """Swaps private values for placeholders such as `[email:3fa9c1]`, equal under one key for equal values.

    Links keep their scheme and host; with `keep_links` their path too, but never credentials.
    """

    def __init__(self, key: bytes, keep_links: bool = False) -> None:
        self._key = key
        self._keep_links = keep_links

    def redact(self, text: str) -> str:
        """The text without its private values. Redacting the result again changes nothing."""
        # Hiding one value can uncover another that was glued to it, so repeat until nothing changes.
        for _ in range(_MOST_ROUNDS):
            redacted = self._redact_once(text)
            if redacted == text:
                return text
            text = redacted
        return self._placeholder("secret", text)  # only crafted text has this many layers

    def _redact_once(self, text: str) -> str:
        hide = self._placeholder
        text = hide_private_keys(text, hide)
        text = trim_links(text, hide, keep_paths=self._keep_links)
        text = hide_tokens(text, hide)
        text = hide_passwords(text, hide)
        text = hide_emails(text, hide)
        return hide_phones(text, hide)

    def _placeholder(self, kind: Kind, value: str) -> str:
        digest = hmac.digest(self._key, f"{kind}:{value}".encode(errors="surrogatepass"), "sha256")
        return f"[{kind}:{digest.hex()[:DIGEST_LENGTH]}]"
