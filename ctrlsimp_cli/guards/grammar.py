"""Faults that a good substitution can still bring into its sentence."""

import re

from ctrlsimp_cli.words import VOWEL_SOUND, words

_WRONG_ARTICLE = re.compile(
    rf"\b[Aa] {VOWEL_SOUND}|\b[Aa]n (?!{VOWEL_SOUND})[a-z]"
    r"|\b[Aa](?:n|ny)? (?:more|many|enough)\b"
)
# As "the majority of studies" and "such as to" would become, word for word.
_NO_IDIOM = re.compile(
    r"\b[Mm]ost of (?!(?:an?|the|them|these|their|this|that|those|its?|us|y?our|you|his|her|my"
    r"|wh\w+)\b)[a-z]|[,(] ?like (?:to|by)\b|\bmuch (?:above|below)\b"
    r"|\bmore badly\b|\b(?i:the|as|where|when|if) suitable\b|\b[Ii]nclud\w+ (?:\w+ ){1,3}into\b"
)
_LIST_WORDS = frozenset("a an and nor or other the".split())
_NEAR = 4  # words
_STEM = 6  # letters: enough to match "reports" with "reported"


def new_fault(before: str, after: str) -> str | None:
    if len(_WRONG_ARTICLE.findall(after)) > len(_WRONG_ARTICLE.findall(before)):
        return "it does not fit the article before it"
    if len(_NO_IDIOM.findall(after)) > len(_NO_IDIOM.findall(before)):
        return "it does not fit the words after it"
    if _doubled_words(after) - _doubled_words(before):
        return "it repeats a word"
    return None


def _doubled_words(text: str) -> set[str]:
    """Words that stand twice in one list, as when "alter or change" becomes "change or change"."""
    content = [word.removesuffix("s")[:_STEM] for word in words(text) if word not in _LIST_WORDS]
    return {
        word
        for index, word in enumerate(content)
        if len(word) > 2 and word in content[index + 1 : index + 1 + _NEAR]
    }
