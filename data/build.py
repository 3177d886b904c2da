"""Write the files that the shipped paraphraser was trained on.

python data/build.py ../shared/data runs/data
"""

import argparse
import random
from collections.abc import Iterable, Iterator
from pathlib import Path

from corpora import WRITTEN, Labels, Row, cells, edits_of, lexicon_edits, write

from ctrlsimp_cli.documents.corpus import read_rows
from ctrlsimp_cli.edits import Edit, apply_edits
from ctrlsimp_cli.words import added_sentences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    data, output, rng = arguments.data, arguments.output, random.Random(0)
    output.mkdir(parents=True, exist_ok=True)
    labels = Labels(data)

    # Free rewrites keep the model able to split and to shorten.
    plain = [row[:2] for row in read_rows(data / "train/plain.tsv")]
    rng.shuffle(plain)
    write(output / "pairs.1.tsv", plain[:5000])

    # Verdicts come first, so that a good edit of the model's own wins over a written rival.
    written = labels(WRITTEN[0])
    verdicts = [*cells(data / "judged/edits.tsv"), *labels("judged_edits.1.tsv")]
    write(output / "edits.1.tsv", [*about(verdicts, written), *written, *lexicon_edits()])

    # The second stage has new sentences, with verdicts on what the first stage made of them.
    write(output / "pairs.2.tsv", plain[5000:8500])
    written, later = labels(WRITTEN[1]), labels("judged_edits.2.tsv")
    write(output / "edits.2.tsv", [*later, *about(verdicts, written), *written, *lexicon_edits()])

    # The third has all the edits, and splits that change nothing else. Its free rewrites are of
    # sentences that it sees anyway, which leaves the others unseen for the verifier's labels.
    written = labels(*WRITTEN)
    splits = [pair for row in labels("written_splits.tsv") for pair in split_pairs(row)]
    write(output / "pairs.3.tsv", [*about(plain, written), *splits, *splits])
    write(output / "edits.3.tsv", [*later, *about(verdicts, written), *written, *lexicon_edits()])


def about(rows: Iterable[Row], written: Iterable[Row]) -> list[Row]:
    """A sentence with verdicts alone would teach that none of its other words is worth changing."""
    sentences = {row[0] for row in written}
    return [row for row in rows if row[0] in sentences]


def split_pairs(row: Row) -> Iterator[Row]:
    """The written split and, if it has several cuts, also the one nearest the middle alone."""
    source, edits = row[0], edits_of(row[1:])
    cuts: list[list[Edit]] = []
    waiting: list[Edit] = []  # such as the "Although" that goes for the sake of the next cut
    for edit in edits:
        waiting.append(edit)
        if added_sentences(source, apply_edits(source, waiting)) > 0:
            cuts, waiting = [*cuts, waiting], []
    if cuts:
        yield source, apply_edits(source, edits)
    if len(cuts) > 1:
        cuts[-1] += waiting
        middle = min(cuts, key=lambda cut: abs(2 * cut[-1].span.start - len(source)))
        yield source, apply_edits(source, middle)


if __name__ == "__main__":
    main()
