"""Write out the changed sentences for a judge, and count the verdicts that come back.

    ctrlsimp --lines < sources.txt > outputs.txt
    python benchmarks/meaning.py sheet sources.txt outputs.txt > sheet.tsv
    python benchmarks/meaning.py count sources.txt outputs.txt [verdicts.tsv]

A sheet has rows of `id TAB source TAB output`; the verdicts are `id TAB good|awkward|wrong`.
"""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from ctrlsimp_cli.documents.corpus import read_lines, read_rows
from ctrlsimp_cli.evaluation.scores import paper_row, score

app = typer.Typer()


def changed(sources: Path, outputs: Path) -> dict[str, tuple[str, str]]:
    pairs = enumerate(zip(read_lines(sources), read_lines(outputs), strict=True), 1)
    return {str(number): (old, new) for number, (old, new) in pairs if old != new}


@app.command()
def sheet(sources: Path, outputs: Path) -> None:
    for number, pair in changed(sources, outputs).items():
        print(number, *pair, sep="\t")


@app.command()
def count(
    sources: Path, outputs: Path, verdicts: Annotated[Path | None, typer.Argument()] = None
) -> None:
    old, new = read_lines(sources), read_lines(outputs)
    rows = [[source, source] for source in old]
    found = score(rows, new)
    before, after = (paper_row(rows, lines)["FK"] for lines in (old, new))
    print(f"{len(old)} sentences: {100 - found['unchanged']:.0f}% changed")
    print(f"split {found['split']:.0f}%, words changed {100 - found['words kept']:.1f}%")
    print(f"grade {before:.1f} -> {after:.1f}")
    if verdicts:
        judged = {row[0]: row[1] for row in read_rows(verdicts)}
        if judged.keys() != changed(sources, outputs).keys():
            raise SystemExit(f"{verdicts}: these are not the ids of the sheet.")
        for verdict, number in sorted(Counter(judged.values()).items()):
            print(f"{verdict} {number / len(old):.1%} ({number})")


if __name__ == "__main__":
    app()
