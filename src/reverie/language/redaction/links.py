"""Links: cut down to scheme and host, or kept whole but for their credentials."""

import re

from reverie.language.patterns import Pattern
from reverie.language.redaction.placeholders import PLACEHOLDER, Hide

_UNSPACED = r"\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3"  # such prose follows a link without a space
_PLAIN = rf"""[^\s<>"'`|()\[\]\u2018-\u201d\u3000-\u303f\uff00-\uffef{_UNSPACED}]"""
_USER = r"""[^\s/?\#:@<>"`|,()\[\]]"""
_LINK = Pattern(
    rf"""(?: (?<![A-Za-z0-9]) (?P<scheme>[A-Za-z][A-Za-z0-9+]{{1,30}}+://)
            # A password may hold any punctuation; a port is not one.
            (?P<credentials> (?:{_USER}++(?:@{_USER}++)?)?:(?!\d++[/?\#,)\]|>"'])[^\s@]{{1,2048}}+@
                             (?:{_USER}*+@|(?![\w-]++[.:])[^\s@]{{1,64}}(?<!/)@){{0,32}}+
                           | (?:{_USER}++@)++ )?
          # Without a scheme, only what cannot be an import path or a pair such as socket.io/express.
          | (?<![\w.@/-]) (?=www\.|(?:[\w-]{{1,63}}+\.){{2,5}}(?:com|org|net|us)/)
          | (?<=\]\() (?=(?:[\w-]{{1,63}}+\.){{1,5}}[a-z]{{2,24}}/) )
    (?P<host> (?:\[[0-9A-Fa-f:.]++\]|[A-Za-z0-9_.${{}}\u00c0-\u052f-]++) (?::[\w${{}}]++)? )
    (?P<path> [/?\#;] (?: {_PLAIN} | '(?=\w) | \({_PLAIN}*+\) | \[{_PLAIN}*+\]
                        | (?<=[/=\#_-])[{_UNSPACED}]++ )*+ )?""",
    re.VERBOSE,
)
_CUE = re.compile(r"://|\.(?:com|org|net|us)/|\.(?<=www\.)|\]\(")
_SENTENCE_PUNCTUATION = ".,;:!?*_~…"
_WEBHOOK = Pattern(
    r"hooks\.(?:slack|zapier)\.com/\w+/."
    r"|(?:.*?/)?(?:web|incomingweb)?hooks?(?:b2)?/(?:[^/?#]*/){0,4}?[\w-]{0,40}?"
    r"(?:[A-Za-z0-9]{20}|[0-9a-f]{8}-[0-9a-f]{4}-)",
    re.IGNORECASE,
)
_SECRET_PARAMETER = Pattern(
    rf"""(?<=[?&\#;])
    (?P<name> [\w.-]{{0,40}}?
        (?:token|secret|key|sig|signature|credential|pass|password|passwd|pwd|auth|jwt|session|sessionid|otp)=
      | (?:code|passcode|sid|hmac)= )
    (?!{PLACEHOLDER.pattern}) (?P<value>[^&\#;]++)""",
    re.IGNORECASE | re.VERBOSE,
)


def trim_links(text: str, hide: Hide, *, keep_paths: bool) -> str:
    if ("/" not in text and "www." not in text) or not _CUE.search(text):
        return text

    def replace(match: re.Match[str]) -> str:
        scheme, host, written_path = match["scheme"] or "", match["host"], match["path"] or ""
        if match["credentials"] == "git@":
            return match[0]
        path = written_path.rstrip(_SENTENCE_PUNCTUATION)
        punctuation = written_path[len(path) :]
        if _WEBHOOK.match(host + path):
            return hide("secret", host + path) + punctuation
        return scheme + host + (_hide_parameters(path, hide) if keep_paths else "") + punctuation

    return _LINK.sub(replace, text)


def _hide_parameters(path: str, hide: Hide) -> str:
    return _SECRET_PARAMETER.sub(lambda match: match["name"] + hide("secret", match["value"]), path)
