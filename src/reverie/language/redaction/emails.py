"""E-mail addresses, told apart from the other things that are written with an @."""

import re

from reverie.language.patterns import Pattern
from reverie.language.redaction.placeholders import Hide

# Latin, Greek and Cyrillic only: Chinese, Japanese and Korean prose touches an address without a space.
_LETTER = r"A-Za-z0-9\u00c0-\u052f"
_LOCAL = rf"[{_LETTER}_.%+'-]"
_CUE = re.compile(r"@(?<=\S@)|%40")
_ADDRESS = Pattern(
    rf"""(?<!{_LOCAL}) (?P<local>{_LOCAL}+?) (?:@|%40)
    (?P<domain> (?:[{_LETTER}-]{{1,63}}+\.){{1,8}} (?:xn--[a-z0-9]++|[A-Za-z]{{2,24}}+|рф) ) (?![0-9])""",
    re.VERBOSE,
)
_LEAD_IN = Pattern(r"(?:.*\.\.)?[_.%+'-]*")
_NOT_A_MAIL_DOMAIN = Pattern(
    r"v?\d+\.[\dx]+[.-].*"  # pkg@1.2.3-rc.final
    r"|.*\.(?:png|jpe?g|gif|svg|webp|js|css|json|html|tgz|service|socket|timer)"  # logo@2x.png
    r"|.*\.(?:local|localdomain)",  # a shell prompt
    re.IGNORECASE,
)
_REMOTE_USERS = frozenset({"git", "hg"})


def hide_emails(text: str, hide: Hide) -> str:
    if ("@" not in text and "%40" not in text) or not _CUE.search(text):
        return text

    def replace(match: re.Match[str]) -> str:
        local, domain = _LEAD_IN.sub("", match["local"], count=1), match["domain"]
        if not local or local in _REMOTE_USERS or _NOT_A_MAIL_DOMAIN.fullmatch(domain):
            return match[0]
        return match["local"].removesuffix(local) + hide("email", f"{local}@{domain}".casefold())

    return _ADDRESS.sub(replace, text)
