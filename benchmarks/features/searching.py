"""A process that only searches: python -m benchmarks.features.searching STORE < QUESTIONS_AS_JSON"""

import json
import re
import sys
import time
from pathlib import Path

from reverie import Memory

if __name__ == "__main__":
    questions, taken = json.load(sys.stdin), []
    with Memory(sys.argv[1]) as memory:
        for question in ["the first search loads the model and the index", *questions]:
            start = time.perf_counter()
            memory.search(question)
            taken.append(1_000 * (time.perf_counter() - start))
    # Linux's own count for this program: `getrusage` would report the parent's peak if that is higher.
    peak = int(re.findall(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())[0])
    print(json.dumps({"first": taken[0], "others": taken[1:], "megabytes": peak * 1024 / 1e6}))
