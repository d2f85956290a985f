# /// script
# requires-python = ">=3.11"
# dependencies = ["gguf", "huggingface-hub", "ml-dtypes", "numpy", "safetensors"]
# ///
"""Converts a SmolLM2 model from the Hugging Face hub to GGUF, without PyTorch.

Usage: llama_to_gguf.py REPOSITORY OUTPUT
"""

import json
import sys
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  # teaches NumPy the bfloat16 that the weights are stored in
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file


def describe_network(writer: gguf.GGUFWriter, config: dict) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])


def describe_tokenizer(writer: gguf.GGUFWriter, tokenizer: dict) -> None:
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_add_bos_token(False)


def add_weights(writer: gguf.GGUFWriter, weights: dict[str, np.ndarray], config: dict) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    half_head = config["hidden_size"] // config["num_attention_heads"] // 2
    for name, stored in weights.items():
        weight = stored.astype(np.float32)
        if name.endswith(("q_proj.weight", "k_proj.weight")):
            # The hub rotates a head's first half with its second; llama.cpp rotates neighbouring rows.
            weight = weight.reshape(-1, 2, half_head, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)
        kind = gguf.GGMLQuantizationType.Q8_0 if weight.ndim == 2 else gguf.GGMLQuantizationType.F32
        writer.add_tensor(names.get_name(name, [".weight"]), gguf.quantize(weight, kind), raw_dtype=kind)


def convert(repository: str, output: str) -> None:
    def read(name: str) -> dict:
        return json.loads(Path(hf_hub_download(repository, name)).read_bytes())

    config = read("config.json")
    writer = gguf.GGUFWriter(output, "llama")
    describe_network(writer, config)
    describe_tokenizer(writer, read("tokenizer.json"))
    writer.add_chat_template(read("tokenizer_config.json")["chat_template"])
    add_weights(writer, load_file(hf_hub_download(repository, "model.safetensors")), config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(*sys.argv[1:])
