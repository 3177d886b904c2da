"""Our scores on the test sets, beside the peers' and the paper's, as Markdown tables.

python benchmarks/quality.py ../shared/data
"""

from collections.abc import Sequence
from pathlib import Path

import typer

from ctrlsimp_cli import Options, Simplifier
from ctrlsimp_cli.documents.corpus import read_lines, read_rows
from ctrlsimp_cli.evaluation.scores import paper_row, score

OURS = {
    "no flags": Options(lines=True),
    "`--preset max --no-guards`": Options.preset("max", guards=False, lines=True),
    "`--preset paraphrase --no-guards`": Options.preset("paraphrase", guards=False, lines=True),
}
PEERS = {"ACCESS": "access.txt", "MUSS": "muss.txt", "GPT-3.5": "gpt35.txt"}
COLUMNS = ["SARI", "paper SARI", *"FK SLen OLen CR %split self-BLEU %new %eq".split()]
# The paper's outputs are not public. These are its best rows in tables 13 and 12.
PUBLISHED = {
    "asset": "39.7 9.2 14.7 19.8 0.90 33.7 63.1 14.0 8.9",
    "turk": "37.5 11.2 19.1 20.9 0.94 8.9 72.6 8.6 12.3",
}


def main(data: Path, model: Path | None = None) -> None:
    tests = {name: read_rows(data / f"eval/{name}-test.tsv") for name in PUBLISHED}
    simplifier = Simplifier(model=model)
    for name, rows in tests.items():
        sources = [row[0] for row in rows]
        systems = {"the source, copied": sources}
        for flags, options in OURS.items():
            simplifier.options = options
            systems[f"ctrlsimp, {flags}"] = simplifier.simplify("\n".join(sources)).text.split("\n")
        systems |= {peer: read_lines(data / "peers" / file) for peer, file in PEERS.items()}

        show([f"{name}-test.tsv", *COLUMNS])
        show(["---"] * (len(COLUMNS) + 1))
        for system, outputs in systems.items():
            found = score(rows, outputs) | paper_row(rows, outputs)
            show([system, *(f"{found[c]:.{2 if c in ('SARI', 'CR') else 1}f}" for c in COLUMNS)])
        show(["the paper, as published", "", *PUBLISHED[name].split()])
        print()
    print(simplifier.describe())


def show(cells: Sequence[str]) -> None:
    print("|", " | ".join(cells), "|")


if __name__ == "__main__":
    typer.run(main)
