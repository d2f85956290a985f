"""Fits the gate, and reports what it lets through. See README.md."""

import argparse
import random
from pathlib import Path

import corpus
from augment import Augmenter
from corpus import Line, text_of

from reverie.language.passages import sentences
from reverie.sleep.extract import gate
from training.ngram_fit import fit

VARIANTS = 4
CHATTER_LINES, CHATTER_WEIGHT = 100_000, 0.25
# The gate reaches these through the acts that they answer or explain.
REACHED_BY_CONTEXT = (None, "yes", "no", "issue")


def cued_sentences(line: Line) -> list[str]:
    text, signals, position = text_of(line), [], 0
    for piece in line:
        if piece.act not in REACHED_BY_CONTEXT:
            signals.append(position)
        position += len(piece.text)
    return [
        text[start:end] for start, end in sentences(text) if any(start <= signal < end for signal in signals)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chat", type=Path, help="public chat as gzipped JSON Lines, for negative examples")
    rng = random.Random(0)
    chatter = corpus.chatter(parser.parse_args().chat, shortest=1)
    rng.shuffle(chatter)
    lines = corpus.examples(questions=False)
    augmenter = Augmenter(lines, [], rng)
    cues = [cue for line in lines for _ in range(VARIANTS) for cue in cued_sentences(augmenter.message(line))]
    rest = [text[start:end] for text in chatter[:CHATTER_LINES] for start, end in sentences(text)]
    labels = [gate.CUE] * len(cues) + ["chatter"] * len(rest)
    weights = [1 / VARIANTS] * len(cues) + [CHATTER_WEIGHT] * len(rest)
    fit(cues + rest, labels, weights, min_count=1.2, max_pairs=40_000, flexibility=10).save(gate.MODEL)

    held_out = [
        text_of(line) for line in corpus.examples(questions=False, held_out=True) if cued_sentences(line)
    ]
    wanted, unwanted = gate.cue_strengths(held_out), gate.cue_strengths(chatter[CHATTER_LINES:])
    for threshold in (gate.LENIENT, gate.STRICT):
        print(
            f"at {threshold}: passes {(wanted >= threshold).mean():.1%} of {len(wanted)} held-out cues,",
            f"and {(unwanted >= threshold).mean():.1%} of {len(unwanted)} unseen chat lines",
        )


if __name__ == "__main__":
    main()
