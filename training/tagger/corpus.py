"""The lines that the tagger and its gate learn from."""

import gzip
import json
import random
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import markup
from markup import Piece

from reverie.models.tagger import Tagger
from reverie.sleep.extract import gate

Line = list[Piece]

EXAMPLES = Path(__file__).with_name("examples")
# Public chat is unlabelled. These acts are common in it, and make no fact by themselves.
UNJUDGED = ("yes", "no", "issue", "done")
# Chat that says these things mostly means them. As negatives, such lines would unteach the plainest wordings.
_PLAINLY_SAID = re.compile(
    r"(?i)\b(?:decid|decision|agreed|chose|due\b|deadline|scheduled|responsible|in charge|maintain|assigned"
    r"|(?:is|are|'s|'m|am) working on|going with|we(?:.ll| will) use|blocked (?:by|on)"
    r"|i(?:.ll| will) (?:write|fix|update|add|make|do|take|work|create|build|set|handle|review))"
)
_PSEUDONYM = re.compile(r"user[0-9a-f]{6}")


def text_of(line: Line) -> str:
    return "".join(piece.text for piece in line)


def examples(*, questions: bool, held_out: bool = False, files: Iterable[Path] = ()) -> list[Line]:
    """Of all files, unless some are given. One line in twenty is held out, by a hash of its text."""
    files = [
        file for file in files or sorted(EXAMPLES.glob("*.txt")) if markup.is_questions(file) == questions
    ]
    lines = [line for file in files for line in markup.read(file)]
    return [line for line in lines if (zlib.crc32(text_of(line).encode()) % 20 == 0) == held_out]


def chatter(path: Path, shortest: int = 5) -> list[str]:
    """Public help-channel messages, which seldom hold work facts. The file's last third is left for audits.

    Lines under `shortest` words are left out, since "I'll do it" reads the same there as at work.
    Pseudonyms become names, or they would give the source away.
    """
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in lines]
    pieces = [piece for line in examples(questions=False) for piece in line]
    names = sorted({piece.text for piece in pieces if piece.role == "who" and piece.text.istitle()})
    rng = random.Random(0)
    return [
        _PSEUDONYM.sub(lambda _: rng.choice(names).lstrip("@"), text)
        for text in dict.fromkeys(texts[: len(texts) * 2 // 3])
        if len(text.split()) >= shortest and len(text) < 240 and not _PLAINLY_SAID.search(text)
    ]


def mistaken(texts: list[str]) -> Iterator[str]:
    """Those that pass the shipped gate and of which the shipped tagger might make a fact.

    A frame without arguments is let be: "I'll work on it" is a commitment in a help channel too.
    """
    strengths = gate.cue_strengths(texts)
    cued = [text for text, strength in zip(texts, strengths, strict=True) if strength >= gate.STRICT]
    read = (Tagger.load().read_messages([text])[0] for text in cued)  # one at a time keeps to one core
    return (
        text
        for text, frames in zip(cued, read, strict=True)
        if any(frame.roles and frame.act not in UNJUDGED for frame in frames)
    )
