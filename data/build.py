"""Write the files that the shipped paraphraser and verifier were trained on.

python data/build.py ../shared/data runs/data
"""

import argparse
import random
from collections.abc import Iterable
from pathlib import Path

from corpora import WRITTEN, Labels, Row, cells, edits_of, lexicon_edits, write

from ctrlsimp_cli.documents.corpus import read_rows
from ctrlsimp_cli.edits import apply_edits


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

    # For the verifier. Of two verdicts on one edit, the later holds.
    cases: list[Row] = [
        (row[0], apply_edits(row[0], edits_of(row[1:4])), row[4]) for row in written
    ]
    cases += labels.early_verdicts()
    cases += labels.verdicts("verdicts_edits.tsv", "verdicts_splits.tsv")
    write(output / "cases.tsv", {(s, t): (s, t, v) for s, t, v in cases if s != t}.values())


def about(rows: Iterable[Row], written: Iterable[Row]) -> list[Row]:
    """A sentence with verdicts alone would teach that none of its other words is worth changing."""
    sentences = {row[0] for row in written}
    return [row for row in rows if row[0] in sentences]


if __name__ == "__main__":
    main()
