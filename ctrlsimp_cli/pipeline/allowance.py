"""The dial: how much risk a setting admits. docs/guards.md has the rates that were measured."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ctrlsimp_cli.guards.verifier import Verdict
from ctrlsimp_cli.pipeline.options import Options

_AWKWARD = 0.5  # of a wrong edit
# The cost that a rewording of gain 1 may have, by the copy ratio. Below the first it grows no more.
_BY_COPY = {0.6: 0.2, 0.8: 0.06, 0.9: 0.04, 1.0: 0.0}
_BY_RISK = {"least": 0.5, "normal": 1.0, "most": 1.6}
_SPLIT = {"least": 0.04, "normal": 0.15, "most": 0.25}
_FOCUSED = 1.6  # times as much for a split, where splits are what was asked for


def cost(verdict: Verdict) -> float:
    return verdict.wrong + _AWKWARD * verdict.awkward


@dataclass(frozen=True)
class Allowance:
    rewording: float
    split: float

    @classmethod
    def of(cls, options: Options) -> Self:
        copy = options.copy or Options.copy or 1
        rewording = float(np.interp(copy, list(_BY_COPY), list(_BY_COPY.values())))
        focus = _FOCUSED if options.focus == "split" else 1
        return cls(rewording * _BY_RISK[options.risk], _SPLIT[options.risk] * focus)

    def for_rewording(self, gain: float) -> float:
        return self.rewording * float(np.sqrt(gain))
