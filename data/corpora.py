"""Join the labels in this folder to the sentences that they point at."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ctrlsimp_cli.documents.corpus import read_lines

HERE = Path(__file__).parent
CORPORA = {
    "u": "train/unlabelled.tsv",
    "w": "train/wikisplit.tsv",
    "j": "judged/edits.tsv",
    "p": "train/plain.tsv",
}
_MARKED_EDIT = re.compile(r"\[([^\[\]]+?) =>\s?([^\[\]]*)\]")

Row = Sequence[str]


class Labels:
    def __init__(self, data: Path) -> None:
        self.sentences = {
            f"{letter}{number}": line.split("\t")[0]
            for letter, name in CORPORA.items()
            for number, line in enumerate(read_lines(data / name), 1)
        }

    def __call__(self, *names: str) -> list[Row]:
        """The files' rows, each with its sentence in the first cell."""
        rows = (row for name in names for row in cells(HERE / name))
        return [[self.sentences[place], *rest] for place, *rest in rows]


def cells(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in read_lines(path)]


def lexicon_edits() -> Iterator[Row]:
    for line in read_lines(HERE / "lexicon_sentences.txt"):
        source = _MARKED_EDIT.sub(r"\1", line)
        for match in _MARKED_EDIT.finditer(line):
            start = len(_MARKED_EDIT.sub(r"\1", line[: match.start()]))
            yield source, str(start), str(start + len(match[1])), match[2], "good"
