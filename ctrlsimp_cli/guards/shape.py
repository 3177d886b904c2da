"""The paper's two limits on a rewrite, which hold with the guards off too.

The paper forces them on its decoder. We refuse the edit instead, so that the source's words stand:
a decoder that may not write "high blood pressure" twice writes "high blood sugar".
"""

from collections import Counter
from collections.abc import Sequence

from ctrlsimp_cli.edits import Edit, apply_edits
from ctrlsimp_cli.words import words

_LENGTH_RATIOS = (0.7, 1.3)
_FREE_WORDS = 4  # a short sentence may always lose or gain this many


def misshapes(
    source: str, accepted: Sequence[Edit], edits: Sequence[Edit], *, any_length: bool = False
) -> str | None:
    """Why `edits` may not join the sentence's `accepted` ones, or None."""
    before, after = (words(apply_edits(source, made)) for made in (accepted, [*accepted, *edits]))
    length, (low, high) = len(words(source)), _LENGTH_RATIOS
    is_free = any_length or abs(len(after) - length) <= _FREE_WORDS
    if not (is_free or low <= len(after) / max(length, 1) <= high):
        return "it changes the length too much"
    is_repeated = _swaps(source, edits) <= _swaps(source, accepted)  # as the source repeats itself
    if _repeats(after) - _repeats(before) and not is_repeated:
        return "it repeats a phrase"
    return None


def _swaps(source: str, edits: Sequence[Edit]) -> set[tuple[str, str]]:
    return {(edit.span.of(source).lower(), edit.new_text(source).lower()) for edit in edits}


def _repeats(tokens: Sequence[str]) -> set[tuple[str, ...]]:
    trigrams = Counter(zip(tokens, tokens[1:], tokens[2:], strict=False))
    return {trigram for trigram, count in trigrams.items() if count > 1}
