"""What counts as a word, for the controls, the edits and the summary alike."""

import re
from collections import Counter

# Apostrophes, hyphens and the separators in "1,200.50" stay inside a word.
_WORD = r"\w+(?:(?:['’-]|(?<=\d)[.,:/](?=\d))\w+)*"
WORD = re.compile(_WORD)
WORD_OR_MARK = re.compile(rf"{_WORD}|\S")

# The mark that ends a sentence, with any closing quotes and the space before the next sentence.
SENTENCE_END = re.compile(r"[.!?][\"'”’)\]]*\s+(?=[\"'“‘(\[]*[A-Z0-9])")

VOWEL_SOUND = r"(?:(?!on[ec]|eu)[aeio]|u(?!ni[^dmn]|s[aeu]|ti|r[aei])|hour|hono|hone|heir)"
_SPELT_WITH_VOWEL = "AEFHILMNORSX"  # as in "an MRI"

NEGATIONS = frozenset(
    "no not never none nor neither nothing nobody nowhere cannot without hardly scarcely".split()
)


def words(text: str) -> list[str]:
    """The words of `text` in lower case, without punctuation."""
    return WORD.findall(text.lower())


def count_kept(source: str, output: str) -> int:
    """How many of the source's words are still in the output, wherever they stand."""
    return (Counter(words(source)) & Counter(words(output))).total()


def copy_ratio(source: str, output: str) -> float:
    """The share of the source's words that the output keeps."""
    total = len(words(source))
    return count_kept(source, output) / total if total else 1.0


def length_ratio(source: str, output: str) -> float:
    """The paper's compression ratio: words out for each word in."""
    return len(words(output)) / max(len(words(source)), 1)


def jaccard(source: str, output: str) -> float:
    """The share of all their distinct words that both texts have."""
    old, new = set(words(source)), set(words(output))
    return len(old & new) / max(len(old | new), 1)


def article_for(word: str) -> str:
    if word[:2].isupper() and len(word) <= 3:
        return "an" if word[0] in _SPELT_WITH_VOWEL else "a"
    return "an" if re.match(VOWEL_SOUND, word.lower()) else "a"


def is_negation(word: str) -> bool:
    word = word.lower()
    return word in NEGATIONS or word.endswith(("n't", "n’t"))


def added_sentences(source: str, output: str) -> int:
    """A cheap count is enough: an abbreviation that fools it does so on both sides."""
    return len(SENTENCE_END.findall(output)) - len(SENTENCE_END.findall(source))
