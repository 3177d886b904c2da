"""Join the labels in this folder to the sentences that they point at."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ctrlsimp_cli.documents.corpus import read_lines
from ctrlsimp_cli.edits import Edit, Span, apply_edits

HERE = Path(__file__).parent
CORPORA = {
    "u": "train/unlabelled.tsv",
    "w": "train/wikisplit.tsv",
    "j": "judged/edits.tsv",
    "p": "train/plain.tsv",
}
WRITTEN = [f"written_edits.{number}.tsv" for number in (1, 2, 3)]
_MARKED_EDIT = re.compile(r"\[([^\[\]]+?) =>\s?([^\[\]]*)\]")

Row = Sequence[str]


class Labels:
    def __init__(self, data: Path) -> None:
        self._data = data
        self.sentences = {
            f"{letter}{number}": line.split("\t")[0]
            for letter, name in CORPORA.items()
            for number, line in enumerate(read_lines(data / name), 1)
        }

    def __call__(self, *names: str) -> list[Row]:
        """The files' rows, each with its sentence in the first cell."""
        rows = (row for name in names for row in cells(HERE / name))
        return [[self.sentences[place], *rest] for place, *rest in rows]

    def verdicts(self, *names: str) -> list[Row]:
        """Each sentence, the same with its edit or split made, and the verdict."""
        return [(s, apply_edits(s, edits_of(rest)), verdict) for s, verdict, *rest in self(*names)]

    def early_verdicts(self) -> list[Row]:
        """The same, from the files that have the verdict last."""
        rows = [
            *cells(self._data / CORPORA["j"]),
            *self("judged_edits.1.tsv", "judged_edits.2.tsv"),
        ]
        return [(s, apply_edits(s, edits_of(rest)), verdict) for s, *rest, verdict in rows]


def cells(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in read_lines(path)]


def lexicon_edits() -> Iterator[Row]:
    for line in read_lines(HERE / "lexicon_sentences.txt"):
        source = _MARKED_EDIT.sub(r"\1", line)
        for match in _MARKED_EDIT.finditer(line):
            start = len(_MARKED_EDIT.sub(r"\1", line[: match.start()]))
            yield source, str(start), str(start + len(match[1])), match[2], "good"


def edits_of(cells: Row) -> list[Edit]:
    """From cells of a start, an end and new text, for each edit in turn."""
    triples = zip(cells[::3], cells[1::3], cells[2::3], strict=False)
    return [Edit(Span(int(start), int(end)), (new,)) for start, end, new in triples]


def write(path: Path, rows: Iterable[Row]) -> None:
    path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
