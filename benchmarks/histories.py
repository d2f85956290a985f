"""Facts and answers on labelled team histories.

    python -m benchmarks.histories FOLDER... [--errors]

A folder holds messages.jsonl, facts.jsonl, traps.jsonl and questions.jsonl. docs/facts.md gives the rules.
"""

import argparse
import re
from collections import Counter
from collections.abc import Callable, Iterable
from datetime import date, datetime
from pathlib import Path
from typing import Any

from benchmarks.corpora import json_lines
from reverie import Answer, Fact, Memory

PRESENT = "2026-07-01"
PREDICATES = {"owns", "assigned_to", "due", "blocks", "depends_on", "decided"}
DAYS_OF_SLACK = 3
EXTRA_WORDS, EXTRA_WORDS_IN_DECISION = 4, 20
LONGEST_ANSWER = 300
CITATIONS_READ = 5

Label = dict[str, Any]
Note = Callable[[str], None]


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def holds(text: str, names: Iterable[str], extra_words: float = float("inf")) -> bool:
    said = words(text)
    return any(
        f" {' '.join(name)} " in f" {' '.join(said)} " and len(said) - len(name) <= extra_words
        for name in map(words, names)
    )


def is_near(found: datetime | None, labelled: str | None) -> bool:
    if found is None or labelled is None:
        return found is labelled
    return abs((found.date() - date.fromisoformat(labelled)).days) <= DAYS_OF_SLACK


def matches(fact: Fact, label: Label) -> bool:
    extra = EXTRA_WORDS_IN_DECISION if fact.predicate == "decided" else EXTRA_WORDS
    return (
        fact.predicate == label["predicate"]
        and holds(fact.subject, label["subject"], EXTRA_WORDS)
        and holds(fact.object, label["object"], extra)
        and is_near(fact.valid_at, label["valid_from"])
    )


def score_facts(memory: Memory, folder: Path, note: Note) -> Counter[str]:
    unmatched = list(json_lines(folder / "facts.jsonl"))
    traps = {trap["id"] for trap in json_lines(folder / "traps.jsonl")}
    counts = Counter(labelled=len(unmatched))
    for fact in memory.facts(PRESENT, history=True):
        if fact.predicate not in PREDICATES:
            continue
        counts["found"] += 1
        cited = [citation.source_id for citation in fact.evidence]
        shown = f"{fact.subject} | {fact.predicate} | {fact.object} | {fact.valid_at:%Y-%m-%d} {cited}"
        if label := next((label for label in unmatched if matches(fact, label)), None):
            unmatched.remove(label)
            counts["true"] += 1
            if is_near(fact.invalid_at, label["valid_to"]):
                counts["ends right"] += 1
            else:
                note(
                    f"wrong end: {shown} ends {fact.invalid_at}, not {label['valid_to']} {label['evidence']}"
                )
        else:
            is_trap = not traps.isdisjoint(cited)
            counts["traps"] += is_trap
            note(f"{'trap' if is_trap else 'wrong'} fact: {shown}")
    for label in unmatched:
        sides = f"{label['subject'][0]} | {label['predicate']} | {label['object'][0]}"
        note(f"missed fact: {sides} | {label['valid_from']} {label['evidence']}")
    return counts


def judge(answer: Answer, label: Label) -> str:
    if label["kind"] == "unanswerable":
        return "refused" if answer.answer is None else "invented"
    if answer.answer is None:
        return "missed"
    is_right = (
        len(answer.answer) <= LONGEST_ANSWER
        and holds(answer.answer, label["answer"])
        and not holds(answer.answer, label["stale"])
        and any(citation.source_id in label["evidence"] for citation in answer.citations[:CITATIONS_READ])
    )
    return "right" if is_right else "wrong"


def score_answers(memory: Memory, folder: Path, note: Note) -> Counter[str]:
    counts: Counter[str] = Counter()
    for label in json_lines(folder / "questions.jsonl"):
        answer = memory.recall(label["question"], as_of=PRESENT)
        verdict = judge(answer, label)
        counts[verdict] += 1
        if verdict not in ("right", "refused"):
            cited = [citation.source_id for citation in answer.citations]
            wanted = f"{label['answer'][:1]} {label['evidence']}"
            note(f"{verdict} answer: {label['question']} {wanted} -> {answer.answer} {cited}")
    return counts


def report(name: str, counts: Counter[str]) -> str:
    def share(part: str, *whole: str) -> str:
        return f"{counts[part] / max(sum(counts[each] for each in whole), 1):.0%}"

    answers = (
        f"{verdict} {share(verdict, 'right', 'wrong', 'missed')}" for verdict in ("right", "wrong", "missed")
    )
    return (
        f"{name}: precision {share('true', 'found')}, recall {share('true', 'labelled')}, "
        f"ends {share('ends right', 'true')}, from traps {counts['traps']}; {', '.join(answers)}; "
        f"unanswerable missed {share('refused', 'refused', 'invented')}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--errors", action="store_true", help="list each mistake")
    arguments = parser.parse_args()
    note: Note = print if arguments.errors else lambda _: None
    for folder in arguments.folders:
        with Memory(":memory:") as memory:
            memory.import_path(folder / "messages.jsonl")
            memory.sleep()
            print(
                report(folder.name, score_facts(memory, folder, note) + score_answers(memory, folder, note))
            )


if __name__ == "__main__":
    main()
