"""Simplify one file."""

from pathlib import Path

from ctrlsimp_cli.documents.text_file import check_output, read_path, write_path
from ctrlsimp_cli.pipeline.results import Result
from ctrlsimp_cli.pipeline.simplifier import Simplifier


def simplify_file(
    path: str | Path, output: str | Path | None = None, *, simplifier: Simplifier | None = None
) -> Result:
    """Simplify a text file and, if `output` is given, write it there in the same encoding."""
    source = read_path(Path(path))
    if output is not None:
        check_output(Path(output), Path(path))
    result = (simplifier or Simplifier()).simplify(source.text)
    if output is not None:
        write_path(Path(output), source.encode(result.text))
    return result
