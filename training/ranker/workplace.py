"""Reads workplace.txt: team chat, with questions that it nearly answers, which the public sets lack."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.corpora import Case, Question


def workplace(_: Path) -> Iterator[Case]:
    messages, questions = [], []
    blocks = Path(__file__).with_suffix(".txt").read_text("utf-8").strip().split("\n\n")[1:]
    for day, block in enumerate(blocks):
        heading, *lines = block.splitlines()
        kind, channel = heading.split()
        for minute, line in enumerate(lines):
            if line[0] in "?!":
                questions.append(
                    Question(line[2:], frozenset([messages[-1]["id"]] if line[0] == "?" else []))
                )
                continue
            author, text = line.split(": ", 1)
            at = datetime(2026, 1, 5, 9, tzinfo=UTC) + timedelta(days=day, minutes=minute)
            place = {
                "id": f"{day}.{minute}",
                "channel": channel,
                "thread": str(day) if kind == "==" else None,
            }
            messages.append({**place, "author": author, "at": at.isoformat(), "text": text})
    yield Case("workplace", messages, questions)
