"""Scores the ranker on questions that its weights were not fitted on, and shows what each part is worth.

    python -m training.ranker.validate DATA_FOLDER [--stores FOLDER] [--sets NAME ...]

There are five folds. Each is scored through `Memory`, with weights fitted on the other four of every set.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from benchmarks.corpora import SETS, imported
from benchmarks.recall import MEASURES, Result, arguments, print_table, results
from reverie.recall.search import gather
from reverie.recall.search.rank import best_related, rank
from reverie.recall.search.weights import WEIGHTS
from training.ranker.examples import FOLDS, Example, folds
from training.ranker.fit import Weights, all_examples, fit, fit_ranking


def held_out_results(corpus: str, data: Path, stores: Path | None, fitted: list[Weights]) -> Iterator[Result]:
    for fold, case in folds(list(SETS[corpus](data))):
        with patch.dict(WEIGHTS, fitted[fold]):
            yield from results(corpus, case, stores)
            if corpus == "locomo":
                with (
                    imported(case, stores) as memory,
                    patch.object(gather, "_REACH", len(case.messages)),
                    patch.object(gather, "_SEEDS", len(case.messages)),
                ):
                    for question in filter(lambda asked: asked.evidence, case.questions):
                        found = [hit.source_id for hit in memory.search(question.text)]
                        value = MEASURES[corpus]["recall@10"](found, question.evidence)
                        yield "recall@10, every message scored", "Reverie", value


def print_ablation(known: Sequence[Example]) -> None:
    """Each family of signals is left out in turn, with its uses in shapes, and the rest are fitted again."""
    asked = [example for example in known if example.trial == "asked" and example.question.evidence]
    corpora = list(dict.fromkeys(example.corpus for example in asked))
    print(f"\n| Left out | {' | '.join(corpora)} |\n{'|---' * (1 + len(corpora))}|")
    for family in ("nothing", *dict.fromkeys(name.partition(":")[0] for name in WEIGHTS["ranking"])):
        values = defaultdict(list)
        for fold in range(FOLDS):
            weights = fit_ranking([example for example in asked if example.fold != fold], without=family)
            with patch.dict(WEIGHTS, ranking=weights):
                for example in asked:
                    if example.fold == fold and example.is_as_shipped:
                        values[example.corpus].append(_first_measure(example))
        print(
            f"| {family} | {' | '.join(f'{100 * mean(values[corpus]):.1f}' for corpus in corpora)} |",
            flush=True,
        )


def _first_measure(example: Example) -> float:
    best = best_related(example.seen, rank(example.seen), True, 10)
    return next(iter(MEASURES[example.corpus].values()))(
        [example.source_ids[row] for row in best], example.question.evidence
    )


def main() -> None:
    given = arguments(__doc__)
    known = all_examples(given.data, given.stores)
    fitted = [fit([example for example in known if example.fold != fold]) for fold in range(FOLDS)]
    print_table((corpus, held_out_results(corpus, given.data, given.stores, fitted)) for corpus in given.sets)
    print_ablation(known)


if __name__ == "__main__":
    main()
