"""The three controls that the paraphraser reads before the sentence."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ctrlsimp_cli.binning import BINS, gaussian_bins

CONTROL_COUNT = 3
CONTROL_WIDTH = BINS + 1  # the last place means "auto"

# Part of the model format: an adapter only works with the ranges that it was trained on.
_COPY_RANGE = (0.2, 1.0)
_LENGTH_RANGE = (0.4, 1.4)
_MOST_ADDED_SENTENCES = 3
_LOCAL = BINS - 1  # a place in the row of the added sentences that no count takes


@dataclass(frozen=True)
class Controls:
    """What is asked of a rewrite. `None` leaves the choice to the model."""

    copy: float | None = None
    length: float | None = None
    added_sentences: int | None = None
    local: bool = False  # only small edits that each stand by themselves, not a free rewrite
    boldness: float = 0.0  # for the decoding loop, not the model: see steering.py

    def encode(self) -> NDArray[np.float32]:
        """Shape [CONTROL_COUNT, CONTROL_WIDTH]."""
        rows = np.zeros((CONTROL_COUNT, CONTROL_WIDTH), dtype=np.float32)
        if self.copy is not None:
            rows[0, :BINS] = gaussian_bins(self.copy, *_COPY_RANGE)
        if self.length is not None:
            rows[1, :BINS] = gaussian_bins(self.length, *_LENGTH_RANGE)
        if self.added_sentences is not None:
            rows[2, min(self.added_sentences, _MOST_ADDED_SENTENCES)] = 1
        rows[:, BINS] = ~rows.any(axis=1)
        rows[2, _LOCAL] = self.local
        return rows
