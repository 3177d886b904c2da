"""The paraphraser as ONNX graphs: the same computation as training/network.py.

Written by hand, not traced, so that the weights keep their names and can be left out, and so that
each precision gets the operators that suit it.
Shapes: B sentences, S source tokens, M = S + 3 controls, P tokens decoded so far, D model width.
"""

from collections.abc import Mapping

import numpy as np

from ctrlsimp_cli.paraphrasing.controls import CONTROL_COUNT, CONTROL_WIDTH
from ctrlsimp_cli.runtime.model_folder import Graph, Precision
from ctrlsimp_cli.runtime.tokens import MAX_TOKENS, PAD
from ctrlsimp_cli.runtime.weights import HEAD_WIDTH, HEADS, LAYERS, Array
from ctrlsimp_cli.training.graph_builder import GraphBuilder, Shape
from ctrlsimp_cli.training.graph_layers import MASKED, Layers

_TOP_TOKENS = 4


def build_graphs(weights: Mapping[str, Array], precision: Precision) -> dict[Graph, bytes]:
    real = np.float16 if precision == "fp16" else np.float32
    return {
        "encoder": _encoder(Layers(real, weights)),
        "decoder": _decoder(Layers(real, weights)),
        "select": _select(GraphBuilder(real)),
    }


def _per_head(length: str) -> Shape:
    return ["B", HEADS, length, HEAD_WIDTH]


def _encoder(g: Layers) -> bytes:
    """Runs once for a batch, and gives the keys and values of every cross-attention layer."""
    source = g.input("source", ["B", "S"], np.int64)
    controls = g.cast(g.input("controls", ["B", CONTROL_COUNT, CONTROL_WIDTH], np.float32))
    controls = g.op("Unsqueeze", controls, g.integers(2))  # [B, 3, 1, 11]
    prefix = g.op("Squeeze", g.op("MatMul", controls, g.weight("encoder.controls")), g.integers(2))
    gate = g.op("Unsqueeze", g.cast(g.input("gate", ["B", "S"], np.float32)), g.integers(2))
    tokens = g.op("Add", g.tokens(source), g.op("Mul", gate, g.weight("encoder.copy_mark")))
    axis = g.integers(1)
    first = g.op("Slice", tokens, g.integers(0), g.integers(1), axis)
    rest = g.op("Slice", tokens, g.integers(1), g.integers(MAX_TOKENS), axis)
    x = g.op("Concat", first, prefix, rest, axis=1)  # [B, M, D]
    length = g.op("Gather", g.op("Shape", x), g.constant(1, np.int64))
    positions = g.op("Range", g.constant(0, np.int64), length, g.constant(1, np.int64))
    x = g.add_positions(x, positions, "encoder")

    padding = g.cast(g.op("Equal", source, g.constant(PAD, np.int64)))
    padding = g.op("Pad", padding, g.integers(0, CONTROL_COUNT, 0, 0))
    mask = g.op("Unsqueeze", g.op("Mul", padding, g.constant(MASKED)), g.integers(1, 2))
    g.output("mask", mask, ["B", 1, 1, "M"])

    for number in range(LAYERS):
        layer = f"encoder.layers.{number}"
        query, key, value = map(g.heads, g.split(g.linear(x, f"{layer}.self_attn.qkv"), 3))
        x = g.feed_forward(g.attend(x, f"{layer}.self_attn", query, key, value, mask), layer)

    copied = x
    for index, activation in ((0, "Tanh"), (2, "Tanh"), (4, "Sigmoid")):
        name = f"encoder.copy_network.{index}"
        copied = g.op("MatMul", copied, g.op("Transpose", g.weight(f"{name}.weight")))
        copied = g.op(activation, g.op("Add", copied, g.weight(f"{name}.bias")))
    copied = g.op("Max", copied, g.op("Pad", gate, g.integers(0, CONTROL_COUNT, 0, 0, 0, 0)))
    x = g.op("Add", x, g.op("Mul", copied, g.weight("encoder.copy_vector")))  # h + p·u

    for number in range(LAYERS):
        key, value = map(g.heads, g.split(g.linear(x, f"encoder.memory.{number}"), 2))
        g.output(f"memory.{number}.key", key, _per_head("M"))
        g.output(f"memory.{number}.value", value, _per_head("M"))
    return g.serialize("encoder")


def _decoder(g: Layers) -> bytes:
    """One step. It picks the top tokens itself, so that a GPU need not send back the logits."""
    tokens = g.op("Unsqueeze", g.input("tokens", ["B"], np.int64), g.integers(1))
    x = g.add_positions(g.tokens(tokens), g.input("position", [1], np.int64), "decoder")
    mask = g.input("mask", ["B", 1, 1, "M"])

    def extend(name: str, new: str) -> str:
        present = g.op("Concat", g.input(f"past.{name}", _per_head("P")), new, axis=2)
        g.output(f"present.{name}", present, _per_head("P+1"))
        return present

    for number in range(LAYERS):
        layer = f"decoder.layers.{number}"
        query, key, value = map(g.heads, g.split(g.linear(x, f"{layer}.self_attn.qkv"), 3))
        key, value = extend(f"{number}.key", key), extend(f"{number}.value", value)
        x = g.attend(x, f"{layer}.self_attn", query, key, value)

        query = g.heads(g.linear(x, f"{layer}.encoder_attn.q_proj"))
        key = g.input(f"memory.{number}.key", _per_head("M"))
        value = g.input(f"memory.{number}.value", _per_head("M"))
        x = g.feed_forward(g.attend(x, f"{layer}.encoder_attn", query, key, value, mask), layer)

    logits = g.product(g.op("Squeeze", x, g.integers(1)), "decoder.output")
    g.output("logits", logits, ["B", len(g.weights["shared.tokens"])])
    values, top = g.top(logits, _TOP_TOKENS)
    g.output("top_logits", values, ["B", _TOP_TOKENS])
    g.output("top", top, ["B", _TOP_TOKENS], np.int64)
    g.output("best", g.op("Gather", top, g.constant(0, np.int64), axis=1), ["B"], np.int64)
    return g.serialize("decoder")


def _select(g: GraphBuilder) -> bytes:
    """Drops finished sentences from a cached tensor without moving it off the device."""
    tensor, rows = g.input("tensor", ["B", "H", "T", "W"]), g.input("rows", ["R"], np.int64)
    g.output("selected", g.op("Gather", tensor, rows), ["R", "H", "T", "W"])
    return g.serialize("select")
