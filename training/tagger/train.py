"""Fine-tunes the tagger and exports it. See README.md."""

import argparse
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, islice
from pathlib import Path

import corpus
import torch
from augment import Augmenter
from corpus import Line, text_of
from export import export
from markup import Piece
from network import ACTS, ROLES, Network, base_file
from restore import restore
from torch import Tensor

from reverie.models.tagger import FILES, Tokens, Vocabulary, split_words

BATCH_TOKENS, MINED_LINES = 512, 2500
ENCODER_RATE, HEAD_RATE, RATE_DECAY_PER_LAYER = 2e-4, 1.5e-3, 0.85
NUMBERS = {act: number for number, act in enumerate(ACTS, 1)}
UNJUDGED = [NUMBERS[act] for act in corpus.UNJUDGED]


@dataclass
class Target:
    """A frame: its act, the words of its signal, and every word's role tag."""

    act: int
    signal: list[int]
    tags: list[int]


@dataclass
class Sample:
    tokens: Tokens
    targets: list[Target]
    is_question: bool = False
    is_chatter: bool = False


def sample(line: Line, vocabulary: Vocabulary, **kind: bool) -> Sample:
    text = text_of(line)
    words = split_words(text)
    ends = accumulate(len(piece.text) for piece in line)
    covered = [
        (
            piece,
            [index for index, word in enumerate(words) if word[0] < end and word[1] > end - len(piece.text)],
        )
        for piece, end in zip(line, ends, strict=True)
    ]
    targets = []
    for signal, signal_words in covered:
        if signal.act and signal_words:
            tags = [0] * len(words)
            for piece, indexes in covered:
                for index in indexes if piece.role and signal.frames in piece.frames else []:
                    tags[index] = 2 * ROLES.index(piece.role) + 1 + (index != indexes[0])
            targets.append(Target(NUMBERS[signal.act], signal_words, tags))
    return Sample(vocabulary.tokens(text, words), targets, **kind)


def batches(samples: list[Sample], rng: random.Random) -> list[list[Sample]]:
    """Samples of about one length go together, so that little is padding."""
    found: list[list[Sample]] = [[]]
    for one in sorted(samples, key=lambda one: (len(one.tokens.ids), rng.random())):
        if len(one.tokens.ids) * (len(found[-1]) + 1) > BATCH_TOKENS or len(found[-1]) == 48:
            found.append([])
        found[-1].append(one)
    rng.shuffle(found)
    return found


def padded(rows: list[list[int]], filler: int = 0, width: int = 0) -> Tensor:
    width = width or max(map(len, rows))
    return torch.tensor([row + [filler] * (width - len(row)) for row in rows])


def loss(network: Network, batch: list[Sample], rng: random.Random) -> Tensor:
    ids, shapes, firsts = (padded(list(rows)) for rows in zip(*(one.tokens for one in batch), strict=True))
    is_question = torch.tensor([[int(one.is_question)] for one in batch])
    words = network.read(ids, shapes, firsts, is_question)
    acts = network.heads.acts(words, is_question)
    total = act_loss(acts, batch, (firsts > 0).float())
    if frames := [(row, target) for row, one in enumerate(batch) for target in one.targets]:
        tags = network.heads.tags(
            words[[row for row, _ in frames]],
            torch.tensor([rng.choice(target.signal) for _, target in frames]),
            torch.tensor([len(target.tags) for _, target in frames]),
        )
        wanted = padded([target.tags for _, target in frames], -100, words.shape[1])
        total += torch.nn.functional.nll_loss(tags.transpose(1, 2), wanted, reduction="sum")
    return total / BATCH_TOKENS


def act_loss(acts: Tensor, batch: list[Sample], weights: Tensor) -> Tensor:
    """Where a signal ends is a matter of taste: its best word counts most, and its neighbours may join it."""
    accepted = torch.zeros_like(acts, dtype=torch.bool)
    accepted[:, :, 0] = True
    total = torch.zeros(())
    for row, one in enumerate(batch):
        if one.is_chatter:
            accepted[row, :, UNJUDGED] = True
        for target in one.targets:
            for word in (target.signal[0] - 1, target.signal[-1] + 1):
                if 0 <= word < len(target.tags) and not target.tags[word]:
                    accepted[row, word, target.act] = True
            weights[row, target.signal] = 0
            scores = acts[row, target.signal, target.act]
            total = total - scores.max() - scores.mean()
    return total - (acts.masked_fill(~accepted, -1e4).logsumexp(-1) * weights).sum()


def optimiser(network: Network) -> torch.optim.Optimizer:
    rates = [(network.heads, HEAD_RATE), (network.shapes, ENCODER_RATE), (network.kinds, ENCODER_RATE)]
    rates += [
        (layer, ENCODER_RATE * RATE_DECAY_PER_LAYER**depth)
        for depth, layer in enumerate(network.layers[::-1])
    ]
    groups = [{"params": part.parameters(), "lr": rate, "peak": rate} for part, rate in rates]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)


def epochs(arguments: argparse.Namespace, rng: random.Random) -> Iterator[list[Sample]]:
    vocabulary = Vocabulary(base_file("tokenizer.json"))
    messages, questions = corpus.examples(questions=False), corpus.examples(questions=True)
    augmenter = Augmenter(messages, questions, rng)
    chatter = corpus.chatter(arguments.chat)
    rng.shuffle(chatter)
    mistaken = list(islice(corpus.mistaken(chatter), MINED_LINES)) if arguments.mine else chatter
    new = corpus.examples(questions=False, files=arguments.new) if arguments.new else []
    for _ in range(arguments.epochs):
        said = new + rng.sample(messages, len(messages) // 2) if new else messages
        negatives = rng.sample(chatter, len(said) // 20) + rng.choices(mistaken, k=len(said) // 4)
        asked = rng.sample(questions, min(len(questions) * 2 // 3, len(said) // 8))
        yield [
            *(sample(augmenter.message(line), vocabulary) for line in said),
            *(sample(augmenter.fragment(), vocabulary) for _ in range(len(said) // 40)),
            *(sample(augmenter.question(line), vocabulary, is_question=True) for line in asked),
            *(sample(augmenter.retype([Piece(text)]), vocabulary, is_chatter=True) for text in negatives),
        ]


def blend(network: Network, folder: Path, share: float) -> None:
    """Moves the weights back towards an earlier model's, to keep what further training wears away."""
    restore(other := Network(), folder)
    earlier = other.state_dict()
    network.load_state_dict(
        {name: now.lerp(earlier[name], share) for name, now in network.state_dict().items()}
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chat", type=Path, help="public chat as gzipped JSON Lines, for negative examples")
    parser.add_argument(
        "checkpoint", type=Path, help="saved after each epoch; training goes on from it if it exists"
    )
    parser.add_argument("--epochs", type=int, default=12)
    parser.add_argument("--rate", type=float, default=1, help="multiplies the learning rates")
    parser.add_argument(
        "--mine", action="store_true", help="favour chat that the shipped tagger finds acts in"
    )
    parser.add_argument(
        "--shipped", action="store_true", help="without a checkpoint, go on from the shipped tagger"
    )
    parser.add_argument(
        "--new", type=Path, nargs="+", help="an epoch is these example files, and half of all the lines"
    )
    parser.add_argument("--frozen", type=int, default=0, help="leave this many lower layers as they are")
    parser.add_argument("--blend", type=float, default=0, help="the share of --earlier in the export")
    parser.add_argument("--earlier", type=Path, default=FILES, help="the folder of an exported model")
    parser.add_argument("--out", type=Path, default=FILES)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    torch.set_num_threads(arguments.threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(arguments.seed)
    rng = random.Random(arguments.seed)
    network = Network().train()
    if arguments.checkpoint.exists():
        network.load_state_dict(torch.load(arguments.checkpoint))
    elif arguments.shipped:
        restore(network, FILES)
    if arguments.frozen:
        for part in (network.shapes, network.kinds, network.norm, *network.layers[: arguments.frozen]):
            part.requires_grad_(False)
    adam = optimiser(network)
    for epoch, samples in enumerate(epochs(arguments, rng)):
        started, total, steps = time.monotonic(), 0.0, batches(samples, rng)
        for step, batch in enumerate(steps):
            progress = (epoch + step / len(steps)) / arguments.epochs
            for group in adam.param_groups:
                group["lr"] = group["peak"] * arguments.rate * min(progress / 0.04, 1 - progress)
            cost = loss(network, batch, rng)
            adam.zero_grad()
            cost.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            adam.step()
            total += cost.item()
        print(
            f"epoch {epoch + 1}: loss {total / len(steps):.4f}, {time.monotonic() - started:.0f} s",
            flush=True,
        )
        torch.save(network.state_dict(), arguments.checkpoint)
    if arguments.blend:
        blend(network, arguments.earlier, arguments.blend)
    export(network, arguments.out)


if __name__ == "__main__":
    main()
