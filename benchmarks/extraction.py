"""What extraction costs, what its gate loses, and a sample of its facts to read against their quotes.

    python -m benchmarks.extraction PATH... [--lines FIRST COUNT] [--time] [--gate] [--sample N]

A path is anything that Reverie imports. docs/extraction.md gives the figures.
"""

import argparse
import gzip
import random
import tempfile
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from unittest.mock import patch

from benchmarks.histories import PREDICATES
from reverie import Fact, Memory
from reverie.sleep.extract import gate


def sliced(path: Path, lines: tuple[int, int] | None, scratch: Path) -> Path:
    if not lines or not path.name.endswith(".jsonl.gz"):
        return path
    first, count = lines
    part = scratch / path.stem
    with gzip.open(path) as whole:
        part.write_bytes(b"".join(islice(whole, first, first + count)))
    return part


def processor_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def facts_of(path: Path, *, timed: bool = False) -> list[Fact]:
    with Memory(":memory:") as memory:
        memory.import_path(path, embed=False)
        if timed:
            embedding, sleeping = processor_seconds(memory.embed), processor_seconds(memory.sleep)
            print(f"{path.name}: sleep {sleeping:.1f} s, embedding {embedding:.1f} s of processor time")
        else:
            memory.sleep()
        return [fact for fact in memory.facts(history=True) if fact.predicate in PREDICATES]


def report_gate(path: Path, facts: list[Fact]) -> None:
    """The gate's recall is the share of the facts found by tagging every message that it leaves."""
    with patch.multiple(gate, LENIENT=0, STRICT=0):
        ungated = {identity(fact) for fact in facts_of(path)}
    kept = ungated & {identity(fact) for fact in facts}
    print(f"{path.name}: the gate keeps {len(kept)} of {len(ungated)} facts")


def identity(fact: Fact) -> tuple[object, ...]:
    return fact.subject, fact.predicate, fact.object, fact.valid_at


def show(number: int, fact: Fact) -> None:
    print(f"{number}. {fact.subject} | {fact.predicate} | {fact.object}")
    for citation in fact.evidence:
        print(f"     {citation.author}: {citation.quote}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", type=Path, nargs="+")
    parser.add_argument(
        "--lines", type=int, nargs=2, metavar=("FIRST", "COUNT"), help="read only these lines of a .jsonl.gz"
    )
    parser.add_argument("--time", action="store_true", help="also embed, to compare sleep with it")
    parser.add_argument("--gate", action="store_true", help="also tag every message, for the gate's recall")
    parser.add_argument("--sample", type=int, default=0, help="print this many facts, drawn from all paths")
    arguments = parser.parse_args()
    found = []
    with tempfile.TemporaryDirectory() as scratch:
        for given in arguments.paths:
            path = sliced(given, arguments.lines, Path(scratch))
            found += (facts := facts_of(path, timed=arguments.time))
            print(f"{path.name}: {len(facts)} facts")
            if arguments.gate:
                report_gate(path, facts)
    for number, fact in enumerate(random.Random(0).sample(found, min(arguments.sample, len(found))), 1):
        show(number, fact)


if __name__ == "__main__":
    main()
