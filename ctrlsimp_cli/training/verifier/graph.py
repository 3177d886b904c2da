"""The verifier's network as an ONNX graph: the same computation as reader.py.

Shapes: B rows, T tokens, E edits in a row, N packed tokens, D model width, H heads.
"""

from collections.abc import Mapping

import numpy as np

from ctrlsimp_cli.guards.reading import POOLED, View
from ctrlsimp_cli.runtime.model_folder import Precision
from ctrlsimp_cli.runtime.weights import LAYERS, Array
from ctrlsimp_cli.training.graph_layers import MASKED
from ctrlsimp_cli.training.packed_layers import PackedLayers


def build_reader_graph(weights: Mapping[str, Array], precision: Precision) -> bytes:
    g = PackedLayers(np.float16 if precision == "fp16" else np.float32, weights)
    tokens, positions, roles, owners = (
        g.op("Unsqueeze", g.input(name, ["B", "T"], np.int64), g.integers(2))
        for name in ("tokens", "positions", "roles", "owners")
    )
    views = g.input("views", ["B", "1+E", "T"], np.int64)

    def packed(ids: str) -> str:
        return g.op("Squeeze", g.packed(ids), g.integers(1))

    x = g.op(
        "Add", g.tokens(packed(tokens)), g.op("Gather", g.weight("reader.roles"), packed(roles))
    )
    x = g.add_positions(x, packed(positions), "encoder")

    seen = g.op("GatherND", views, owners, batch_dims=1)  # [B, T, T]
    hidden = g.constant([[[MASKED * (view == View.HIDDEN)] for view in View]])
    table = g.op(
        "Transpose", g.op("Flatten", g.op("Add", g.weight("reader.regard"), hidden), axis=2)
    )
    cells = g.op("Add", g.op("Mul", roles, g.constant(len(View), np.int64)), seen)
    bias = g.op("Transpose", g.op("Gather", table, cells, axis=1), perm=[1, 0, 2, 3])
    for number in range(LAYERS):
        x = g.encoder_layer(x, number, bias)

    states = g.op("Gather", x, g.grid)  # [B, T, D]
    pooled = []
    for view in POOLED:
        mask = g.cast(g.op("Equal", views, g.constant(view, np.int64)))
        count = g.op("Max", g.op("ReduceSum", mask, g.integers(2)), g.constant(1))
        pooled.append(g.op("MatMul", g.op("Div", mask, count), states))
    wide = g.op("Gelu", g.small_linear(g.op("Concat", *pooled, axis=2), "reader.head.0"))
    everyone = g.small_linear(wide, "reader.head.2")  # the first, the source's own, means nothing
    logits = g.op("Slice", everyone, g.integers(1), g.integers(2**31), g.integers(1))
    g.output("logits", logits, ["B", "E", 3])
    return g.serialize("verifier")
