"""The dial: how much risk a setting admits. docs/guards.md has the rates that were measured."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ctrlsimp_cli.pipeline.options import Options

# The risk that a rewording of gain 1 may have, by the copy ratio. Below the first it grows no more.
_BY_COPY = {0.6: 0.15, 0.8: 0.11, 0.9: 0.08, 1.0: 0.0}
_BY_RISK = {"least": 0.55, "normal": 1.0, "most": 1.2}
_SPLIT = {"least": 0.05, "normal": 0.12, "most": 0.2}
_FOCUSED = 2.0  # times as much for a split, where splits are what was asked for
_PROVEN = 3.0  # times as much for a split that has also passed the rules' own checks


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

    def for_split(self, *, is_proven: bool) -> float:
        return self.split * (_PROVEN if is_proven else 1)
