"""Precision and recall of `observe`, on the parts of each set that the model was not trained on.

    python -m benchmarks.intents DATA_FOLDER

training/intents/corpora.py credits the publishers, and holds the splits and the mapping of labels.
"""

import argparse
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import numpy as np

from reverie.awake.observe import Intent, observe
from training.intents.corpora import Example, read_all

EPISODE_LENGTH = 20

# The baseline: the first intent with one of its obvious words in the text.
KEYWORDS = {
    Intent.DECISION: r"decided?|decision|agreed|approved|go(ing)? with|chose|settled",
    Intent.BLOCKER: r"block(ed|er|ing|s)|stuck|waiting (on|for)|can't|cannot|problem",
    Intent.STATUS_REQUEST: r"any (updates?|news|progress)|status|eta|where are we",
    Intent.ASSIGNMENT: r"please|(can|could) you|i'll|i will|assign\w*|action item",
    Intent.PROPOSAL: r"suggest\w*|propos\w+|what if|how about|we (should|could)|maybe",
    Intent.UPDATE: r"update|done|finished|shipped|deployed|fixed|completed|progress",
}


def by_keywords(text: str) -> Intent:
    found = (intent for intent, words in KEYWORDS.items() if re.search(rf"\b({words})\b", text.lower()))
    return next(found, Intent.OTHER)


def precision_recall(truth: Sequence[bool], found: Sequence[bool]) -> str:
    right = sum(is_true and is_found for is_true, is_found in zip(truth, found, strict=True))
    precision, recall = right / max(sum(found), 1), right / sum(truth)
    return f"{precision:.0%} / {recall:.0%} / {2 * right / (sum(truth) + sum(found)):.0%}"


def report(name: str, episodes: list[list[Example]]) -> None:
    """A lone message is judged by its intent. An episode can hold several, so it is judged by its tags."""
    observations = observe([[example.text for example in episode] for episode in episodes])
    observed = [
        {seen.intent} if len(episode) == 1 else set(seen.tags)
        for episode, seen in zip(episodes, observations, strict=True)
    ]
    labelled = [{example.intent for example in episode} for episode in episodes]
    baseline = [{by_keywords(example.text) for example in episode} for episode in episodes]
    for intent in Intent:
        truth = [intent in intents for intents in labelled]
        if any(truth) and (intent is not Intent.OTHER or len(episodes[0]) == 1):
            scores = [
                precision_recall(truth, [intent in each for each in run]) for run in (observed, baseline)
            ]
            print(f"| {name} | {intent} | {sum(truth)} of {len(truth)} | {' | '.join(scores)} |")


def meeting_episodes(utterances: list[Example]) -> Iterator[list[Example]]:
    for _, group in groupby(utterances, key=lambda example: example.meeting):
        meeting = list(group)
        for start in range(0, len(meeting) - EPISODE_LENGTH + 1, EPISODE_LENGTH):
            yield meeting[start : start + EPISODE_LENGTH]


def area_under_curve(scores: Sequence[float], truth: Sequence[bool]) -> float:
    """The chance that a true case outscores a false one."""
    values, is_true = np.array(scores), np.array(truth)
    return float(np.sign(values[is_true, None] - values[~is_true]).mean() + 1) / 2


def report_salience(episodes: list[list[Example]]) -> None:
    texts = [[example.text for example in episode] for episode in episodes]
    truth = [any(example.in_minutes for example in episode) for episode in episodes]
    salience = area_under_curve([seen.salience for seen in observe(texts)], truth)
    length = area_under_curve([sum(map(len, episode)) for episode in texts], truth)
    print(f"\nAMI episodes that a summary cites: AUC {salience:.2f} by salience, {length:.2f} by length")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the AMI, Enron and ConDec files")
    sets = read_all(parser.parse_args().folder)
    held_out = {name: [each for each in examples if each.held_out] for name, examples in sets.items()}
    print("| Set | Intent | Labelled | Reverie P / R / F1 | Keywords P / R / F1 |\n|---|---|---|---|---|")
    for name, examples in held_out.items():
        report(name, [[example] for example in examples])
    episodes = list(meeting_episodes(held_out["ami"]))
    report("ami episodes", episodes)
    report_salience(episodes)


if __name__ == "__main__":
    main()
