"""How well `Memory.search` finds labelled evidence, beside three baselines, and when `Memory.recall` misses.

    python -m benchmarks.recall DATA_FOLDER [--stores FOLDER] [--sets NAME ...]

The shipped weights were fitted on most of these sets. `training.ranker.validate` runs the same measures
with weights that have not seen the questions, and its figures are the ones that the docs give.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from statistics import mean

from benchmarks.baselines import Baselines
from benchmarks.corpora import SETS, Case, imported
from reverie import Memory
from reverie.language.tokens import tokens_at_most

Measure = Callable[[list[str], frozenset[str]], float]
Result = tuple[str, str, float]  # a measure, a system, and one question's value

CONTEXT_TOKENS = 1_000
_LIMIT = 10


def recall_at(count: int, found: list[str], evidence: frozenset[str]) -> float:
    return len(evidence.intersection(found[:count])) / len(evidence)


def precision_at_10(found: list[str], evidence: frozenset[str]) -> float:
    return len(evidence.intersection(found[:10])) / 10


def reciprocal_rank(found: list[str], evidence: frozenset[str]) -> float:
    return next((1 / place for place, key in enumerate(found[:10], 1) if key in evidence), 0)


_RECALL: dict[str, Measure] = {"recall@5": partial(recall_at, 5), "recall@10": partial(recall_at, 10)}
_MRR: dict[str, Measure] = {"MRR@10": reciprocal_rank}
MEASURES = defaultdict(lambda: _RECALL, qmsum={"precision@10": precision_at_10}, korean=_MRR, own_words=_MRR)


def results(corpus: str, case: Case, stores: Path | None) -> Iterator[Result]:
    baselines = Baselines(case)
    with imported(case, stores) as memory, imported(case, stores, embed=False) as keyword_only:
        for question in case.questions:
            if question.evidence:
                rankings = baselines.rankings(question.text)
                for system, store in (("Reverie", memory), ("No vectors", keyword_only)):
                    rankings[system] = [hit.source_id for hit in store.search(question.text, _LIMIT)]
                for name, measure in MEASURES[corpus].items():
                    yield from (
                        (name, system, measure(found, question.evidence))
                        for system, found in rankings.items()
                    )
        if corpus == "locomo":
            yield from _answers(memory, case)


def _answers(memory: Memory, case: Case) -> Iterator[Result]:
    memory.sleep()
    for question in case.questions:
        answer = memory.recall(question.text, learn=False)
        if not question.evidence:
            yield "unanswerable, missed", "Reverie", answer.answer is None
            continue
        yield "answerable, refused", "Reverie", answer.answer is None
        if answer.citations:
            yield "answers that quote evidence", "Reverie", answer.citations[0].source_id in question.evidence
        within = _hits_within_budget(memory, question.text)
        yield (
            f"recall in {CONTEXT_TOKENS:,} tokens of hits",
            "Reverie",
            recall_at(len(within), within, question.evidence),
        )
        packed = [citation.source_id for citation in memory.context(question.text, CONTEXT_TOKENS).citations]
        yield (
            f"recall in `context(budget={CONTEXT_TOKENS})`",
            "Reverie",
            recall_at(len(packed), packed, question.evidence),
        )


def _hits_within_budget(memory: Memory, question: str) -> list[str]:
    kept, spent = [], 0
    for hit in memory.search(question, 40):
        spent += tokens_at_most(f"{hit.at:%Y-%m-%d} {hit.author}: {hit.quote}\n")
        if spent > CONTEXT_TOKENS:
            break
        kept.append(hit.source_id)
    return kept


def print_table(by_corpus: Iterable[tuple[str, Iterable[Result]]]) -> None:
    systems = ("Reverie", "No vectors", "BM25", "Cosine", "Hybrid")
    print(f"| Set | Measure | Questions | {' | '.join(systems)} |\n{'|---' * (3 + len(systems))}|")
    for corpus, found in by_corpus:
        values = defaultdict(lambda: defaultdict(list))
        for name, system, value in found:
            values[name][system].append(value)
        for name, row in values.items():
            cells = (f"{100 * mean(row[system]):.1f}" if row[system] else "" for system in systems)
            print(f"| {corpus} | {name} | {len(row['Reverie'])} | {' | '.join(cells)} |", flush=True)


def arguments(description: str | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="holds a folder for each set")
    parser.add_argument("--stores", type=Path, help="keeps the embedded stores between runs")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS), help="which sets to score")
    return parser.parse_args()


def main() -> None:
    given = arguments(__doc__)
    print_table(
        (corpus, (each for case in SETS[corpus](given.data) for each in results(corpus, case, given.stores)))
        for corpus in given.sets
    )


if __name__ == "__main__":
    main()
