"""Find listed phrases in a sentence, and replace them with capital and article put right."""

import re
from collections.abc import Iterator, Mapping
from typing import Generic, TypeVar

from ctrlsimp_cli.edits import Edit, Span
from ctrlsimp_cli.paraphrasing.alignment import phrase_of
from ctrlsimp_cli.words import WORD, WORD_OR_MARK, article_for

_ARTICLE_BEFORE = re.compile(r"(?:^[Aa]|(?<=[\s(])a)n?(?=\s+$)")

T = TypeVar("T")


def key_of(phrase: str) -> str:
    return " ".join(phrase_of(phrase))


class PhraseTable(Generic[T]):
    """`entries` are keyed by `key_of`."""

    def __init__(self, entries: Mapping[str, T]) -> None:
        self.entries = entries
        self._longest = max((key.count(" ") + 1 for key in entries), default=0)

    def find(self, text: str) -> Iterator[tuple[Span, T]]:
        """From left to right, and at each word the longest first. Matches may overlap."""
        if not self.entries:
            return
        matches, keys = list(WORD_OR_MARK.finditer(text)), phrase_of(text)
        for start in range(len(keys)):
            for end in range(min(start + self._longest, len(keys)), start, -1):
                if (entry := self.entries.get(" ".join(keys[start:end]))) is not None:
                    yield Span(matches[start].start(), matches[end - 1].end()), entry


def substitution(text: str, span: Span, new: str) -> Edit:
    """An empty `new` takes out a space too, and hands on a capital."""
    start, end = span.start, span.end
    is_capital = text[start].isupper() and not WORD.search(text, 0, start)
    if not new:
        following = WORD_OR_MARK.search(text, end)
        if following and following[0][0].isalnum():
            end, new = (following.end(), following[0]) if is_capital else (following.start(), "")
        else:
            start = len(text[:start].rstrip())
    if is_capital:
        new = new[:1].upper() + new[1:]
    first = WORD.search(new or text[end:])
    if first and (article := _ARTICLE_BEFORE.search(text, 0, start)):
        wanted = article[0][0] + article_for(first[0])[1:]
        if wanted != article[0]:
            start, new = article.start(), wanted + text[article.end() : start] + new
    return Edit(Span(start, end), (new,) if new else ())
