"""Measure the rules and the ranker: against chance, and for speed against the original DisSim.

    python benchmarks/splitting.py ranker DEV
    python benchmarks/splitting.py speed SENTENCES [--count 100]

DEV has a source and its rewrites on each row. `speed` needs an idle machine, and DisSim's jar in
CTRLSIMP_DISSIM_JAR.
"""

import argparse
import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

from ctrlsimp_cli.documents.corpus import read_lines, read_rows
from ctrlsimp_cli.evaluation.sari import corpus_sari
from ctrlsimp_cli.guards.verbatim import quotations
from ctrlsimp_cli.pipeline.models import Models
from ctrlsimp_cli.pipeline.sentences import parse_each
from ctrlsimp_cli.splitting.candidates import Candidate, rule_candidates
from ctrlsimp_cli.splitting.tree import Wanted

DRAWS = 10


def candidates_of(
    sentences: Sequence[str], models: Models, wanted: Wanted
) -> list[list[Candidate]]:
    parses = list(parse_each(models.parser, sentences))
    return rule_candidates(parses, [quotations(s) for s in sentences], models.parser, wanted)


def compare_with_chance(path: Path, models: Models) -> None:
    rows = read_rows(path)
    for name, wanted in (("split", Wanted()), ("split and delete", Wanted(delete=True))):
        found = candidates_of([row[0] for row in rows], models, wanted)
        choices = [(row, c) for row, c in zip(rows, found, strict=True) if len(c) > 1]
        ranked = sari(choices, models.ranker.choose)
        chance = fmean(sari(choices, random.Random(seed).choice) for seed in range(DRAWS))
        print(f"{name}: {len(choices)} of {len(rows)} rows have a choice")
        print(f"  SARI of the ranker {ranked:.1f}, of a random candidate {chance:.1f}")


def sari(
    choices: Sequence[tuple[Sequence[str], list[Candidate]]],
    choose: Callable[[list[Candidate]], Candidate],
) -> float:
    outputs = [choose(candidates).draft.text for _, candidates in choices]
    return corpus_sari([r[0] for r, _ in choices], outputs, [r[1:] for r, _ in choices]).score


def race_dissim(path: Path, count: int, models: Models) -> None:
    def ours(sentences: Sequence[str]) -> object:
        found = candidates_of(sentences, models, Wanted(last_resorts=True))
        return list(map(models.ranker.choose, found))

    sentences = [line.partition("\t")[0] for line in read_lines(path)]
    rates = []
    for name, split in (("rules and ranker", ours), ("DisSim", models.dissim.selections)):
        split(sentences[count : count + 10])  # loads the models, and warms the JVM
        started = time.perf_counter()
        split(sentences[:count])
        rates.append(len(sentences[:count]) / (time.perf_counter() - started))
        print(f"{name}: {rates[-1]:.2f} sentences a second")
    print(f"ratio: {rates[0] / rates[1]:.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("measure", choices=("ranker", "speed"))
    parser.add_argument("file", type=Path)
    parser.add_argument("--count", type=int, default=100)
    arguments, models = parser.parse_args(), Models(device="cpu")
    if arguments.measure == "ranker":
        compare_with_chance(arguments.file, models)
    else:
        race_dissim(arguments.file, arguments.count, models)


if __name__ == "__main__":
    main()
