"""Scores an exported tagger on the examples that training holds out."""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

import corpus
from corpus import Line, text_of

from reverie.language.terms import terms
from reverie.models.tagger import FILES, Frame, Tagger
from reverie.sleep.extract.moves import is_confident

# An act with its arguments, each as a role and its terms. Where the signal starts and ends does not matter.
Reading = tuple[str, frozenset[tuple[str, str]]]


def labelled(line: Line) -> Counter[Reading]:
    return Counter(
        _reading(
            signal.act,
            [(part.role, part.text) for part in line if part.role and signal.frames in part.frames],
        )
        for signal in line
        if signal.act
    )


def found(text: str, frames: list[Frame]) -> Counter[Reading]:
    return Counter(
        _reading(
            frame.act, [(role, text[slice(*at)]) for role, ranges in frame.roles.items() for at in ranges]
        )
        for frame in frames
    )


def _reading(act: str, arguments: list[tuple[str, str]]) -> Reading:
    return act, frozenset((role, " ".join(terms(text))) for role, text in arguments)


def report(name: str, lines: list[Line], read: list[list[Frame]], *, errors: bool) -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for line, frames in zip(lines, read, strict=True):
        wanted, given = labelled(line), found(text_of(line), frames)
        acts = [Counter(act for act, _ in readings.elements()) for readings in (wanted, given)]
        for level, (gold, own) in {"acts": acts, "frames": (wanted, given)}.items():
            counts[level].update(wanted=gold.total(), given=own.total(), right=(gold & own).total())
        if errors and wanted != given:
            print(repr(text_of(line)))
            for sign, readings in (("-", wanted - given), ("+", given - wanted)):
                for act, arguments in readings:
                    print(f"    {sign} {act}", *(f"[{role} {text}]" for role, text in sorted(arguments)))
    for level, count in counts.items():
        precision, recall = count["right"] / count["given"], count["right"] / count["wanted"]
        print(f"{len(lines)} {name}, {level}: precision {precision:.1%}, recall {recall:.1%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, default=FILES)
    parser.add_argument("--errors", action="store_true", help="list each line that is read otherwise")
    arguments = parser.parse_args()
    tagger = Tagger(arguments.model)
    messages, questions = (corpus.examples(questions=kind, held_out=True) for kind in (False, True))
    read = tagger.read_messages([text_of(line) for line in messages])
    report(
        "messages", messages, [list(filter(is_confident, frames)) for frames in read], errors=arguments.errors
    )
    report(
        "questions",
        questions,
        [tagger.read_question(text_of(line)) for line in questions],
        errors=arguments.errors,
    )


if __name__ == "__main__":
    main()
