"""Documents that are written in another format than they were read in."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from ctrlsimp_cli.documents.document import Document, Edits, Written
from ctrlsimp_cli.documents.inline import FixedRun
from ctrlsimp_cli.documents.outline import Paragraph
from ctrlsimp_cli.edits import Block, Span

_FIRST_WORD = re.compile(r"\s*(?:\[ \]|\S+)")


class AsText:
    def __init__(self, document: Document) -> None:
        self.blocks, self.plain_text = document.blocks, document.plain_text
        self.line_numbers = document.line_numbers
        self._document = document

    def write(self, edits: Edits) -> Written:
        kept = self._document.write(edits).kept  # so the wording is that of the source's format
        made = [() if index in kept else own for index, own in enumerate(edits)]
        return Written(self.plain_text(made).encode(), kept)


class AsDocx:
    """What had to stay in the source, such as a fenced region, is protected in Word's blocks."""

    def __init__(self, outline: Sequence[Paragraph], name: str, *, track_changes: bool) -> None:
        from ctrlsimp_cli.documents.docx import DocxDocument, new_docx

        document = DocxDocument(new_docx(outline), name, track_changes=track_changes)
        self.write, self.plain_text = document.write, document.plain_text
        self.line_numbers = document.line_numbers
        fixed: dict[str, set[int]] = {}  # by a line's text without spaces: offsets into that
        for letters in _lines(outline):
            offsets = fixed.setdefault("".join(letter for letter, _ in letters), set())
            offsets.update(index for index, (_, is_fixed) in enumerate(letters) if is_fixed)
        self.blocks = [_protecting(block, fixed) for block in document.blocks]


def _lines(outline: Sequence[Paragraph]) -> Iterator[list[tuple[str, bool]]]:
    """The characters of each stretch that may become a block, and whether each must stay."""
    for paragraph in outline:
        for runs in (paragraph.runs, *(cell for row in paragraph.rows for cell in row)):
            letters = [(letter, isinstance(run, FixedRun)) for run in runs for letter in run.text]
            lines = (list(line) for _, line in groupby(letters, lambda pair: pair[0] in "\n\t"))
            for line in (letters, *lines):
                label = _FIRST_WORD.match("".join(letter for letter, _ in line))
                for start in (0, label.end() if label else 0):  # a typed "(a)" is in no block
                    yield [pair for pair in line[start:] if _is_visible(pair[0])]


def _is_visible(letter: str) -> bool:
    """A control character does not reach the Word file."""
    return letter > " " and not letter.isspace()


def _protecting(block: Block, fixed: dict[str, set[int]]) -> Block:
    places = [at for at, letter in enumerate(block.text) if _is_visible(letter)]
    letters = "".join(block.text[at] for at in places)
    offsets = fixed.get(letters, range(len(places)))  # in doubt, all of it
    spans = list(block.protected)
    for is_fixed, group in groupby(range(len(places)), offsets.__contains__):
        if is_fixed and (run := list(group)):
            spans.append(Span(places[run[0]], places[run[-1]] + 1))
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and span.start < merged[-1].end:
            last = merged.pop()
            span = Span(last.start, max(last.end, span.end))
        merged.append(span)
    return Block(block.text, tuple(merged))
