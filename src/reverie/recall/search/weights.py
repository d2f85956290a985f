"""The fitted weights. `python -m training.ranker.fit` writes them."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from reverie.recall.search.gather import Floats

Signals = dict[str, Floats]

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHTS: dict[str, dict[str, float]] = json.loads(WEIGHTS_FILE.read_bytes())


def weighed(signals: Signals, weights: Mapping[str, float]) -> Floats:
    total: Floats = np.array([weights[name] for name in signals], np.float32) @ np.array(
        list(signals.values())
    )
    return total
