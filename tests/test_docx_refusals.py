"""Files that are not sound Word documents each get one line, with the cause and the cure."""

import random
import re

import pytest
from docx_builder import MAIN, build, p, pack, table, unpack

from ctrlsimp_cli.documents.docx import DocxDocument, package
from ctrlsimp_cli.errors import FileError

GOOD = build(p("Pay the fee."), styles="")
PARTS = unpack(GOOD)
OLE = bytes.fromhex("d0cf11e0a1b11ae1") + bytes(504)
ENTITY = '<?xml version="1.0"?><!-- x --><!DOCTYPE d [<!ENTITY fee "bill">]>'
WITH_ENTITY = ENTITY + PARTS[MAIN].decode().replace("fee", "&fee;")


def nested(depth):
    body = p("Pay the fee.")
    for _ in range(depth):
        body = table([body])
    return build(body)


BAD = {
    "empty": (b"", "is empty"),
    "pdf": (b"%PDF-1.7", "not a Word file"),
    "truncated": (GOOD[:-40], "cut short"),
    "broken xml": (pack(PARTS | {MAIN: PARTS[MAIN][:-9]}), "damaged"),
    "missing part": (pack({k: v for k, v in PARTS.items() if k != MAIN}), "damaged"),
    "a part twice": (pack(PARTS | {MAIN.upper(): PARTS[MAIN]}), "damaged"),
    "password": (OLE + "EncryptedPackage".encode("utf-16-le"), "password-protected"),
    "doc": (OLE + "WordDocument".encode("utf-16-le"), "old .doc"),
    "odt": (pack({"mimetype": "application/vnd.oasis.opendocument.text"}), "OpenDocument"),
    "xlsx": (pack(PARTS | {MAIN: "<workbook/>"}), "no Word document"),
    "zip": (pack({"notes.txt": "Hello."}), "no Word document"),
    "entity": (pack(PARTS | {MAIN: WITH_ENTITY}), "DTD"),
    "entity in utf-16": (pack(PARTS | {MAIN: WITH_ENTITY.encode("utf-16")}), "DTD"),
    "entity in an unread part": (pack(PARTS | {"word/header1.xml": ENTITY + "<d/>"}), "DTD"),
    "deep": (nested(90), "over 256 levels"),
    "members": (pack(PARTS | dict.fromkeys(map(str, range(10_000)), "")), "10,000 parts"),
}


@pytest.mark.parametrize("kind", BAD)
def test_refusal(kind):
    data, cause = BAD[kind]
    with pytest.raises(FileError, match=cause) as refusal:
        DocxDocument(data, "letter.docx")
    assert re.fullmatch(r"letter\.docx: .+\. [A-Z].+\.", str(refusal.value))


@pytest.mark.parametrize(
    ("limit", "member", "cause"),
    [("LARGEST_UNZIPPED", "a.bmp", "2 MB unzipped"), ("LARGEST_XML", "a.xml", "2 MB of XML")],
)
def test_size_limits(monkeypatch, limit, member, cause):
    monkeypatch.setattr(package, limit, 2_000_000)
    with pytest.raises(FileError, match=cause):
        DocxDocument(pack(PARTS | {member: bytes(2_000_000)}), "")


def test_nesting_just_under_the_limit_is_read():
    assert len(DocxDocument(nested(82), "").blocks) == 1


def test_a_flipped_byte_is_harmless_or_refused():
    chance, refused = random.Random(0), 0
    for index in range(len(GOOD)):
        data = bytearray(GOOD)
        data[index] ^= chance.randint(1, 255)
        try:
            assert DocxDocument(bytes(data), "").blocks[0].text == "Pay the fee."
        except FileError:
            refused += 1
    assert refused > len(GOOD) / 2
