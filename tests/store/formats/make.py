"""Writes the current format's fixtures: a store, its export, and what both must show.

PYTHONPATH=tests python tests/store/formats/make.py

Run it for a new format. The fixtures of a released one never change.
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from whole_memory import contents, fill

from reverie import Memory
from reverie.store.migrate import FORMAT


def main():
    fixture = Path(__file__).with_name(f"{FORMAT}.zip")
    with TemporaryDirectory() as name:
        folder = Path(name)
        fill(folder / "live.db", "team")
        with Memory(folder / "live.db", "team") as memory:
            memory.backup(folder / "store.db")
            memory.export(folder / "export.jsonl")
            (folder / "contents.json").write_text(json.dumps(contents(memory), indent=1), "utf-8")
        with ZipFile(fixture, "w", ZIP_DEFLATED) as archive:
            for file in ("store.db", "export.jsonl", "contents.json"):
                archive.write(folder / file, file)


if __name__ == "__main__":
    main()
