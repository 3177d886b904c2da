"""Where the `ctrlsimp` command reads from and writes to."""

import errno
import os
import sys
from pathlib import Path

from rich.console import Console

from ctrlsimp_cli.batch.job import Finished
from ctrlsimp_cli.batch.plan import STANDARD_INPUT
from ctrlsimp_cli.documents.formats import Format, Source, default_output, load_path, load_stream
from ctrlsimp_cli.documents.text_file import TextFile, check_output
from ctrlsimp_cli.errors import FileError, UsageError
from ctrlsimp_cli.reports.diff import patch_bytes, placed_word_diff, visible
from ctrlsimp_cli.reports.records import FileRecord


def read_source(path: Path | None, wanted: Format | None = None) -> Source:
    return (
        load_path(path, wanted) if path else load_stream(sys.stdin.buffer, STANDARD_INPUT, wanted)
    )


def read_arrived(size: int) -> bytes:
    """What standard input has now. It waits only while there is nothing."""
    try:
        return os.read(sys.stdin.fileno(), size)
    except OSError as error:
        raise FileError(f"{STANDARD_INPUT}: {error.strerror}. Give a file instead.") from error


def destination(output: str | None, source: Path | None, *, is_docx: bool = False) -> Path | None:
    """The file that `-o` names or a Word file's default, or None for standard output."""
    if output is None and is_docx and source and source.is_file():
        output = str(default_output(source))
    if output is None or output in ("-", "/dev/stdout"):
        if is_docx and sys.stdout.isatty():
            raise UsageError("A terminal cannot show a Word file. Add -o NAME.docx, or --diff.")
        return None
    path = Path(output)
    if os.path.isdir(path) or output.endswith(("/", os.sep)):  # noqa: PTH112 (never raises)
        if source is None:
            raise UsageError(
                f"{output}: this is a folder. For standard input, -o must name a file."
            )
        path /= source.name
    check_output(path, source)
    return path


def print_text(text: str, source: TextFile) -> bool:
    """A pipe gets the source's own encoding; a terminal gets something that it can show."""
    if sys.stdout.isatty():
        encoding = sys.stdout.encoding
        sys.stdout.write(visible(text).encode(encoding, "replace").decode(encoding))
        sys.stdout.flush()
        return True
    return write_bytes(source.encode(text))


def print_line(line: str) -> None:
    write_bytes(f"{line}\n".encode(sys.stdout.encoding, "replace"))


def print_diff(file: Finished) -> None:
    console = Console(highlight=False, soft_wrap=True)
    if not console.is_terminal:
        write_bytes(patch_bytes(file.result, file.source, file.name))
        return
    for paragraph in placed_word_diff(FileRecord.of(file.name, file.document, file.blocks)):
        console.print(paragraph, end="\n\n")


def print_result(file: Finished) -> None:
    if file.source.format == "docx":
        write_bytes(file.data)
    else:
        print_text(file.result.text, file.source)


def write_bytes(data: bytes) -> bool:
    """Whether anyone is still reading."""
    try:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    except OSError as error:
        # Otherwise Python would try to flush the rest at exit, and fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        closed = errno.EINVAL if sys.platform == "win32" else errno.EPIPE
        if error.errno not in (errno.EPIPE, closed):  # `| head` has seen enough
            raise FileError(f"standard output: {error.strerror}. Write it elsewhere.") from error
        return False
    return True
