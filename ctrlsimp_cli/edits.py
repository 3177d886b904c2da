"""Blocks and edits: all that file formats and models know of each other."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Span:
    """Characters `start` to `end` of a text, `end` excluded."""

    start: int
    end: int

    @property
    def length(self) -> int:
        return self.end - self.start

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: "Span") -> bool:
        """An empty span overlaps only a span that it lies strictly inside."""
        return self.start < other.end and other.start < self.end

    def shifted(self, offset: int) -> "Span":
        return Span(self.start + offset, self.end + offset)


# New text, or source text that is moved or repeated. A format can give the latter its markup.
Piece = str | Span


@dataclass(frozen=True)
class Block:
    """A paragraph on one line, and the spans that no edit may touch, disjoint and in order."""

    text: str
    protected: tuple[Span, ...] = ()


@dataclass(frozen=True)
class Edit:
    """Replaces `span` with `pieces`. All offsets refer to the source, whatever else is edited."""

    span: Span
    pieces: tuple[Piece, ...] = ()

    def new_text(self, source: str) -> str:
        return join_pieces(source, self.pieces)

    def shifted(self, offset: int) -> "Edit":
        pieces = (p if isinstance(p, str) else p.shifted(offset) for p in self.pieces)
        return Edit(self.span.shifted(offset), tuple(pieces))


# Edits that only work together, and so are applied or refused whole.
Group = tuple[Edit, ...]


def collide(first: Edit, second: Edit) -> bool:
    """Two insertions at one place do not overlap, but they are rivals all the same."""
    return first.span.overlaps(second.span) or first.span.start == second.span.start


def join_pieces(source: str, pieces: Iterable[Piece]) -> str:
    return "".join(piece if isinstance(piece, str) else piece.of(source) for piece in pieces)


def edited_pieces(source: str, edits: Iterable[Edit]) -> list[Piece]:
    """The edited text as pieces: the edits' own, and between them the source that stays."""
    pieces: list[Piece] = []
    position = 0
    for edit in sorted(edits, key=lambda edit: edit.span):
        if not position <= edit.span.start <= edit.span.end <= len(source):
            raise ValueError(f"{edit} overlaps another edit or lies outside the text")
        pieces += [Span(position, edit.span.start), *edit.pieces]
        position = edit.span.end
    return [*pieces, Span(position, len(source))]


def apply_edits(source: str, edits: Iterable[Edit]) -> str:
    return join_pieces(source, edited_pieces(source, edits))
