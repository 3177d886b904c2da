"""A sentence with its split applied, and the way back from its offsets to the source's."""

from collections.abc import Iterable, Iterator

from ctrlsimp_cli.edits import Edit, Piece, Span, edited_pieces, join_pieces

SENTENCE_BREAK = ". "  # a piece of its own wherever a rule ends a sentence


class Draft:
    def __init__(self, source: str, edits: Iterable[Edit] = ()) -> None:
        self.source = source
        self.edits = tuple(sorted(edits, key=lambda edit: edit.span))
        self._pieces = edited_pieces(source, self.edits)
        self.text = join_pieces(source, self._pieces)

    def sentences(self) -> list[Span]:
        breaks = [place for piece, place in self._placed_pieces() if piece == SENTENCE_BREAK]
        starts = [0, *(place.end for place in breaks)]
        ends = [*(place.start + 1 for place in breaks), len(self.text)]
        return list(map(Span, starts, ends))

    def locate(self, span: Span) -> Iterator[Span]:
        """Everywhere that the source's `span`, or a part of it, stands in the draft."""
        for piece, place in self._placed_pieces():
            if isinstance(piece, Span) and piece.overlaps(span):
                shared = Span(max(piece.start, span.start), min(piece.end, span.end))
                yield shared.shifted(place.start - piece.start)

    def lift(self, edit: Edit) -> Edit | None:
        """An edit of the draft as an edit of the source, unless it touches the split's own."""
        shift = 0
        for own, place in self._placed_edits():
            if place.overlaps(edit.span):
                return None
            if place.end <= edit.span.start:
                shift = own.span.end - place.end
        return Edit(edit.span.shifted(shift), self._in_source(edit.pieces))

    def fold(self, edit: Edit) -> "Draft":
        """This draft with an edit of its text merged into its own edits."""
        if lifted := self.lift(edit):
            return Draft(self.source, [*self.edits, lifted])
        touched = [(own, at) for own, at in self._placed_edits() if at.overlaps(edit.span)]
        (first, first_place), (last, last_place) = touched[0], touched[-1]
        start, end = min(edit.span.start, first_place.start), max(edit.span.end, last_place.end)
        merged = Edit(
            Span(
                first.span.start - first_place.start + start, last.span.end - last_place.end + end
            ),
            self._in_source([Span(start, edit.span.start), *edit.pieces, Span(edit.span.end, end)]),
        )
        others = [own for own, at in self._placed_edits() if not at.overlaps(edit.span)]
        return Draft(self.source, [*others, merged])

    def _in_source(self, pieces: Iterable[Piece]) -> tuple[Piece, ...]:
        """Pieces whose spans refer to the draft, with spans that refer to the source."""
        result: list[Piece] = []
        for wanted in pieces:
            if isinstance(wanted, str):
                result.append(wanted)
                continue
            for piece, place in self._placed_pieces():
                start, end = max(place.start, wanted.start), min(place.end, wanted.end)
                if start < end:
                    part = Span(start, end).shifted(-place.start)
                    result.append(
                        part.of(piece) if isinstance(piece, str) else part.shifted(piece.start)
                    )
        return tuple(result)

    def _placed_pieces(self) -> Iterator[tuple[Piece, Span]]:
        position = 0
        for piece in self._pieces:
            length = len(piece) if isinstance(piece, str) else piece.length
            yield piece, Span(position, position + length)
            position += length

    def _placed_edits(self) -> Iterator[tuple[Edit, Span]]:
        growth = 0
        for edit in self.edits:
            start, length = edit.span.start + growth, len(edit.new_text(self.source))
            yield edit, Span(start, start + length)
            growth += length - edit.span.length
