"""What every file format offers: blocks out, edits in."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from ctrlsimp_cli.documents.outline import Paragraph
from ctrlsimp_cli.edits import Block, Edit

Edits = Sequence[Sequence[Edit]]  # those of each block


@dataclass(frozen=True)
class Written:
    data: bytes
    kept: frozenset[int] = frozenset()  # blocks left as they were: their edits would damage them


class Document(Protocol):
    @property
    def blocks(self) -> Sequence[Block]: ...

    def write(self, edits: Edits) -> Written:
        """The file with the edits made, once it has been read back and its structure checked."""

    def plain_text(self, edits: Edits) -> str:
        """All that a reader sees, headings and code too, with the edits made and no markup."""

    def line_numbers(self) -> Sequence[int] | None:
        """The line of the source, from 1, on which each block begins. A Word file has none."""


class Outlined(Document, Protocol):
    def outline(self) -> list[Paragraph]:
        """The content without edits, from which a document of another format can be made."""
