"""New Word documents, read back by python-docx."""

from io import BytesIO

import docx
from docx_builder import MAIN, rewritten, shown, unpack

from ctrlsimp_cli.documents.docx import DocxDocument, new_docx
from ctrlsimp_cli.documents.outline import Marker, Paragraph, Run


def paragraph(text, *arguments):
    return Paragraph((Run(text),), *arguments)


OUTLINE = [
    paragraph("Prior to moving in", "heading", 1),
    Paragraph(
        (
            Run("Read "),
            Run("the ", link="https://example.org/house rules?a=1&b=%20"),
            Run("rules", italic=True, link="https://example.org/house rules?a=1&b=%20"),
            Run(" prior to ", bold=True),
            Run("sign --now", code=True),
            Run(", then go "),
            Run("back", link="#prior-to-moving-in"),
            Run("."),
        )
    ),
    paragraph("Pay prior to noon.", "item", 1, Marker(1)),
    paragraph("by card", "item", 2, Marker(1, "a", "({})")),
    paragraph("by cheque", "item", 2, Marker(2, "a", "({})")),
    paragraph("Keep the receipt.", "body", 1),
    paragraph("Collect the keys.", "item", 1, Marker(2)),
    paragraph("front door", "item", 2, Marker(1, "a", "({})")),
    paragraph("brass one", "item", 3),
    paragraph("Start again.", "item", 1, Marker(1)),
    paragraph("Skip ahead.", "item", 1, Marker(7)),
    paragraph("Knock prior to entry.", "quote"),
    paragraph("run prior to\n\tstop.", "code"),
    Paragraph(kind="rule"),
    Paragraph(kind="table", rows=(((Run("Room"),), (Run("Rent"),)), ((Run("Attic"),),))),
]


def text_of(data):
    document = DocxDocument(data, "")
    return document.plain_text([[]] * len(document.blocks))


def test_styles_links_and_tables_are_real():
    document = docx.Document(BytesIO(new_docx(OUTLINE)))
    styles = [paragraph.style.name for paragraph in document.paragraphs]
    assert styles[:3] == ["Heading 1", "Body Text", "List Number"]
    assert styles[8:13] == ["List Bullet", "List Number", "List Number", "Quote", "Code Block"]
    outer, inner = document.paragraphs[1].hyperlinks
    assert (outer.text, outer.url) == ("the rules", "https://example.org/house%20rules?a=1&b=%20")
    assert f'w:name="{inner.fragment}"' in document.paragraphs[0]._p.xml
    assert [run.style.name for run in outer.runs] == ["Hyperlink"] * 2 and outer.runs[1].italic
    [table] = document.tables
    assert [[c.text for c in row.cells] for row in table.rows] == [["Room", "Rent"], ["Attic", ""]]


def test_lists_nest_and_restart():
    assert (
        "1. Pay prior to noon.\n  (a) by card\n  (b) by cheque\n\nKeep the receipt.\n\n"
        "2. Collect the keys.\n  (a) front door\n    - brass one\n1. Start again.\n7. Skip ahead."
    ) in text_of(new_docx(OUTLINE))


def test_only_its_prose_is_simplified():
    lines = shown(rewritten(new_docx(OUTLINE), ("prior to", "before"), track=True))
    assert [index for index, line in enumerate(lines) if "before" in line] == [1, 2, 11]
    assert "[+{b:before}+]" in lines[1]


def test_it_names_no_author_and_no_date():
    data = new_docx(OUTLINE)
    assert not [name for name in unpack(data) if name.startswith("docProps")]
    assert data[10:14] == bytes([0, 0, 33, 0])  # the zip's first date: 1 January 1980


def test_characters_that_xml_forbids():
    data = new_docx([paragraph("a\x00\x1b\ud800\uffffb\x0cc <w:p>")])
    assert text_of(data) == "ab\nc <w:p>\n" and unpack(data)[MAIN].count(b"<w:p>") == 1
