"""The Flesch-Kincaid grade (Kincaid et al., 1975)."""

import re
from collections.abc import Iterable

from ctrlsimp_cli.words import SENTENCE_END, words

_VOWELS = re.compile(r"[aeiouy]+")
# The e of "made", "makes" and "asked", but not of "table", "places" or "wanted".
_SILENT_E = re.compile(r"(?:[^aeiouyl]|[aeiouyl]l)e$|[^aeiouycsxzgh]es$|[^aeiouytd]ed$")
_TWO_VOWELS = re.compile(r"[^cgst]i[aou]|[^gq]u[ao]|[aeouy]ing$")  # "media", "actual", "being"


def syllables(word: str) -> int:
    """An estimate from the spelling of a word in lower case."""
    count = len(_VOWELS.findall(word)) + len(_TWO_VOWELS.findall(word))
    return max(count - bool(_SILENT_E.search(word)), 1)


def count_sentences(text: str) -> int:
    return len(SENTENCE_END.findall(text)) + 1


def grade(texts: Iterable[str]) -> float:
    """Of the texts taken together, each of which ends a sentence."""
    sentences = total = beats = 0
    for text in texts:
        if found := words(text):
            sentences += count_sentences(text)
            total += len(found)
            beats += sum(map(syllables, found))
    return 0.39 * total / sentences + 11.8 * beats / total - 15.59 if total else 0.0
