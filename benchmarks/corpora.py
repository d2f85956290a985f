"""Reads the public retrieval sets, in their upstream formats, as messages and labelled questions.

docs/benchmarks.md says where each set comes from and who labelled it.
"""

import gzip
import json
import random
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from reverie import Memory

Line = dict[str, Any]  # of Reverie's JSON Lines

_CHAT_MESSAGES, _CHAT_STORES, _CHAT_QUESTIONS = 3_000, 5, 120
_IDENTIFIER = re.compile(r"\b(?=[\w.-]{6,30}\b)[A-Za-z]\w*(?:[-_.]\w+)+\b")


class Question(NamedTuple):
    text: str
    evidence: frozenset[str]  # the ids of the messages that answer it; none if it is unanswerable
    kind: str = ""
    answer: str = ""


class Case(NamedTuple):
    """What goes into one store, and what is asked of it."""

    name: str
    messages: list[Line]
    questions: list[Question]


def locomo(folder: Path) -> Iterator[Case]:
    for sample in _json(next((folder / "locomo").glob("*.json"))):
        talk = sample["conversation"]
        messages = [
            {
                "id": turn["dia_id"],
                "thread": session,
                "author": turn["speaker"],
                "at": _moment(talk[f"{session}_date_time"], "%I:%M %p on %d %B, %Y"),
                "text": f"{turn['text']} {turn.get('blip_caption', '')}".strip(),
            }
            for session in talk
            if re.fullmatch(r"session_\d+", session)
            for turn in talk[session]
        ]
        questions = []
        for asked in sample["qa"]:
            evidence = frozenset(re.findall(r"D\d+:\d+", " ".join(asked["evidence"])))
            if asked["category"] == 5:
                questions.append(Question(asked["question"], frozenset(), "5"))
            elif evidence:
                questions.append(
                    Question(asked["question"], evidence, str(asked["category"]), str(asked["answer"]))
                )
        yield Case(sample["sample_id"], messages, questions)


def longmemeval(folder: Path) -> Iterator[Case]:
    for sample in _json(next((folder / "longmemeval").glob("*.json*"))):
        messages, evidence = [], set()
        sessions = zip(sample["haystack_dates"], sample["haystack_sessions"], strict=True)
        for number, (date, session) in enumerate(sessions):
            at = _moment(date, "%Y/%m/%d (%a) %H:%M")
            for place, turn in enumerate(session):
                key = f"{number}:{place}"
                messages.append(
                    {
                        "id": key,
                        "thread": str(number),
                        "author": turn["role"],
                        "at": at,
                        "text": turn["content"],
                    }
                )
                if turn.get("has_answer"):
                    evidence.add(key)
        if evidence:
            asked = Question(
                sample["question"], frozenset(evidence), sample["question_type"], str(sample["answer"])
            )
            yield Case(sample["question_id"], messages, [asked])


def qmsum(folder: Path) -> Iterator[Case]:
    for path in sorted((folder / "qmsum").glob("*.json")):
        meeting = _json(path)
        messages = [
            {"id": str(place), "author": turn["speaker"], "text": turn["content"]}
            for place, turn in enumerate(meeting["meeting_transcripts"])
        ]
        questions = [
            Question(
                asked["query"],
                frozenset(
                    str(place)
                    for first, last in asked["relevant_text_span"]
                    for place in range(int(first), int(last) + 1)
                ),
            )
            for asked in meeting["specific_query_list"]
        ]
        yield Case(path.stem, messages, questions)


def korean(folder: Path) -> Iterator[Case]:
    yield _documents(folder / "korean")


def multihop(folder: Path) -> Iterator[Case]:
    yield _documents(folder / "multihop")


def team_history(folder: Path) -> Iterator[Case]:
    yield _history(folder / "team-history")


def own_histories(_: Path) -> Iterator[Case]:
    """Those kept in this repository, but for the one that is held out."""
    for name in ("studio", "museum", "payroll"):
        yield _history(Path(__file__).with_name("histories") / name)


def own_words(folder: Path) -> Iterator[Case]:
    """Real chat, asked for one message as it is half remembered: by a few words, or an identifier."""
    lines, choice = chat_volume(folder), random.Random(0)
    for number in range(_CHAT_STORES):
        messages = list(islice(lines, 20 * _CHAT_MESSAGES, 21 * _CHAT_MESSAGES))
        wordy = [message["text"] for message in messages if len(message["text"].split()) >= 8]
        questions = []
        for text in choice.sample(wordy, _CHAT_QUESTIONS):
            kind, parts = _remembered(text, choice)
            holders = frozenset(
                line["id"] for line in messages if all(part in line["text"] for part in parts)
            )
            if len(holders) <= 2:
                questions.append(Question(" ".join(parts), holders, kind))
        yield Case(f"chat-{number}", messages, questions)


SETS: dict[str, Callable[[Path], Iterator[Case]]] = {
    read.__name__: read
    for read in (locomo, longmemeval, qmsum, korean, own_words, multihop, team_history, own_histories)
}


def chat_volume(folder: Path) -> Iterator[Line]:
    return json_lines(folder / "chat-volume" / "messages.jsonl.gz")


def questions_in(lines: Iterable[Line], count: int = 200) -> list[str]:
    """Questions that people asked in the chat, always the same ones."""
    asked = [
        line["text"] for line in lines if line["text"].endswith("?") and 5 <= len(line["text"].split()) <= 20
    ]
    return random.Random(0).sample(asked, min(count, len(asked)))


def json_lines(path: Path) -> Iterator[Line]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        yield from map(json.loads, file)


def write_lines(path: Path, lines: Iterable[Line]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(line) + "\n" for line in lines)
    return path


@contextmanager
def imported(case: Case, stores: Path | None = None, *, embed: bool = True) -> Iterator[Memory]:
    """A store that holds the case. One that is kept in the folder `stores` is made only once."""
    with tempfile.TemporaryDirectory() as scratch:
        path = (stores or Path(scratch)) / f"{case.name}{'' if embed else '-keywords'}.db"
        with Memory(path) as memory:
            if not memory.status().messages:
                memory.import_path(write_lines(Path(scratch, "messages.jsonl"), case.messages), embed=False)
            if embed:
                memory.embed()
            yield memory


def _history(folder: Path) -> Case:
    questions = [
        Question(asked["question"], frozenset(asked.get("evidence") or ()), asked["kind"])
        for asked in json_lines(folder / "questions.jsonl")
    ]
    return Case(folder.name, list(json_lines(folder / "messages.jsonl")), questions)


def _documents(folder: Path) -> Case:
    data = _json(next(folder.glob("*.json")))
    messages = [
        {"id": key, "text": f"{document['title']}\n{document['text']}".strip()}
        for key, document in data["corpus"].items()
    ]
    questions = [Question(text, frozenset(data["qrels"][key])) for key, text in data["queries"].items()]
    return Case(folder.name, messages, questions)


def _remembered(text: str, choice: random.Random) -> tuple[str, list[str]]:
    if identifiers := _IDENTIFIER.findall(text):
        return "identifier", [choice.choice(identifiers)]
    words = text.split()
    if choice.random() < 0.5:
        start = choice.randrange(len(words) - 5)
        return "phrase", [" ".join(words[start : start + 6])]
    longest = sorted(words, key=len)[-5:]
    return "words", choice.sample(longest, 3)


def _json(path: Path) -> Any:
    return json.loads(gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes())


def _moment(text: str, form: str) -> str:
    return datetime.strptime(text, form).replace(tzinfo=UTC).isoformat()
