"""Read a part into paragraphs, and each paragraph into a flat row of items."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import chain

from ctrlsimp_cli.documents.docx.markup import XML_SPACE, Element, child, children, name, value
from ctrlsimp_cli.documents.docx.styles import Look, Styles


class Role(Enum):
    TEXT = auto()  # may be edited
    FIXED = auto()  # no edit may change it or reach across it
    MARK = auto()  # fixed, and belongs to the word before it
    START = auto()  # of a range or a field; belongs to the word after it
    END = auto()
    LOOSE = auto()  # Word's own notes, which mean nothing to a reader


_ROLES = {
    **dict.fromkeys(["bookmarkStart", "commentRangeStart", "permStart"], Role.START),
    **dict.fromkeys(["bookmarkEnd", "commentRangeEnd", "permEnd"], Role.END),
    **dict.fromkeys(["proofErr", "lastRenderedPageBreak"], Role.LOOSE),
    **dict.fromkeys(["footnoteReference", "endnoteReference", "oMath", "sym"], Role.MARK),
    **dict.fromkeys(["drawing", "pict", "object", "AlternateContent"], Role.MARK),
}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
ENDS_SENTENCE = re.compile(r"[.!?:][\"'”’)\]]*\s*$")
_SPACES = str.maketrans("\t\r\n", "   ")
_PROPERTIES = frozenset("pPr rPr sdtPr sdtEndPr smartTagPr customXmlPr rubyPr".split())
# A content control with one of these holds a value or generated text, not prose.
_NOT_FREE_TEXT = frozenset(
    "bibliography checkbox citation comboBox dataBinding date docPartObj dropDownList equation "
    "picture showingPlcHdr".split()
)


@dataclass(slots=True)
class Item:
    node: Element
    top: Element  # the run, link or other element that holds it at the paragraph's own level
    role: Role
    look: Look
    start: int
    text: str  # as a reader sees it

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@dataclass(eq=False)
class Paragraph:
    element: Element
    look: Look
    locked: bool
    items: list[Item] = field(default_factory=list)
    text: str = ""
    copies: list["Paragraph"] = field(default_factory=list)  # Word stores a text box twice


class Reader:
    """Reads one story: the body, the notes or a text box. A field may span its paragraphs."""

    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._fields: list[bool] = []  # for each open field, whether its result has begun
        self._loose_bookmarks: set[str] = set()

    def paragraphs(self, parent: Element, locked: bool = False) -> Iterator[Paragraph]:
        for element in children(parent):
            kind = name(element)
            if kind == "p":
                yield from self._paragraph(element, locked)
            elif kind == "AlternateContent":
                yield from self._alternatives(element, locked)
            elif kind == "txbxContent":
                yield from Reader(self._styles).paragraphs(element, locked)
            elif len(element) and not kind.endswith("Pr"):
                yield from self.paragraphs(element, locked or _is_closed_control(element))

    def _alternatives(self, element: Element, locked: bool) -> list[Paragraph]:
        branches = (list(Reader(self._styles).paragraphs(b, locked)) for b in children(element))
        first, *others = [branch for branch in branches if branch] or [[]]
        for other in others:
            is_alike = [p.text for p in other] == [p.text for p in first]
            for index, paragraph in enumerate(first):
                paragraph.copies += [other[index], *other[index].copies] if is_alike else []
                paragraph.locked |= not is_alike
        return first

    def _paragraph(self, element: Element, locked: bool) -> Iterator[Paragraph]:
        paragraph = Paragraph(element, self._styles.paragraph(child(element, "pPr")), locked)
        boxes: list[Paragraph] = []
        for top in _own_level(element):
            for node, look in self._leaves(top, paragraph.look):
                start = paragraph.items[-1].end if paragraph.items else 0
                item = self._item(node, top, look, start)
                paragraph.items.append(item)
                if item.role is Role.MARK and name(node) == "AlternateContent":
                    boxes += self._alternatives(node, locked or not is_plain_run(top))
                elif item.role is Role.MARK:
                    boxes += self.paragraphs(node, locked or not is_plain_run(top))
        paragraph.text = "".join(item.text for item in paragraph.items)
        paragraph.locked |= bool(self._fields)
        _fix_code(paragraph)
        yield from (paragraph, *boxes)

    def _leaves(self, element: Element, look: Look) -> Iterator[tuple[Element, Look]]:
        kind = name(element)
        if kind in _PROPERTIES:
            return
        if kind == "r":
            look = self._styles.run(child(element, "rPr"), look)
        elif kind in ("del", "moveFrom", "rt"):
            look = look._replace(hidden=True)
        elif kind in _ROLES or kind == "fldChar" or not len(element):
            yield element, look
            return
        for inner in children(element):
            yield from self._leaves(inner, look)

    def _item(self, node: Element, top: Element, look: Look, start: int) -> Item:
        kind = name(node)
        role = _ROLES.get(kind, Role.FIXED)
        text = _text(node) if kind == "t" else _CHARACTERS.get(kind, "")
        if kind == "bookmarkStart" and value(node, attribute="name").startswith(("_GoB", "_Hlk")):
            self._loose_bookmarks.add(value(node, attribute="id"))
        if kind.startswith("bookmark") and value(node, attribute="id") in self._loose_bookmarks:
            role = Role.LOOSE
        elif kind == "fldChar":
            stage = value(node, attribute="fldCharType")
            if stage == "begin":
                role = role if self._fields else Role.START
                self._fields.append(False)
            else:
                self._fields[-1:] = [True] if stage == "separate" and self._fields else []
                role = role if self._fields else Role.END
        elif look.hidden or not all(self._fields):
            role, text, look = Role.FIXED, "", look._replace(hidden=True)
        elif text and look.position == "superscript":  # as often as not, a typed note number
            role = Role.MARK
        elif kind == "t" and not self._fields and is_plain_run(top):
            is_special = look.kept or look.heading or look.struck or look.position == "subscript"
            role = Role.FIXED if is_special else Role.TEXT
        return Item(node, top, role, look, start, text)


def _fix_code(paragraph: Paragraph) -> None:
    """A whole sentence in a typewriter font is prose; a few words in one are code."""
    is_typed = all(item.look.monospace for item in paragraph.items if item.text.strip())
    if not (is_typed and ENDS_SENTENCE.search(paragraph.text)):
        for item in paragraph.items:
            if item.look.monospace and item.role is Role.TEXT:
                item.role = Role.FIXED


def _own_level(paragraph: Element) -> list[Element]:
    """A free-text control around all of a paragraph's text is looked through."""
    tops = children(paragraph)
    holders = [top for top in tops if next(top.iter("{*}t"), None) is not None]
    if len(holders) == 1 and name(holders[0]) == "sdt" and not _is_closed_control(holders[0]):
        index = tops.index(holders[0])
        tops[index : index + 1] = children(child(holders[0], "sdtContent"))
    return tops


def is_plain_run(top: Element) -> bool:
    """A run with a pending format change cannot be cut: both halves would have its id."""
    return name(top) == "r" and child(top, "rPr", "rPrChange") is None


def _is_closed_control(element: Element) -> bool:
    settings = children(child(element, "sdtPr"))
    return any(name(s) in _NOT_FREE_TEXT or value(s).endswith("ontentLocked") for s in settings)


def _text(node: Element) -> str:
    text = (node.text or "").translate(_SPACES)
    spaces = (holder.get(XML_SPACE) for holder in chain([node], node.iterancestors()))
    return text if text == text.strip(" ") or "preserve" in spaces else text.strip(" ")
