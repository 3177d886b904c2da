"""What Markdown and HTML share: paragraphs are patched in the source, and then read back."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, takewhile

from ctrlsimp_cli.documents.document import Edits, Written
from ctrlsimp_cli.documents.inline import FixedRun, Leaf, LeafBuilder, block_of, source_of
from ctrlsimp_cli.documents.outline import Cell, Paragraph, Run
from ctrlsimp_cli.documents.patching import Patch, appearance
from ctrlsimp_cli.documents.places import Place
from ctrlsimp_cli.documents.plain import as_text
from ctrlsimp_cli.edits import Edit, Span, apply_edits
from ctrlsimp_cli.errors import FileError

_SWITCH = re.compile(r"<!--\s*ctrlsimp:?\s*(off|on)\s*-->", re.IGNORECASE)
_LINE_END = re.compile(r"\r\n?|\n")
_READINGS = 3  # of the result; so many keep the check linear however many paragraphs fail it


@dataclass(frozen=True, eq=False)
class Part:
    """A paragraph of any kind. Its text is `shape`'s own runs and then the leaves."""

    shape: Paragraph
    leaves: Sequence[Leaf] = ()
    span: Span | None = None  # in the source
    cell: tuple[int, ...] = ()
    is_prose: bool = False


@dataclass
class Reading:
    parts: list[Part] = field(default_factory=list)
    skeleton: list[object] = field(default_factory=list)  # the structure around the paragraphs
    off: bool = False

    def notice(self, comments: str) -> None:
        for state in _SWITCH.findall(comments):
            self.off = state.lower() == "off"

    def add(self, builder: LeafBuilder, start: int | None, place: Place, label: str = "") -> None:
        """Without `start` the paragraph is not in the source, and cannot be edited."""
        leaves = builder.finish()
        if not label and not any(run.text.strip() for leaf in leaves for run in leaf.runs()):
            return
        words = "".join(leaf.text for leaf in leaves if leaf.role == "text" or place.foreign)
        is_label = bool(place.cell) and len("".join(leaf.text for leaf in leaves).split()) < 2
        is_prose = start is not None and any(map(str.isalpha, words)) and not is_label
        shape = replace(place.next_paragraph(), runs=(FixedRun(label),))
        span = None if start is None else Span(start, builder.position)
        self.parts.append(Part(shape, leaves, span, place.cell, is_prose))

    def outline(self, edited: Mapping[Part, Sequence[Leaf]]) -> Iterator[Paragraph]:
        def runs(part: Part) -> Cell:
            own = (run for leaf in edited.get(part, part.leaves) for run in leaf.runs())
            found = (*part.shape.runs, *own)
            if not part.is_prose:
                found = tuple(FixedRun(**vars(run)) for run in found)
            return found if part.shape.kind == "code" else _tidy(found)

        for table, parts in groupby(self.parts, lambda part: part.cell[: len(part.cell) == 3]):
            if not table:
                yield from (replace(part.shape, runs=runs(part)) for part in parts)
                continue
            rows: dict[int, list[Cell]] = {}
            for part in parts:
                row, column = rows.setdefault(part.cell[1], []), part.cell[2]
                row += [()] * (column + 1 - len(row))
                row[column] += (Run("\n"), *runs(part)) if row[column] else runs(part)
            width = max(map(len, rows.values()))
            filled = (tuple(row + [()] * (width - len(row))) for row in rows.values())
            yield Paragraph(kind="table", rows=tuple(filled))


class MarkupDocument(ABC):
    _tight: bool  # emphasis cannot begin or end with a space

    def __init__(
        self, text: str, name: str = "the text", *, encode: Callable[[str], bytes] = str.encode
    ) -> None:
        self._text, self._name, self._encode = text, name, encode
        self._characters = set(text)
        self._reading = self._read(text)
        self._prose = [part for part in self._reading.parts if part.is_prose]
        self.blocks = [block_of(part.leaves) for part in self._prose]

    @abstractmethod
    def _read(self, text: str) -> Reading: ...

    @abstractmethod
    def _escape(self, token: str, line: str) -> str:
        """A new word or mark as source. `line` is the text before it, if that is short."""

    def write(self, edits: Edits) -> Written:
        patches = dict(self._patches(edits))
        kept = {n for n, patch in patches.items() if not patch.is_faithful()}
        new = {n: list(p.escaped(self._encodable)) for n, p in patches.items() if n not in kept}
        for attempt in range(_READINGS):
            text, damaged = self._spliced(new)
            if not damaged:
                return Written(self._encode(text), frozenset(patches.keys() - new.keys()))
            # One fault can spoil all that follows it, so at first only the first is blamed.
            for is_damaged, run in groupby(list(new), damaged.__contains__):
                for index in list(run)[: None if attempt else 1] if is_damaged else ():
                    del new[index]
        return Written(self._encode(self._text), frozenset(patches))

    def outline(self) -> list[Paragraph]:
        return list(self._reading.outline({}))

    def plain_text(self, edits: Edits) -> str:
        edited = {self._prose[index]: patch.leaves for index, patch in self._patches(edits)}
        return as_text(self._reading.outline(edited))

    def line_numbers(self) -> list[int]:
        starts = [0, *(match.end() for match in _LINE_END.finditer(self._text))]
        numbers = []
        for part in self._prose:
            assert part.span is not None
            unseen = "".join(leaf.raw for leaf in takewhile(lambda x: not x.text, part.leaves))
            numbers.append(bisect_right(starts, part.span.start) + len(_LINE_END.findall(unseen)))
        return numbers

    def _patches(self, edits: Edits) -> Iterator[tuple[int, Patch]]:
        for index, (part, own) in enumerate(zip(self._prose, edits, strict=True)):
            if own:
                yield index, Patch(part.leaves, own, tight=self._tight)

    def _encodable(self, token: str, line: str) -> str:
        """Only a character that the source has is sure to be in the file's charset."""
        return "".join(
            letter if letter.isascii() or letter in self._characters else f"&#{ord(letter)};"
            for letter in self._escape(token, line)
        )

    def _spliced(self, new: Mapping[int, Sequence[Leaf]]) -> tuple[str, set[int]]:
        """The text with new paragraphs, and those of them that do not read back as they should."""
        edits, places, growth = [], {}, 0
        for index, leaves in new.items():
            span, source = self._prose[index].span, source_of(leaves)
            assert span is not None
            edits.append(Edit(span, (source,)))
            places[index] = Span(0, len(source)).shifted(span.start + growth)
            growth += len(source) - span.length
        text = apply_edits(self._text, edits)
        if not new:
            return text, set()
        reading = self._read(text)
        found = {part.span: part.leaves for part in reading.parts}
        damaged = {n for n in new if appearance(found.get(places[n], ())) != appearance(new[n])}
        damaged |= {index for index in new if places[index] not in found}
        return text, damaged if damaged or reading.skeleton == self._reading.skeleton else set(new)


def too_deep(name: str, limit: int) -> FileError:
    return FileError(f"{name}: it nests deeper than the limit of {limit} levels. Flatten it.")


def _tidy(runs: Iterable[Run]) -> Cell:
    """Join runs of one look, and drop the spaces that a reader would not see."""
    tidy: list[Run] = []
    for _, alike in groupby(runs, lambda run: replace(run, text="")):
        first, *others = alike
        text = re.sub(" +", " ", first.text + "".join(run.text for run in others))
        if not tidy or tidy[-1].text.endswith((" ", "\n")):
            text = text.lstrip(" ")
        if text:
            tidy.append(replace(first, text=text.replace("\n ", "\n")))
    while tidy and not tidy[-1].text.strip():
        tidy.pop()
    return (*tidy[:-1], *(replace(run, text=run.text.rstrip()) for run in tidy[-1:]))
