"""The paper's data augmentation: pair a rewrite with the rule candidates that have its shape."""

import math
from collections.abc import Callable, Sequence

from spacy.language import Language

from ctrlsimp_cli.training.bertscore import BertScorer
from ctrlsimp_cli.training.candidates import with_candidates
from ctrlsimp_cli.training.pairs import Pair
from ctrlsimp_cli.words import added_sentences, length_ratio

# The paper's settings.
_LEAST_SCORE = 0.5
_LENGTH_PENALTY = 2.0

_SHORTENED = 0.8  # of the source's words; a longer rewrite of one sentence has dropped no clause


def augment(
    pairs: Sequence[Pair], parser: Language, progress: Callable[[float], None]
) -> list[Pair]:
    """New pairs in which only the rewording is left to do."""
    pairs = [p for p in pairs if added_sentences(*p) > 0 or length_ratio(*p) < _SHORTENED]
    scorer, found = BertScorer(), []
    for (_, rewrite), candidates in with_candidates(pairs, parser, progress):
        texts = (candidate.draft.text for candidate in candidates[1:])
        if alike := [text for text in texts if added_sentences(text, rewrite) == 0]:
            found += [
                Pair(text, rewrite)
                for text, score in zip(alike, scorer.f1(alike, rewrite), strict=True)
                if score * _length_penalty(text, rewrite) >= _LEAST_SCORE
            ]
    return found


def _length_penalty(candidate: str, rewrite: str) -> float:
    return math.exp(-_LENGTH_PENALTY * abs(1 - length_ratio(rewrite, candidate)))
