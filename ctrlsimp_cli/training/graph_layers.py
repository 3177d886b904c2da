"""BART's layers as ONNX nodes, reading the weights that runtime/weights.py lays out.

Shapes: B sentences, T tokens, D model width.
"""

import numpy as np

from ctrlsimp_cli.runtime.weights import HEAD_WIDTH, HEADS
from ctrlsimp_cli.training.graph_builder import GraphBuilder

MASKED = -1e4  # finite in fp16, where the fp32 minimum would turn the softmax into NaN


class Layers(GraphBuilder):
    def product(self, x: str, name: str) -> str:
        weight = self.weight(f"{name}.weight")
        if self.weights[weight].dtype != np.int8:
            return self.op("MatMul", x, weight)
        # One scale for each token, not DynamicQuantizeLinear's one for the batch: a sentence's
        # rewrite must not depend on its batch mates.
        largest = self.op("ReduceMax", self.op("Abs", x), self.integers(-1))
        step = self.op("Div", largest, self.constant(127))
        one, zero_point = self.constant(1), self.constant(128, np.uint8)
        inputs = self.quantize(x, step), weight, one, self.weight(f"{name}.scale"), zero_point
        return self.op(
            "Mul", self.op("MatMulIntegerToFloat", *inputs, domain="com.microsoft"), step
        )

    def quantize(self, x: str, step: str) -> str:
        """Whole numbers of `step`, about 128."""
        one, zero_point = self.constant(1), self.constant(128, np.uint8)
        return self.op("QuantizeLinear", self.op("Div", x, step), one, zero_point)

    def linear(self, x: str, name: str) -> str:
        return self.op("Add", self.product(x, name), self.weight(f"{name}.bias"))

    def small_linear(self, x: str, name: str) -> str:
        """A layer that is stored as torch has it, and never quantised."""
        product = self.op("MatMul", x, self.op("Transpose", self.weight(f"{name}.weight")))
        return self.op("Add", product, self.weight(f"{name}.bias"))

    def add_and_norm(self, x: str, y: str, name: str) -> str:
        gain, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.op("LayerNormalization", self.op("Add", x, y), gain, bias, epsilon=1e-5)

    def tokens(self, ids: str) -> str:
        return self.cast(self.op("Gather", self.weight("shared.tokens"), ids))

    def add_positions(self, x: str, positions: str, stack: str) -> str:
        vectors = self.op("Gather", self.weight(f"{stack}.positions"), positions)
        return self.add_and_norm(x, vectors, f"{stack}.layernorm_embedding")

    def heads(self, x: str) -> str:
        """[B, T, D] to [B, HEADS, T, HEAD_WIDTH]."""
        parts = self.op("Reshape", x, self.integers(0, 0, HEADS, HEAD_WIDTH))
        return self.op("Transpose", parts, perm=[0, 2, 1, 3])

    def merge_heads(self, x: str) -> str:
        """[B, HEADS, T, HEAD_WIDTH] to [B, T, D]."""
        parts = self.op("Transpose", x, perm=[0, 2, 1, 3])
        return self.op("Reshape", parts, self.integers(0, 0, HEADS * HEAD_WIDTH))

    def attend(self, x: str, name: str, query: str, key: str, value: str, mask: str = "") -> str:
        scores = self.op("MatMul", query, self.op("Transpose", key, perm=[0, 1, 3, 2]))
        if mask:
            scores = self.op("Add", scores, mask)
        mixed = self.merge_heads(self.op("MatMul", self.op("Softmax", scores), value))
        return self.add_and_norm(x, self.linear(mixed, f"{name}.out_proj"), f"{name}_layer_norm")

    def feed_forward(self, x: str, layer: str) -> str:
        wide = self.op("Gelu", self.linear(x, f"{layer}.fc1"))
        return self.add_and_norm(x, self.linear(wide, f"{layer}.fc2"), f"{layer}.final_layer_norm")
