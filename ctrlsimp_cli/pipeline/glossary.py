"""Read the user's glossary: a plain list, or a table as a spreadsheet saves it."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ctrlsimp_cli.documents.text_file import opened, read_stream
from ctrlsimp_cli.errors import FileError
from ctrlsimp_cli.words import WORD

_LARGEST_GLOSSARY = 5_000_000  # bytes: about 100,000 terms
_SEPARATORS = "\t;,"
_WORKBOOKS = frozenset(".numbers .ods .xls .xlsx".split())
_TERM_HEADINGS = frozenset(
    "term terms word words phrase phrases source from old original jargon avoid find keep".split()
)
_REPLACEMENT_HEADINGS = frozenset(
    "replacement replacements replace target to new plain use substitute alternative".split()
)
_MOST_TITLES = 2  # rows above the header
_CURE = "Give a term to keep, or a term and then its replacement."


@dataclass(frozen=True)
class Glossary:
    keep: tuple[str, ...] = ()
    replace: tuple[tuple[str, str], ...] = ()


def read_glossary(path: str | Path) -> Glossary:
    """A row of one cell is a term to keep. A second cell is its replacement."""
    path = Path(path)
    if path.suffix.lower() in _WORKBOOKS:
        raise FileError(f"{path}: a workbook cannot be read as a glossary. Save it as CSV.")
    with opened(path) as file:
        rows = list(_rows(read_stream(file, str(path), _LARGEST_GLOSSARY).text, path))
    header = _take_header(rows, path)
    columns = max(2, len(header))  # further columns are the user's notes
    order = -1 if _are_headings(header[1::-1]) else 1
    found: dict[str, tuple[int, str, str]] = {}
    for line, cells in rows:
        term, new = [*cells, ""][:2][::order]
        if len(cells) > columns:
            raise FileError(
                f"{path}:{line}: this row has {len(cells)} cells. {_CURE} "
                "Put a cell that holds the separator in double quotes."
            )
        if not WORD.search(term):
            raise FileError(f"{path}:{line}: this row has no term. {_CURE}")
        new = "" if new == term else new
        first, _, earlier = found.setdefault(
            term if term.isupper() else term.lower(), (line, term, new)
        )
        if earlier.lower() != new.lower():
            raise FileError(f"{path}:{line}: line {first} says otherwise of {term!r}. Remove one.")
    return Glossary(
        tuple(term for _, term, new in found.values() if not new),
        tuple((term, new) for _, term, new in found.values() if new),
    )


def _rows(text: str, path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each row that has content, with the line that it starts on."""
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=_separator(text, path),
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for row in reader:
            cells = [" ".join(cell.split()) for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells and not cells[0].startswith(("# ", "sep=")):  # Excel may write "sep=;"
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise FileError(
            f"{path}:{line}: this row has a stray double quote. Close it, or remove it."
        ) from error


def _separator(text: str, path: Path) -> str:
    """The one that most rows have. In a plain list, a comma may be part of a term: "Acme, Inc."."""
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("# ")]
    if "\t" in text or path.suffix.lower() == ".tsv":
        return "\t"
    is_table = path.suffix.lower() == ".csv"
    lines = lines if is_table else [line.replace(", ", " ") for line in lines]
    counts = {mark: sum(mark in line for line in lines) for mark in _SEPARATORS}
    best = max(counts, key=lambda mark: counts[mark])
    return best if is_table or 2 * counts[best] >= len(lines) else "\t"


def _take_header(rows: list[tuple[int, list[str]]], path: Path) -> list[str]:
    """Remove the header, and give its cells. A title above it stays, as one more term to keep."""
    for index, (_, cells) in enumerate(rows[: _MOST_TITLES + 1]):
        is_named = _are_headings(cells[:2]) or _are_headings(cells[1::-1])
        if is_named or (index == 0 and _is_header(cells, path)):
            return rows.pop(index)[1]
        if len(cells) > 1:
            break
    return []


def _are_headings(cells: list[str]) -> bool:
    """Exactly a term's and then a replacement's: a wrong guess could reverse every row."""
    term, new = (cell.lower() for cell in [*cells, "", ""][:2])
    return term in _TERM_HEADINGS and new in _REPLACEMENT_HEADINGS


def _is_header(cells: list[str], path: Path) -> bool:
    term, new = (set(WORD.findall(cell.lower())) for cell in [*cells, ""][:2])
    if not new:
        return path.suffix.lower() in (".csv", ".tsv") and bool(term) and term <= _TERM_HEADINGS
    # "from" and "to" head a column only alone: "refrain from,try not to" is a row.
    term, new = (cell - {"from", "to"} or cell for cell in (term, new))
    return bool(term & _TERM_HEADINGS and new & _REPLACEMENT_HEADINGS)
