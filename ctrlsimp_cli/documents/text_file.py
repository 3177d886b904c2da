"""Read a text file as people save it, and write it back the same way."""

import errno
import logging
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import webencodings
from bs4.dammit import EncodingDetector, UnicodeDammit

from ctrlsimp_cli.errors import FileError, UsageError
from ctrlsimp_cli.files import write_whole

LARGEST_FILE = 50_000_000  # bytes: about eight million words

# Read as plain text, these would have their code and markup reworded.
_OTHER_FORMATS = frozenset(".doc .docx .htm .html .markdown .md .odt .pdf .rtf .xhtml".split())
_BINARY = re.compile(r"\A(?:%PDF-|\{\\rtf)|\x00")
_CONTROL = re.compile(r"[\x01-\x06]")
_STRAY_CONTROLS = 0.005  # as a share of the text; random bytes have 0.023

# It warns of bytes that it cannot decode, which our own error says better.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class TextFile:
    text: str
    encoding: str
    byte_order_mark: bytes

    def encode(self, text: str) -> bytes:
        return self.byte_order_mark + text.encode(self.encoding)

    def decode(self, data: bytes) -> str:
        return data.removeprefix(self.byte_order_mark).decode(self.encoding)


def read_path(path: Path, limit: int = LARGEST_FILE) -> TextFile:
    if path.suffix.lower() in _OTHER_FORMATS:
        raise FileError(f"{path}: only plain text can be read. Save it as a .txt file.")
    with opened(path) as file:
        return read_stream(file, str(path), limit)


def read_stream(stream: BinaryIO, name: str, limit: int = LARGEST_FILE) -> TextFile:
    return decode(read_bytes(stream, name, limit), name)


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    try:
        if path.is_dir():
            raise FileError(f"{path}: this is a folder. Name one file in it.")
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise FileError(f"{path}: {error.strerror}. Check the path and its permissions.") from error


def read_bytes(stream: BinaryIO, name: str, limit: int = LARGEST_FILE) -> bytes:
    data = stream.read(limit + 1)
    if len(data) > limit:
        raise FileError(f"{name}: over the limit of {limit // 10**6} MB. Split it up.")
    return data


class BlankFileError(FileError):
    """Among many files, this is no fault."""


def decode(data: bytes, name: str, *, is_html: bool = False) -> TextFile:
    if is_html and (file := _as_declared(data)):
        return file
    empty = BlankFileError(f"{name}: there is no text in it. Give a file with some English prose.")
    if not data.strip(b"\xef\xbb\xbf\xff\xfe"):  # nothing, or only a byte order mark
        raise empty
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    body = text.encode(encoding, "replace")
    if _is_binary(text) or not data.endswith(body):
        raise FileError(f"{name}: this is not a text file. Save it as plain text in UTF-8.")
    if not encoding.startswith("utf") and (encoding != "windows-1252" or "â€" in text):
        raise FileError(f"{name}: its encoding is mixed or unknown. Save it again as UTF-8.")
    if not text.strip():
        raise empty
    return TextFile(text, encoding, data.removesuffix(body))


def _is_binary(text: str) -> bool:
    """Text that came out of a PDF or a database often has a few control characters."""
    controls = sum(1 for _ in _CONTROL.finditer(text))
    return bool(_BINARY.search(text)) or controls > 2 + _STRAY_CONTROLS * len(text)


def _as_declared(data: bytes) -> TextFile | None:
    """None leaves it to the usual reading, which also copes with a page whose charset is wrong.

    Pages in UTF-8 often still declare Latin-1, while true Latin-1 is hardly ever valid UTF-8.
    """
    label = EncodingDetector.find_declared_encoding(data, is_html=True)
    if not (charset := webencodings.lookup(label or "")) or charset.name.startswith("utf"):
        return None
    with suppress(UnicodeError):
        if not data.decode().isascii():
            return None
    with suppress(UnicodeError, LookupError):
        text = data.decode(encoding := charset.codec_info.name)
        if text.encode(encoding) == data and not _is_binary(text):
            return TextFile(text, encoding, b"")
    return None


def check_output(output: Path, source: Path | None) -> None:
    """Refuse a bad destination before any time is spent."""
    with writing(output):
        if source and output.is_file() and output.samefile(source):
            raise UsageError(f"{output}: this would overwrite the input. Choose another name.")
        existing = next(path for path in (output, *output.absolute().parents) if path.exists())
        if not os.access(existing, os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))


def write_path(path: Path, data: bytes) -> None:
    write_file(path, [data])


def write_file(path: Path, chunks: Iterable[bytes], *, like: Path | None = None) -> None:
    with writing(path):
        if path.exists() and not path.is_file():  # a pipe or a device must not be renamed over
            with path.open("wb") as file:
                file.writelines(chunks)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_whole(path, chunks, like=like)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cure = "Free some space" if error.errno == errno.ENOSPC else "Choose another place"
        raise FileError(f"{path}: cannot write ({error.strerror}). {cure}.") from error
