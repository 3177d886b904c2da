"""Rows of different lengths laid end to end, so that no linear layer works on padding.

Shapes: B rows, T the longest row, N tokens in all.
"""

import numpy as np
from numpy.typing import NDArray


def packing(lengths: NDArray[np.int64]) -> dict[str, NDArray[np.int64]]:
    """The graph inputs that lead from the packed tokens to a padded grid and back.

    "grid" [B, T] is the token in each cell, and "rows" and "columns" [N] are each token's cell.
    A cell past the end of its row holds some other token.
    """
    starts = np.cumsum(lengths) - lengths
    rows = np.repeat(np.arange(len(lengths)), lengths)
    # A product with one row takes another kernel, whose sums round differently.
    width = max(lengths.max(), 2)
    return {
        "grid": np.minimum(starts[:, None] + np.arange(width), len(rows) - 1),
        "rows": rows,
        "columns": np.arange(len(rows)) - starts[rows],
    }
