"""Line a rewrite up with its source, word by word."""

from collections.abc import Callable
from dataclasses import dataclass
from difflib import SequenceMatcher

from ctrlsimp_cli.edits import Edit, Span
from ctrlsimp_cli.words import WORD_OR_MARK

PLAIN_MARKS = str.maketrans("‘’“”–—", "''\"\"--")

Phrase = tuple[str, ...]


def phrase_of(text: str) -> Phrase:
    """Words and marks, without the differences that are no edit: case, curly quotes, a or an."""
    plain = (word.lower().translate(PLAIN_MARKS) for word in WORD_OR_MARK.findall(text))
    return tuple("a" if word == "an" else word for word in plain)


@dataclass(frozen=True)
class Hunk:
    """Source tokens `old` became rewrite tokens `new`."""

    old: range
    new: range


class Alignment:
    def __init__(self, source: str, rewrite: str) -> None:
        self._source, self._rewrite = _Side(source), _Side(rewrite)
        self.old, self.new = phrase_of(source), phrase_of(rewrite)

    def hunks(self) -> list[Hunk]:
        opcodes = SequenceMatcher(None, self.old, self.new, autojunk=False).get_opcodes()
        return [Hunk(range(a, b), range(c, d)) for tag, a, b, c, d in opcodes if tag != "equal"]

    def phrases(self, hunk: Hunk) -> tuple[Phrase, Phrase]:
        return self.old[hunk.old.start : hunk.old.stop], self.new[hunk.new.start : hunk.new.stop]

    def can_cut(self, old: int, new: int) -> bool:
        """Whether a space comes before both tokens, so that each half can stand by itself."""
        return self._source.has_space_before(old) and self._rewrite.has_space_before(new)

    def edits(self, hunks: list[Hunk]) -> list[Edit]:
        """One edit for each of the ordered `hunks`. Each is well spaced if applied alone."""
        edits, free = [], 0
        for index, hunk in enumerate(hunks):
            limit = hunks[index + 1].old.start if index + 1 < len(hunks) else len(self.old)
            hunk = self._with_neighbours(hunk, range(free, limit))
            edits.append(self._edit(hunk, follows_edit=hunk.old.start == free))
            free = hunk.old.stop
        return edits

    def _with_neighbours(self, hunk: Hunk, free: range) -> Hunk:
        """Take in an "a" that became "an", and a next word whose capital came or went."""
        old, new = hunk.old, hunk.new

        def differs(i: int, j: int, trait: Callable[[str], bool]) -> bool:
            return i in free and trait(self._source.words[i]) != trait(self._rewrite.words[j])

        if differs(old.start - 1, new.start - 1, lambda word: word.lower() == "an"):
            old, new = range(old.start - 1, old.stop), range(new.start - 1, new.stop)
        if differs(old.stop, new.stop, lambda word: word[0].isupper()):
            old, new = range(old.start, old.stop + 1), range(new.start, new.stop + 1)
        return Hunk(old, new)

    def _edit(self, hunk: Hunk, *, follows_edit: bool) -> Edit:
        """An edit owns the space after it, and the one before it if that came or went."""
        source, rewrite = self._source, self._rewrite
        agree = source.has_space_before(hunk.old.start) == rewrite.has_space_before(hunk.new.start)
        agree |= follows_edit
        span, replacement = source.span(hunk.old, agree), rewrite.span(hunk.new, agree)
        old, new = span.of(source.text), replacement.of(rewrite.text)
        if old[-1:].isspace() and new[-1:].isspace():  # keep the source's own spacing
            old, new = old.rstrip(), new.rstrip()
        return Edit(Span(span.start, span.start + len(old)), (new,) if new else ())


class _Side:
    def __init__(self, text: str) -> None:
        matches = list(WORD_OR_MARK.finditer(text))
        self.text = text
        self.words = [match[0] for match in matches]
        self._starts = [*(match.start() for match in matches), len(text)]
        self._ends_before = [0, *(match.end() for match in matches)]

    def has_space_before(self, index: int) -> bool:
        return self._starts[index] > self._ends_before[index]

    def span(self, tokens: range, without_space_before: bool) -> Span:
        """The tokens and the space after them."""
        starts = self._starts if without_space_before else self._ends_before
        return Span(starts[tokens.start], self._starts[tokens.stop])
