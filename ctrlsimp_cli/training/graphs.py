"""The paraphraser as ONNX graphs: the same computation as training/network.py.

Written by hand, not traced, so that the weights keep their names and can be left out, and so that
each precision gets the operators that suit it.
Shapes: B sentences, S source tokens, M = S + 3 controls, L places in the cache, N packed tokens,
T the most of them in one sentence, R those that get the whole vocabulary, D model width.
"""

from collections.abc import Mapping

import numpy as np

from ctrlsimp_cli.paraphrasing.controls import CONTROL_COUNT, CONTROL_WIDTH
from ctrlsimp_cli.runtime.model_folder import Graph, Precision
from ctrlsimp_cli.runtime.tokens import MAX_TOKENS, PAD
from ctrlsimp_cli.runtime.weights import HEAD_WIDTH, HEADS, LAYERS, Array
from ctrlsimp_cli.training.graph_builder import GraphBuilder, Shape
from ctrlsimp_cli.training.graph_layers import MASKED
from ctrlsimp_cli.training.packed_layers import PackedLayers

_TOP_TOKENS = 4


def build_graphs(weights: Mapping[str, Array], precision: Precision) -> dict[Graph, bytes]:
    real = np.float16 if precision == "fp16" else np.float32
    return {
        "encoder": _encoder(PackedLayers(real, weights)),
        "decoder": _decoder(PackedLayers(real, weights)),
        "select": _select(GraphBuilder(real)),
    }


def _per_head(length: str) -> Shape:
    return ["B", HEADS, length, HEAD_WIDTH]


def _encoder(g: PackedLayers) -> bytes:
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
    x = g.add_positions(g.packed(x), g.columns, "encoder")

    padding = g.cast(g.op("Equal", source, g.constant(PAD, np.int64)))
    padding = g.op("Pad", padding, g.integers(0, CONTROL_COUNT, 0, 0))
    mask = g.op("Unsqueeze", g.op("Mul", padding, g.constant(MASKED)), g.integers(1, 2))
    g.output("mask", mask, ["B", 1, 1, "M"])

    for number in range(LAYERS):
        x = g.encoder_layer(x, number, mask)

    copied = x
    for index, activation in ((0, "Tanh"), (2, "Tanh"), (4, "Sigmoid")):
        copied = g.op(activation, g.small_linear(copied, f"encoder.copy_network.{index}"))
    gate = g.op("Pad", gate, g.integers(0, CONTROL_COUNT, 0, 0, 0, 0))
    copied = g.op("Max", copied, g.packed(gate))
    g.output("copied", g.op("Gather", copied, g.grid), ["B", "M", 1])
    x = g.op("Add", x, g.op("Mul", copied, g.weight("encoder.copy_vector")))  # h + p·u

    for number in range(LAYERS):
        memory = g.linear(x, f"encoder.memory.{number}")
        for part, name in enumerate(("key", "value")):
            g.output(f"memory.{number}.{name}", g.spread(memory, part, 2), _per_head("M"))
    return g.serialize("encoder")


def _decoder(g: PackedLayers) -> bytes:
    """Any number of tokens for each sentence, from the place in the cache that `starts` gives.

    It picks the top tokens itself, so that a GPU need not send back the logits.
    """
    starts = g.input("starts", ["B"], np.int64)
    positions = g.op("Add", g.op("Gather", starts, g.rows), g.columns)
    x = g.add_positions(g.tokens(g.input("tokens", ["N"], np.int64)), positions, "decoder")
    mask = g.input("mask", ["B", 1, 1, "M"])

    # A token sees no later place, so what a refused draft left in the cache does no harm.
    own = g.op("Unsqueeze", g.op("Gather", positions, g.grid), g.integers(1, 3))  # [B, 1, T, 1]
    later = g.op("Greater", g.input("places", ["L"], np.int64), own)
    causal = g.op("Mul", g.cast(later), g.constant(MASKED))
    cells = g.input("cells", ["N", HEADS, 3], np.int64)

    def store(name: str, new: str) -> str:
        """In place, if the caller binds the present to the memory of the past."""
        new = g.op("Reshape", new, g.integers(-1, HEADS, HEAD_WIDTH))
        present = g.op("ScatterND", g.input(f"past.{name}", _per_head("L")), cells, new)
        g.output(f"present.{name}", present, _per_head("L"))
        return present

    for number in range(LAYERS):
        layer = f"decoder.layers.{number}"
        query, key, value = g.split(g.linear(x, f"{layer}.self_attn.qkv"), 3)
        key, value = store(f"{number}.key", key), store(f"{number}.value", value)
        x = g.attend(x, f"{layer}.self_attn", g.spread(query), key, value, causal)

        query = g.spread(g.linear(x, f"{layer}.encoder_attn.q_proj"))
        key = g.input(f"memory.{number}.key", _per_head("M"))
        value = g.input(f"memory.{number}.value", _per_head("M"))
        x = g.feed_forward(g.attend(x, f"{layer}.encoder_attn", query, key, value, mask), layer)

    if "decoder.common.weight" in g.weights:
        x = g.op("Gather", x, _doubtful(g, x))
    logits = g.product(x, "decoder.output")
    g.output("logits", logits, ["R", len(g.weights["shared.tokens"])])
    values, top = g.top(logits, _TOP_TOKENS)
    g.output("top_logits", values, ["R", _TOP_TOKENS])
    g.output("top", top, ["R", _TOP_TOKENS], np.int64)
    return g.serialize("decoder")


def _doubtful(g: PackedLayers, x: str) -> str:
    """The places where the `expected` token does not lead every common one by its `margin`.

    Only these need the whole vocabulary, which costs nearly as much as all the layers.
    """
    expected = g.input("expected", ["N"], np.int64)
    own = g.op("ReduceSum", g.op("Mul", x, g.tokens(expected)), g.integers(1), keepdims=0)
    values, top = g.top(g.product(x, "decoder.common"), 2)
    first, second, best = (
        g.op("Gather", pair, g.constant(rank, np.int64), axis=1)
        for pair, rank in ((values, 0), (values, 1), (top, 0))
    )
    lead = g.op("Sub", own, g.op("Where", g.op("Equal", best, expected), second, first))
    places = g.op("NonZero", g.op("Less", lead, g.input("margins", ["N"])))
    doubtful = g.op("Squeeze", places, g.integers(0))
    g.output("doubtful", doubtful, ["R"], np.int64)
    return doubtful


def _select(g: GraphBuilder) -> bytes:
    """Picks a cached tensor's vectors, to drop rows or add places, without leaving the device."""
    vectors = g.op("Flatten", g.input("tensor", ["B", "H", "T", "W"]), axis=3)
    cells = g.input("cells", ["R", "H", "L"], np.int64)
    g.output("selected", g.op("Gather", vectors, cells), ["R", "H", "L", "W"])
    return g.serialize("select")
