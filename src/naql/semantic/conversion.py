"""LaBSE's published weights to an int8 CTranslate2 model, without PyTorch."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from naql.core.progress import track
from naql.semantic.tokens import write_tokens

SOURCE_FILES = ("config.json", "tokenizer.json", "2_Dense/model.safetensors", "model.safetensors")
_ROWS_AT_ONCE = 16_384


def convert(source: Path, target: Path) -> None:
    from ctranslate2 import specs
    from safetensors import safe_open
    from safetensors.numpy import load_file

    config = json.loads((source / "config.json").read_bytes())
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=specs.common_spec.EmbeddingsMerge.ADD,
    )
    spec = specs.TransformerEncoderModelSpec(encoder, pooling_layer=True)
    with safe_open(source / "model.safetensors", "np") as weights:
        _set_embeddings(encoder, weights)
        for index, layer in enumerate(track(encoder.layer, "Preparing the model")):
            _set_layer(layer, weights, f"encoder.layer.{index}")
    # LaBSE's own last layer, tanh over the first token, has the shape of a BERT pooler and takes its place.
    dense = load_file(source / "2_Dense/model.safetensors")
    spec.pooler_dense.weight, spec.pooler_dense.weight_scale = _quantise(dense["linear.weight"], 768)
    spec.pooler_dense.bias = dense["linear.bias"]
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.register_vocabulary([str(token) for token in range(config["vocab_size"])])
    spec.validate()
    # The encoder is given ids, and half a million names would only slow its start.
    spec.register_vocabulary([])
    spec.save(str(target))
    write_tokens(source / "tokenizer.json", target)


def _quantise(matrix: Any, rows: int) -> tuple[Any, Any]:
    """CTranslate2's own scheme, a scale for each row, in parts so that memory stays low."""
    values, scales = [], []
    for first in range(0, rows, _ROWS_AT_ONCE):
        part = matrix[first : min(first + _ROWS_AT_ONCE, rows)]
        scales.append(127 / np.maximum(np.abs(part).max(axis=1), np.float32(1e-12)))
        values.append(np.rint(part * scales[-1][:, None]).astype(np.int8))
    return np.concatenate(values), np.concatenate(scales)


def _set_embeddings(encoder: Any, weights: Any) -> None:
    encoder.scale_embeddings = False
    for embedding, name in zip(encoder.embeddings, ("word", "token_type"), strict=True):
        matrix = weights.get_slice(f"embeddings.{name}_embeddings.weight")
        embedding.weight, embedding.weight_scale = _quantise(matrix, matrix.get_shape()[0])
    encoder.position_encodings.encodings = weights.get_tensor("embeddings.position_embeddings.weight")
    _set_norm(encoder.layernorm_embedding, weights, "embeddings")


def _set_layer(layer: Any, weights: Any, prefix: str) -> None:
    fused = [f"{prefix}.attention.self.{part}" for part in ("query", "key", "value")]
    _set_linear(layer.self_attention.linear[0], weights, *fused)
    _set_linear(layer.self_attention.linear[1], weights, f"{prefix}.attention.output.dense")
    _set_norm(layer.self_attention.layer_norm, weights, f"{prefix}.attention.output")
    _set_linear(layer.ffn.linear_0, weights, f"{prefix}.intermediate.dense")
    _set_linear(layer.ffn.linear_1, weights, f"{prefix}.output.dense")
    _set_norm(layer.ffn.layer_norm, weights, f"{prefix}.output")


def _set_linear(linear: Any, weights: Any, *names: str) -> None:
    matrix = np.concatenate([weights.get_tensor(f"{name}.weight") for name in names])
    linear.weight, linear.weight_scale = _quantise(matrix, len(matrix))
    linear.bias = np.concatenate([weights.get_tensor(f"{name}.bias") for name in names])


def _set_norm(norm: Any, weights: Any, prefix: str) -> None:
    norm.gamma = weights.get_tensor(f"{prefix}.LayerNorm.weight")
    norm.beta = weights.get_tensor(f"{prefix}.LayerNorm.bias")
