"""Make a new Word document from an outline, with real styles and real lists."""

import re
from collections.abc import Sequence
from dataclasses import replace
from io import BytesIO
from urllib.parse import quote

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Pt, RGBColor
from docx.text.paragraph import Paragraph as WordParagraph

from ctrlsimp_cli.documents.docx.markup import Element
from ctrlsimp_cli.documents.docx.package import Package, zipped
from ctrlsimp_cli.documents.outline import Cell, Marker, Paragraph, Run

_FORBIDDEN = re.compile(r"[\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LINE_BREAK = re.compile(r"\r\n|[\v\f]")
_NUMERALS = {
    "1": "decimal",
    "a": "lowerLetter",
    "A": "upperLetter",
    "i": "lowerRoman",
    "I": "upperRoman",
}
_INDENT = 360  # twentieths of a point, for each level
_LEVELS = 9  # of lists and of headings, in Word


def new_docx(paragraphs: Sequence[Paragraph]) -> bytes:
    builder = _Builder()
    for paragraph in paragraphs:
        builder.add(paragraph)
    return builder.finish()


class _Builder:
    """Styles go by id and paragraphs before a last one: python-docx's own ways search each time."""

    def __init__(self) -> None:
        self._document = document = docx.Document()
        self._end = document.add_paragraph()
        self._numbering = document.part.numbering_part.element
        self._first_list = self._numbering.find(qn("w:num"))
        self._last_id = 100  # above those of the template's lists and relationships
        self._open_lists: dict[int, tuple[Marker | None, int]] = {}  # by level: next marker, id
        self._add_styles()
        # The template has an author, dates, word counts and a thumbnail that are not ours.
        relationships = document.part.package.rels
        for key in [
            k for k, link in relationships.items() if link.target_part is not document.part
        ]:
            del relationships[key]
        compatibility = document.settings.element.find(qn("w:compat"))
        compatibility.clear()
        uri = "http://schemas.microsoft.com/office/word"
        _add(compatibility, "compatSetting", name="compatibilityMode", uri=uri, val=15)

    def add(self, paragraph: Paragraph) -> None:
        kind, level = paragraph.kind, min(paragraph.level, _LEVELS)
        if kind == "table":
            self._add_table(paragraph.rows)
            return
        made = self._end.insert_paragraph_before()
        properties = made._p.get_or_add_pPr()
        if kind == "heading":
            properties.style = f"Heading{max(level, 1)}"
            self._open_lists.clear()
        elif kind == "item":
            properties.style = "ListNumber" if paragraph.marker else "ListBullet"
            numbering = _add(properties, "numPr")
            _add(numbering, "ilvl", val=max(level, 1) - 1)
            _add(numbering, "numId", val=self._list(max(level, 1), paragraph.marker))
        elif kind == "rule":
            _add(_add(properties, "pBdr"), "bottom", val="single", sz=6, space=1, color="auto")
        else:
            properties.style = {"quote": "Quote", "code": "CodeBlock"}.get(kind, "BodyText")
            if level:
                _add(properties, "ind", left=_INDENT * (level + 1 + (kind == "quote")))
        self._add_runs(made, paragraph.runs)
        if kind == "heading":  # where a link to "#its-words" leads
            words = re.sub(r"[^\w -]", "", "".join(run.text for run in paragraph.runs))
            _add(made._p, "bookmarkStart", id=self._new_id(), name=_bookmark(words))
            _add(made._p, "bookmarkEnd", id=self._last_id)

    def finish(self) -> bytes:
        self._document.element.body.remove(self._end._p)
        self._document.save(buffer := BytesIO())
        return zipped(Package(buffer.getvalue(), "the new document").members)  # with no dates

    def _add_styles(self) -> None:
        styles = self._document.styles
        code = styles.add_style("Code Block", WD_STYLE_TYPE.PARAGRAPH)
        inline = styles.add_style("Inline Code", WD_STYLE_TYPE.CHARACTER)
        code.base_style, code.font.size = styles["Normal"], Pt(10)
        code.font.name = inline.font.name = "Courier New"
        link = styles.add_style("Hyperlink", WD_STYLE_TYPE.CHARACTER, builtin=True)
        link.font.underline, link.font.color.rgb = True, RGBColor(0x05, 0x63, 0xC1)
        styles["Quote"].paragraph_format.left_indent = Inches(0.5)

    def _add_runs(self, paragraph: WordParagraph, runs: Sequence[Run]) -> None:
        holder: Element = paragraph._p
        target = None
        for run in runs:
            if run.link != target:
                target = run.link
                holder = self._add_link(paragraph._p, target) if target else paragraph._p
            made = paragraph.add_run(_LINE_BREAK.sub("\n", _FORBIDDEN.sub("", run.text)))
            if run.code or run.link:
                made._r.style = "InlineCode" if run.code else "Hyperlink"
            for setting in ("bold", "italic", "strike"):
                if getattr(run, setting):
                    setattr(made.font, setting, True)
            holder.append(made._r)

    def _add_link(self, paragraph: Element, target: str) -> Element:
        target = _FORBIDDEN.sub("", target)
        if target.startswith("#"):
            return _add(paragraph, "hyperlink", anchor=_bookmark(target[1:]))
        link, key = _add(paragraph, "hyperlink"), f"rId{self._new_id()}"
        link.set(qn("r:id"), key)
        target = quote(target, safe="%/:?#[]@!$&'()*+,;=")
        self._document.part.rels.add_relationship(RELATIONSHIP_TYPE.HYPERLINK, target, key, True)
        return link

    def _add_table(self, rows: Sequence[Sequence[Cell]]) -> None:
        if not any(rows):
            return
        table = self._document.add_table(len(rows), max(map(len, rows)), "Table Grid")
        self._end._p.addprevious(table._tbl)
        self._end.insert_paragraph_before()  # Word joins two tables that touch
        _add(table.rows[0]._tr.get_or_add_trPr(), "tblHeader")
        for index, (row, cells) in enumerate(zip(table.rows, rows, strict=True)):
            for cell, runs in zip(row.cells, cells, strict=False):
                styled = [replace(run, bold=run.bold or index == 0) for run in runs]
                self._add_runs(cell.paragraphs[0], styled)

    def _list(self, level: int, marker: Marker | None) -> int:
        self._open_lists = {n: state for n, state in self._open_lists.items() if n <= level}
        expected, list_id = self._open_lists.get(level, (None, 0))
        if not list_id or expected != marker:
            list_id = self._new_list(level, marker)
        self._open_lists[level] = (marker and replace(marker, number=marker.number + 1), list_id)
        return list_id

    def _new_list(self, level: int, marker: Marker | None) -> int:
        """Each list has a scheme of its own: Word counts on through lists that share one."""
        scheme = _add(self._numbering, "abstractNum", abstractNumId=self._new_id())
        self._first_list.addprevious(scheme)
        for n in range(1, _LEVELS + 1):
            label = marker.pattern if marker else "–•"[n % 2]
            entry = _add(scheme, "lvl", ilvl=n - 1)
            _add(entry, "start", val=marker.number if marker and n == level else 1)
            _add(entry, "numFmt", val=_NUMERALS[marker.numerals] if marker else "bullet")
            _add(entry, "lvlText", val=label.replace("{}", f"%{n}"))
            _add(_add(entry, "pPr"), "ind", left=_INDENT * (n + 1), hanging=_INDENT)
        _add(_add(self._numbering, "num", numId=self._last_id), "abstractNumId", val=self._last_id)
        return self._last_id

    def _new_id(self) -> int:
        self._last_id += 1
        return self._last_id


def _add(parent: Element, tag: str, /, **attributes: object) -> Element:
    element = OxmlElement(f"w:{tag}", {qn(f"w:{k}"): str(v) for k, v in attributes.items()})
    parent.append(element)
    return element


def _bookmark(words: str) -> str:
    return "_" + re.sub(r"\W", "_", words.lower())[:39]
