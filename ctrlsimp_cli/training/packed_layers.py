"""BART's layers on packed tokens (runtime/packing.py). Only attention sees a padded grid.

Shapes: B rows, T the grid's width, N tokens, D model width, H heads of width W.
"""

from collections.abc import Mapping

import numpy as np

from ctrlsimp_cli.runtime.weights import HEAD_WIDTH, HEADS, Array
from ctrlsimp_cli.training.graph_layers import Layers


class PackedLayers(Layers):
    """Declares the three inputs that `packing` makes. Activations are [N, D]."""

    def __init__(self, real: type, weights: Mapping[str, Array]) -> None:
        super().__init__(real, weights)
        self.grid = self.input("grid", ["B", "T"], np.int64)
        self.rows = self.input("rows", ["N"], np.int64)
        self.columns = self.input("columns", ["N"], np.int64)
        self._width = self.op("Shape", self.grid, start=1)

    def packed(self, padded: str) -> str:
        """[B, T, D] to [N, D]."""
        cells = self.op("Add", self.op("Mul", self.rows, self._width), self.columns)
        return self.op("Gather", self.op("Flatten", padded, axis=2), cells)

    def spread(self, x: str, part: int = 0, parts: int = 1) -> str:
        """One part of [N, parts * D] as [B, H, T, W]: cut, padded and transposed in one copy."""
        firsts = self.op("Mul", self.grid, self.constant(parts * HEADS, np.int64))
        heads = self.op("Unsqueeze", self._heads(part * HEADS), self.integers(1))
        cells = self.op("Add", self.op("Unsqueeze", firsts, self.integers(1)), heads)
        return self.op("Gather", self.op("Reshape", x, self.integers(-1, HEAD_WIDTH)), cells)

    def encoder_layer(self, x: str, number: int, mask: str) -> str:
        layer = f"encoder.layers.{number}"
        qkv = self.linear(x, f"{layer}.self_attn.qkv")
        query, key, value = (self.spread(qkv, part, 3) for part in range(3))
        attended = self.attend(x, f"{layer}.self_attn", query, key, value, mask)
        return self.feed_forward(attended, layer)

    def merge_heads(self, x: str) -> str:
        vectors = self.op("Reshape", x, self.integers(-1, HEAD_WIDTH))
        rows, columns = (
            self.op("Unsqueeze", value, self.integers(1)) for value in (self.rows, self.columns)
        )
        heads = self.op("Add", self.op("Mul", rows, self.constant(HEADS, np.int64)), self._heads())
        cells = self.op("Add", self.op("Mul", heads, self._width), columns)  # [N, H]
        return self.op("Flatten", self.op("Gather", vectors, cells), axis=1)

    def quantize(self, x: str, step: str) -> str:
        steps = self.op("Reshape", step, self.integers(-1))
        zero_points = self.op("Expand", self.constant(128, np.uint8), self.op("Shape", steps))
        return self.op("QuantizeLinear", x, steps, zero_points, axis=0)

    def _heads(self, first: int = 0) -> str:
        return self.integers(*range(first, first + HEADS))
