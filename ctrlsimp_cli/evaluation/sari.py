"""SARI (Xu et al., 2016), with the choices of EASSE, the field's usual scorer.

Those are: counts summed over the corpus, lower-cased 13a tokens, and F1 for all three operations.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

SIGNATURE = "corpus, lower case, 13a, delete F1"
_ORDERS = (1, 2, 3, 4)
_tokenize = Tokenizer13a()  # type: ignore[no-untyped-call]

Grams = Counter[tuple[str, ...]]


@dataclass(frozen=True)
class Sari:
    """Each part is an F1 from 0 to 100, averaged over the n-gram orders."""

    add: float
    keep: float
    delete: float

    @property
    def score(self) -> float:
        return (self.add + self.keep + self.delete) / 3


def corpus_sari(
    sources: Sequence[str], outputs: Sequence[str], references: Sequence[Sequence[str]]
) -> Sari:
    """`references[i]` are the rewrites of `sources[i]`."""
    totals = sum(_counts(*row) for row in zip(sources, outputs, references, strict=True))
    correct, made, wanted = np.moveaxis(np.asarray(totals), -1, 0)
    f1 = 2 * correct / np.maximum(made + wanted, 1)  # [order, operation]
    return Sari(*map(float, 100 * f1.mean(axis=0)))


def _counts(source: str, output: str, references: Sequence[str]) -> NDArray[np.int64]:
    """[order, operation, 3]: n-grams that were right, that the output and the references chose."""
    rows = []
    for order in _ORDERS:
        # Source and output count once for each reference, which weights n-grams by agreement.
        old = _grams([source] * len(references), order)
        new = _grams([output] * len(references), order)
        gold = _grams(references, order)
        operations = [
            (Counter(new.keys() - old.keys()), Counter(gold.keys() - old.keys())),
            (old & new, old & gold),
            (old - new, old - gold),
        ]
        rows.append([((a & b).total(), a.total(), b.total()) for a, b in operations])
    return np.array(rows)


def _grams(texts: Sequence[str], order: int) -> Grams:
    grams: Grams = Counter()
    for text in texts:
        tokens = _tokenize(text.lower()).split()
        grams.update(tuple(tokens[i : i + order]) for i in range(len(tokens) - order + 1))
    return grams
