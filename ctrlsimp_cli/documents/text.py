"""Plain text as blocks, and edits back into plain text."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from ctrlsimp_cli.documents.document import Edits, Written
from ctrlsimp_cli.documents.outline import Paragraph
from ctrlsimp_cli.documents.paragraphs import Line, can_move_break, find_paragraphs, split_lines
from ctrlsimp_cli.documents.text_outline import outline_of
from ctrlsimp_cli.documents.wrapping import rewrap
from ctrlsimp_cli.edits import Block, Edit, Span, apply_edits


class TextDocument:
    """With `lines`, every line is a block of its own, so line N out answers line N in."""

    def __init__(
        self, text: str, *, lines: bool = False, encode: Callable[[str], bytes] = str.encode
    ) -> None:
        self._encode = encode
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

    plain_text = edited

    def write(self, edits: Edits) -> Written:
        kept = {n for n, own in enumerate(edits) if own and not self._reads_back(n, own)}
        text = self.edited([() if index in kept else own for index, own in enumerate(edits)])
        return Written(self._encode(text), frozenset(kept))

    def line_numbers(self) -> list[int]:
        return [paragraph.start + 1 for paragraph in self._paragraphs]

    def outline(self) -> list[Paragraph]:
        return list(outline_of(self._lines))

    def _reads_back(self, index: int, edits: Sequence[Edit]) -> bool:
        """Whether the paragraph would keep its bullet, gain none, and fit the file's encoding."""
        paragraph, source = self._paragraphs[index], self.blocks[index].text
        old, wanted = self._lines[paragraph.start : paragraph.stop], apply_edits(source, edits)
        if not wanted.strip():
            return False
        text = rewrap(old, source, edits)
        try:
            self._encode(text)
        except UnicodeEncodeError:
            return False
        first, *others = new = split_lines(text)
        return (
            first.prefix.strip() == old[0].prefix.strip()
            and (len(old) > 1 or not others)
            and " ".join(line.body for line in new).split() == wanted.split()
        )


def _block(lines: Sequence[Line]) -> Block:
    """A break that cannot move is protected, and with it both halves of a word that it cuts."""
    protected, end = [], -1
    for line, following in pairwise(lines):
        end += len(line.body) + 1
        if not can_move_break(line, following):
            reach = int(line.body.endswith("-"))
            protected.append(Span(end - 2 * reach, end + 1 + reach))
    return Block(" ".join(line.body for line in lines), tuple(protected))
