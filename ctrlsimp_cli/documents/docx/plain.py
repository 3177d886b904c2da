"""A Word file as plain text, with what only its formatting said: numbers, notes and symbols."""

import re
from collections.abc import Iterable, Iterator, Sequence

from ctrlsimp_cli.documents.docx.markup import Element, children, name, value
from ctrlsimp_cli.documents.docx.numbering import Numbering
from ctrlsimp_cli.documents.docx.reader import Item, Paragraph
from ctrlsimp_cli.edits import Edit, Span, apply_edits

# The Symbol font's own encoding. Without its "m", 5 µg would read as 5 g.
_SYMBOLS = dict(
    zip(
        "abcdefghiklmnopqrstuwxyzDFGLPQSW£³±°´¸¹»®¬·¥-+<=>",
        "αβχδεφγηικλμνοπθρστυωξψζΔΦΓΛΠΘΣΩ≤≥±°×÷≠≈→←•∞−+<=>",
        strict=True,
    )
)


def render(paragraphs: Iterable[tuple[Paragraph, Sequence[Edit]]], numbering: Numbering) -> str:
    notes: dict[tuple[str, str], int] = {}
    output: list[str] = []
    last_cell = last_row = None
    was_listed = False
    for paragraph, edits in paragraphs:
        label = numbering.label(paragraph.look)
        text = apply_edits(paragraph.text, [*_spelled_out(paragraph, notes), *edits])
        cell = next(paragraph.element.iterancestors("{*}tc"), None)
        row = next(paragraph.element.iterancestors("{*}tr"), None)
        if row is None and not text.strip():
            continue
        is_listed = bool(label) or row is not None
        if row is not None and row is last_row:
            gap = " " if cell is last_cell else "\t"
        else:
            is_alike = was_listed and is_listed and (row is None) == (last_row is None)
            gap = "\n" if is_alike else "\n\n"
        output += [gap, label + text]
        last_cell, last_row, was_listed = cell, row, is_listed
    return "".join([*output[1:], "\n"]) if output else ""


def _spelled_out(paragraph: Paragraph, notes: dict[tuple[str, str], int]) -> Iterator[Edit]:
    was_raised = False
    for item in paragraph.items:
        is_raised = item.look.position == "superscript"
        text = item.text
        if item.look.struck and text.strip():
            text = f"[struck out: {text}]"
        elif is_raised and not was_raised and re.match(r"[-−+]?\d|[-−]$", text):
            text = "^" + text
        elif not text and not item.look.hidden:
            text = _stand_in(item, notes)
        was_raised = is_raised if item.text else was_raised
        if text != item.text:
            yield Edit(Span(item.start, item.end), (text,))


def _stand_in(item: Item, notes: dict[tuple[str, str], int]) -> str:
    node, kind = item.node, name(item.node)
    if kind.endswith(("noteReference", "noteRef")):
        note = next(node.iterancestors("{*}footnote", "{*}endnote"), node)
        key = (kind.partition("Ref")[0], value(note, attribute="id"))
        return f"[{notes.setdefault(key, len(notes) + 1)}]"
    if kind == "oMath":
        return _equation(node)
    if kind == "sym":
        code = re.fullmatch(r"(?i)(?:f0|00)?([0-9a-f]{2})", value(node, attribute="char"))
        is_known = code and value(node, attribute="font") == "Symbol"
        return _SYMBOLS.get(chr(int(code[1], 16)) if code and is_known else "", "[symbol]")
    return ""


def _equation(node: Element) -> str:
    """Laid out in a row, a fraction or a power would read as another number."""
    is_flat = all(name(part) == "r" for part in children(node))
    return "".join(t.text or "" for t in node.iter("{*}t")) if is_flat else "[equation]"
