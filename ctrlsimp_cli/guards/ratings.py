"""How often a substitution that reads smoothly still loses precision, as "lessee → tenant" does.

The verifier's network sees whether the new words fit. It misses most of these losses.
"""

from collections.abc import Mapping
from typing import Self

import numpy as np

from ctrlsimp_cli.edits import Group, apply_edits
from ctrlsimp_cli.guards.priors import Pair, pair_between
from ctrlsimp_cli.paraphrasing.alignment import phrase_of
from ctrlsimp_cli.runtime.model_folder import RATINGS, ModelFolder

# By the mean rating of data/guide_pairs.md, rounded from what judges of plain-dev.tsv objected to.
_BLUR = {0: 0.0, 1: 0.025, 2: 0.14, 3: 0.5}
_UNRATED = 0.15
OWN = -1  # in place of a rating: the training pairs of a user's model make this substitution


class Ratings:
    def __init__(self, ratings: Mapping[Pair, float]) -> None:
        chances = np.interp(list(ratings.values()), list(_BLUR), list(_BLUR.values()))
        self._blur: dict[Pair, float] = dict(zip(ratings, chances.tolist(), strict=True))
        self._own = {pair for pair, rating in ratings.items() if rating == OWN}

    @classmethod
    def of(cls, model: ModelFolder) -> Self:
        lines = model.file(RATINGS).read_text(encoding="utf-8").splitlines()
        rows = (line.split("\t") for line in lines)
        return cls({(old, new): float(rating) for old, new, rating in rows})

    def blur(self, source: str, edits: Group) -> float:
        """The chance of such a loss. A group that has no rating is rated edit by edit."""
        pair = _pair(source, edits)
        if pair in self._blur or len(edits) == 1:
            return self._blur.get(pair, _UNRATED)
        return min(sum(self.blur(source, (edit,)) for edit in edits), 1)

    def is_own(self, source: str, edits: Group) -> bool:
        return bool(self._own) and _pair(source, edits) in self._own


def _pair(source: str, edits: Group) -> Pair:
    return pair_between(phrase_of(source), phrase_of(apply_edits(source, edits)))
