"""Separates what a sender wrote from what they quoted."""

import re
from contextlib import suppress

_WROTE = r"(?:wrote|writes|schrieb|écrit|escribió|escreveu|scritto|schreef|skrev|작성|写道)"
# From any of these on, all is a signature, or an earlier message that is not marked as quoted.
_END = re.compile(
    r"""^(?:
        --\ $ | Sent\ from\ my\ [\w\ ]{1,30}$
        | -{2,}\ ?(?:Original|Forwarded|Ursprüngliche|Message\ d'origine|Mensaje\ original)[\w\ ]{0,20}--
        | Begin\ forwarded\ message:
        | (?:_{10,}\s{1,4})?\*?(?:From|Von|De|보낸\ 사람)\ ?:.{1,200}\n
          \*?(?:Sent|Date|Gesendet|Envoyé|Enviado|보낸\ 날짜)
        | On\ (?=.{0,60}[0-9]).{1,200}\swrote:[ \t]*$(?!\s*>)
    )""",
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)
_ATTRIBUTION = re.compile(rf"{_WROTE}.{{0,120}}[:：]$|[<@].{{1,80}}>:$")
_ATTRIBUTION_START = re.compile(r"(?:On|Am|Le|El|Em|Il|Op|Den) .{0,60}[0-9]")


def own_words(body: str) -> str:
    """Answers between and below the quoted lines are kept."""
    body = body.replace("\r\n", "\n")
    end = _END.search(body)
    kept: list[str] = []
    is_quoting = False
    for line in body[: end.start() if end else None].split("\n"):
        if line.startswith(">"):
            if not is_quoting:
                _drop_attribution(kept)
            is_quoting = True
        elif line.strip() or (kept and kept[-1]):
            kept.append(line.rstrip())
            is_quoting = False
    return "\n".join(kept).strip()


def _drop_attribution(lines: list[str]) -> None:
    """Removes the "On Monday, Sam wrote:" above a quotation, which may be wrapped over two lines."""
    if lines and not lines[-1]:
        lines.pop()
    if lines and _ATTRIBUTION.search(lines[-1][-300:]):
        last = lines.pop()
        if lines and not _ATTRIBUTION_START.match(last) and _ATTRIBUTION_START.match(lines[-1]):
            lines.pop()


def html_text(html: str) -> str:
    """The text of a message that has only HTML, with each quotation reduced to a quoted line."""
    from inscriptis import Inscriptis
    from lxml.etree import LxmlError, strip_attributes
    from lxml.html import HTMLParser, document_fromstring

    with suppress(LxmlError):  # raised for a document with nothing in it
        document = document_fromstring(html.encode(), parser=HTMLParser(encoding="utf-8"))
        for hidden in document.xpath("//body//*[contains(translate(@style, ' ', ''), 'display:none')]"):
            hidden.drop_tree()
        strip_attributes(document, "style", "value")  # a margin would become that many blank lines
        for quotation in list(document.iter("blockquote")):
            quotation.clear(keep_tail=True)
            quotation.text = ">"
        return "\n".join(map(str.strip, Inscriptis(document).get_text().split("\n")))
    return ""
