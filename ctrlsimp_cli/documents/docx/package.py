"""The zip around a Word file's parts, and the refusal of what is not one."""

import posixpath
import re
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from io import BytesIO
from itertools import count
from urllib.parse import unquote

from lxml import etree

from ctrlsimp_cli.documents.docx.markup import Element, name
from ctrlsimp_cli.errors import FileError

MOST_MEMBERS = 10_000
LARGEST_UNZIPPED = 1_000_000_000  # bytes
LARGEST_XML = 200_000_000  # bytes, in all parts together: about four million words
DEEPEST = 256  # libxml2's own limit

_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_DAMAGED = "it is damaged or cut short. Get a fresh copy, or repair it in Word."
_LOCKED = "it is password-protected. Remove the password in Word and save it again."
_HAS_DTD = "it holds a DTD or XML entities, which Word never writes. Save it again from Word."
_DOCTYPE = re.compile(rb"[^<]*+(?:<\?.*?\?>|<!--.*?-->|\s)*+<!DOCTYPE", re.DOTALL)
_ID = re.compile(rb""":id\s*=\s*["'](\d{1,10})["']""")
_PARAGRAPH_START = re.compile(rb"(?=<(?:[\w.-]+:)?p[\s/>])")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError)


class Package:
    def __init__(self, data: bytes, file_name: str) -> None:
        self._file_name = file_name
        if data.startswith(_OLE):
            if "EncryptedPackage".encode("utf-16-le") in data:
                raise self._refusal(_LOCKED)
            raise self._refusal("this is the old .doc format. Save it from Word as .docx.")
        if not data.startswith(b"PK"):
            cause = "this is not a Word file" if data else "it is empty"
            raise self._refusal(f"{cause}. Give a document that was saved as .docx.")
        try:
            self.members = self._unzip(data)
        except _ZIP_ERRORS as error:
            raise self._refusal(_DAMAGED) from error
        self._parts = {_key(info.filename): content for info, content in self.members}
        if len(self._parts) < len(self.members):  # a name twice: which one would Word show?
            raise self._refusal(_DAMAGED)
        if any(_DOCTYPE.match(part.replace(b"\0", b"")) for part in self._xml()):  # UTF-16 too
            raise self._refusal(_HAS_DTD)
        if self._parts.get("mimetype", b"").startswith(b"application/vnd.oasis"):
            raise self._refusal("this is an OpenDocument file. Save it as a Word .docx file.")
        self.main = self._targets("").get("officeDocument", "")
        if not self.main or name(self.parse(self.main)) != "document":
            raise self._refusal("this zip holds no Word document. Give one saved as .docx.")
        self.related = {k: v for k, v in self._targets(self.main).items() if v in self._parts}

    def parse(self, part: str, content: bytes | None = None) -> Element:
        """A fresh tree of the part, or of `content` in its place."""
        parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True)
        try:
            root = etree.fromstring(content or self._parts.get(part, b""), parser)
        except etree.XMLSyntaxError as error:
            too_deep = f"it is nested over {DEEPEST} levels deep. Simplify its tables."
            raise self._refusal(too_deep if "depth" in str(error) else _DAMAGED) from error
        if root.getroottree().docinfo.internalDTD is not None:
            raise self._refusal(_HAS_DTD)
        return root

    def parse_related(self, kind: str) -> Element | None:
        return self.parse(self.related[kind]) if kind in self.related else None

    def serialise(self, part: str, root: Element, edited: Collection[Element]) -> bytes:
        """Only the `edited` paragraphs come from lxml, which respells quotes and empty tags."""
        whole = etree.tostring(root, encoding="UTF-8", xml_declaration=True, standalone=True)
        old, new = _PARAGRAPH_START.split(self._parts[part]), _PARAGRAPH_START.split(whole)
        paragraphs = list(root.iter("{*}p"))
        is_utf8 = (root.getroottree().docinfo.encoding or "UTF-8").upper() == "UTF-8"
        if not (is_utf8 and len(old) == len(new) == len(paragraphs) + 1):
            return whole
        changed = {inner for paragraph in edited for inner in paragraph.iter("{*}p")}
        rest = ((new if p in changed else old)[n] for n, p in enumerate(paragraphs, 1))
        return old[0] + b"".join(rest)

    def unused_ids(self) -> Iterator[int]:
        """Revisions, bookmarks and comments share one series of ids across all parts."""
        used = {int(n) for part in self._xml() for n in _ID.findall(part.replace(b"\0", b""))}
        yield from (number for number in count(1) if number not in used)

    def with_parts(self, parts: Mapping[str, bytes]) -> bytes:
        return zipped((info, parts.get(_key(info.filename), old)) for info, old in self.members)

    def _unzip(self, data: bytes) -> list[tuple[zipfile.ZipInfo, bytes]]:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            infos = archive.infolist()
            xml_size = sum(info.file_size for info in infos if _is_xml(_key(info.filename)))
            for size, limit, unit, what in [
                (len(infos), MOST_MEMBERS, 1, "parts"),
                (sum(info.file_size for info in infos), LARGEST_UNZIPPED, 10**6, "MB unzipped"),
                (xml_size, LARGEST_XML, 10**6, "MB of XML"),
            ]:
                if size > limit:
                    raise self._refusal(f"over the limit of {limit // unit:,} {what}. Split it up.")
            if any(info.flag_bits & 1 for info in infos):
                raise self._refusal(_LOCKED)
            # Only deflate, read with a size, stops unpacking at the size that the zip declares.
            if {info.compress_type for info in infos} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
                raise self._refusal(_DAMAGED)
            return [(info, archive.open(info).read(info.file_size + 1)) for info in infos]

    def _xml(self) -> Iterator[bytes]:
        return (content for part, content in self._parts.items() if _is_xml(part))

    def _targets(self, part: str) -> dict[str, str]:
        folder, base = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", base + ".rels")
        return {
            posixpath.basename(link.get("Type", "")): _key(
                posixpath.join(folder, link.get("Target", ""))
            )
            for link in (self.parse(listing).iter("{*}*") if listing in self._parts else ())
        }

    def _refusal(self, message: str) -> FileError:
        return FileError(f"{self._file_name}: {message}")


def zipped(members: Iterable[tuple[zipfile.ZipInfo, bytes]]) -> bytes:
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for info, content in members:
            archive.writestr(zipfile.ZipInfo(info.filename), content, info.compress_type)
    return buffer.getvalue()


def _key(path: str) -> str:
    """Part names ignore case, and some Windows tools zip them with backslashes."""
    return posixpath.normpath(unquote(path).replace("\\", "/")).lstrip("/").lower()


def _is_xml(part: str) -> bool:
    return part.endswith((".xml", ".rels"))
