"""Find the text that must stay word for word: quotations, placeholders and defined terms."""

import re
from collections.abc import Iterator, Sequence

from ctrlsimp_cli.edits import Span
from ctrlsimp_cli.words import WORD

# A double quotation that is never closed runs on into the next paragraph.
_QUOTATION = re.compile(
    r"""(?<!\w)["“](?=\S)[^"”]*["”]?
      | (?<!\w)['‘](?=\w)(?:[^'‘’]|['’](?=\w)){1,1000}+['’]
      | `[^`]+` | \[[^\[\]]+\] | \{[^{}]+\} | <[\w/][^<>]*>""",
    re.VERBOSE,
)
_TERM = r"""["“'‘]([^"“”'‘’]{1,60})["”'’]"""
_DEFINES = r"(?:means?|refers? to|includes?|is defined|ha(?:s|ve) the (?:same )?meaning)\b"
_DEFINITIONS = [
    re.compile(rf"{_TERM}(?:\s+\w+){{0,3}}?\s+{_DEFINES}"),
    re.compile(rf"\((?:\w+,?\s+){{0,8}}{_TERM}\)"),
    re.compile(r"^((?:[\w-]+ ){1,3}?)(?:shall mean|means)\b"),
]
_CAPITAL_MID_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Z][a-z]+")
_LONGEST_TERM = 5  # words


def quotations(text: str) -> list[Span]:
    """Also code in backticks, and placeholders such as [your name]."""
    return [Span(*match.span()) for match in _QUOTATION.finditer(text)]


class DefinedTerms:
    """The terms that a document defines, as in `"control" means`, or writes with a capital."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._defined = {
            tuple(map(_stem, WORD.findall(term)))
            for text in texts
            for pattern in _DEFINITIONS
            for term in pattern.findall(text)
        }
        self._capitalised = {
            _stem(word) for text in texts for word in _CAPITAL_MID_SENTENCE.findall(text)
        }

    def uses(self, sentence: str) -> Iterator[Span]:
        matches = list(WORD.finditer(sentence))
        stems = tuple(_stem(match[0]) for match in matches)
        # Only a sentence's first word can hide that its capital is meant.
        if matches and matches[0][0].istitle() and stems[0] in self._capitalised:
            yield Span(*matches[0].span())
        for start in range(len(stems) if self._defined else 0):
            for end in range(start + 1, min(start + _LONGEST_TERM, len(stems)) + 1):
                if stems[start:end] in self._defined:
                    yield Span(matches[start].start(), matches[end - 1].end())


def _stem(word: str) -> str:
    """The same for "entity", "entities" and "entity's"."""
    return re.sub(r"(?:ies|y|e?s|e)?(?:['’]s)?$", "", word.lower(), count=1)
