"""Score a system's outputs against references."""

from collections.abc import Sequence
from statistics import fmean

from sacrebleu import BLEU

from ctrlsimp_cli.evaluation.sari import corpus_sari, paper_sari
from ctrlsimp_cli.readability import count_sentences, grade
from ctrlsimp_cli.words import added_sentences, copy_ratio, length_ratio, words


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


def paper_row(rows: Sequence[Sequence[str]], outputs: Sequence[str]) -> dict[str, float]:
    """The columns of the paper's tables (section 3.3), under its names and on its scales."""
    sources = [row[0] for row in rows]
    sari = paper_sari(sources, outputs, [row[1:] for row in rows])
    pairs = list(zip(sources, outputs, strict=True))
    total, bleu = sum(len(words(text)) for text in outputs), BLEU(effective_order=True)
    return {
        "paper SARI": sari.score,
        "paper add": sari.add,
        "paper keep": sari.keep,
        "paper del": sari.delete,
        "FK": grade(outputs),
        "SLen": total / sum(map(count_sentences, outputs)),
        "OLen": total / len(outputs),
        "CR": fmean(length_ratio(*pair) for pair in pairs),
        "%split": 100 * fmean(added_sentences(*pair) > 0 for pair in pairs),
        "self-BLEU": fmean(bleu.sentence_score(output, [source]).score for source, output in pairs),
        "%new": 100 * fmean(_share_new(*pair) for pair in pairs),
        "%eq": 100 * fmean(source == output for source, output in pairs),
    }


def _share_new(source: str, output: str) -> float:
    old, new = set(words(source)), words(output)
    return sum(word not in old for word in new) / max(len(new), 1)
