"""Write the files that the shipped paraphraser was trained on.

python data/build.py ../shared/data runs/data
"""

import argparse
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ctrlsimp_cli.documents.corpus import read_lines, read_rows

HERE = Path(__file__).parent
CORPORA = {"u": "train/unlabelled.tsv", "w": "train/wikisplit.tsv", "j": "judged/edits.tsv"}
MARKED_EDIT = re.compile(r"\[([^\[\]]+?) =>\s?([^\[\]]*)\]")

Row = Sequence[str]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    data, output, rng = arguments.data, arguments.output, random.Random(0)
    output.mkdir(parents=True, exist_ok=True)

    sentences = {
        f"{letter}{number}": line.split("\t")[0]
        for letter, name in CORPORA.items()
        for number, line in enumerate(read_lines(data / name), 1)
    }

    def labels(name: str) -> list[Row]:
        return [[sentences[place], *rest] for place, *rest in cells(HERE / name)]

    # Free rewrites keep the model able to split and to shorten.
    plain = [row[:2] for row in read_rows(data / "train/plain.tsv")]
    rng.shuffle(plain)
    write(output / "pairs.1.tsv", plain[:5000])

    # Verdicts come first, so that a good edit of the model's own wins over a written rival.
    written = labels("written_edits.1.tsv")
    verdicts = [*cells(data / "judged/edits.tsv"), *labels("judged_edits.1.tsv")]
    write(output / "edits.1.tsv", [*about(verdicts, written), *written, *lexicon_edits()])

    # The second stage has new sentences, with verdicts on what the first stage made of them.
    write(output / "pairs.2.tsv", plain[5000:8500])
    written = labels("written_edits.2.tsv")
    verdicts = [*labels("judged_edits.2.tsv"), *about(verdicts, written)]
    write(output / "edits.2.tsv", [*verdicts, *written, *lexicon_edits()])


def cells(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in read_lines(path)]


def about(verdicts: Iterable[Row], written: Iterable[Row]) -> list[Row]:
    """A sentence with verdicts alone would teach that none of its other words is worth changing."""
    sentences = {row[0] for row in written}
    return [row for row in verdicts if row[0] in sentences]


def lexicon_edits() -> Iterator[Row]:
    for line in read_lines(HERE / "lexicon_sentences.txt"):
        source = MARKED_EDIT.sub(r"\1", line)
        for match in MARKED_EDIT.finditer(line):
            start = len(MARKED_EDIT.sub(r"\1", line[: match.start()]))
            yield source, str(start), str(start + len(match[1])), match[2], "good"


def write(path: Path, rows: Iterable[Row]) -> None:
    path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")


if __name__ == "__main__":
    main()
