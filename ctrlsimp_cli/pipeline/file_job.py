"""Simplify one file."""

from pathlib import Path

from ctrlsimp_cli.documents import formats
from ctrlsimp_cli.documents.document import Document
from ctrlsimp_cli.documents.text_file import check_output, write_path
from ctrlsimp_cli.pipeline.finishing import Progress, file_result, write_results
from ctrlsimp_cli.pipeline.results import Result
from ctrlsimp_cli.pipeline.simplifier import Simplifier


def simplify_file(
    path: str | Path,
    output: str | Path | None = None,
    *,
    simplifier: Simplifier | None = None,
    source_format: str | None = None,
    track_changes: bool = False,
) -> Result:
    """Simplify a text, Markdown, HTML or Word file and, if `output` is given, write it there.

    The extensions pick the formats, unless `source_format` is "txt", "md", "html" or "docx".
    """
    source = formats.load_path(Path(path), formats.parse_format(source_format))
    destination = None if output is None else Path(output)
    if destination:
        check_output(destination, Path(path))
    target = formats.output_format(source, destination)
    simplifier = simplifier or Simplifier()
    lines = simplifier.options.lines
    document = formats.open_document(source, target, track_changes=track_changes, lines=lines)
    result, data = simplify_source(source, document, target, simplifier)
    if destination:
        write_path(destination, data)
    return result


def simplify_source(
    source: formats.Source,
    document: Document,
    target: formats.Format,
    simplifier: Simplifier,
    progress: Progress | None = None,
) -> tuple[Result, bytes]:
    """`document` is `source`, opened for `target`. The bytes are the new file."""
    data, blocks = write_results(document, simplifier.simplify_blocks(document.blocks, progress))
    return file_result(source, document, target, blocks, data), data
