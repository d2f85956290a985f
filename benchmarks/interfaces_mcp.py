"""What MCP adds to a recall.

    python -m benchmarks.interfaces_mcp FOLDER [--rounds N]

The folder holds messages.jsonl and questions.jsonl. Each question goes to the library, then through the
SDK's client to `reverie mcp` over each transport, so that all three meet the same load on the machine.
Processor time is that of client and server together. It is read from /proc, so this needs Linux.
"""

import argparse
import asyncio
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean, median

from mcp import Client, StdioServerParameters

from benchmarks.corpora import json_lines
from reverie import Memory


class Stopwatch:
    def __init__(self) -> None:
        self.elapsed: defaultdict[str, list[float]] = defaultdict(list)
        self.processor: defaultdict[str, list[float]] = defaultdict(list)

    @contextmanager
    def timing(self, name: str, server: int | None = None) -> Iterator[None]:
        used = processor_seconds(server) + time.process_time()
        start = time.perf_counter()
        yield
        self.elapsed[name].append(1000 * (time.perf_counter() - start))
        self.processor[name].append(1000 * (time.process_time() + processor_seconds(server) - used))


def processor_seconds(pid: int | None) -> float:
    if pid is None:
        return 0
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


async def measure(db: str, memory: Memory, questions: list[str], rounds: int) -> Stopwatch:
    """One round warms up, and is not counted."""
    arguments = ["-m", "reverie", "mcp", "--db", db, "--group", memory.group]
    stdio = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    with subprocess.Popen([sys.executable, *arguments, "--http", "0"], stderr=subprocess.PIPE) as server:
        assert server.stderr
        try:
            url = server.stderr.readline().split()[-1].decode()
            async with Client(stdio) as piped, Client(url) as served:
                children = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
                [piped_pid] = set(map(int, children)) - {server.pid}
                routes = (("stdio", piped, piped_pid), ("http", served, server.pid))
                for asked in (questions, questions * rounds):
                    watch = Stopwatch()
                    for question in asked:
                        with watch.timing("library"):
                            memory.recall(question)
                        for name, client, pid in routes:
                            with watch.timing(name, pid):
                                result = await client.call_tool("recall", {"query": question})
                            assert not result.is_error, result.content
        finally:
            server.terminate()
    return watch


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    questions = [line["question"] for line in json_lines(options.folder / "questions.jsonl")]
    with tempfile.TemporaryDirectory() as scratch, Memory(db := f"{scratch}/memory.db") as memory:
        memory.import_path(options.folder / "messages.jsonl")
        memory.sleep()
        watch = asyncio.run(measure(db, memory, questions, options.rounds))
    print(f"{len(questions)} questions, load average {os.getloadavg()[0]:.1f}")
    for name, elapsed in watch.elapsed.items():
        print(f"{name:8} elapsed {median(elapsed):5.1f} ms, processor {mean(watch.processor[name]):5.1f} ms")


if __name__ == "__main__":
    main()
