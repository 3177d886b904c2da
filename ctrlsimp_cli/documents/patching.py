"""Make edits in a paragraph's leaves, so that the words keep their markup."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from ctrlsimp_cli.documents.inline import Leaf, Style, shared_styles
from ctrlsimp_cli.edits import Edit, Span, apply_edits

Escape = Callable[[str, str], str]  # a new word or mark, and how its line begins before it
Styles = tuple[Style, ...]

_TOKEN = re.compile(r"\w+|\W")
_WORD = re.compile(r"\w+")
_LINE_START = 12  # characters: enough to hold the number of a list item


class Patch:
    """`leaves` are the edited paragraph. With `tight`, no style may begin or end with a space."""

    def __init__(self, source: Sequence[Leaf], edits: Sequence[Edit], *, tight: bool) -> None:
        self._source, self._edits = source, sorted(edits, key=lambda edit: edit.span)
        self._text = "".join(leaf.text for leaf in source)
        self._cells: list[list[Leaf]] = []  # what goes wherever each character goes
        self._posts: dict[int, list[Leaf]] = {}  # what has no text, and stays at an offset
        self._barriers: list[int] = []
        for leaf in source:
            self._place(leaf)
        self._moved = {n for _, piece in self._moves() for n in range(piece.start, piece.end)}
        self._new: dict[int, Styles | None] = {}  # by index; None leaves it to the neighbours
        self._lost_breaks: dict[int, Leaf] = {}

        self.leaves: list[Leaf] = []
        position = 0
        for edit in self._edits:
            self._copy(Span(position, edit.span.start), stays=True)
            self._make(edit)
            position = edit.span.end
        self._copy(Span(position, len(self._text)), stays=True)
        self._restyle(tight)
        self._restore_breaks()

    def is_faithful(self) -> bool:
        """Whether all that is protected is there once and whole, and no words left their side."""
        for edit, piece in self._moves():
            start, end = min(edit.span.start, piece.start), max(edit.span.end, piece.end)
            if bisect_right(self._barriers, start) < bisect_right(self._barriers, end - 1):
                return False
        text = "".join(leaf.text for leaf in self.leaves)
        is_whole = text == apply_edits(self._text, self._edits)
        return is_whole and _unique(self.leaves) == _unique(self._source)

    def escaped(self, escape: Escape) -> Iterator[Leaf]:
        line = ""
        for index, leaf in enumerate(self.leaves):
            is_new = index in self._new and leaf.text != " "
            yield replace(leaf, raw=escape(leaf.text, line)) if is_new else leaf
            line = "" if _is_break(leaf) else (line + leaf.text)[:_LINE_START]

    def _place(self, leaf: Leaf) -> None:
        at = len(self._cells)
        if leaf.role == "barrier":
            self._barriers.append(at)
        if leaf.role == "text" and len(leaf.text) > 1:
            self._cells += ([Leaf(letter, letter, styles=leaf.styles)] for letter in leaf.text)
        elif leaf.text:
            self._cells += [[leaf], *([] for _ in leaf.text[1:])]
        elif leaf.role in ("text", "mark") and 0 < at < len(self._text) and at not in self._posts:
            self._cells[-1].append(leaf)
        else:
            self._posts.setdefault(at, []).append(leaf)

    def _moves(self) -> Iterator[tuple[Edit, Span]]:
        return ((edit, p) for edit in self._edits for p in edit.pieces if isinstance(p, Span))

    def _copy(self, span: Span, *, stays: bool) -> None:
        for at in range(span.start, span.end + 1):
            if stays or span.start < at < span.end:
                self.leaves += self._posts.pop(at, ())
            if at < span.end:
                self.leaves += self._cells[at]

    def _make(self, edit: Edit) -> None:
        span, words = edit.span, []
        for at in range(span.start, span.end):
            if at not in self._moved and self._cells[at] and _is_break(self._cells[at][0]):
                self._lost_breaks[len(self.leaves)] = self._cells[at][0]
        for piece in edit.pieces:
            if isinstance(piece, Span):
                self._copy(piece, stays=False)
                continue
            for token in _TOKEN.findall(piece):
                index, styles = len(self.leaves), None
                if _WORD.match(token):
                    words.append(index)
                elif token.isspace():
                    token = token if token == "\xa0" else " "
                elif span.length and index and self.leaves[-1].styles == self._styles(span.start):
                    styles = self.leaves[-1].styles  # a stop stays inside, where the comma was
                self._new[index] = styles
                self.leaves.append(Leaf(token, token))

        old = [self._styles(word.start) for word in self._replaced_words(span)]
        if old and len(old) != len(words):  # "is **required** to" gives "**must**"
            old = [max(old, key=len)] * len(words)
        for index, styles in zip(words, old, strict=False):
            self._new[index] = styles
            if index + 1 in self._new and self.leaves[index + 1].text != " ":
                self._new[index + 1] = styles  # a closing bracket goes with its word

    def _replaced_words(self, span: Span) -> Iterator[Span]:
        for match in _WORD.finditer(self._text, max(span.start - 1, 0), span.end + 1):
            is_inside = span.start <= match.start() and match.end() <= span.end
            if is_inside and self._moved.isdisjoint(range(*match.span())):
                yield Span(*match.span())

    def _styles(self, at: int) -> Styles:
        return self._cells[at][0].styles if self._cells[at] else ()

    def _restyle(self, tight: bool) -> None:
        """Give each space, and new text that replaces no word, the styles of both its sides."""
        leaves = self.leaves
        settled = {}
        for index, leaf in enumerate(leaves):
            if index not in self._new:
                styles = None if _is_space(leaf) else leaf.styles
            elif (styles := self._rest_of_word(index)) is None:
                styles = self._new[index]
            if styles is not None:
                settled[index] = styles
        places = list(settled)
        for index, leaf in enumerate(leaves if places else ()):
            if (styles := settled.get(index)) is None:
                after = bisect_right(places, index)  # at an end, only what spans the paragraph
                sides = settled[places[after - 1]], settled[places[after % len(places)]]
                near = [leaves[index - 1].styles, settled.get(index + 1, ())]
                near += [sides[1]] if index + 1 not in self._new else []
                is_held = any(side[: len(leaf.styles)] == leaf.styles for side in near)
                stays = is_held and not tight and index not in self._new
                styles = leaf.styles if stays else shared_styles(*sides)
            if styles != leaf.styles:
                leaves[index] = replace(leaf, styles=styles)

    def _rest_of_word(self, index: int) -> Styles | None:
        """A new capital takes the styles of the word that it begins, wherever that came from."""
        if not self.leaves[index].text.isalnum():
            return None
        for other, edge in ((index + 1, slice(1)), (index - 1, slice(-1, None))):
            is_old = 0 <= other < len(self.leaves) and other not in self._new
            if is_old and self.leaves[other].text[edge].isalnum():
                return self.leaves[other].styles
        return None

    def _restore_breaks(self) -> None:
        """A line break that an edit swallowed takes the next space, or two lines would be one."""
        lost = None
        for index, leaf in enumerate(self.leaves[:-1]):
            lost = None if _is_break(leaf) else self._lost_breaks.get(index, lost)
            is_free = leaf.raw == " " and leaf.role == "text"
            if lost and is_free and self.leaves[index + 1].raw.isalpha():
                self.leaves[index], lost = replace(leaf, raw=lost.raw), None


def appearance(leaves: Sequence[Leaf]) -> object:
    """What must be the same when a patched paragraph is read back."""
    marked = [
        (part, sorted(style.opening for style in leaf.styles))
        for leaf in leaves
        for part in (leaf.text if leaf.role == "text" else [leaf.raw])
        if not part.isspace() or (_is_break(leaf) and leaf.role != "text")
    ]
    return marked, "".join(leaf.text for leaf in leaves).split()


def _unique(leaves: Sequence[Leaf]) -> tuple[list[str], list[int]]:
    names = groupby(leaves, lambda leaf: [id(style) for style in leaf.styles if style.once])
    opened, current = [], list[int]()
    for styles, _ in names:
        opened += [style for style in styles if style not in current]
        current = styles
    return sorted(leaf.raw for leaf in leaves if leaf.role != "text"), sorted(opened)


def _is_space(leaf: Leaf) -> bool:
    return leaf.role == "text" and not leaf.text.strip(" ")


def _is_break(leaf: Leaf) -> bool:
    return leaf.text == " " and ("\n" in leaf.raw or "\r" in leaf.raw)
