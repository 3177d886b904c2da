"""A sentence with its split applied, and the way back from its offsets to the source's."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from ctrlsimp_cli.edits import Edit, Piece, Span, edited_pieces, join_pieces

SENTENCE_BREAK = ". "  # a piece of its own wherever a split ends a sentence
_QUOTED_STOP = re.compile(r"[.!?][\"'”’]$")  # after this, the break is a lone space


class Draft:
    def __init__(self, source: str, edits: Iterable[Edit] = ()) -> None:
        self.source = source
        self.edits = tuple(sorted(edits, key=lambda edit: edit.span))
        self._pieces = edited_pieces(source, self.edits)
        self.text = join_pieces(source, self._pieces)

    def sentences(self) -> list[Span]:
        breaks = [
            place.end
            for piece, place in self._placed_pieces()
            if piece == SENTENCE_BREAK
            or (piece == " " and _QUOTED_STOP.search(self.text, 0, place.start))
        ]
        starts, ends = [0, *breaks], [*(start - 1 for start in breaks), len(self.text)]
        return list(map(Span, starts, ends))

    def repeated(self) -> list[Span]:
        """The source's spans that stand in the draft more than once."""
        spans = [piece for piece in self._pieces if isinstance(piece, Span)]
        shared = (Span(max(a.start, b.start), min(a.end, b.end)) for a, b in combinations(spans, 2))
        return [span for span in shared if span.length > 0]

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
            if _meets(edit, own, place):
                return None
            if place.end <= edit.span.start:
                shift = own.span.end - place.end
        return Edit(edit.span.shifted(shift), self._in_source(edit.pieces))

    def fold(self, edit: Edit) -> "Draft":
        """This draft with an edit of its text merged into its own edits."""
        if lifted := self.lift(edit):
            return Draft(self.source, [*self.edits, lifted])
        touched = [(own, at) for own, at in self._placed_edits() if _meets(edit, own, at)]
        (first, first_place), (last, last_place) = touched[0], touched[-1]
        start, end = min(edit.span.start, first_place.start), max(edit.span.end, last_place.end)
        merged = Edit(
            Span(
                first.span.start - first_place.start + start, last.span.end - last_place.end + end
            ),
            self._in_source([Span(start, edit.span.start), *edit.pieces, Span(edit.span.end, end)]),
        )
        others = [own for own, at in self._placed_edits() if not _meets(edit, own, at)]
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


def _meets(edit: Edit, own: Edit, place: Span) -> bool:
    """Two insertions at one point of the source would have no order, so they must become one."""
    is_just_before = edit.span == Span(place.start, place.start) and not own.span.length
    return is_just_before or place.overlaps(edit.span)


def is_intact(draft: Draft, keep: Sequence[Span]) -> bool:
    """Whether no span in `keep` is edited, moved or repeated."""
    touched = [*draft.repeated(), *(edit.span for edit in draft.edits)]
    return not any(span.overlaps(other) for span in keep for other in touched)


def draft_from(source: str, sentences: Iterable[Iterable[Piece]]) -> Draft:
    """The draft that reads as `sentences`, and leaves as much of the source in place as it can."""
    pieces: list[Piece] = []
    for sentence in sentences:
        if pieces and join_pieces(source, pieces[-1:]) == ".":
            pieces[-1] = SENTENCE_BREAK
        elif pieces:
            pieces.append(" ")
        pieces += [piece for piece in sentence if join_pieces(source, [piece])]

    edits, position, index = [], 0, 0
    for staying in [*_longest_run(pieces), len(pieces)]:
        stays = pieces[staying] if staying < len(pieces) else Span(len(source), len(source))
        assert isinstance(stays, Span)
        edit = _trimmed(source, Span(position, stays.start), pieces[index:staying])
        if edit.span.length or edit.pieces:
            edits.append(edit)
        position, index = stays.end, staying + 1
    return Draft(source, edits)


def _longest_run(pieces: list[Piece]) -> list[int]:
    """The indices of the spans, in the source's order, that cover the most characters."""
    runs: list[tuple[int, int, list[int]]] = [(0, 0, [])]  # characters, end, indices
    for index, piece in enumerate(pieces):
        if isinstance(piece, Span):
            size, _, run = max((r for r in runs if r[1] <= piece.start), key=lambda r: r[0])
            runs.append((size + piece.length, piece.end, [*run, index]))
    return max(runs, key=lambda run: run[0])[2]


def _trimmed(source: str, span: Span, pieces: list[Piece]) -> Edit:
    """Leave out of the edit a space or a final stop that the source already has there."""
    start, end = span.start, span.end
    may_be_break = start > 0 and source[start - 1] in "\"'”’"
    if pieces[:1] == [" "] and source[start:end].startswith(" ") and not may_be_break:
        start, pieces = start + 1, pieces[1:]
    is_break = may_be_break and pieces == [" "]
    if (
        pieces[-1:] in ([" "], ["."])
        and source[start:end].endswith(str(pieces[-1]))
        and not is_break
    ):
        end, pieces = end - 1, pieces[:-1]
    return Edit(Span(start, end), tuple(pieces))
