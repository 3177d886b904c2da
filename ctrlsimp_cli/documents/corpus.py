"""Read the tab-separated files that training and evaluation take."""

from pathlib import Path

from ctrlsimp_cli.documents.text_file import read_path
from ctrlsimp_cli.errors import FileError

_LARGEST_CORPUS = 1_000_000_000  # bytes


def read_lines(path: Path) -> list[str]:
    text = read_path(path, limit=_LARGEST_CORPUS).text
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")


def read_rows(path: Path) -> list[list[str]]:
    """Rows of a source and then one or more rewrites, without quoting. Blank rows are skipped."""
    rows = []
    for number, line in enumerate(read_lines(path), 1):
        if cells := [cell.strip() for cell in line.rstrip().split("\t") if line.strip()]:
            if len(cells) < 2 or not all(cells[:2]):
                raise FileError(f"{path}:{number}: expected a sentence, a tab and its rewrite.")
            rows.append([cell for cell in cells if cell])
    return rows
