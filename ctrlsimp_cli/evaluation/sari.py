"""SARI (Xu et al., 2016), as EASSE, the field's usual scorer, defines it, and as the paper does.

Both read lower-cased 13a tokens.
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
    """Each part is from 0 to 100, averaged over the n-gram orders."""

    add: float
    keep: float
    delete: float

    @property
    def score(self) -> float:
        return (self.add + self.keep + self.delete) / 3


def corpus_sari(
    sources: Sequence[str], outputs: Sequence[str], references: Sequence[Sequence[str]]
) -> Sari:
    """EASSE's: counts summed over the corpus, and F1 for all three operations.

    `references[i]` are the rewrites of `sources[i]`.
    """
    totals = sum(_counts(*row) for row in zip(sources, outputs, references, strict=True))
    correct, made, wanted = np.moveaxis(np.asarray(totals), -1, 0)
    f1 = 2 * correct / np.maximum(made + wanted, 1)  # [order, operation]
    return Sari(*map(float, 100 * f1.mean(axis=0)))


def paper_sari(
    sources: Sequence[str], outputs: Sequence[str], references: Sequence[Sequence[str]]
) -> Sari:
    """A mean over sentences, with precision for deletion, and no n-gram added by a deletion."""
    rows = zip(sources, outputs, references, strict=True)
    counts = np.array([_counts(*row, gaps_are_new=False) for row in rows])
    correct, made, wanted = np.moveaxis(counts, -1, 0)  # each [sentence, order, operation]
    parts = 2 * correct / np.maximum(made + wanted, 1)
    parts[..., 2] = (correct / np.maximum(made, 1))[..., 2]
    return Sari(*map(float, 100 * parts.mean(axis=(0, 1))))


def _counts(
    source: str, output: str, references: Sequence[str], gaps_are_new: bool = True
) -> NDArray[np.int64]:
    """[order, operation, 3]: n-grams that were right, that the output and the references chose."""
    tokens = _tokenize(source.lower()).split()

    def added(grams: Grams, old: Grams) -> Grams:
        new = grams.keys() - old.keys()
        return Counter(gram for gram in new if gaps_are_new or not _lies_in(gram, tokens))

    rows = []
    for order in _ORDERS:
        # Source and output count once for each reference, which weights n-grams by agreement.
        old = _grams([source] * len(references), order)
        new = _grams([output] * len(references), order)
        gold = _grams(references, order)
        operations = [
            (added(new, old), added(gold, old)),
            (old & new, old & gold),
            (old - new, old - gold),
        ]
        rows.append([((a & b).total(), a.total(), b.total()) for a, b in operations])
    return np.array(rows)


def _lies_in(gram: tuple[str, ...], tokens: Sequence[str]) -> bool:
    """In order, with or without gaps, as "is beautiful" lies in "is very beautiful"."""
    rest = iter(tokens)
    return all(token in rest for token in gram)


def _grams(texts: Sequence[str], order: int) -> Grams:
    grams: Grams = Counter()
    for text in texts:
        tokens = _tokenize(text.lower()).split()
        grams.update(tuple(tokens[i : i + order]) for i in range(len(tokens) - order + 1))
    return grams
