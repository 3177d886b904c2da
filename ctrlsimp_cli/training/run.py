"""Train every model on one file of pairs. A run's folder holds all that `export` needs."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from ctrlsimp_cli.files import replacing
from ctrlsimp_cli.runtime.model_folder import ATTESTED, RANKER, ModelFolder
from ctrlsimp_cli.runtime.parser import load_parser
from ctrlsimp_cli.training.attested import attested_table
from ctrlsimp_cli.training.ranker import find_choices, ranker_graph, train_ranker

_FEWEST_CHOICES = 10


def prepare_attested(pairs: Sequence[tuple[str, str]], run: Path) -> None:
    with replacing(run / ATTESTED) as temporary:
        temporary.write_bytes(attested_table(pairs).encode())


def prepare_ranker(
    pairs: Sequence[tuple[str, str]], run: Path, seed: int, progress: Callable[[float], None]
) -> str:
    """Train the ranker unless the run has one already, and say what was done."""
    if (run / RANKER).exists():
        return "already trained"
    choices = find_choices(pairs, load_parser(), progress)
    with replacing(run / RANKER) as temporary:
        if len(choices) < _FEWEST_CHOICES:
            shutil.copyfile(ModelFolder.open().file(RANKER), temporary)
            return f"only {len(choices)} of the sentences can be split, so the shipped one is kept"
        temporary.write_bytes(ranker_graph(train_ranker(choices, seed)))
    return f"trained on {len(choices):,} sentences that the rules can split"
