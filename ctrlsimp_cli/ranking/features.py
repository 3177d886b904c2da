"""What the ranker sees of a candidate (section 2.2 of the paper)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ctrlsimp_cli.binning import gaussian_bins
from ctrlsimp_cli.splitting.candidates import Candidate
from ctrlsimp_cli.words import length_ratio, words


def features(candidate: Candidate, rules: Sequence[str]) -> NDArray[np.float32]:
    """The layout and the ranges are part of the model format; `rules` comes with the model."""
    source, text = candidate.draft.source, candidate.draft.text
    old, new = set(words(source)), set(words(text))
    binned = [
        gaussian_bins(len(words(source)), 0, 60),
        gaussian_bins(len(words(text)), 0, 60),
        gaussian_bins(length_ratio(source, text), 0.5, 1.5),
        gaussian_bins(len(old & new) / max(len(old | new), 1), 0.5, 1),
        gaussian_bins(len(candidate.rules), 0, 5),
    ]
    applied = [rule in candidate.rules for rule in rules]
    return np.concatenate([*binned, applied], dtype=np.float32)
