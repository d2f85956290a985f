"""Reads the labelled sets behind the intent model, each split into a part to train on and a part to test on.

- AMI Meeting Corpus, by the AMI Consortium (CC BY 4.0): `ami.jsonl.gz`, a meeting a line.
- Email Intent Data Set, Enron sentences labelled by Parakweet Labs (Apache-2.0): `enron-*.txt`.
- Decision knowledge in Jira comments, by the ConDec project (MIT): `condec.csv`.
- `examples.tsv`, beside this file: invented workplace chat, model-written and model-labelled.
- The tagger's examples, of the same kind, which are only trained on.

No publisher used Reverie's intents, so each label is mapped to the nearest one.
"""

import csv
import gzip
import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from reverie.awake.observe import Intent
from training.tagger import markup

_AMI_LABELS = {"decisions": Intent.DECISION, "actions": Intent.ASSIGNMENT, "problems": Intent.BLOCKER}
_CONDEC_LABELS = {"isDecision": Intent.DECISION, "isAlternative": Intent.PROPOSAL}
_ACT_LABELS = {
    **dict.fromkeys(("decide", "undo"), Intent.DECISION),
    **dict.fromkeys(("take", "hold", "ask"), Intent.ASSIGNMENT),
    **dict.fromkeys(("done", "unblock"), Intent.UPDATE),
    "block": Intent.BLOCKER,
    "propose": Intent.PROPOSAL,
}


class Example(NamedTuple):
    text: str
    intent: Intent
    held_out: bool
    meeting: str = ""
    in_minutes: bool = False


def read_all(folder: Path) -> dict[str, list[Example]]:
    return {
        "chat": list(_chat()),
        "ami": list(_ami(folder / "ami.jsonl.gz")),
        "enron": [
            *_enron(folder / "enron-Ask0729-fixed.txt", held_out=False),
            *_enron(folder / "enron-testSet-qualifiedBatch-fixed.txt", held_out=True),
        ],
        "condec": list(_condec(folder / "condec.csv")),
    }


def tagged() -> Iterator[Example]:
    """The tagger's examples whose acts all stand for one intent, and those with no act."""
    for path in sorted(Path(markup.__file__).with_name("examples").glob("*.txt")):
        for line in [] if markup.is_questions(path) else markup.read(path):
            intent, *others = {_ACT_LABELS.get(piece.act) for piece in line if piece.act} or {Intent.OTHER}
            if intent and not others:
                yield Example("".join(piece.text for piece in line), intent, held_out=False)


def _one_in_five(key: str) -> bool:
    return zlib.crc32(key.encode()) % 5 == 0


def _chat() -> Iterator[Example]:
    for line in Path(__file__).with_name("examples.tsv").read_text(encoding="utf-8").splitlines():
        intent, text = line.split("\t")
        yield Example(text, Intent(intent), _one_in_five(text))


def _ami(path: Path) -> Iterator[Example]:
    """A team's meetings (ES2002a to ES2002d) are held out together."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for meeting in map(json.loads, lines):
            if not meeting["has_summary_links"]:
                continue
            name = meeting["meeting"]
            held_out = _one_in_five(name.rstrip("abcd"))
            for said in meeting["utterances"]:
                yield Example(said["text"], _ami_intent(said), held_out, name, bool(said["labels"]))


def _ami_intent(utterance: dict[str, Any]) -> Intent:
    for label, intent in _AMI_LABELS.items():
        if label in utterance["labels"]:
            return intent
    return Intent.PROPOSAL if utterance["act"] == "sug" else Intent.OTHER


def _enron(path: Path, *, held_out: bool) -> Iterator[Example]:
    """ "Yes" marks a sentence that asks for or proposes an action."""
    with path.open(encoding="utf-8") as lines:
        for line in lines:
            label, text = line.split("\t", 1)
            yield Example(text.strip(), Intent.ASSIGNMENT if label == "Yes" else Intent.OTHER, held_out)


def _condec(path: Path) -> Iterator[Example]:
    """The file names no issues but keeps their sentences together, so runs of 50 rows are held out whole."""
    with path.open(encoding="utf-8", errors="replace", newline="") as lines:
        for number, row in enumerate(csv.DictReader(lines)):
            marked = (intent for column, intent in _CONDEC_LABELS.items() if row[column] == "1")
            yield Example(row["sentence"], next(marked, Intent.OTHER), held_out=number // 50 % 5 == 4)
