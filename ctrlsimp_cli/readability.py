"""The Flesch-Kincaid grade (Kincaid et al., 1975)."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from ctrlsimp_cli.words import SENTENCE_END, words

_VOWELS = re.compile(r"[aeiouy]+")
# The e of "made", "makes" and "asked", but not of "table", "places" or "wanted".
_SILENT_E = re.compile(r"(?:[^aeiouyl]|[aeiouyl]l)e$|[^aeiouycsxzgh]es$|[^aeiouytd]ed$")
_TWO_VOWELS = re.compile(r"[^cgst]i[aou]|[^gq]u[ao]|[aeouy]ing$")  # "media", "actual", "being"


@lru_cache(maxsize=10_000)
def syllables(word: str) -> int:
    """An estimate from the spelling of a word in lower case."""
    count = len(_VOWELS.findall(word)) + len(_TWO_VOWELS.findall(word))
    return max(count - bool(_SILENT_E.search(word)), 1)


def count_sentences(text: str) -> int:
    return len(SENTENCE_END.findall(text)) + 1


def sizes(text: str) -> Counter[str]:
    """What the grade is made of. Those of several texts add up."""
    found = words(text)
    sentences = count_sentences(text) if found else 0
    return Counter(words=len(found), sentences=sentences, syllables=sum(map(syllables, found)))


def grade_of(counts: Counter[str]) -> float:
    if not (total := counts["words"]):
        return 0.0
    return 0.39 * total / counts["sentences"] + 11.8 * counts["syllables"] / total - 15.59


def grade(texts: Iterable[str]) -> float:
    """Of the texts taken together, each of which ends a sentence."""
    return grade_of(sum(map(sizes, texts), Counter[str]()))
