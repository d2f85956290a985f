"""Writes a trained network as the files that `reverie.models.tagger` loads."""

import json
import tempfile
from pathlib import Path

import onnx
import torch
from network import ACTS, ROLES, Network, base_file
from onnxruntime.quantization import QuantType, quantize_dynamic

_AXES = {"ids": {1: "tokens"}, "shapes": {1: "tokens"}, "firsts": {1: "words"}, "is_question": {}}


def export(network: Network, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    example = tuple(torch.tensor([row]) for row in ([101, 2006, 2009, 102], [0, 0, 0, 0], [1, 2], [0]))
    with tempfile.TemporaryDirectory() as scratch:
        exact = str(Path(scratch, "exact.onnx"))
        torch.onnx.export(
            network.eval(),
            example,
            exact,
            input_names=list(_AXES),
            output_names=["acts", "signals", "tags"],
            dynamic_axes=_AXES,
            opset_version=17,
            dynamo=False,
        )
        # Seven-bit weights cannot overflow, so processors with and without VNNI agree.
        quantize_dynamic(
            exact,
            folder / "model.onnx",
            op_types_to_quantize=["MatMul", "Gather"],
            nodes_to_exclude=[node for node in _nodes(exact) if not node.startswith(("/layers", "/pieces"))],
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=True,
        )
    tokenizer = json.loads(base_file("tokenizer.json").read_text("utf-8")) | {
        "padding": None,
        "truncation": None,
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer, separators=(",", ":")), "utf-8")
    (folder / "labels.json").write_text(json.dumps({"acts": ACTS, "roles": ROLES}) + "\n", "utf-8")


def _nodes(model: str) -> list[str]:
    return [node.name for node in onnx.load(model).graph.node]
