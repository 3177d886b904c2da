"""Write out the unguarded edits for a judge, and count the verdicts that come back.

    python benchmarks/edits.py sheet plain-dev.tsv --copy 0.82 > sheet.tsv
    python benchmarks/edits.py count verdicts.tsv

A sheet has rows of `id TAB sentence with [1: old -> new]`; the verdicts are `id TAB 1g 2w 3a`.
Edits that the pipeline applies or refuses together have one number.
"""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import typer

from ctrlsimp_cli import Block, Edit, Options, SentenceResult, Simplifier
from ctrlsimp_cli.documents.corpus import read_lines
from ctrlsimp_cli.edits import apply_edits
from ctrlsimp_cli.pipeline.results import block_edits
from ctrlsimp_cli.words import copy_ratio

app = typer.Typer(help=__doc__, add_completion=False)


@app.command()
def sheet(sources: Path, copy: float = 0.82, model: Path | None = None) -> None:
    texts = [line.split("\t")[0] for line in read_lines(sources)]
    options = Options(copy=copy, split=False, guards=False, lines=True)
    results = Simplifier(options, model=model).simplify_blocks([Block(text) for text in texts])
    changed = []
    for number, (text, sentences) in enumerate(zip(texts, results, strict=True), 1):
        changed.append(1 - copy_ratio(text, apply_edits(text, block_edits(sentences))))
        if block_edits(sentences):
            print(number, numbered(text, sentences), sep="\t")
    typer.echo(f"words changed: {fmean(changed):.1%}", err=True)


@app.command()
def count(verdicts: Path) -> None:
    found = Counter(re.findall(r"\b\d+([gaw])\b", verdicts.read_text(encoding="utf-8")))
    for name in ("good", "awkward", "wrong"):
        print(f"{name:<8}{found[name[0]] / found.total():6.1%}  {found[name[0]]}")


def numbered(text: str, sentences: Sequence[SentenceResult]) -> str:
    groups = [
        [edit.shifted(sentence.span.start) for edit in change.edits]
        for sentence in sentences
        for change in sentence.changes
        if change.applied
    ]
    marks = (
        Edit(edit.span, (f"[{number}: {edit.span.of(text)} -> {edit.new_text(text)}]",))
        for number, group in enumerate(groups, 1)
        for edit in group
    )
    return apply_edits(text, marks)


if __name__ == "__main__":
    app()
