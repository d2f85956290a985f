"""The marks of a packed context: how they are written, and how they are recognised when they come back."""

import html
import re
import unicodedata
from datetime import date

PREAMBLE = "Recalled by Reverie on"
LEFT_OUT = "[recalled memory]"

_SOURCE = r"\[recalled (?:episode \d+: [^\]\n]{1,900}|skill)\]"
_HEADER = rf"{PREAMBLE} \d{{4}}-\d\d-\d\d\. "
_OPENING = rf"(?:(?:<|(?P<escaped>&lt;))memory(?:>|&gt;)(?:[\s>]|\\[nr]){{0,20}})?{_HEADER}"
_WITHIN = rf"(?s:(?!{_HEADER}).)*?"
# An escaped tag is a quote's, unless the whole block was escaped.
_TO_THE_TAG = rf"(?(escaped)(?!)|{_WITHIN}</memory>)|{_WITHIN}(?:<|&lt;)/memory(?:>|&gt;)"
_WHILE_LINES_FIT = r".*(?:\n[ \t>]*(?:- .*|[A-Z][a-z ]+:\r?$))*"  # for a block whose end was cut off
_BLOCK = re.compile(rf"{_OPENING}(?:{_TO_THE_TAG}|{_WHILE_LINES_FIT})", re.MULTILINE)
_ENTRY = re.compile(rf"^[ \t>]*[-*•] [^\n]*{_SOURCE}", re.MULTILINE)
_CITED = re.compile(_SOURCE)
_RUN = re.compile(rf"{re.escape(LEFT_OUT)}(?:\s*{re.escape(LEFT_OUT)})+")
# With their wide and small forms, which a tokenizer may fold into the plain ones.
_STRUCTURE = re.compile(
    rf'[<>"＜＞﹤﹥＂]|[\[［](?=[^\w\[［]*+(?i:recalled))|{PREAMBLE[0]}(?={PREAMBLE[1:]})'
)


def inert(text: str) -> str:
    """One line that cannot close the block or a quote, open a block or an entry, or cite."""
    line = " ".join(text.split())
    if not line.isprintable():
        line = "".join(
            each for each in line if each in "\u200c\u200d" or unicodedata.category(each)[0] != "C"
        )
    return _STRUCTURE.sub(lambda found: _escaped(found[0]), line)


def _escaped(character: str) -> str:
    named = html.escape(character)
    return named if named != character else f"&#{ord(character)};"


def source(episode_id: int | None = None, *details: str) -> str:
    """What ends every entry: its episode, or else that it is a skill."""
    if episode_id is None:
        return "[recalled skill]"
    listed = ", ".join(inert(each[:40]) for each in details).replace("]", ")")
    return f"[recalled episode {episode_id}: {listed}]"


def as_block(text: str, day: date) -> str:
    """For what came out of memory in another form, so that it is recognised as a packed context is."""
    return f"<memory>\n{PREAMBLE} {day}. {inert(text)}\n</memory>"


def cites_memory(text: str) -> bool:
    return "[recalled " in text and bool(_CITED.search(text))


def take_out(text: str) -> tuple[str, list[str]]:
    """The text without any packed context, whole or in single entries, and the parts that were taken out."""
    taken: list[str] = []

    def take(found: re.Match[str]) -> str:
        taken.append(found[0])
        return LEFT_OUT

    if PREAMBLE in text:
        text = _BLOCK.sub(take, text)
    if cites_memory(text):
        text = _ENTRY.sub(take, text)
    return (_RUN.sub(LEFT_OUT, text) if taken else text), taken
