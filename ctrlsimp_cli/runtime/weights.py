"""Merge the adapter into the base checkpoint and convert it for the graphs, with numpy alone.

The names and layouts of the weights are part of the model format.
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from ctrlsimp_cli.runtime.model_folder import Precision

LAYERS = 6
HEADS = 12
HEAD_WIDTH = 64

# Seven bits: without VNNI, x86 adds pairs of 8-bit products in 16 bits, which could saturate.
_LARGEST_WEIGHT = 63
_COMMON_TOKENS = 12288  # BART numbers its tokens from the most frequent to the least
_POSITION_OFFSET = 2  # BART never uses its first two position rows

Array = NDArray[Any]


def weight_file(name: str) -> str:
    """Where a graph looks for a weight's raw bytes, relative to itself."""
    return f"{name}.bin"


def assemble(checkpoint: Path, adapter: dict[str, Array], precision: Precision) -> dict[str, Array]:
    """Every weight that the graphs of this precision read."""
    weights = Assembly(checkpoint, adapter, precision)
    embeddings = weights.add_tokens()
    weights.add_matrix("decoder.output", embeddings)
    if precision == "int8":
        weights.add_matrix("decoder.common", embeddings[:_COMMON_TOKENS])
    del embeddings

    weights.add_stack("encoder")
    weights.add_stack("decoder")
    for number in range(LAYERS):
        cross = f"decoder.layers.{number}.encoder_attn"
        weights.add_linear(f"encoder.memory.{number}", f"{cross}.k_proj", f"{cross}.v_proj")
        weights.add_linear(f"{cross}.q_proj")
        weights.add_linear(f"{cross}.out_proj")
        weights.copy_layer(f"{cross}_layer_norm")

    for name in weights.adapter:
        if name.startswith(("controls", "copy_")):
            weights.add(f"encoder.{name}", weights.read(name))
    return weights.arrays


def assemble_reader(
    checkpoint: Path, adapter: dict[str, Array], precision: Precision
) -> dict[str, Array]:
    """Every weight that the verifier's graph reads."""
    weights = Assembly(checkpoint, adapter, precision)
    weights.add_tokens()
    weights.add_stack("encoder")
    for name in adapter:
        if not name.startswith("encoder."):
            weights.add(f"reader.{name}", weights.read(name))
    return weights.arrays


class Assembly:
    """Collects the weights of one network in `arrays`, merged and in one precision."""

    def __init__(self, checkpoint: Path, adapter: dict[str, Array], precision: Precision) -> None:
        self.checkpoint, self.adapter, self.precision = checkpoint, adapter, precision
        self.arrays: dict[str, Array] = {}

    def read(self, name: str) -> NDArray[np.float32]:
        """The adapter's tensor if it has one of this name, otherwise the checkpoint's."""
        if name in self.adapter:
            return self.adapter[name].astype(np.float32)
        # Mapped afresh for each tensor, so that the 560 MB are never resident at once.
        with safe_open(self.checkpoint, framework="numpy") as file:
            return np.asarray(file.get_tensor(name), dtype=np.float32)

    def add(self, name: str, array: Array) -> None:
        dtype = np.float16 if self.precision == "fp16" else np.float32
        self.arrays[name] = np.ascontiguousarray(array, dtype=dtype)

    def add_tokens(self) -> NDArray[np.float32]:
        embeddings = self.read("shared.weight")
        dtype = np.float32 if self.precision == "fp32" else np.float16
        self.arrays["shared.tokens"] = embeddings.astype(dtype)
        return embeddings

    def add_stack(self, stack: str) -> None:
        """All of the "encoder" or the "decoder" but its cross-attention."""
        positions = self.read(f"{stack}.embed_positions.weight")
        self.add(f"{stack}.positions", positions[_POSITION_OFFSET:])
        self.copy_layer(f"{stack}.layernorm_embedding")
        for number in range(LAYERS):
            layer = f"{stack}.layers.{number}"
            projections = [f"{layer}.self_attn.{part}_proj" for part in "qkv"]
            self.add_linear(f"{layer}.self_attn.qkv", *projections)
            for name in ("self_attn.out_proj", "fc1", "fc2"):
                self.add_linear(f"{layer}.{name}")
            self.copy_layer(f"{layer}.self_attn_layer_norm")
            self.copy_layer(f"{layer}.final_layer_norm")

    def copy_layer(self, name: str) -> None:
        for part in (f"{name}.weight", f"{name}.bias"):
            self.add(part, self.read(part))

    def add_linear(self, name: str, *sources: str) -> None:
        """One layer that gives the outputs of `sources` side by side, each with its LoRA update."""
        matrices, biases = [], []
        for source in sources or [name]:
            update = self.read(f"{source}.up") @ self.read(f"{source}.down")
            scale = HEAD_WIDTH**-0.5 if source.endswith("q_proj") else 1.0
            matrices.append((self.read(f"{source}.weight") + update) * scale)
            biases.append(self.read(f"{source}.bias") * scale)
        self.add_matrix(name, np.concatenate(matrices))
        self.add(f"{name}.bias", np.concatenate(biases))

    def add_matrix(self, name: str, matrix: Array) -> None:
        """Store an [out, in] matrix as [in, out]; in int8, with a scale for each output."""
        if self.precision != "int8":
            self.add(f"{name}.weight", matrix.T)
            return
        scale = np.maximum(matrix.max(axis=1), -matrix.min(axis=1)) / _LARGEST_WEIGHT
        steps = matrix / scale[:, None]
        steps.round(out=steps)
        self.arrays[f"{name}.weight"] = np.ascontiguousarray(steps.astype(np.int8).T)
        self.add(f"{name}.scale", scale)
