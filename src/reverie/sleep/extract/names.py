"""Makes mentions of things from the words that the tagger marked."""

import re

from reverie.assertions import Mention
from reverie.language.terms import STOP_WORDS, stem, words

TASK = "task"
KEY = re.compile(r"\b(?!UTF|SHA|ISO|RFC|AES|GPT|COVID)[A-Z][A-Z0-9]{1,9}-\d{1,6}\b")

_LONGEST_NAME = 12  # words
_DEBRIS = " \t\n.,;:!?-–—_•\"“”'‘’"
_DETERMINER = re.compile(r"(?:my|our|your|his|her|their|this|that|these|those) +", re.IGNORECASE)
_TYPES = {"repo": "repository", "repository": "repository", "product": "product", "project": "project"}
# Alone, these point at something as a pronoun does.
_VAGUE = frozenset(
    """one ones thing things stuff something anything everything nothing rest lot bit part ticket tickets issue
    issues bug bugs task tasks problem problems fix work job item pr prs mr card request change changes service
    system project repo code file files error errors look mine yours us other others whole same new old first
    second last next now today here else way time question deadline date blocker someone anyone""".split()  # noqa: SIM905
)
_ERRAND = re.compile(
    r"(?:ask|be|bring|call|come|dm|explain|get back|give|go|grab|have|help|join|keep|leave|let|link|message"
    r"|paste|ping|pm|post|read|remind|reply|ring|say|see|send|share|show|take a|talk|tell|text|think|try|use|wait"
    r"|(?:double.)?check|look)\s(?!-)",
    re.IGNORECASE,
)


def tidy(text: str) -> str:
    text = text.strip(_DEBRIS)
    if text.count("(") != text.count(")"):
        text = text.strip("()").partition("(")[0]
    return text.strip(_DEBRIS)


def thing(text: str, kind: str) -> Mention | None:
    """`kind` is "task", "blocker" or "asset". None if the words name nothing by themselves."""
    text = tidy(text)
    if determiner := _DETERMINER.match(text):
        text = "the " + text[determiner.end() :]
    found = words(text)
    if len(found) > _LONGEST_NAME or "://" in text or not says_something(text):
        return None
    if KEY.fullmatch(text.upper()) and (kind != "asset" or text.isupper()):
        return Mention(text, TASK)
    if kind == "asset":
        kind = _TYPES.get(found[-1]) or ("project" if found[0] == "project" else "system")
    return Mention(text, kind)


def says_something(text: str) -> bool:
    return any(word not in STOP_WORDS and word not in _VAGUE for word in words(text))


def is_key(name: Mention) -> bool:
    return bool(KEY.fullmatch(name.text))


def is_errand(task: Mention) -> bool:
    """Such as "send the link": too small to track unless it has a deadline."""
    return bool(_ERRAND.match(task.text))


def stems(text: str) -> list[str]:
    return [stem(word) for word in words(text) if word not in STOP_WORDS]


def shortens(short: str, full: str) -> bool:
    """ "The upgrade" shortens "the kernel upgrade", but "the kernel" does not."""
    few, many = stems(short), stems(full)
    return bool(few) and few[-1:] == many[-1:] and set(few) <= set(many)
