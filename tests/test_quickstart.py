"""The README's first commands, as written there, with no network once the model is downloaded."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

from reverie import Memory

QUICKSTART = (Path(__file__).parents[1] / "README.md").read_text("utf-8").partition("## Run it")[2]
REFUSE_SOCKETS = """
import os, sys

def refuse(event, _):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        print("It tried the network.", file=sys.stderr, flush=True)
        os._exit(9)  # an exception could be caught, or raised on another thread

sys.addaudithook(refuse)
"""


def block(language):
    return re.search(rf"```{language}\n(.*?)```", QUICKSTART, re.DOTALL)[1]


def offline(program, *arguments):
    command = [sys.executable, "-c", REFUSE_SOCKETS + program, *arguments]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert "Keyword search only" not in ran.stderr
    return ran.stdout


def write_slack_export(path):
    said = {"type": "message", "user": "U1", "text": "Priya owns billing.", "ts": "1767600000.000100"}
    with ZipFile(path, "w") as export:
        export.writestr("users.json", json.dumps([{"id": "U1", "name": "sam"}]))
        export.writestr("channels.json", json.dumps([{"id": "C1", "name": "general"}]))
        export.writestr("general/2026-01-05.json", json.dumps([said]))


def test_the_quickstart_needs_no_network(tmp_path, monkeypatch):
    with Memory(":memory:") as memory:
        memory.remember("This downloads the model.")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    write_slack_export(tmp_path / "slack-export.zip")

    commands = [shlex.split(line, comments=True)[1:] for line in block("sh").splitlines()]
    printed = {
        command[0]: offline("from reverie.cli import main; sys.exit(main())", *command)
        for command in commands
        if command != ["serve"]  # it runs until it is stopped
    }

    assert "I don't know" in printed["demo"]
    assert printed["ask"].startswith("Juno Park owns the unlock service")
    assert "Priya owns billing, since 2026-01-05" in printed["import"]
    assert "reverie" in json.loads((tmp_path / ".mcp.json").read_text())["mcpServers"]
    assert offline(block("python")).startswith("Priya owns billing")
