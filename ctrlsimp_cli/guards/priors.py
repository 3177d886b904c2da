"""What is known of a substitution out of context, from how it was written and judged."""

from collections.abc import Mapping
from typing import Self

from ctrlsimp_cli.paraphrasing.alignment import Phrase
from ctrlsimp_cli.runtime.model_folder import PRIORS, ModelFolder

Pair = tuple[str, str]


def pair_between(source: Phrase, edited: Phrase) -> Pair:
    """The words that differ, so "in accordance with → in line with" is "accordance → line"."""
    start, tail, most = 0, 0, min(len(source), len(edited))
    while start < most and source[start] == edited[start]:
        start += 1
    while start + tail < most and source[-1 - tail] == edited[-1 - tail]:
        tail += 1
    return " ".join(source[start : len(source) - tail]), " ".join(
        edited[start : len(edited) - tail]
    )


class Priors:
    """For each pair, the log-odds of awkward and of wrong against good."""

    def __init__(self, odds: Mapping[Pair, tuple[float, float]]) -> None:
        self._odds = odds

    @classmethod
    def of(cls, model: ModelFolder) -> Self:
        lines = model.file(PRIORS).read_text(encoding="utf-8").splitlines()
        rows = (line.split("\t") for line in lines)
        return cls({(old, new): (float(a), float(w)) for old, new, a, w in rows})

    def features(self, source: Phrase, edited: Phrase) -> tuple[float, float, float]:
        """The last says whether the pair is known at all."""
        odds = self._odds.get(pair_between(source, edited))
        return (*odds, 1) if odds else (0, 0, 0)
