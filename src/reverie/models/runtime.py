"""Runs ONNX models: quietly, without telemetry, and on every core."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, wraps
from pathlib import Path
from threading import Lock
from typing import Any, ParamSpec, TypeVar, cast

Item = TypeVar("Item")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def once(load: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """As `cache`, but a thread that comes during the first call waits for its result."""
    cached, lock = cast("Callable[Arguments, Result]", cache(load)), Lock()

    @wraps(load)
    def in_turn(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        with lock:
            return cached(*arguments, **keywords)

    return in_turn


def open_session(model: Path) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # inputs this small gain more from `on_every_core`
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def on_every_core(run: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    if len(items) < 2:
        return [run(item) for item in items]
    pool = ThreadPoolExecutor(_CORES)
    try:
        return list(pool.map(run, items))
    finally:
        pool.shutdown(cancel_futures=True)
