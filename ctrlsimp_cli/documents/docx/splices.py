"""Turn edits into the fewest whole words out and in, and choose the format of each new letter."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate, groupby

from ctrlsimp_cli.documents.docx.markup import Element, child
from ctrlsimp_cli.documents.docx.prose import protected_spans
from ctrlsimp_cli.documents.docx.reader import Paragraph, Role
from ctrlsimp_cli.edits import Edit, Piece, Span

_WORD = re.compile(r"\w+(?:['’]\w+)*")
_TOKEN = re.compile(rf"{_WORD.pattern}|.", re.DOTALL)

_Letter = tuple[str, int | None]  # a character, and its offset in the source unless it is new


@dataclass(frozen=True)
class Splice:
    span: Span
    runs: list[tuple[str, Element]]  # new text, and a run of the source to format it like


def find_splices(paragraph: Paragraph, edits: Sequence[Edit]) -> list[Splice]:
    source = _Source(paragraph)
    changes = [change for edit in source.widened(edits) for change in source.changes(edit)]
    moved = {offset for _, letters in changes for _, offset in letters}
    return [Splice(span, source.formatted(span, letters, moved)) for span, letters in changes]


class _Source:
    def __init__(self, paragraph: Paragraph) -> None:
        self._text = paragraph.text
        self._formats: list[Element] = []  # by character: the first run that is formatted so
        self._use: Counter[Element] = Counter()  # only runs that new text may be modelled on
        runs: dict[str, Element] = {}
        for item in paragraph.items:
            run = item.node
            if item.role is Role.TEXT:
                run = runs.setdefault(_format(item.top), item.top)
                self._use[run] += len(item.text)
            self._formats += [run] * len(item.text)
        self._walls = {n for s in protected_spans(paragraph) for n in range(s.start, s.end + 1)}

    def widened(self, edits: Sequence[Edit]) -> list[Edit]:
        """Edits of whole words, so that a new capital is not shown as a change of one letter."""
        result: list[Edit] = []
        for edit in sorted(edits, key=lambda edit: edit.span):
            start, end = edit.span.start, edit.span.end
            while self._is_in_word(start - 1) and start not in self._walls:
                start -= 1
            while self._is_in_word(end) and end not in self._walls:
                end += 1
            lead: list[Piece] = [Span(start, edit.span.start)]
            if result and start < result[-1].span.end + (start not in self._walls):
                earlier = result.pop()
                *lead, trail = earlier.pieces
                assert isinstance(trail, Span)
                start, lead = earlier.span.start, [*lead, Span(trail.start, edit.span.start)]
            result.append(Edit(Span(start, end), (*lead, *edit.pieces, Span(edit.span.end, end))))
        return result

    def changes(self, edit: Edit) -> Iterator[tuple[Span, list[_Letter]]]:
        letters: list[_Letter] = []
        for piece in edit.pieces:
            if isinstance(piece, str):
                letters += [(character, None) for character in piece]
            else:
                letters += zip(piece.of(self._text), range(piece.start, piece.end), strict=True)
        old, new = (_TOKEN.findall(t) for t in (edit.span.of(self._text), _joined(letters)))
        old_at = list(accumulate(map(len, old), initial=edit.span.start))
        new_at = list(accumulate(map(len, new), initial=0))
        staying = [
            (i + n, j + n)
            for i, j, size in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
            for n in range(size)
            # Keeping a lone space or comma between changes would let a reviewer accept half of one.
            if size > 1 or old[i].isalnum() or (i, j) in ((0, 0), (len(old) - 1, len(new) - 1))
            if self._looks_alike(old_at[i + n], letters[new_at[j + n] : new_at[j + n + 1]])
        ]
        next_i = next_j = 0
        for i, j in [*staying, (len(old), len(new))]:
            if (i, j) != (next_i, next_j):
                yield Span(old_at[next_i], old_at[i]), letters[new_at[next_j] : new_at[j]]
            next_i, next_j = i + 1, j + 1

    def formatted(
        self, span: Span, letters: list[_Letter], moved: set[int | None]
    ) -> list[tuple[str, Element]]:
        """New words look like those they replace, or else like their most usual neighbour."""
        replaced = Counter(
            run
            for word in _WORD.finditer(self._text, span.start, span.end)
            if moved.isdisjoint(range(*word.span()))
            for run in self._formats[word.start() : word.end()]
        )
        near = self._formats[max(span.start - 1, 0) : span.end + 1]
        near += [self._formats[offset] for _, offset in letters if offset is not None]
        usual = max(
            [run for run in near if run in self._use] or self._use, key=self._use.__getitem__
        )
        has_new_word = any(letter.isalnum() and offset is None for letter, offset in letters)
        default = replaced.most_common(1)[0][0] if replaced and has_new_word else usual
        formats: list[tuple[str, Element]] = []
        for token in _TOKEN.finditer(_joined(letters)):
            word = letters[token.start() : token.end()]
            own = next((self._formats[at] for _, at in word if at is not None), default)
            formats += [(letter, own if at is None else self._formats[at]) for letter, at in word]
        return [(_joined(list(same)), run) for run, same in groupby(formats, lambda pair: pair[1])]

    def _looks_alike(self, start: int, letters: list[_Letter]) -> bool:
        pairs = enumerate((offset for _, offset in letters), start)
        return all(at is None or self._formats[at] is self._formats[old] for old, at in pairs)

    def _is_in_word(self, offset: int) -> bool:
        return 0 <= offset < len(self._text) and bool(re.match(r"[\w'’]", self._text[offset]))


def _joined(letters: Sequence[tuple[str, object]]) -> str:
    return "".join(letter for letter, _ in letters)


def _format(run: Element) -> str:
    properties = child(run, "rPr")
    settings = () if properties is None else properties.iterdescendants()
    return str([(setting.tag, setting.items()) for setting in settings])
