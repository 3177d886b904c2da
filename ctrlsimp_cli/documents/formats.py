"""Choose a file's format, and open it for the format that is to be written.

The readers are imported on first use: plain text should not wait for them.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Literal, cast, get_args

from ctrlsimp_cli.documents.document import Document, Outlined
from ctrlsimp_cli.documents.text import TextDocument
from ctrlsimp_cli.documents.text_file import TextFile, decode, opened, read_bytes
from ctrlsimp_cli.errors import FileError, UsageError

Format = Literal["txt", "md", "html", "docx"]
FORMATS: tuple[Format, ...] = get_args(Format)

_NAMES = {"txt": "plain text", "md": "Markdown", "html": "HTML", "docx": "Word"}
SUFFIXES: dict[str, Format] = {
    **dict.fromkeys((".txt", ".text"), "txt"),
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd"), "md"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    ".docx": "docx",
}
_SAVE_AS = "Open it in a word processor and save it as .docx."
_UNREADABLE = {
    ".doc": f"the old Word format (.doc) cannot be read. {_SAVE_AS}",
    ".odt": f"OpenDocument (.odt) cannot be read. {_SAVE_AS}",
    ".rtf": f"Rich Text (.rtf) cannot be read. {_SAVE_AS}",
    **dict.fromkeys(
        (".docm", ".dotm", ".dotx"), f"Word templates and macros are not read. {_SAVE_AS}"
    ),
    ".pages": "a Pages file cannot be read. Export it from Pages as .docx.",
    ".pdf": "PDF cannot be edited. Give the document that it was made from, or export it as .docx.",
    ".epub": "a whole EPUB cannot be read. Unzip it and give its .xhtml files.",
}
_SIGNATURES = {b"%PDF-": ".pdf", b"{\\rtf": ".rtf"}
_WORD_FILE = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # the reader explains those that are not DOCX
_PAGE = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:\s|<\?.*?\?>|<!--.*?-->)*+<(?:!doctype\s+)?html[\s>]", re.I | re.DOTALL
)


@dataclass(frozen=True)
class Source(TextFile):
    """A file that has been read. That of a Word file has no `text`, only `data`."""

    name: str
    format: Format
    data: bytes


def parse_format(name: str | None) -> Format | None:
    if name is not None and name.lower() not in FORMATS:
        raise UsageError(f"--from must be txt, md, html or docx, not {name!r}.")
    return cast(Format, name.lower()) if name else None


def load_path(path: Path, wanted: Format | None = None) -> Source:
    suffix = path.suffix.lower()
    with opened(path) as file:
        if suffix in _UNREADABLE and not wanted:
            raise FileError(f"{path}: {_UNREADABLE[suffix]}")
        return load_stream(file, str(path), wanted or SUFFIXES.get(suffix))


def load_stream(stream: BinaryIO, name: str, wanted: Format | None = None) -> Source:
    data = read_bytes(stream, name)
    for signature, suffix in _SIGNATURES.items():
        if data.startswith(signature):
            raise FileError(f"{name}: {_UNREADABLE[suffix]}")
    if data.startswith(_WORD_FILE):
        if wanted not in (None, "docx"):
            raise FileError(
                f"{name}: this is not {_NAMES[str(wanted)]}. For a Word file, add --from docx."
            )
        wanted = "docx"
    if wanted == "docx":
        return Source("", "utf-8", b"", name, "docx", data)
    found = wanted or ("html" if _PAGE.match(data) else "txt")
    file = decode(data, name, is_html=found == "html")
    return Source(file.text, file.encoding, file.byte_order_mark, name, found, data)


def default_output(path: Path) -> Path:
    """Where a Word file goes when no output is named."""
    return path.with_name(f"{path.stem}.simple.docx")


def output_format(source: Source, output: Path | None) -> Format:
    """The extension decides, unless it is the source's own or names no format."""
    suffix = output.suffix.lower() if output else ""
    if suffix == Path(source.name).suffix.lower() or suffix not in (*SUFFIXES, *_UNREADABLE):
        return source.format
    allowed = dict.fromkeys([source.format, "txt", *["docx"] * (source.format != "html")])
    if SUFFIXES.get(suffix) not in allowed:
        endings = " or ".join(f".{name}" for name in allowed)
        raise UsageError(
            f"{output}: {_NAMES[source.format]} cannot be converted to {suffix}. "
            f"Use a name ending in {endings}."
        )
    return SUFFIXES[suffix]


def open_document(
    source: Source, target: Format, *, track_changes: bool = False, lines: bool = False
) -> Document:
    """`target` is what `output_format` gave."""
    if track_changes and target != "docx":
        cure = "Leave it out." if source.format == "html" else "Add -o with a name ending in .docx."
        raise UsageError(f"--track-changes is only for Word output. {cure}")
    if lines and (source.format, target) != ("txt", "txt"):
        raise UsageError("--lines is only for plain text in and out. Leave it out.")
    document = _read(source, track_changes, lines)
    if target == source.format:
        return document
    from ctrlsimp_cli.documents.conversion import AsDocx, AsText

    if target == "txt":
        return AsText(document)
    outline = cast(Outlined, document).outline()
    return AsDocx(outline, source.name, track_changes=track_changes)


def _read(source: Source, track_changes: bool, lines: bool) -> Document:
    if source.format == "docx":
        from ctrlsimp_cli.documents.docx import DocxDocument

        return DocxDocument(source.data, source.name, track_changes=track_changes)
    if source.format == "md":
        from ctrlsimp_cli.documents.markdown import MarkdownDocument

        return MarkdownDocument(source.text, source.name, encode=source.encode)
    if source.format == "html":
        from ctrlsimp_cli.documents.html import HtmlDocument

        return HtmlDocument(source.text, source.name, encode=source.encode)
    return TextDocument(source.text, lines=lines, encode=source.encode)
