"""Makes mentions of things from the words that the tagger marked."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from reverie.assertions import Mention
from reverie.graph.names import TICKET
from reverie.language.passages import Range
from reverie.language.terms import STOP_WORDS, stem, words

TASK = "task"
SYSTEM = re.compile(
    r"(?i)\bthe (?:(?!the )[\w-]+ ){1,2}"
    r"(?:service|system|api|app|pipeline|tool|module|server|database|portal)\b"
)

_KEY_OR_NUMBER = re.compile(rf"{TICKET.pattern}|(?<![\w.:/-])\d{{2,6}}(?![\w%:/-]|\.\d)")
_LONGEST_NAME = 12  # words
_DEBRIS = " \t\n.,;:!?-–—_•\"“”'‘’"
_DETERMINER = re.compile(r"(?:my|our|your|his|her|their|this|that|these|those) +", re.IGNORECASE)
_NO_NAME = re.compile(
    r"(?:i|we|they|he|she) \w+|\d+(?: \d+)+|@[\w.-]+", re.IGNORECASE
)  # a clause, figures, a person
_PRONOUN = re.compile(r"(?:u|you|me|him|them|it) +", re.IGNORECASE)
# "Lead the audit" and "the audit deadline" both speak of the audit.
_AROUND_WORK = re.compile(
    r"^(?:(?:lead|handle|own|drive|do|take(?: on| over)?|finish|complete) (?=the )"
    r"|(?:the )?(?:new )?(?:deadline|due date|date|eta) (?:for|of|on) )"
    r"|(?:['’]s)? (?:deadline|due date|eta)$",
    re.IGNORECASE,
)
_WORK = re.compile(
    r"\b(?:migration|onboarding|roll-?out|upgrade|audit|launch|redesign|rewrite|cutover|clean-?up|renewal|drill"
    r"|review|refactor|fix|bug|investigation|post-?mortem|sunset|spike)$",
    re.IGNORECASE,
)
_TYPES = {"repo": "repository", "repository": "repository", "product": "product", "project": "project"}
# Alone, these point at something as a pronoun does.
_VAGUE = frozenset(
    """one ones thing things stuff something anything everything nothing rest lot bit part ticket tickets
    issue issues bug bugs task tasks problem problems fix work job item pr prs mr card request change changes
    service system project repo branch code file files error errors look mine yours us other others whole
    same new old first second last next now today here else way time question deadline date blocker someone
    anyone yes no not""".split()  # noqa: SIM905
)
_ERRAND = re.compile(
    r"(?:ask|be|bring|call|chase|come|dm|email|explain|get back|give|go|grab|have|help|join|keep|leave|let"
    r"|link|message|nudge|paste|ping|pm|post|read|remind|reply|ring|say|see|send|share|show"
    r"|take a|talk|tell|text|think|try|use|wait|(?:double.)?check|look)\s(?!-)",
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
    if (pronoun := _PRONOUN.match(text)) and not text.startswith("IT"):
        text = text[pronoun.end() :]
    if determiner := _DETERMINER.match(text):
        text = "the " + text[determiner.end() :]
    if kind != "asset" and (trimmed := _AROUND_WORK.sub("", text)) and says_something(trimmed):
        text = trimmed
    found = words(text)
    if _NO_NAME.fullmatch(text) or len(found) > _LONGEST_NAME or "://" in text or not says_something(text):
        return None
    if TICKET.fullmatch(text.upper()) and (kind != "asset" or text.isupper()):
        return Mention(text, TASK)
    if (key := TICKET.match(text)) and text[key.end()] in " :" and kind != "asset":
        return Mention(key[0], TASK)  # the rest describes it
    if kind == "asset":
        kind = _TYPES.get(found[-1]) or ("project" if found[0] == "project" else "system")
    return Mention(text, kind)


def says_something(text: str) -> bool:
    return any(word not in STOP_WORDS and word not in _VAGUE for word in words(text))


def keys_in(text: str, known: Iterable[str]) -> Iterator[tuple[str, Range]]:
    """The ticket keys in a text, with those of the known names that it calls by their number alone."""
    by_number = {name.partition("-")[2]: name for name in known if TICKET.fullmatch(name)}
    for found in _KEY_OR_NUMBER.finditer(text):
        if key := by_number.get(found[0]) if found[0].isdigit() else found[0]:
            yield key, found.span()


def is_key(name: Mention) -> bool:
    return bool(TICKET.fullmatch(name.text))


def is_work(name: Mention) -> bool:
    """Whether the name itself says that the thing gets finished."""
    return bool(_WORK.search(name.text))


def is_errand(task: Mention) -> bool:
    """Such as "send the link": too small to track unless it has a deadline."""
    return bool(_ERRAND.match(task.text))


@lru_cache(maxsize=1024)  # each name in an episode is compared with all the others
def stems(text: str) -> tuple[str, ...]:
    return tuple(stem(word) for word in words(text) if word not in STOP_WORDS)


def recalls(short: str, description: str) -> bool:
    """Whether the words pick out a ticket by a part of its description."""
    return (
        bool(few := stems(short)) and few[0] in stems(description)[:1] and set(few) <= set(stems(description))
    )


def shortens(short: str, full: str) -> bool:
    """Whether it keeps the head: "the upgrade" shortens "the kernel upgrade", and "the kernel" does not."""
    few, many = stems(short), stems(full)
    return bool(few) and few[-1:] == many[-1:] and set(few) <= set(many)
