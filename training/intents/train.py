"""Fits the intent model and writes it into the package. corpora.py names and credits the data.

PYTHONPATH=src python -m training.intents.train DATA_FOLDER
"""

import argparse
from pathlib import Path

from reverie.awake.observe import WEIGHTS, Intent
from reverie.language.ngrams import NgramModel
from training.intents.corpora import Example, read_all, tagged
from training.ngram_fit import fit

# Chat is what Reverie reads, and the only set labelled with its own intents, so a line of it counts most.
_SET_WEIGHTS = {"chat": 1.0, "tagged": 0.2, "ami": 0.02, "enron": 0.1, "condec": 0.15}
_AMI_BOOSTS = {Intent.DECISION: 3.0, Intent.ASSIGNMENT: 5.0, Intent.PROPOSAL: 1.5}


def train(sets: dict[str, list[Example]]) -> NgramModel:
    weighted = [
        (example.text, example.intent.value, _weight(name, example), None if name == "chat" else name)
        for name, examples in sets.items()
        for example in examples
        # AMI's problems are mostly open design questions, which block nobody.
        if not example.held_out and (name, example.intent) != ("ami", Intent.BLOCKER)
    ]
    texts, labels, weights, borrowed_from = zip(*weighted, strict=True)
    return fit(texts, labels, weights, borrowed_from=borrowed_from, min_count=0.3, flexibility=15)


def _weight(name: str, example: Example) -> float:
    return _SET_WEIGHTS[name] * (_AMI_BOOSTS.get(example.intent, 1.0) if name == "ami" else 1.0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the AMI, Enron and ConDec files")
    model = train({**read_all(parser.parse_args().folder), "tagged": list(tagged())})
    model.save(WEIGHTS)
    print(f"{model.vocabulary.size} words, {len(model.pairs)} pairs, {WEIGHTS.stat().st_size // 1024} KB")


if __name__ == "__main__":
    main()
