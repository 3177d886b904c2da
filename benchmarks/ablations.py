"""The paper's ablations, as a Markdown table. docs/benchmarks.md says how to train the models.

    python benchmarks/ablations.py DEV FULL NO_AUGMENTATION NO_COPY_NETWORK

Each model gets the paper's copy ratio, 0.7, as it is, and no guards.
"""

import random
from collections.abc import Sequence
from pathlib import Path

import typer

from ctrlsimp_cli import Options, Simplifier
from ctrlsimp_cli.documents.corpus import read_rows
from ctrlsimp_cli.evaluation.scores import paper_row, score
from ctrlsimp_cli.paraphrasing.calibration import Calibration
from ctrlsimp_cli.ranking.ranker import Ranker
from ctrlsimp_cli.splitting.candidates import Candidate

COLUMNS = ["SARI", "FK", "CR", "%split", "%new"]


class RandomRanker(Ranker):
    def __init__(self) -> None:
        self._rng = random.Random(0)

    def choose(self, candidates: Sequence[Candidate]) -> Candidate:
        return self._rng.choice(candidates)


def main(dev: Path, full: Path, no_augmentation: Path, no_copy_network: Path) -> None:
    rows = read_rows(dev)
    print("| model |", " | ".join(COLUMNS), "|\n|", "--- | " * (len(COLUMNS) + 1))
    for name, model, ranker in [
        ("full", full, None),
        ("no augmentation", no_augmentation, None),
        ("no copy network", no_copy_network, None),
        ("a random candidate", full, RandomRanker()),
    ]:
        simplifier = Simplifier(Options(copy=0.7, guards=False, lines=True), model=model)
        simplifier._models.calibration = Calibration()
        if ranker:
            simplifier._models.ranker = ranker
        outputs = simplifier.simplify("\n".join(row[0] for row in rows)).text.split("\n")
        found = score(rows, outputs) | paper_row(rows, outputs)
        print(f"| {name} |", " | ".join(f"{found[column]:.2f}" for column in COLUMNS), "|")


if __name__ == "__main__":
    typer.run(main)
