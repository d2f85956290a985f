import runpy
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_agent_avoids_the_tool_that_failed(sqlite_db, capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["agent_loop.py", sqlite_db])
    runpy.run_path(str(EXAMPLES / "agent_loop.py"), run_name="__main__")
    printed = capsys.readouterr().out
    assert "Priya" in printed
    assert printed.index("deploy_at_once failed.") < printed.index("deploy_in_stages worked.")
