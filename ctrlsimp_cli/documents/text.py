"""Plain text as blocks, and edits back into plain text."""

from collections.abc import Sequence

from ctrlsimp_cli.documents.paragraphs import find_paragraphs, split_lines
from ctrlsimp_cli.documents.wrapping import rewrap
from ctrlsimp_cli.edits import Block, Edit


class TextDocument:
    """With `lines`, every line is a block of its own, so line N out answers line N in."""

    def __init__(self, text: str, *, lines: bool = False) -> None:
        self._lines = split_lines(text)
        if lines:
            self._paragraphs = [range(n, n + 1) for n, line in enumerate(self._lines) if line.body]
        else:
            self._paragraphs = list(find_paragraphs(self._lines))
        self.blocks = [
            Block(" ".join(self._lines[number].body for number in paragraph))
            for paragraph in self._paragraphs
        ]

    def edited(self, edits: Sequence[Sequence[Edit]]) -> str:
        """The text with each block's edits applied. A block without any keeps every byte."""
        output = [str(line) for line in self._lines]
        for paragraph, block, block_edits in zip(self._paragraphs, self.blocks, edits, strict=True):
            if block_edits:
                place = slice(paragraph.start, paragraph.stop)
                wrapped = rewrap(self._lines[place], block.text, block_edits)
                output[place] = [wrapped] + [""] * (len(paragraph) - 1)
        return "".join(output)
