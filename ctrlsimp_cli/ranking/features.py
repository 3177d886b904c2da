"""What the ranker sees of a candidate (section 2.2 of the paper)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ctrlsimp_cli.binning import gaussian_bins
from ctrlsimp_cli.splitting.candidates import Candidate
from ctrlsimp_cli.words import jaccard, length_ratio, words


def features(candidate: Candidate, rules: Sequence[str]) -> NDArray[np.float32]:
    """The layout and the ranges are part of the model format; `rules` comes with the model."""
    source, text = candidate.draft.source, candidate.draft.text
    binned = [
        gaussian_bins(len(words(source)), 0, 60),
        gaussian_bins(len(words(text)), 0, 60),
        gaussian_bins(length_ratio(source, text), 0.5, 1.5),
        gaussian_bins(jaccard(source, text), 0.5, 1),
        gaussian_bins(len(candidate.rules), 0, 5),
    ]
    applied = [rule in candidate.rules for rule in rules]
    return np.concatenate([*binned, applied], dtype=np.float32)


def shape_features(candidate: Candidate) -> NDArray[np.float32]:
    """What the paper's features miss: how the words are shared out. From model format 2 on."""
    draft = candidate.draft
    lengths = [len(words(span.of(draft.text))) for span in draft.sentences()]
    binned = [
        gaussian_bins(max(lengths), 0, 40),
        gaussian_bins(min(lengths), 0, 20),
        gaussian_bins(len(lengths), 0.5, 5.5),
    ]
    return np.concatenate([*binned, [candidate.deletes]], dtype=np.float32)


def feature_rows(
    candidates: Sequence[Candidate], rules: Sequence[str], *, with_shape: bool = True
) -> NDArray[np.float32]:
    rows = np.stack([features(candidate, rules) for candidate in candidates])
    if not with_shape:
        return rows
    return np.hstack([rows, [shape_features(candidate) for candidate in candidates]])
