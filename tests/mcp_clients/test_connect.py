import json
import subprocess

import pytest

from reverie.cli import main
from reverie.mcp import jsonc


@pytest.fixture
def connect(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: main(["connect", *arguments])


@pytest.mark.parametrize(
    ("client", "name", "key"),
    [
        ("claude-code", ".mcp.json", "mcpServers"),
        ("vscode", ".vscode/mcp.json", "servers"),
        ("cursor", ".cursor/mcp.json", "mcpServers"),
    ],
)
def test_connect_adds_its_entry_and_keeps_the_rest(connect, tmp_path, client, name, key):
    file = tmp_path / name
    file.parent.mkdir(exist_ok=True)
    before = {"inputs": ["é"], key: {"other": {"command": "x"}, "reverie": {"env": {"A": "1"}}}}
    file.write_text(json.dumps(before), "utf-8-sig")
    file.chmod(0o600)
    assert connect(client, "--db", "team.db", "--tools", "recall") == 0
    after = json.loads(file.read_text("utf-8"))
    entry = after[key]["reverie"]
    assert after == {"inputs": ["é"], key: {"other": {"command": "x"}, "reverie": entry}}
    assert (entry["type"], entry["env"], file.stat().st_mode & 0o777) == ("stdio", {"A": "1"}, 0o600)
    assert entry["args"][-6:] == [
        "--db",
        str(tmp_path / "team.db"),
        "--group",
        "default",
        "--tools",
        "recall",
    ]
    assert not (tmp_path / ".claude").exists()


def test_hooks_are_added_once_beside_others_and_run_as_written(connect, tmp_path, sqlite_db, team):
    file, theirs = tmp_path / ".claude/settings.local.json", {"hooks": [{"type": "command", "command": "x"}]}
    file.parent.mkdir()
    file.write_text(json.dumps({"hooks": {"UserPromptSubmit": [theirs]}}))
    for group in ("wrong", "acme"):
        assert connect("claude-code", "--hooks", "--db", sqlite_db, "--group", group) == 0
    kept, added = json.loads(file.read_text())["hooks"]["UserPromptSubmit"]
    [hook] = added["hooks"]
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "prompt": "Who owns billing?"})
    command = [hook["command"], *hook["args"], "--timeout", "120"]
    assert kept == theirs
    assert "Dana" in subprocess.run(command, input=event, capture_output=True, text=True).stdout


@pytest.mark.parametrize("content", ['{"servers": {}', "[]", "{,}", '{"servers": []}'])
def test_a_file_that_cannot_be_kept_whole_is_left_alone(connect, tmp_path, capsys, content):
    file = tmp_path / ".vscode/mcp.json"
    file.parent.mkdir()
    file.write_text(content)
    assert (connect("vscode"), file.read_text()) == (1, content)
    assert "mcp.json" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (["--hooks"], "Only claude-code"),
        (["--tools", "forget"], "--allow-forget"),
        (["--db", "postgresql://sam:hunter2@localhost/team"], "holds a password"),
    ],
)
def test_nothing_is_written_for_bad_options(connect, tmp_path, capsys, options, advice):
    assert (connect("cursor", *options), list(tmp_path.iterdir())) == (1, [])
    assert advice in capsys.readouterr().err


@pytest.mark.parametrize(
    "content",
    [
        '// mine {\n{"inputs": ["https://a.example/*,]"] // mine, too\n}',
        '{"servers": { // mine\n}}',
        '{\r\n\t"servers": {\r\n\t\t"other": {"args": ["x",],}, /* mine */\r\n\t},\r\n}\r\n',
        '{"servers": {"reverie": {"command": "old", // mine\n"env": {}}, "other": {}}}',
    ],
)
def test_comments_and_trailing_commas_are_kept(connect, tmp_path, content):
    file = tmp_path / ".vscode/mcp.json"
    file.parent.mkdir()
    file.write_bytes(content.encode())
    assert connect("vscode", "--group", "acme") == 0
    once = file.read_text()
    assert (connect("vscode", "--group", "acme"), file.read_text()) == (0, once)
    before, after = {"servers": {}, **jsonc.loads(content)}, jsonc.loads(once)
    before["servers"].pop("reverie", None)
    assert after["servers"].pop("reverie")["args"][-1] == "acme"
    assert (after, once.count("mine")) == (before, content.count("mine"))
