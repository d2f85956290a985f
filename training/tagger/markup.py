"""Reads the example files' markup. Run it on some files to check them and count their acts."""

import re
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

MESSAGE_ACTS = {
    "take": "asset task aka date",
    "hold": "who asset task aka date",
    "drop": "who asset task date",
    "ask": "who asset task aka",
    "whose": "asset task",
    "issue": "task aka",
    "yes": "why",
    "no": "",
    "due": "task date",
    "done": "task",
    "block": "task by",
    "unblock": "task by",
    "need": "asset on",
    "unneed": "asset on",
    "decide": "who choice why old",
    "undo": "who old why",
    "propose": "choice why",
    "pick": "choice",
}
QUESTION_ACTS = dict.fromkeys(
    ("holder", "deadline", "blocker", "blocked", "needs", "users", "status", "decision", "reason", "decider"),
    "what",
) | {"work": "who"}

_PIECE = re.compile(r"([\[{])([a-z]+)(\d*) ((?:\\.|[^\[\]{}\\])+)[\]}]|((?:\\.|[^\[\]{}\\])+)")


@dataclass(frozen=True)
class Piece:
    """A stretch of a line: plain, an act's signal, or an argument of the numbered frames."""

    text: str
    act: str | None = None
    role: str | None = None
    frames: str = ""


def parse(line: str, acts: dict[str, str]) -> list[Piece]:
    pieces, position = [], 0
    while position < len(line):
        if not (match := _PIECE.match(line, position)):
            raise ValueError(f"broken mark at column {position + 1}")
        bracket, label, frames, marked, plain = match.groups()
        text = re.sub(r"\\(.)", lambda escape: "\n" if escape[1] == "n" else escape[1], marked or plain)
        act, role = (label, None) if bracket == "{" else (None, label)
        pieces.append(Piece(text, act, role, (frames or "1") if bracket else ""))
        position = match.end()
    _check(pieces, acts)
    return pieces


def _check(pieces: list[Piece], acts: dict[str, str]) -> None:
    signals = [piece for piece in pieces if piece.act]
    act_of = {piece.frames: piece.act for piece in signals}
    if len(act_of) != len(signals) or any(len(frame) > 1 for frame in act_of):
        raise ValueError("each act needs a frame number of its own")
    if unknown := set(act_of.values()) - acts.keys():
        raise ValueError(f"unknown act {unknown}")
    for piece in pieces:
        for frame in piece.frames if piece.role else "":
            if piece.role not in acts.get(act_of.get(frame), "").split():
                raise ValueError(f"role {piece.role} does not fit frame {frame} ({act_of.get(frame)})")


def is_questions(path: Path) -> bool:
    return path.name.startswith("questions")


def read(path: Path) -> list[list[Piece]]:
    acts = QUESTION_ACTS if is_questions(path) else MESSAGE_ACTS
    examples, faults = [], []
    for number, line in enumerate(path.read_text("utf-8").split("\n"), 1):
        if line.strip() and not line.startswith("#"):
            try:
                examples.append(parse(line, acts))
            except ValueError as fault:
                faults.append(f"{path}:{number}: {fault}")
    if faults:
        raise SystemExit("\n".join(faults))
    return examples


if __name__ == "__main__":
    lines = [example for name in sys.argv[1:] for example in read(Path(name))]
    counts = Counter(act for line in lines for act in [piece.act for piece in line if piece.act] or ["none"])
    print(len(lines), "lines:", dict(counts.most_common()))
