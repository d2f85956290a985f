"""What MCP adds to a recall.

    python -m benchmarks.interfaces_mcp FOLDER [--rounds N]

The folder holds messages.jsonl and questions.jsonl. Each question goes to the library, then through the
SDK's client to `reverie mcp` over each transport, so that all three meet the same load on the machine.
"""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from mcp import Client, StdioServerParameters

from reverie import Memory


async def measure(db: str, memory: Memory, questions: list[str], rounds: int) -> dict[str, list[float]]:
    """Milliseconds for each question: the median of the rounds after one to warm up."""
    arguments = ["-m", "reverie", "mcp", "--db", db, "--group", memory.group]
    stdio = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    seconds: defaultdict[str, defaultdict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    with subprocess.Popen([sys.executable, *arguments, "--http", "0"], stderr=subprocess.PIPE) as server:
        assert server.stderr
        try:
            url = server.stderr.readline().split()[-1].decode()
            async with Client(stdio) as piped, Client(url) as served:
                for question in questions * (rounds + 1):
                    start = time.perf_counter()
                    memory.recall(question)
                    seconds["library"][question].append(time.perf_counter() - start)
                    for name, client in (("stdio", piped), ("http", served)):
                        start = time.perf_counter()
                        result = await client.call_tool("recall", {"query": question})
                        seconds[name][question].append(time.perf_counter() - start)
                        assert not result.is_error, result.content
        finally:
            server.terminate()
    return {name: [1000 * median(each[1:]) for each in taken.values()] for name, taken in seconds.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    lines = (options.folder / "questions.jsonl").read_text("utf-8").splitlines()
    questions = [json.loads(line)["question"] for line in lines]
    with tempfile.TemporaryDirectory() as scratch, Memory(db := f"{scratch}/memory.db") as memory:
        memory.import_path(options.folder / "messages.jsonl")
        memory.sleep()
        taken = asyncio.run(measure(db, memory, questions, options.rounds))
    print(f"{len(questions)} questions, load average {os.getloadavg()[0]:.1f}")
    for name, times in taken.items():
        added = median(each - own for each, own in zip(times, taken["library"], strict=True))
        print(f"{name:8} median {median(times):5.1f} ms, {added:4.1f} ms more than the library")


if __name__ == "__main__":
    main()
