"""Find the text that must stay word for word: quotations and defined terms."""

import re
from collections.abc import Iterable, Iterator

from ctrlsimp_cli.edits import Span
from ctrlsimp_cli.words import WORD, words

# A double quotation that is never closed runs on into the next paragraph.
_QUOTATION = re.compile(
    r"""(?<!\w)["“](?=\S)[^"”]*["”]?
      | (?<!\w)['‘](?=\w)(?:[^'‘’]|['’](?=\w)){1,1000}+['’]
      | `[^`]+`""",
    re.VERBOSE,
)
_TERM = r"""["“'‘]([^"“”'‘’]{1,60})["”'’]"""
_DEFINITION = re.compile(
    rf"{_TERM}(?:\s+\w+){{0,3}}?\s+(?:means?|refers? to|includes?|is defined)\b"
    rf"|\((?:\w+,?\s+){{0,4}}{_TERM}\)"
)
_LONGEST_TERM = 5  # words


def quotations(text: str) -> list[Span]:
    return [Span(*match.span()) for match in _QUOTATION.finditer(text)]


class DefinedTerms:
    """The terms that a document defines, as in `"control" means` or `(the "premises")`."""

    def __init__(self, texts: Iterable[str]) -> None:
        found = (match[1] or match[2] for text in texts for match in _DEFINITION.finditer(text))
        self._terms = {tuple(words(term)) for term in found}

    def uses(self, text: str) -> Iterator[Span]:
        """Where `text` uses a term, in the singular or with an -s."""
        matches = list(WORD.finditer(text)) if self._terms else []
        for start, first in enumerate(matches):
            before: tuple[str, ...] = ()
            for last in matches[start : start + _LONGEST_TERM]:
                word = last[0].lower()
                if self._terms & {(*before, word), (*before, word.removesuffix("s"))}:
                    yield Span(first.start(), last.end())
                before += (word,)
