"""Plain text as blocks, and edits back into plain text."""

from collections.abc import Sequence
from itertools import pairwise

from ctrlsimp_cli.documents.paragraphs import Line, can_move_break, find_paragraphs, split_lines
from ctrlsimp_cli.documents.wrapping import rewrap
from ctrlsimp_cli.edits import Block, Edit, Span


class TextDocument:
    """With `lines`, every line is a block of its own, so line N out answers line N in."""

    def __init__(self, text: str, *, lines: bool = False) -> None:
        self._lines = split_lines(text)
        if lines:
            self._paragraphs = [range(n, n + 1) for n, line in enumerate(self._lines) if line.body]
        else:
            self._paragraphs = list(find_paragraphs(self._lines))
        self.blocks = [_block(self._lines[p.start : p.stop]) for p in self._paragraphs]

    def edited(self, edits: Sequence[Sequence[Edit]]) -> str:
        """The text with each block's edits applied. A block without any keeps every byte."""
        output = [str(line) for line in self._lines]
        for paragraph, block, block_edits in zip(self._paragraphs, self.blocks, edits, strict=True):
            if block_edits:
                place = slice(paragraph.start, paragraph.stop)
                wrapped = rewrap(self._lines[place], block.text, block_edits)
                output[place] = [wrapped] + [""] * (len(paragraph) - 1)
        return "".join(output)


def _block(lines: Sequence[Line]) -> Block:
    """A break that cannot move is protected, and with it both halves of a word that it cuts."""
    protected, end = [], -1
    for line, following in pairwise(lines):
        end += len(line.body) + 1
        if not can_move_break(line, following):
            reach = int(line.body.endswith("-"))
            protected.append(Span(end - 2 * reach, end + 1 + reach))
    return Block(" ".join(line.body for line in lines), tuple(protected))
