"""What a run prepares before the paraphraser. Its folder then holds all that `export` needs."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from ctrlsimp_cli.files import replacing
from ctrlsimp_cli.runtime.model_folder import ATTESTED, RANKER, ModelFolder
from ctrlsimp_cli.runtime.parser import load_parser
from ctrlsimp_cli.training.attested import attested_table
from ctrlsimp_cli.training.augmentation import augment
from ctrlsimp_cli.training.pairs import Pair
from ctrlsimp_cli.training.ranker import find_choices, ranker_graph, train_ranker

_AUGMENTED = "augmented.tsv"
_FEWEST_CHOICES = 10


def prepare_attested(
    pairs: Sequence[tuple[str, str]], run: Path, start: ModelFolder | None = None
) -> None:
    earlier = start.file(ATTESTED).read_text(encoding="utf-8") if start else ""
    with replacing(run / ATTESTED) as temporary:
        temporary.write_bytes(attested_table(pairs, earlier).encode())


def prepare_ranker(
    pairs: Sequence[tuple[str, str]],
    run: Path,
    seed: int,
    progress: Callable[[float], None],
    start: ModelFolder | None = None,
) -> str:
    """Train the ranker unless the run has one already or starts from one, and say which."""
    if (run / RANKER).exists():
        return "already trained"
    choices = [] if start else find_choices(pairs, load_parser(), progress)
    with replacing(run / RANKER) as temporary:
        if len(choices) >= _FEWEST_CHOICES:
            temporary.write_bytes(ranker_graph(train_ranker(choices, seed)))
            return f"trained on {len(choices):,} sentences that the rules can split"
        shutil.copyfile((start or ModelFolder.open()).file(RANKER), temporary)
    if start:
        return "taken from the model that the run starts from"
    return f"only {len(choices)} of the sentences can be split, so the shipped one is kept"


def prepare_augmented(
    pairs: Sequence[Pair], run: Path, progress: Callable[[float], None]
) -> list[Pair]:
    """Made once and kept, so that a resumed run has the same ones."""
    path = run / _AUGMENTED
    if not path.exists():
        rows = (f"{text}\t{rewrite}\n" for text, rewrite in augment(pairs, load_parser(), progress))
        with replacing(path) as temporary:
            temporary.write_bytes("".join(rows).encode())
    return [Pair(*row.split("\t")) for row in path.read_bytes().decode().split("\n") if row]
