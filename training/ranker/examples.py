"""Asks each labelled question of its store, and keeps what the ranker would see."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.corpora import SETS, Case, Question, imported
from reverie.recall.search.evidence import Evidence
from reverie.recall.search.signals import signals
from reverie.store import messages
from reverie.store.filters import MessageFilter
from training.ranker.workplace import workplace

CORPORA = SETS | {"workplace": workplace}
FOLDS = 5
_EXCERPT_SIZES = (3, 10, 30)
_EXCERPTS = 45
_STRANGERS = 150


@dataclass
class Example:
    """`trial` is "asked" for a set's own questions, "excerpt" or "stranger" for those made here."""

    corpus: str
    trial: str
    fold: int
    question: Question
    is_as_shipped: bool  # rather than with its vector taken away
    seen: Evidence
    texts: list[str]
    source_ids: list[str]

    @cached_property
    def table(self) -> NDArray[np.float32]:
        """A row for each candidate, and a column for each of the ranker's signals."""
        return np.array(list(signals(self.seen).values()), np.float32).T

    @cached_property
    def is_evidence(self) -> NDArray[np.bool_]:
        return np.array([key in self.question.evidence for key in self.source_ids])


def folds(cases: list[Case]) -> Iterator[tuple[int, Case]]:
    """Whole conversations go to one fold. A set that is one store is split by question."""
    if len(cases) > 1:
        return ((number % FOLDS, case) for number, case in enumerate(cases))
    return ((fold, cases[0]._replace(questions=cases[0].questions[fold::FOLDS])) for fold in range(FOLDS))


def examples(corpus: str, data: Path, stores: Path | None) -> Iterator[Example]:
    choice = random.Random(corpus)
    cases = list(CORPORA[corpus](data))
    other = "team_history" if corpus in ("locomo", "longmemeval") else "locomo"
    strangers = [Question(asked.text, frozenset()) for case in SETS[other](data) for asked in case.questions]
    parts = list(folds(cases))
    for fold, case in parts:
        trials = [("asked", case, stores)]
        unrelated = choice.sample(strangers, _STRANGERS // len(parts))
        trials.append(("stranger", case._replace(questions=unrelated), stores))
        trials += [("excerpt", _excerpt(case, choice), None) for _ in range(_EXCERPTS // len(parts))]
        for trial, part, folder in trials:
            yield from (Example(corpus, trial, fold, *asked) for asked in _ask(part, folder))


def _excerpt(case: Case, choice: random.Random) -> Case:
    """A small store cut from a large one. It cannot answer the questions whose evidence it lacks."""
    wanted = choice.choice([asked for asked in case.questions if asked.evidence]).evidence
    middle = next((place for place, line in enumerate(case.messages) if line["id"] in wanted), 0)
    size = choice.choice(_EXCERPT_SIZES)
    lines = case.messages[max(middle - size // 2, 0) :][:size]
    ids = {line["id"] for line in lines}
    inside = [asked for asked in case.questions if asked.evidence & ids]
    outside = [
        Question(asked.text, frozenset())
        for asked in case.questions
        if asked.evidence - ids == asked.evidence != set()
    ]
    return Case(case.name, lines, inside[:6] + choice.sample(outside, min(len(outside), 6)))


def _ask(case: Case, stores: Path | None) -> Iterator[tuple[Question, bool, Evidence, list[str], list[str]]]:
    """Each question twice: as it is read by default, and as if there were no vectors."""
    with imported(case, stores) as memory, memory._scope.reading() as tx:
        for question in case.questions:
            query, _ = memory._searcher.read(tx, question.text)
            for each in [query] if query.vector is None else [query, replace(query, vector=None)]:
                if found := memory._searcher.gather(tx, each, MessageFilter(), 10):
                    seen = Evidence(each, found, tx.group)
                    rows = seen.best_passage
                    stored = messages.by_id(tx, found.message[rows].tolist())
                    texts = [
                        stored[found.message[row]].text[found.start[row] : found.stop[row]] for row in rows
                    ]
                    source_ids = [stored[found.message[row]].source_id for row in rows]
                    yield question, each is query, seen, texts, source_ids
