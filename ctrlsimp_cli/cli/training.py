"""The subcommands that need the `train` extra."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ctrlsimp_cli.cli import console
from ctrlsimp_cli.errors import FileError, ModelError
from ctrlsimp_cli.training.recipe import Recipe


def train(
    pairs_file: Annotated[
        Path, Argument(metavar="PAIRS", help="Rows of a source and its rewrite, tab-separated.")
    ],
    run: Annotated[
        Path, Option(metavar="DIR", help="Where checkpoints go. Repeat the command to resume.")
    ] = Path("runs/default"),
    start: Annotated[
        str,
        Option(metavar="base|shipped|DIR", help="Start afresh, from our adapter or from your own."),
    ] = "base",
    edits: Annotated[
        Path | None,
        Option(metavar="FILE", help="Also learn from single edits, each with its verdict."),
    ] = None,
    dev: Annotated[
        Path | None, Option(metavar="FILE", help="Pairs that choose the best checkpoint.")
    ] = None,
    bleu_filter: Annotated[
        bool, Option("--bleu-filter", help="For noisy pairs: drop those too alike or too unlike.")
    ] = False,
    augment: Annotated[bool, Option(help="Add pairs made from rule candidates.")] = Recipe.augment,
    copy_network: Annotated[bool, Option(help="Off only for comparison.")] = Recipe.copy_network,
    epochs: Annotated[int, Option(min=1)] = Recipe.epochs,
    batch_size: Annotated[int, Option(min=1)] = Recipe.batch_size,
    rank: Annotated[int, Option(min=1, help="The rank of LoRA's updates.")] = Recipe.rank,
    learning_rate: Annotated[float, Option(min=0, max=1)] = Recipe.learning_rate,
    steps: Annotated[
        int | None, Option(min=1, help="Stop after this many, if the epochs have more.")
    ] = None,
    checkpoint_steps: Annotated[int, Option(min=1)] = Recipe.checkpoint_steps,
    seed: int = Recipe.seed,
) -> None:
    """Train the ranker and the paraphraser, on CUDA where torch finds it."""
    from ctrlsimp_cli.runtime.model_folder import BART_BASE, ModelFolder
    from ctrlsimp_cli.training.pairs import read_corpus

    corpus = read_corpus(pairs_file, edits, dev, bleu_filter=bleu_filter)
    origin = (
        None if start == "base" else ModelFolder.open(None if start == "shipped" else Path(start))
    )
    recipe = Recipe(
        epochs,
        batch_size,
        rank,
        learning_rate,
        checkpoint_steps=checkpoint_steps,
        seed=seed,
        augment=augment,
        copy_network=copy_network,
        most_steps=steps,
    )
    with _training_tools(run):
        from ctrlsimp_cli.runtime.base_model import fetch_base
        from ctrlsimp_cli.training.paraphraser import Step, check_resumable, train_paraphraser
        from ctrlsimp_cli.training.run import prepare_attested, prepare_augmented, prepare_ranker

        check_resumable(corpus, run, recipe, origin)
        run.mkdir(parents=True, exist_ok=True)
        base = fetch_base(BART_BASE)
        prepare_attested(corpus.all_pairs(), run, origin)
        with console.progress_bar("Ranker") as progress:
            console.say(f"ranker: {prepare_ranker(corpus.pairs, run, seed, progress, origin)}")
        if augment:
            with console.progress_bar("Augmentation") as progress:
                corpus = replace(corpus, augmented=prepare_augmented(corpus.pairs, run, progress))
            console.say(f"augmentation: {len(corpus.augmented):,} pairs from rule candidates")

        with console.progress_bar("Paraphraser") as progress:

            def report(step: Step) -> None:
                progress(step.done / step.total)
                if step.held_out_loss is not None:
                    console.say(
                        f"step {step.done} of {step.total}: loss {step.loss:.3f}, "
                        f"held out {step.held_out_loss:.3f}; checkpoint saved"
                    )

            train_paraphraser(corpus, base, run, recipe, report, origin)
    console.say(f"Trained. Next: ctrlsimp-model export {run} -o DIR")


def train_verifier(
    cases_file: Annotated[
        Path,
        Argument(
            metavar="CASES", help="Rows of a sentence, the same with one edit, and a verdict."
        ),
    ],
    run: Annotated[
        Path, Option(metavar="DIR", help="The folder of `train`, from which `export` takes it.")
    ] = Path("runs/default"),
    epochs: Annotated[int, Option(min=1)] = 1,
    seed: int = 0,
) -> None:
    """Train the verifier's network, on CUDA where torch finds it."""
    from ctrlsimp_cli.runtime.model_folder import BART_BASE
    from ctrlsimp_cli.training.verifier.cases import read_cases

    cases = read_cases(cases_file)
    with _training_tools(run):
        from ctrlsimp_cli.runtime.base_model import fetch_base
        from ctrlsimp_cli.training.verifier.run import train_verifier

        run.mkdir(parents=True, exist_ok=True)
        base = fetch_base(BART_BASE)
        with console.progress_bar("Verifier") as progress:
            train_verifier(cases, base, run, epochs=epochs, seed=seed, progress=progress)
    console.say(f"Trained. Next: ctrlsimp-model export {run} -o DIR")


def export(
    run: Annotated[Path, Argument(metavar="RUN", help="The folder that `train` wrote.")],
    output: Annotated[Path, Option("-o", "--output", metavar="DIR")] = Path("exported_models"),
) -> None:
    """Write a run's ONNX graphs, adapter and manifest, for use with --model."""
    with _training_tools(output):
        from ctrlsimp_cli.training import export

        steps = export.export(run, output)
    console.say(f"Exported the checkpoint of step {steps}. Use it with: ctrlsimp --model {output}")


@contextmanager
def _training_tools(destination: Path) -> Iterator[None]:
    if missing := [name for name in ("onnx", "torch", "transformers") if not find_spec(name)]:
        raise ModelError(f'{missing[0]} is not installed. In the checkout: pip install ".[train]"')
    console.configure_downloads(quiet=False)
    try:
        yield
    except OSError as error:
        raise FileError(
            f"{error.filename or destination}: {error.strerror}. Check the path and the disk."
        ) from error
