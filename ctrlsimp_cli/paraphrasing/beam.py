"""Beam search on one batch, ranking outputs by their mean log-probability for each token.

Shapes: K the beam's width, R a sentence's rows in the cache (1 at first, then K), V the vocabulary.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ctrlsimp_cli.paraphrasing.steering import Steering
from ctrlsimp_cli.runtime.network import PAST, Cache, Network
from ctrlsimp_cli.runtime.tokens import END
from ctrlsimp_cli.runtime.weights import Array

Ids = Sequence[int]


def search(
    network: Network,
    cache: Cache,
    limits: Sequence[int],
    width: int,
    steering: Steering | None = None,
) -> list[list[Ids]]:
    """For each encoded sentence, up to `width` outputs that end within its limit, best first."""
    running = beams = [_Beam(width, limit, n, steering) for n, limit in enumerate(limits)]
    while running:
        tokens = np.array([prefix[-1] for beam in running for prefix in beam.prefixes], np.int64)
        logits = network.step(tokens, cache, "logits")
        depth = len(tokens) // len(running)  # R
        rows = [
            start + parent
            for beam, start in zip(running, range(0, len(tokens), depth), strict=True)
            for parent in beam.extend(logits[start : start + depth])
        ]
        still_running = [beam for beam in running if beam.prefixes]
        if len(still_running) == len(running) and depth == width:
            _reorder_past(network, cache, np.array(rows, np.int64))
        elif rows:
            network.keep_rows(cache, np.array(rows, np.int64))
        running = still_running
    return [[tokens for _, tokens in beam.finished] for beam in beams]


class _Beam:
    """The search for one sentence. It has no prefixes once it is over."""

    def __init__(self, width: int, limit: int, sentence: int, steering: Steering | None) -> None:
        self._sentence, self._steering = sentence, steering
        self._width, self._limit = width, limit
        self.prefixes = [[END]]
        self._totals = np.zeros(1)  # [R], the log-probability of each prefix
        self.finished: list[tuple[float, Ids]] = []  # with their scores, best first

    def extend(self, logits: Array) -> list[int]:
        """Grow by a token from logits [R, V], and give the row that each new prefix came from."""
        width, length = self._width, len(self.prefixes[0])
        tokens, gains = _likeliest(logits, width + 1)  # one more, since one may be END
        if self._steering:
            last = np.array([prefix[-1] for prefix in self.prefixes], np.int64)
            gains += self._steering.bias(np.full_like(last, self._sentence), last, tokens)
        totals = self._totals[:, None] + gains
        order = np.lexsort((tokens.ravel(), -totals.ravel()))  # ties fall as in greedy decoding
        parents, tokens, totals = order // (width + 1), tokens.ravel()[order], totals.ravel()[order]

        for rank in np.flatnonzero(tokens[:width] == END):
            self.finished.append((totals[rank] / length, self.prefixes[parents[rank]][1:]))
        self.finished = sorted(self.finished, key=lambda output: -output[0])[:width]

        best = np.flatnonzero(tokens != END)[:width]
        # A prefix's mean can still rise, so this stop is a guess. It makes a width of 1 greedy.
        beaten = len(self.finished) == width and totals[best[0]] / length <= self.finished[-1][0]
        if beaten or length == self._limit:
            best = best[:0]
        self.prefixes = [[*self.prefixes[parents[rank]], int(tokens[rank])] for rank in best]
        self._totals = totals[best]
        return [int(parent) for parent in parents[best]]


def _likeliest(logits: Array, count: int) -> tuple[NDArray[np.intp], Array]:
    """The top tokens of each row and their log-probabilities, both [R, count], in no order."""
    shifted = logits.astype(np.float32)  # fp16 is too coarse for a sum over V
    shifted -= shifted.max(axis=1, keepdims=True)
    tokens = np.argpartition(shifted, -count, axis=1)[:, -count:]
    norms = np.log(np.exp(shifted).sum(axis=1, keepdims=True), dtype=np.float64)
    return tokens, np.take_along_axis(shifted, tokens, axis=1) - norms


def _reorder_past(network: Network, cache: Cache, rows: NDArray[np.int64]) -> None:
    """While each row stays with its sentence, the encoder's part of the cache needs no copy."""
    past = Cache({name: cache.tensors.pop(name) for name in PAST})
    network.keep_rows(past, rows)
    cache.tensors.update(past.tensors)
