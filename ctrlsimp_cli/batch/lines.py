"""Simplify a stream of lines as they come, in constant memory."""

import codecs
import io
from collections.abc import Callable, Iterator

from ctrlsimp_cli.batch.engine import Engine
from ctrlsimp_cli.batch.plan import STANDARD_INPUT
from ctrlsimp_cli.documents.formats import Format, load_stream, open_document
from ctrlsimp_cli.documents.text import TextDocument
from ctrlsimp_cli.documents.text_file import LARGEST_FILE, TextFile, decode
from ctrlsimp_cli.errors import FileError
from ctrlsimp_cli.pipeline.finishing import write_results
from ctrlsimp_cli.pipeline.options import Options
from ctrlsimp_cli.pipeline.results import SentenceResult

_FIRST_READ = 2048  # bytes; small, so that the first lines come out soon
_LARGEST_READ = 65_536
_MARKS = {  # UTF-32's come first, as one of them starts with one of UTF-16's
    codecs.BOM_UTF32_LE: "utf-32le",
    codecs.BOM_UTF32_BE: "utf-32be",
    codecs.BOM_UTF16_LE: "utf-16le",
    codecs.BOM_UTF16_BE: "utf-16be",
    codecs.BOM_UTF8: "utf-8",
}

Read = Callable[[int], bytes]  # up to so many bytes; it waits only while there are none


def simplify_lines(
    read: Read, engine: Engine, options: Options, source_format: Format | None = None
) -> Iterator[tuple[str, TextFile, list[SentenceResult]]]:
    """For each stretch of lines that had arrived: its new text, its source and its sentences."""
    for source in _stretches(read, source_format):
        document = TextDocument(source.text, lines=True, encode=source.encode)
        (blocks,) = engine.simplify([document.blocks], options, whole=False)
        data, blocks = write_results(document, blocks)
        yield source.decode(data), source, [sentence for block in blocks for sentence in block]


def _stretches(read: Read, source_format: Format | None) -> Iterator[TextFile]:
    """Only the first has the byte order mark."""
    is_first = True
    for data, mark in _whole_lines(read):
        encoding = _MARKS.get(mark, "utf-8")
        text = data.decode(encoding, "replace")
        if not text.strip():
            source = TextFile(text, encoding, b"")
        elif is_first:  # refused as a file would be, if it is a web page or a Word file
            source = load_stream(io.BytesIO(mark + data), STANDARD_INPUT, source_format)
            open_document(source, source.format, lines=True)
        else:
            source = decode(mark + data, STANDARD_INPUT)
        own = source.byte_order_mark.removeprefix(mark)  # where two files were joined
        yield TextFile(source.text, source.encoding, mark * is_first + own)
        is_first = False
    if is_first:
        decode(b"", STANDARD_INPUT)  # refused, as an empty file is


def _whole_lines(read: Read) -> Iterator[tuple[bytes, bytes]]:
    """All the lines that have arrived, and the stream's byte order mark."""
    held, size = bytearray(), _FIRST_READ
    while any(mark.startswith(held) for mark in _MARKS) and (more := read(size)):
        held += more
    mark = next((mark for mark in _MARKS if held.startswith(mark)), b"")
    del held[: len(mark)]
    ends = [end.encode(_MARKS.get(mark, "utf-8")) for end in "\n\r"]
    searched = 0
    while True:
        if cut := max(_after_last(held, end, searched) for end in ends):
            yield bytes(held[:cut]), mark
            del held[:cut]
        if len(held) > LARGEST_FILE:
            limit = LARGEST_FILE // 10**6
            raise FileError(f"{STANDARD_INPUT}: a line is over {limit} MB long. Split it up.")
        searched, size = max(len(held) - 3, 0), min(size * 2, _LARGEST_READ)
        if not (more := read(size)):
            break
        held += more
    if held:
        yield bytes(held), mark


def _after_last(data: bytearray, end: bytes, start: int) -> int:
    """0 if there is none. In UTF-16, a match may straddle two characters."""
    at = data.rfind(end, start)
    while at > 0 and at % len(end):
        at = data.rfind(end, start, at + len(end) - 1)
    return at + len(end) if at >= 0 else 0
