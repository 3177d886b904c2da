"""Score a system's outputs against references."""

from collections.abc import Sequence
from statistics import fmean

from ctrlsimp_cli.evaluation.sari import corpus_sari
from ctrlsimp_cli.words import added_sentences, copy_ratio, length_ratio


def score(rows: Sequence[Sequence[str]], outputs: Sequence[str]) -> dict[str, float]:
    """Each row is a source and its references. All figures are out of 100."""
    sources = [row[0] for row in rows]
    sari = corpus_sari(sources, outputs, [row[1:] for row in rows])
    pairs = list(zip(sources, outputs, strict=True))
    return {
        "SARI": sari.score,
        "add": sari.add,
        "keep": sari.keep,
        "delete": sari.delete,
        "words kept": 100 * fmean(copy_ratio(*pair) for pair in pairs),
        "length": 100 * fmean(length_ratio(*pair) for pair in pairs),
        "split": 100 * fmean(added_sentences(*pair) > 0 for pair in pairs),
        "unchanged": 100 * fmean(source == output for source, output in pairs),
    }
