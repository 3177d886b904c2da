"""Write small Word files by hand, and read them back without the code under test."""

import re
import zipfile
from io import BytesIO
from itertools import count, groupby
from xml.sax.saxutils import escape

from lxml import etree

from ctrlsimp_cli.documents.docx import DocxDocument
from ctrlsimp_cli.edits import Edit, Span

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
R = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
STRICT = {
    W: "http://purl.oclc.org/ooxml/wordprocessingml/main",
    R: "http://purl.oclc.org/ooxml/officeDocument/relationships",
}
NAMESPACES = (
    f'xmlns:w="{W}" xmlns:r="{R}" xmlns:v="urn:schemas-microsoft-com:vml" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
)
MAIN = "word/document.xml"
BOLD, ITALIC, RED = "<w:b/>", "<w:i/>", '<w:color w:val="FF0000"/>'
FOOTNOTE = '<w:r><w:footnoteReference w:id="1"/></w:r>'
TAB, BREAK = "<w:r><w:tab/></w:r>", "<w:r><w:br/></w:r>"
EQUATION = "<m:oMath><m:r><m:t>x=2</m:t></m:r></m:oMath>"
PICTURE = "<w:r><w:pict><v:rect/></w:pict></w:r>"


def run(text, properties="", tag="t"):
    properties = f"<w:rPr>{properties}</w:rPr>" if properties else ""
    return f'<w:r>{properties}<w:{tag} xml:space="preserve">{escape(text)}</w:{tag}></w:r>'


def runs(*parts):
    return "".join(part if part.startswith("<") else run(part) for part in parts)


def p(*parts, style=None, properties=""):
    properties = (f'<w:pStyle w:val="{style}"/>' if style else "") + properties
    return f"<w:p><w:pPr>{properties}</w:pPr>{runs(*parts)}</w:p>"


def link(text):
    return f'<w:hyperlink w:anchor="top">{run(text)}</w:hyperlink>'


def field_mark(stage):
    return f'<w:r><w:fldChar w:fldCharType="{stage}"/></w:r>'


def field_start(code):
    return field_mark("begin") + run(code, tag="instrText") + field_mark("separate")


def field(result):
    return field_start(" REF top ") + run(result) + field_mark("end")


def control(content, kind=""):
    return f"<w:sdt><w:sdtPr>{kind}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"


def revision(kind, text, number):
    content = run(text, tag="delText" if kind == "del" else "t")
    return f'<w:{kind} w:id="{number}" w:author="Ines">{content}</w:{kind}>'


def bookmark(number, *parts, name=None):
    start = f'<w:bookmarkStart w:id="{number}" w:name="{name or f"b{number}"}"/>'
    return f'{start}{runs(*parts)}<w:bookmarkEnd w:id="{number}"/>'


def comment(*parts):
    end = '<w:commentRangeEnd w:id="0"/><w:r><w:commentReference w:id="0"/></w:r>'
    return f'<w:commentRangeStart w:id="0"/>{runs(*parts)}{end}'


def text_box(content, fallback=None):
    def shape(inner):
        box = f"<v:textbox><w:txbxContent>{inner}</w:txbxContent></v:textbox>"
        return f"<w:pict><v:shape>{box}</v:shape></w:pict>"

    return (
        f'<w:r><mc:AlternateContent><mc:Choice Requires="v">{shape(content)}</mc:Choice>'
        f"<mc:Fallback>{shape(fallback or content)}</mc:Fallback></mc:AlternateContent></w:r>"
    )


def table(*rows):
    cells = ("".join(f"<w:tc>{cell}</w:tc>" for cell in row) for row in rows)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def style(style_id, name, content=""):
    return f'<w:style w:styleId="{style_id}"><w:name w:val="{name}"/>{content}</w:style>'


def note(kind, *parts):
    mark = f"<w:r><w:{kind}Ref/></w:r>"
    return f'<w:{kind} w:id="1">{p(mark, *parts)}</w:{kind}>'


def build(*body, strict=False, **related):
    """`related` gives the content of the styles, footnotes, endnotes or numbering part."""
    package = "http://schemas.openxmlformats.org/package/2006"
    kinds = "application/vnd.openxmlformats-officedocument.wordprocessingml"

    def listing(targets):
        links = (f'<Relationship Id="{k}" Type="{R}/{k}" Target="{t}"/>' for k, t in targets)
        return f'<Relationships xmlns="{package}/relationships">{"".join(links)}</Relationships>'

    types = {"document": "document.main"} | {kind: kind for kind in related}
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{package}/content-types"><Default Extension="rels" '
        'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        + "".join(
            f'<Override PartName="/word/{part}.xml" ContentType="{kinds}.{kind}+xml"/>'
            for part, kind in types.items()
        )
        + "</Types>",
        "_rels/.rels": listing([("officeDocument", MAIN)]),
        "word/_rels/document.xml.rels": listing((kind, f"{kind}.xml") for kind in related),
    }
    for kind, content in {"document": f"<w:body>{''.join(body)}</w:body>", **related}.items():
        parts[f"word/{kind}.xml"] = f"<w:{kind} {NAMESPACES}>{content}</w:{kind}>"
    for old, new in STRICT.items() if strict else ():
        parts = {name: text.replace(old, new) for name, text in parts.items()}
    return pack(parts)


def pack(parts):
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def unpack(data):
    with zipfile.ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def replacing(block, old, *pieces):
    """A piece in a list is the source's own words, moved or repeated."""

    def find(words):
        return Span(0, len(words)).shifted(block.text.index(words))

    return Edit(find(old), tuple(find(*x) if isinstance(x, list) else x for x in pieces))


def rewritten(data, *changes, track=False):
    """Each change is `replacing`'s arguments, for every block that has those words."""
    document = DocxDocument(data, "test.docx", track_changes=track)
    edits = [[replacing(b, *c) for c in changes if c[0] in b.text] for b in document.blocks]
    written = document.write(edits)
    assert any(edits) and not written.kept
    return written.data


def random_edits(block, random):
    """Replacements, insertions, deletions and moves that respect the protected spans."""
    cuts = sorted(random.choices(range(len(block.text) + 1), k=2 * random.randint(1, 4)))
    spans = sorted({Span(start, end) for start, end in zip(cuts[::2], cuts[1::2], strict=True)})
    free = [span for span in spans if not any(map(span.overlaps, block.protected))]
    pieces = [*free, "new", " ", ". It ", "<&>", "é"]
    return [Edit(span, tuple(random.choices(pieces, k=random.randint(0, 3)))) for span in free]


def local(element):
    return etree.QName(element).localname


def attribute(element, name):
    return element.get(f"{{{etree.QName(element).namespace}}}{name}")


def shown(data, part=MAIN):
    """Each paragraph as a line: {b:bold}, [-deleted-], [+inserted+] and <other things>."""

    def show(element):
        kind = local(element)
        if kind in ("t", "delText"):
            return element.text
        if kind.endswith("Pr"):
            return ""
        inner = "".join(map(show, element))
        if kind == "r":
            marks = ",".join(map(local, element.iterfind("{*}rPr/*")))
            return f"{{{marks}:{inner}}}" if marks else inner
        forms = {"p": "{}", "del": "[-{}-]", "ins": "[+{}+]"}
        return forms.get(kind, f"<{kind} {{}}>" if inner else f"<{kind}>").format(inner)

    paragraphs = etree.fromstring(unpack(data)[part]).iter("{*}p")
    return [show(paragraph).replace("-][-", "") for paragraph in paragraphs]


def resolved(content, drop=None):
    """A part's events once our revisions of kind `drop` are gone and the others are made plain.

    Runs are left out and their text is joined, so it does not matter where they are cut.
    """

    def events(element, look):
        kind, is_ours = local(element), attribute(element, "author") == "ctrlsimp"
        if is_ours and kind == drop:
            return
        if kind == "r":
            look = [(e.tag, e.items()) for e in element.iterfind("{*}rPr//*")]
        if kind in ("t", "delText"):
            yield ("text", look), element.text or ""
        elif kind == "r" or is_ours:
            for inner in element:
                yield from events(inner, look) if local(inner) != "rPr" else ()
        else:
            yield (next(serial), look), (element.tag, element.items(), (element.text or "").strip())
            for inner in element:
                yield from events(inner, None)
            yield (next(serial), None), "end"

    serial = count()
    grouped = groupby(events(etree.fromstring(content), None), key=lambda event: event[0])
    return [
        (kind, look, "".join(v for _, v in same) if kind == "text" else [v for _, v in same])
        for (kind, look), same in grouped
    ]


def check_round_trip(data, edits):
    """Asserts all that must hold of any edits, and returns the clean and the tracked file."""
    clean, tracked = (DocxDocument(data, "", track_changes=t).write(edits) for t in (False, True))
    assert not clean.kept and not tracked.kept
    source, accepted, revised = unpack(data), unpack(clean.data), unpack(tracked.data)
    assert list(source) == list(accepted) == list(revised)
    for part in source:
        if source[part] == accepted[part] == revised[part]:
            continue
        assert re.search(r"(document|notes|blah)\w*\.xml$", part)
        before, after = resolved(source[part]), resolved(accepted[part])
        assert resolved(revised[part], drop="ins") == before
        assert resolved(revised[part], drop="del") == after
        assert [e for e in after if e[0] != "text"] == [e for e in before if e[0] != "text"]
        assert b"ctrlsimp" not in accepted[part] and b"ns0:" not in revised[part]
        root = etree.fromstring(revised[part])
        assert not root.findall(".//{*}del/{*}r/{*}t") + root.findall(".//{*}p/{*}r/{*}delText")
    ids = re.findall(rb'w:id="(\d+)" w:author="ctrlsimp"', b"".join(revised.values()))
    theirs = set(re.findall(rb'w:id="(\d+)"', b"".join(source.values())))
    assert len(set(ids) - theirs) == len(ids)
    return clean.data, tracked.data
