"""Asks each labelled question of its store, and keeps what the ranker would see."""

import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.corpora import SETS, Case, Question, imported
from reverie.recall.evidence import Evidence
from reverie.store import messages
from reverie.store.filters import MessageFilter

FOLDS = 5
_EXCERPT_SIZES = (3, 10, 30)
_EXCERPTS = 45
_STRANGERS = 150


class Example(NamedTuple):
    """`trial` is "asked" for a set's own questions, "excerpt" or "stranger" for those made here."""

    corpus: str
    trial: str
    fold: int
    question: Question
    seen: Evidence
    texts: list[str]
    is_evidence: NDArray[np.bool_]


def folds(cases: list[Case]) -> Iterator[tuple[int, Case]]:
    """Whole conversations go to one fold. A set that is one store is split by question."""
    if len(cases) > 1:
        return ((number % FOLDS, case) for number, case in enumerate(cases))
    return ((fold, cases[0]._replace(questions=cases[0].questions[fold::FOLDS])) for fold in range(FOLDS))


def examples(corpus: str, data: Path, stores: Path | None) -> Iterator[Example]:
    choice = random.Random(corpus)
    cases = list(SETS[corpus](data))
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


def _ask(
    case: Case, stores: Path | None
) -> Iterator[tuple[Question, Evidence, list[str], NDArray[np.bool_]]]:
    """Each question twice: with vectors, and as if there were none."""
    with imported(case, stores) as memory, memory._scope.reading() as tx:
        searcher = memory._searcher
        for question in case.questions:
            query, _ = searcher.read(tx, question.text)
            for each in [query] if query.vector is None else [query, replace(query, vector=None)]:
                if found := searcher.gather(tx, each, MessageFilter(), 10):
                    seen = Evidence(each, found, tx.group)
                    ids = found.message[seen.best_passage].tolist()
                    stored = messages.by_id(tx, ids)
                    texts = [
                        stored[id_].text[found.start[row] : found.stop[row]]
                        for id_, row in zip(ids, seen.best_passage, strict=True)
                    ]
                    yield (
                        question,
                        seen,
                        texts,
                        np.array([stored[id_].source_id in question.evidence for id_ in ids]),
                    )
