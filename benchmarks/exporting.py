"""Times export, restore and backup on real chat, without vectors. Each runs in a new process.

python -m benchmarks.exporting DATA_FOLDER [--messages N]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from benchmarks.corpora import chat_volume, write_lines

_STEPS = {
    "import": ("a.db", "import_path('said.jsonl', embed=False)", "said.jsonl"),
    "export": ("a.db", "export('all.jsonl')", "all.jsonl"),
    "export, gzip": ("a.db", "export('all.jsonl.gz')", "all.jsonl.gz"),
    "export, Markdown": ("a.db", "export('all.md')", "all.md"),
    "restore": ("b.db", "import_path('all.jsonl', embed=False)", "b.db"),
    "backup": ("a.db", "backup('copy.db')", "copy.db"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--messages", type=int, default=50_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        write_lines(Path(folder, "said.jsonl"), islice(chat_volume(options.data), options.messages))
        print("| Step | Seconds | CPU seconds | Peak memory, MB | File, MB |\n|---|---|---|---|---|")
        for name, (store, call, file) in _STEPS.items():
            program = f"import reverie\nwith reverie.Memory({store!r}) as memory: memory.{call}"
            started = time.perf_counter()
            _, status, used = os.wait4(subprocess.Popen([sys.executable, "-c", program], cwd=folder).pid, 0)
            if status:
                sys.exit(f"The step {name} failed.")
            wall, cpu = time.perf_counter() - started, used.ru_utime + used.ru_stime
            size = Path(folder, file).stat().st_size / 1e6
            print(
                f"| {name} | {wall:.1f} | {cpu:.1f} | {used.ru_maxrss / 1e3:.0f} | {size:.0f} |", flush=True
            )


if __name__ == "__main__":
    main()
