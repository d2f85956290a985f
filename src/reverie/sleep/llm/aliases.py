"""Asks a model, once for each name of a thing, whether it means one that was known before it.

Only public names are put to it, so private talk moves nothing for outsiders. People never are.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import partial
from typing import NamedTuple

from pydantic import BaseModel

from reverie.graph.names import KIND_WORDS, Family, is_identifier, read_name
from reverie.models.chat import ChatModel
from reverie.models.prompts import ONLY_DATA, block
from reverie.records import StoredMessage
from reverie.sleep.llm.calls import Call, Caller
from reverie.store import messages, verdicts
from reverie.store.scope import Scope
from reverie.store.transaction import Transaction, chunks
from reverie.store.verdicts import FirstUse, Kind, Verdict

_INSTRUCTIONS = f"""A team has used a new name. Is it another name for one of the known things? {ONLY_DATA}
same_as: the number of the known thing that is the very same, or 0. A part of a thing, a task about it, \
and something merely like it are not the same. When unsure, give 0."""
_MOST_CANDIDATES, _QUOTE_CHARS, _MOST_TOKENS = 4, 300, 30
_NAMES_AT_ONCE = 64


class Sameness(BaseModel):
    same_as: int


class _Question(NamedTuple):
    digest: str
    name: FirstUse
    candidates: list[FirstUse]


def judge_names(scope: Scope, caller: Caller) -> set[int]:
    """Returns the episodes that now hold an alias, for sleep to go over again."""
    if caller.is_spent:
        return set()
    renamed = set[int]()
    with scope.reading() as tx:
        questions = list(_questions(tx))[: caller.left]
        uses = (use for question in questions for use in (question.name, *question.candidates))
        said = messages.by_id(tx, {span[0] for use in uses for span in use.spans})
    for batch in chunks(questions, _NAMES_AT_ONCE):
        outcomes = caller.make([Call("a name", partial(_ask, question, said)) for question in batch])
        if new := [verdict for outcome in outcomes for verdict in outcome.verdicts]:
            with scope.writing() as tx:
                now = messages.by_id(tx, {id_ for verdict in new for id_ in verdict.rests_on})
                verdicts.add(tx, [each for each in new if all(now.get(i) == said[i] for i in each.rests_on)])
            renamed.update(said[each.message_id].episode_id for each in new if each.kind == Kind.ALIAS)
    return renamed


def _questions(tx: Transaction) -> Iterator[_Question]:
    judged = verdicts.digests_of(tx, [Kind.NAME, Kind.ALIAS])
    known = [use for use in verdicts.public_names(tx) if Family.of_key(use.key) is Family.THING]
    earlier: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
    for number, use in enumerate(known):
        own, others = _likenesses(use.text)
        if (digest := verdicts.digest(tx, Kind.NAME, use.key)) not in judged:
            shared = Counter(other for likeness in others for other in earlier[likeness][-_MOST_CANDIDATES:])
            if shared:
                closest = sorted(shared, key=lambda other: (-shared[other], -other))[:_MOST_CANDIDATES]
                yield _Question(digest, use, [known[other] for other in closest])
        for likeness in own:
            earlier[likeness].append(number)


def _likenesses(name: str) -> tuple[set[tuple[str, ...]], set[tuple[str, ...]]]:
    """What a name is filed under, and where to look for its like: a word in common, or its initials.

    Each holds all of the name's numbers and lone letters, so near twins never meet.
    """
    parts = read_name(name, Family.THING).words
    marks = [word for word in parts if is_identifier(word) or len(word) == 1]
    telling = {(word, *marks) for word in parts if word not in marks and word not in KIND_WORDS}
    if marks:  # OPS-7 and WEB-7 are two tickets
        return (exact := {tuple(sorted(set(parts) - KIND_WORDS))}), exact
    initials = "".join(word[0] for word in parts)
    if parts[1:]:
        return telling | {("initials", initials)}, telling | {(initials,)}
    return telling, telling | {("initials", parts[0])}


def _ask(question: _Question, said: Mapping[int, StoredMessage], model: ChatModel) -> list[Verdict]:
    def described(use: FirstUse) -> dict[str, str]:
        quote = " ".join(said[message_id].text[start:end] for message_id, start, end in use.spans)
        return {"name": use.text, "used in": quote[:_QUOTE_CHARS]}

    digest, name, candidates = question
    known = block("known", ({"number": n, **described(use)} for n, use in enumerate(candidates, 1)))
    content = f"{known}\n{block('new', [described(name)])}"
    chosen = model.ask(_INSTRUCTIONS, content, Sameness, _MOST_TOKENS).same_as
    quote, sources = name.spans[-1], [span[0] for span in name.spans]
    if not 1 <= chosen <= len(candidates):
        return [Verdict(Kind.NAME, digest, quote[0], sources, {})]
    main = candidates[chosen - 1]
    body = {"quote": quote, "name": [name.text, name.type], "same_as": [main.text, main.type]}
    return [Verdict(Kind.ALIAS, digest, quote[0], sources + [span[0] for span in main.spans], body)]
