"""Show what changed: word by word for people, as a unified diff for tools."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rich.text import Text

from ctrlsimp_cli.differences import differences
from ctrlsimp_cli.documents.text_file import TextFile
from ctrlsimp_cli.edits import Span
from ctrlsimp_cli.pipeline.results import Result, SentenceResult
from ctrlsimp_cli.reports.marks import Segment, segments
from ctrlsimp_cli.reports.records import FileRecord

_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff]|\r(?!\n)")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")  # `patch` knows no other line end
_NEEDS_QUOTES = re.compile(r'[\x00-\x1f\x7f"\\]|^ | $')
_CONTEXT = 3  # lines


def visible(text: str) -> str:
    """`text` for a terminal: an escape character in a document must be shown, not obeyed."""
    return _CONTROLS.sub(lambda match: "\n" if match[0] == "\r" else ascii(match[0])[1:-1], text)


def word_diff(result: Result) -> Iterator[Text]:
    """Each changed sentence."""
    return _changed(result.sentences)


def placed_word_diff(file: FileRecord) -> Iterator[Text]:
    """The changed sentences of each paragraph, under its file and line."""
    for paragraph in file.paragraphs:
        if sentences := list(_changed(paragraph.sentences)):
            place = Text(visible(f"{file.path}:{paragraph.line or paragraph.number}"), "cyan")
            yield Text("\n").join([place, *sentences])


def marked(parts: Iterable[Segment]) -> Text:
    """As `git diff --word-diff` marks it, so that it reads without colour."""
    text = Text()
    for part in parts:
        if not part.is_changed:
            text.append(visible(part.old))
            continue
        if part.old:
            text.append(f"[-{visible(part.old)}-]", "red")
        if part.new:
            text.append(f"{{+{visible(part.new)}+}}", "green")
    return text


def unified_diff(result: Result, name: str) -> str:
    hunks = _hunks(result.source, result.text)
    return hunks and _header(name) + hunks


def patch_bytes(result: Result, source: TextFile, name: str) -> bytes:
    """`patch` matches bytes, so lines are in the file's encoding, and its name in the system's."""
    if result.source != source.text or source.encoding.startswith(("utf-16", "utf-32")):
        return unified_diff(result, name).encode(errors="replace")  # only for reading
    mark = source.byte_order_mark.decode()
    hunks = _hunks(mark + result.source, mark + result.text).encode(source.encoding, "replace")
    return hunks and os.fsencode(_header(name)) + hunks


def _changed(sentences: Iterable[SentenceResult]) -> Iterator[Text]:
    return (marked(segments(s.source, s.edits)) for s in sentences if s.edits)


def _header(name: str) -> str:
    path = Path(name)
    if path.is_absolute() and path.is_relative_to(Path.cwd()):  # `patch` ignores absolute names
        path = path.relative_to(Path.cwd())
    name = path.as_posix()
    if _NEEDS_QUOTES.search(name):
        name = '"' + _NEEDS_QUOTES.sub(lambda match: f"\\{ord(match[0]):03o}", name) + '"'
    return f"--- {name}\tsource\n+++ {name}\tsimplified\n"


def _hunks(before: str, after: str) -> str:
    old, new = _LINE.findall(before), _LINE.findall(after)
    groups: list[list[tuple[Span, Span]]] = []
    for out, put in differences(old, new):
        if not groups or out.start - groups[-1][-1][0].end > 2 * _CONTEXT:
            groups.append([])
        groups[-1].append((out, put))
    return "".join(
        line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"
        for group in groups
        for line in _hunk(old, new, group)
    )


def _hunk(
    old: Sequence[str], new: Sequence[str], changes: Sequence[tuple[Span, Span]]
) -> Iterator[str]:
    above, below = min(changes[0][0].start, _CONTEXT), min(len(old) - changes[-1][0].end, _CONTEXT)
    was, now = (
        Span(first.start - above, last.end + below)
        for first, last in zip(changes[0], changes[-1], strict=True)
    )
    yield f"@@ -{_range(was)} +{_range(now)} @@\n"
    position = was.start
    for out, put in changes:
        yield from (f" {line}" for line in old[position : out.start])
        yield from (f"-{line}" for line in old[out.start : out.end])
        yield from (f"+{line}" for line in new[put.start : put.end])
        position = out.end
    yield from (f" {line}" for line in old[position : was.end])


def _range(lines: Span) -> str:
    """An empty range is named after the line before it."""
    first = lines.start + bool(lines.length)
    return str(first) if lines.length == 1 else f"{first},{lines.length}"
