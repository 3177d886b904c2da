"""An outline as plain text."""

from collections.abc import Iterable
from string import ascii_lowercase

from ctrlsimp_cli.documents.outline import Marker, Paragraph, Run

_UNITS = ["", *"i ii iii iv v vi vii viii ix".split()]
ROMAN = ["x" * (number // 10) + _UNITS[number % 10] for number in range(1, 40)]


def as_text(paragraphs: Iterable[Paragraph]) -> str:
    parts, in_list = [], False
    for paragraph in paragraphs:
        text = _text_of(paragraph.runs).strip("\n")
        indent = "" if paragraph.kind == "heading" else "  " * paragraph.level
        if paragraph.kind == "table":
            rows = ([" ".join(_text_of(cell).split()) for cell in row] for row in paragraph.rows)
            text = "\n".join("\t".join(row).rstrip() for row in rows)
        elif paragraph.kind == "item":
            text = f"{indent[2:]}{_label(paragraph.marker)} " + text.replace("\n", f"\n{indent}")
        elif paragraph.kind == "rule":
            text = "* * *"
        else:
            indent += {"quote": "  ", "code": "    "}.get(paragraph.kind, "")
            text = "\n".join((indent + line).rstrip() for line in text.split("\n"))
        parts += ["\n" if in_list and paragraph.kind == "item" else "\n\n", text]
        in_list = paragraph.kind == "item"
    return "".join(parts[1:]) + "\n" if parts else ""


def _text_of(runs: Iterable[Run]) -> str:
    """Without its line, struck text would read as if it still held."""
    return "".join(f"[struck out: {run.text}]" if run.strike else run.text for run in runs)


def _label(marker: Marker | None) -> str:
    if marker is None:
        return "-"
    names = {"a": list(ascii_lowercase), "i": ROMAN}.get(marker.numerals.lower(), [])
    name = names[marker.number - 1] if 0 < marker.number <= len(names) else str(marker.number)
    return marker.pattern.format(name.upper() if marker.numerals.isupper() else name)
