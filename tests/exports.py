"""Writes small exports for the tests of sources, and reads them back as records."""

import json
from collections import Counter
from zipfile import ZIP_DEFLATED, ZipFile

from reverie.incoming import Message, Skipped, ToolCall
from reverie.sources import open_export


class Read:
    """All that the export at a path gives."""

    def __init__(self, path, **options):
        with open_export(path, **options) as export:
            self.format, self.other_files = export.format, export.other_files
            self.records = list(export.records())
        self.messages = [record for record in self.records if isinstance(record, Message)]
        self.calls = [record for record in self.records if isinstance(record, ToolCall)]
        skipped = [record for record in self.records if isinstance(record, Skipped)]
        self.skipped = Counter(record.reason for record in skipped)
        self.problems = [record.problem for record in skipped if record.problem]
        self.texts = [message.text for message in self.messages]
        self.said = [(message.author and message.author.name, message.text) for message in self.messages]
        self.times = [message.at and message.at.isoformat() for message in self.messages]


def encoded(content):
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content, indent=1)).encode()


def write(path, content):
    """`content` is bytes, text or a JSON value."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encoded(content))
    return path


def write_zip(path, files):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, encoded(content))
    return path


def lines(*values):
    return "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in values)
