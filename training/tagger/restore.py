"""Reads an exported model back into the network, so that training can go on without a checkpoint."""

from pathlib import Path

import numpy as np
import onnx
import torch
from network import Network
from numpy.typing import NDArray

Weights = dict[str, NDArray[np.float32]]


def restore(network: Network, folder: Path) -> None:
    """The layers' weights come back as rounded to seven bits. Word pieces are never trained, so they stay."""
    graph = onnx.load(folder / "model.onnx").graph
    stored = {each.name: onnx.numpy_helper.to_array(each) for each in graph.initializer}
    state = network.state_dict()
    found = {name: stored[name] for name in state.keys() & stored.keys()}
    for node in graph.node:
        if node.op_type == "GRU":
            found |= _sweep(*(stored[name] for name in node.input[1:4]))
        elif node.op_type in ("MatMul", "MatMulInteger") and node.input[1] in stored:
            part = ".".join(node.name.split("/")[1:-1])
            scale = stored.get(node.input[1].removesuffix("_quantized") + "_scale", np.float32(1))
            name = f"{part}.weight" if part.startswith("layers") else f"heads.{part}.weight"
            found[name] = (stored[node.input[1]] * scale).T
    network.load_state_dict(
        {name: torch.tensor(values) for name, values in found.items()}
        | {"pieces.weight": state["pieces.weight"]}
    )


def _sweep(inputs: NDArray[np.float32], hidden: NDArray[np.float32], biases: NDArray[np.float32]) -> Weights:
    """ONNX orders a GRU's gates update, reset, new, and PyTorch swaps the first two."""
    found = {}
    for direction, suffix in enumerate(("l0", "l0_reverse")):
        parts = (inputs[direction], hidden[direction], *np.split(biases[direction], 2))
        for name, values in zip(("weight_ih", "weight_hh", "bias_ih", "bias_hh"), parts, strict=True):
            update, reset, new = np.split(values, 3)
            found[f"heads.sweep.{name}_{suffix}"] = np.concatenate([reset, update, new])
    return found
