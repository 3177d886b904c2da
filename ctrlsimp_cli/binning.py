"""Gaussian binning (Maddela and Xu, 2018): a number becomes a smooth vector."""

import numpy as np
from numpy.typing import NDArray

BINS = 10
_SPREAD = 0.5  # standard deviation in bin widths, so that neighbouring bins overlap


def gaussian_bins(value: float, low: float, high: float) -> NDArray[np.float32]:
    """Spread `value` over BINS equal bins of [low, high]. The weights sum to 1."""
    position = np.clip((value - low) / (high - low), 0, 1) * BINS
    weights = np.exp(-0.5 * ((np.arange(BINS) + 0.5 - position) / _SPREAD) ** 2)
    return np.asarray(weights / weights.sum(), dtype=np.float32)
