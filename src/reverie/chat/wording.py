"""The words of a chat: the user's text made safe, the model's prompt, and replies without a model."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from reverie.errors import InputError, LimitError
from reverie.language import recalled
from reverie.language.redaction import PLACEHOLDER
from reverie.language.terms import STOP_TERMS, terms
from reverie.language.text import storable
from reverie.models.chat import Messages
from reverie.recall.context import Context
from reverie.recall.relevance import is_question
from reverie.records import Answer, Citation
from reverie.store.chats import Entry, Role
from reverie.store.transaction import Group

LONGEST_MESSAGE = 100_000

_HISTORY_CHARACTERS = 12_000
_QUERY_CHARACTERS = 1_000
_MOST_CITATIONS = 5
_LINK = re.compile(r"://\S+")
_POINTS_BACK = re.compile(
    r"(?i)\b(?:it|its|they|them|their|he|she|his|her)\b|\b(?:that|this)\W*$|^(?:and|why\W*$)"
)
_IT = re.compile(r"(?i)\bit\b|\b(?:that|this)(?=\W*$)")
_INSTRUCTIONS = (
    "You are an assistant with a memory of the user's conversations. Answer in Markdown, briefly. "
    "What you take from memory, attribute to its author and date. What is marked SUPERSEDED no longer holds. "
    "If you are asked about the user's team or work and memory does not say, say that you do not know."
)


def cleaned(group: Group, typed: str) -> tuple[str, dict[str, int]]:
    """The text to store, and how many things of each kind were taken out of it."""
    if len(typed) > LONGEST_MESSAGE:
        raise LimitError(f"The message is longer than {LONGEST_MESSAGE:,} characters: send it in parts.")
    own, contexts = recalled.take_out(storable(typed).strip())
    if not (text := group.redact(own)).strip():
        raise InputError("The message is empty: say something.")
    hidden = _placeholders(text) - _placeholders(own)
    hidden.update(link=sum(link not in text for link in _LINK.findall(own)), memory=len(contexts))
    return text, dict(+hidden)


def _placeholders(text: str) -> Counter[str]:
    return Counter(found[0][1:].partition(":")[0] for found in PLACEHOLDER.finditer(text))


def latest(history: Sequence[Entry]) -> list[Entry]:
    """As much of the end of a thread as a prompt holds, from a message of the user's on."""
    kept: list[Entry] = []
    room = _HISTORY_CHARACTERS
    for entry in reversed([each for each in history if each.text]):
        if (room := room - len(entry.text)) < 0 and kept:
            break
        kept.append(entry)
    while kept and kept[-1].role != Role.USER:
        kept.pop()
    return kept[::-1]


def query(turns: Sequence[Entry]) -> str:
    """What to look up: the last message, after the one before it if it points back at that."""
    asked = [turn.text[:_QUERY_CHARACTERS] for turn in turns if turn.role == Role.USER]
    return " ".join(asked[-2:] if _POINTS_BACK.search(asked[-1]) else asked[-1:])


def question(turns: Sequence[Entry], memory: Context) -> str | None:
    """What to ask recall: the last message, with "it" spelt out as what the one before named."""
    *earlier, text = (turn.text[:_QUERY_CHARACTERS] for turn in turns if turn.role == Role.USER)
    said = set(terms(earlier[-1])) if earlier else set()
    names = (name for fact in memory.facts for name in (fact.subject, fact.object))
    meant = next((name for name in names if (own := set(terms(name)) - STOP_TERMS) and own <= said), None)
    if not (memory or is_question(text)):
        return None
    return _IT.sub(lambda _: meant, text, 1) if meant else text


def prompt(turns: Sequence[Entry], memory: Context) -> Messages:
    """Roles alternate, as some servers demand."""
    said = [
        {"role": str(role), "content": "\n\n".join(turn.text for turn in run)}
        for role, run in groupby(turns, lambda turn: turn.role)
    ]
    return [{"role": "system", "content": f"{_INSTRUCTIONS}\n\n{memory.text}".strip()}, *said]


def cited_recall(text: str, answer: Answer | None, memory: Context) -> tuple[str, list[Citation]]:
    if answer and answer.answer and not is_question(answer.answer):
        return answer.answer, answer.citations
    standing = [citation for citation in memory.citations if not citation.superseded]
    related = list({citation.message_id: citation for citation in standing}.values())[:_MOST_CITATIONS]
    if related:
        return "Memory has no direct answer, but these are related.", related
    return (
        "Memory holds nothing on that." if is_question(text) else "Memory holds nothing more on that."
    ), []
