"""Secrets that are recognised by their shape: private keys, and the keys and tokens of well-known issuers."""

import re

from reverie.language.patterns import Pattern
from reverie.language.redaction.placeholders import Hide

_BREAK = r"(?:[\s>]|\\[rn])"  # between a key's lines, also when quoted or inside a JSON string
_PRIVATE_KEY = Pattern(
    rf"""-{{4,5}}\ ?BEGIN\ [A-Z0-9 ]{{0,24}}PRIVATE\ KEY(?:\ BLOCK)?\ ?-{{0,5}}
    (?: (?:[^-]|-(?!---))*+ -{{4,5}}\ ?END\ [A-Z0-9 ]{{1,48}}-{{0,5}}
      # Cut short: headers, full lines, and a last line that is too short to tell from a word.
      | (?:{_BREAK}++(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{{0,120}})*+
        (?:{_BREAK}*+[A-Za-z0-9+/=]{{16,}}+)*+
        (?:{_BREAK}++[A-Za-z0-9+/=]++(?=[.…]*+(?:[\r\n"'`]|\Z)))? )""",
    re.VERBOSE,
)
_SHAPES = (
    r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b",  # AWS
    r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,}",
    r"gl(?:pat|rt|dt|ptt)-[\w-]{20,}",  # GitLab
    r"(?:xox[a-z]|xapp)-\d[\w-]{9,}",  # Slack
    r"sk-(?:proj|ant|svcacct|admin|or)-[\w-]{20,}|sk-(?=[a-z-]{0,40}[A-Z0-9])[\w-]{20,}",  # OpenAI, Anthropic
    r"(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}",  # Stripe
    r"AIza[\w-]{30,}|ya29\.[\w.-]{20,}[\w-]|GOCSPX-[\w-]{20,}",  # Google
    r"SG\.[\w-]{16,32}\.[\w-]{16,}",  # SendGrid
    r"(?:SK|key-|dapi)[0-9a-f]{32}\b",  # Twilio, Mailgun, Databricks
    r"(?:npm|hf|gsk|lin_api|ntn|secret|shp(?:at|ca|pa|ss)|do[opr]_v1|sbp)_[A-Za-z0-9]{30,}",
    r"(?:pypi-AgE|dckr_pat_|hvs\.|ATATT3|sntry[su]_|glsa_|tskey-|AGE-SECRET-KEY-)[\w=-]{24,}",
    r"(?:bot)?\d{8,10}:AA[\w-]{30,}",  # Telegram
    r"eyJ[\w-]{8,}+(?:\.[\w-]*+){1,4}(?<!\.)",  # a JSON Web Token
)
_LONG_RUN = re.compile(r"(?<![\w.:=-])[\w.:=-]{15}", re.ASCII)
_TOKEN = Pattern(rf"(?<![A-Za-z0-9])(?:(?!eyJ)|(?<![\w-]))(?:{'|'.join(_SHAPES)})", re.ASCII)


def hide_private_keys(text: str, hide: Hide) -> str:
    if "PRIVATE KEY" not in text:
        return text
    return _PRIVATE_KEY.sub(lambda match: hide("secret", "".join(match[0].split())), text)


def hide_tokens(text: str, hide: Hide) -> str:
    if not _LONG_RUN.search(text):
        return text
    return _TOKEN.sub(lambda match: hide("secret", match[0]), text)
