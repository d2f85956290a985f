"""Times each reader alone, and as a share of a whole import without vectors.

    python benchmarks/readers.py MESSAGES.jsonl[.gz] [--messages 20000]

The same chat lines are written in every format. Short messages are the hard case for a reader, since its cost
is mostly per record and the rest of an import's is mostly per word.
"""

import argparse
import csv
import json
import time
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from docx import Document

from reverie import Memory
from reverie.incoming import Message
from reverie.sources import open_export

START = datetime(2026, 2, 3, tzinfo=UTC)


class Line(NamedTuple):
    id: str
    author: str
    at: datetime
    text: str
    by_user: bool


def load(path, count):
    with open_export(path) as export:
        messages = (record for record in export.records() if isinstance(record, Message) and record.author)
        return [
            Line(str(n), each.author.name, START + timedelta(minutes=n), printable(each.text), n % 2 == 0)
            for n, each in enumerate(islice(messages, count))
        ]


def printable(text):
    return "".join(filter(str.isprintable, " ".join(text.split())))


def runs(lines, size):
    return [lines[start : start + size] for start in range(0, len(lines), size)]


def save(path, content):
    path.parent.mkdir(exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")


def save_lines(path, values):
    save(path, "".join(json.dumps(value) + "\n" for value in values))


def rows(lines):
    return [
        {"id": line.id, "author": line.author, "at": line.at.isoformat(), "text": line.text} for line in lines
    ]


def json_lines(folder, lines):
    save_lines(folder / "messages.jsonl", rows(lines))


def table(folder, lines):
    with (folder / "messages.csv").open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, ["id", "author", "at", "text"])
        writer.writeheader()
        writer.writerows(rows(lines))


def slack(folder, lines):
    users = {author: f"U{n}" for n, author in enumerate(sorted({line.author for line in lines}))}
    save(folder / "users.json", [{"id": key, "team_id": "T1", "name": name} for name, key in users.items()])
    save(folder / "channels.json", [{"id": "C1", "name": "general"}])
    days = defaultdict(list)
    for line in lines:
        section = {"type": "rich_text_section", "elements": [{"type": "text", "text": line.text}]}
        post = {
            "type": "message",
            "ts": f"{line.at.timestamp():.6f}",
            "user": users[line.author],
            "team": "T1",
        }
        days[line.at.date()].append(
            {**post, "text": line.text, "blocks": [{"type": "rich_text", "elements": [section]}]}
        )
    for day, posts in days.items():
        save(folder / "general" / f"{day}.json", posts)


def chatgpt(folder, lines):
    def node(line):
        message = {
            "id": line.id,
            "author": {"role": "user" if line.by_user else "assistant", "name": None, "metadata": {}},
            "create_time": line.at.timestamp(),
            "content": {"content_type": "text", "parts": [line.text]},
            "status": "finished_successfully",
            "metadata": {"model_slug": "model", "citations": []},
            "recipient": "all",
        }
        return {"id": line.id, "parent": str(int(line.id) - 1), "children": [], "message": message}

    conversations = [
        {
            "id": run[0].id,
            "title": "Chat",
            "mapping": {line.id: node(line) for line in run},
            "current_node": run[-1].id,
        }
        for run in runs(lines, 20)
    ]
    save(folder / "conversations.json", conversations)


def claude_ai(folder, lines):
    def turn(line):
        said = {
            "text": line.text,
            "content": [{"type": "text", "text": line.text}],
            "attachments": [],
            "files": [],
        }
        return {
            "uuid": line.id,
            "sender": "human" if line.by_user else "assistant",
            "created_at": line.at.isoformat(),
            **said,
        }

    conversations = [
        {"uuid": run[0].id, "name": "Chat", "chat_messages": list(map(turn, run))} for run in runs(lines, 20)
    ]
    save(folder / "conversations.json", conversations)


def claude_code(folder, lines):
    def entry(session, line):
        role = "user" if line.by_user else "assistant"
        place = {
            "sessionId": session,
            "cwd": "/work",
            "isSidechain": False,
            "parentUuid": None,
            "uuid": line.id,
        }
        message = {"role": role, "content": [{"type": "text", "text": line.text}]}
        return {**place, "type": role, "timestamp": line.at.isoformat(), "message": message}

    for run in runs(lines, 100):
        save_lines(folder / f"{run[0].id}.jsonl", (entry(run[0].id, line) for line in run))


def codex(folder, lines):
    def entries(line):
        role, event = ("user", "user_message") if line.by_user else ("assistant", "agent_message")
        item = {"type": "message", "role": role, "content": [{"type": "input_text", "text": line.text}]}
        for kind, payload in (("response_item", item), ("event_msg", {"type": event, "message": line.text})):
            yield {"timestamp": line.at.isoformat(), "type": kind, "payload": payload}

    for run in runs(lines, 100):
        save_lines(folder / f"{run[0].id}.jsonl", (entry for line in run for entry in entries(line)))


def discord(folder, lines):
    def post(line):
        author = {"id": line.author, "name": line.author, "nickname": line.author, "isBot": False}
        lists = {key: [] for key in ("attachments", "embeds", "reactions", "mentions")}
        return {
            "id": line.id,
            "type": "Default",
            "timestamp": line.at.isoformat(),
            "content": line.text,
            "author": author,
            **lists,
        }

    save(
        folder / "general.json",
        {"guild": {"id": "1"}, "channel": {"id": "2"}, "messages": list(map(post, lines))},
    )


def meetings(lines):
    """Each meeting's file name, and its cues' times and lines."""
    for run in runs(lines, 500):
        times = (f"{START + timedelta(seconds=5 * n):%H:%M:%S}.000" for n in range(len(run)))
        yield (
            f"{run[0].at:%Y-%m-%d %H%M}",
            [(f"{at} --> {at}", line) for at, line in zip(times, run, strict=True)],
        )


def vtt(folder, lines):
    for name, cues in meetings(lines):
        blocks = (f"{line.id}\n{times}\n{line.author}: {line.text}" for times, line in cues)
        save(folder / f"{name}.vtt", "\n\n".join(["WEBVTT", *blocks]))


def docx(folder, lines):
    for name, cues in meetings(lines):
        document = Document()
        for times, line in cues:
            document.add_paragraph(f"{times}\n{line.author}\n{line.text}")
        document.save(str(folder / f"{name}.docx"))


def mbox(folder, lines):
    def mail(root, line):
        return (
            f"From - {line.at.ctime()}\nFrom: {line.author} <{line.author}@example.com>\nSubject: Re: Chat\n"
            f"Date: {format_datetime(line.at)}\nMessage-ID: <{line.id}@example.com>\n"
            f"References: <{root.id}@example.com>\nContent-Type: text/plain; charset=utf-8\n\n"
            f"{line.text}\n\nOn {root.at.ctime()}, {root.author} wrote:\n> {root.text}\n\n"
        )

    save(folder / "inbox.mbox", "".join(mail(run[0], line) for run in runs(lines, 5) for line in run))


def markdown(folder, lines):
    for run in runs(lines, 20):
        sections = (
            "\n".join([f"## Topic {part[0].id}\n", *(f"- {line.text}" for line in part)])
            for part in runs(run, 4)
        )
        save(folder / f"{run[0].at:%Y-%m-%d %H%M}.md", "\n\n".join(sections))


WRITERS = {
    "JSON Lines": json_lines,
    "CSV": table,
    "Slack": slack,
    "Discord": discord,
    "ChatGPT": chatgpt,
    "Claude.ai": claude_ai,
    "Claude Code": claude_code,
    "Codex": codex,
    "WebVTT": vtt,
    "Teams .docx": docx,
    "mbox": mbox,
    "Markdown": markdown,
}


def read(folder):
    with open_export(folder) as export:
        return sum(isinstance(record, Message) for record in export.records())


def import_(folder):
    with TemporaryDirectory() as store, Memory(Path(store, "memory.db")) as memory:
        return timed(memory.import_path, folder, embed=False)[1]


def timed(function, *arguments, **options):
    started = time.process_time()
    return function(*arguments, **options), time.process_time() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("path", type=Path, help="messages in Reverie's JSON Lines")
    parser.add_argument("--messages", type=int, default=20_000)
    arguments = parser.parse_args()
    lines = load(arguments.path, arguments.messages)
    print("| Format | Messages | Read a second | Share of the import |\n|---|--:|--:|--:|")
    for name, write in WRITERS.items():
        with TemporaryDirectory() as sample, TemporaryDirectory() as whole:
            write(Path(sample), lines[:50])
            import_(Path(sample))  # loads the libraries
            write(Path(whole), lines)
            count, seconds = timed(read, Path(whole))
            rate, share = round(count / seconds, -2), seconds / import_(Path(whole))
            print(f"| {name} | {count:,} | {rate:,.0f} | {share:.0%} |")


if __name__ == "__main__":
    main()
