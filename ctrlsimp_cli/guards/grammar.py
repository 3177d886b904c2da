"""Faults that a good substitution can still bring into its sentence."""

import re

from ctrlsimp_cli.words import VOWEL_SOUND, words

_WRONG_ARTICLE = re.compile(
    rf"\b[Aa] {VOWEL_SOUND}|\b[Aa]n (?!{VOWEL_SOUND})[a-z]"
    r"|\b[Aa](?:n|ny)? (?:more|many|enough)\b"
)
_LIST_WORDS = frozenset("a an and nor or other the".split())
_NEAR = 4  # words


def new_fault(before: str, after: str) -> str | None:
    if len(_WRONG_ARTICLE.findall(after)) > len(_WRONG_ARTICLE.findall(before)):
        return "it does not fit the article before it"
    if _doubled_words(after) - _doubled_words(before):
        return "it repeats a word"
    return None


def _doubled_words(text: str) -> set[str]:
    """Words that stand twice in one list, as when "alter or change" becomes "change or change"."""
    content = [word for word in words(text) if word not in _LIST_WORDS]
    return {
        word
        for index, word in enumerate(content)
        if len(word) > 2 and word in content[index + 1 : index + 1 + _NEAR]
    }
