"""Compares Reverie with mem0, mempalace and synaptic-memory: prints a table and draws the README's chart.

    python -m benchmarks.peers DATA_FOLDER --work FOLDER --recall AT_5 AT_10

Reverie's shipped weights were fitted on these LoCoMo conversations, so its recall is not measured here.
Give the cross-validated figures that `training.ranker.validate` prints.
"""

import argparse
import sys
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.corpora import chat_volume, locomo, questions_in
from benchmarks.peers import measures, systems
from benchmarks.peers.report import MESSAGES, Figures, draw, table

_QUESTIONS = 100


def compare(data: Path, work: Path, scratch: Path, our_recall: list[float]) -> tuple[list[Figures], str]:
    """Each system's figures, Reverie's first, and a sentence on what only Reverie is measured on."""
    reverie, peers = systems.reverie(work), systems.peers(work)
    everyone = [reverie, *peers]
    cases, lines = list(locomo(data)), list(islice(chat_volume(data), MESSAGES))
    recall, stores = {reverie: our_recall}, {reverie: scratch / "large"}
    for system in everyone:
        _say(f"Preparing {system.name}")
        system.install()
        if system in peers:
            recall[system] = measures.recall(system, cases)
            stores[system] = measures.filled(system, f"chat-{MESSAGES}", lines)
    _say("Timing imports")
    rates = measures.import_rates(everyone, lines, scratch / "imports")
    by_keyword = measures.keyword_import_rate(reverie, lines, scratch / "keywords")
    with_vectors, bare = measures.fill_beside_encoder(reverie, lines, stores[reverie])
    _say("Timing searches")
    searches = measures.search_seconds(stores, questions_in(lines, _QUESTIONS + 1))
    _say("Timing cold starts")
    cold = measures.cold_starts(reverie, peers, cases[0], scratch / "cold")
    figures = [
        Figures(
            system.name,
            *recall[system],
            *1000 * np.percentile(searches[system], [50, 95]),
            rates[system],
            cold[system],
            system.megabytes(),
        )
        for system in everyone
    ]
    return figures, (
        f"In files of thousands, Reverie imports {with_vectors:,.0f} messages a second where its bare "
        f"encoder does {bare:,.0f}.\nWith vectors left for later, it imports {by_keyword:,.0f} a second."
    )


def _say(step: str) -> None:
    print(f"{step}...", file=sys.stderr, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="holds locomo/ and chat-volume/")
    parser.add_argument("--work", type=Path, required=True, help="keeps the peers' environments and stores")
    parser.add_argument(
        "--recall",
        type=float,
        nargs=2,
        required=True,
        metavar=("AT_5", "AT_10"),
        help="Reverie's, in percent",
    )
    parser.add_argument("--chart", type=Path, default=systems.ROOT / "docs/images/peers.svg")
    given = parser.parse_args()
    (work := given.work.resolve()).mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=work) as scratch:
        figures, remark = compare(given.data, work, Path(scratch), given.recall)
    print(table(figures), remark, sep="\n\n")
    draw(figures, given.chart)


if __name__ == "__main__":
    main()
