"""A Word file as blocks, and edits back into the file."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ctrlsimp_cli.documents.document import Edits, Written
from ctrlsimp_cli.documents.docx.markup import Element, name
from ctrlsimp_cli.documents.docx.numbering import Numbering
from ctrlsimp_cli.documents.docx.package import Package
from ctrlsimp_cli.documents.docx.patch import patch
from ctrlsimp_cli.documents.docx.plain import render
from ctrlsimp_cli.documents.docx.prose import find_blocks
from ctrlsimp_cli.documents.docx.reader import Paragraph, Reader, Role
from ctrlsimp_cli.documents.docx.splices import find_splices
from ctrlsimp_cli.documents.docx.styles import Styles
from ctrlsimp_cli.edits import Block, Edit, Span, apply_edits

_UNWRITABLE = re.compile(r"[\x00-\x1f\ud800-\udfff\ufffe\uffff]")

_Plan = dict[int, list[Edit]]  # by the paragraph's index in its part, with offsets into it


class DocxDocument:
    def __init__(self, data: bytes, name: str, *, track_changes: bool = False) -> None:
        self._data, self._track_changes = data, track_changes
        self._package = package = Package(data, name)
        self._styles = Styles(package.parse_related("styles"))
        self._numbering = package.parse_related("numbering")
        notes = filter(None, map(package.related.get, ["footnotes", "endnotes"]))
        self._parts = {part: self._read(package.parse(part)) for part in [package.main, *notes]}
        self.blocks: list[Block] = []
        self._places: list[tuple[str, int, int]] = []  # part, paragraph and offset of each block
        for part, paragraphs in self._parts.items():
            for index, paragraph in enumerate(paragraphs):
                found = list(find_blocks(paragraph))
                if all(list(find_blocks(copy)) == found for copy in paragraph.copies):
                    self.blocks += [block for _, block in found]
                    self._places += [(part, index, start) for start, _ in found]

    def write(self, edits: Edits) -> Written:
        plans, kept = self._plan(edits)
        ids = self._package.unused_ids() if self._track_changes else None
        parts = {}
        for part, plan in plans.items():
            while plan:
                content, failed = self._edited_part(part, plan, ids)
                if not failed:
                    parts[part] = content
                    break
                plan = {index: plan[index] for index in plan if index not in failed}
                places = enumerate(self._places)
                kept |= {n for n, (p, i, _) in places if p == part and i in failed and edits[n]}
        return Written(self._package.with_parts(parts) if parts else self._data, frozenset(kept))

    def plain_text(self, edits: Edits) -> str:
        plans, _ = self._plan(edits)
        edited = (
            (paragraph, plans[part].get(index, []))
            for part, paragraphs in self._parts.items()
            for index, paragraph in enumerate(paragraphs)
        )
        return render(edited, Numbering(self._numbering))

    def line_numbers(self) -> None:
        return None

    def _read(self, root: Element) -> list[Paragraph]:
        return list(Reader(self._styles).paragraphs(root))

    def _plan(self, edits: Edits) -> tuple[dict[str, _Plan], set[int]]:
        plans: dict[str, _Plan] = defaultdict(dict)
        kept = set()
        for number, (block, own) in enumerate(zip(self.blocks, edits, strict=True)):
            part, index, start = self._places[number]
            paragraph, shifted = self._parts[part][index], [edit.shifted(start) for edit in own]
            is_writable = all(_is_writable(edit, block) for edit in own)
            if not is_writable or any(_cuts_fixed_text(edit, paragraph) for edit in shifted):
                kept.add(number)
            elif own:
                plans[part].setdefault(index, []).extend(shifted)
        return plans, kept

    def _edited_part(
        self, part: str, plan: _Plan, ids: Iterator[int] | None
    ) -> tuple[bytes, set[int]]:
        """The part's new bytes, and the paragraphs that do not read back as they should."""
        root = self._package.parse(part)
        paragraphs, edited = self._read(root), []
        for index, edits in plan.items():
            for paragraph in (paragraphs[index], *paragraphs[index].copies):
                patch(paragraph, find_splices(paragraph, edits), ids)
                edited.append(paragraph.element)
        content = self._package.serialise(part, root, edited)
        before, after = self._parts[part], self._read(self._package.parse(part, content))
        if len(after) != len(before):
            return content, set(plan)
        failed = {
            index
            for index, (old, new) in enumerate(zip(before, after, strict=True))
            if _outline(old, plan.get(index, [])) != _outline(new, [])
        }
        return content, failed if failed <= plan.keys() else (failed & plan.keys() or set(plan))


def _is_writable(edit: Edit, block: Block) -> bool:
    """A link or a field is never moved or repeated: its copy would be mere text."""
    for span in (edit.span, *(piece for piece in edit.pieces if isinstance(piece, Span))):
        index = bisect_right(block.protected, span.start, key=lambda protected: protected.end)
        if any(span.overlaps(protected) for protected in block.protected[index : index + 1]):
            return False
    return not _UNWRITABLE.search(edit.new_text(block.text))


def _cuts_fixed_text(edit: Edit, paragraph: Paragraph) -> bool:
    """A block has no edge spaces, so its very end may lie inside a link or a field."""
    index = bisect_right(paragraph.items, edit.span.start, key=lambda item: item.end)
    items = paragraph.items[index : index + 1]
    return any(item.start < edit.span.start and item.role is not Role.TEXT for item in items)


def _outline(paragraph: Paragraph, edits: Sequence[Edit]) -> object:
    """The text, and in order everything that is not plain text, for each stored copy."""
    return [
        (
            apply_edits(copy.text, edits),
            [
                (item.top.tag, item.node.tag, item.node.items(), item.text)
                for item in copy.items
                if name(item.node) not in ("t", "delText")
                or name(item.top) not in ("r", "ins", "del")
            ],
        )
        for copy in (paragraph, *paragraph.copies)
    ]
