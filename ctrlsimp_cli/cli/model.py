"""The `ctrlsimp-model` command. Each subcommand imports its models only when it runs."""

import os
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ctrlsimp_cli.cli import console, flags, training
from ctrlsimp_cli.documents.corpus import read_lines, read_rows
from ctrlsimp_cli.edits import Block, apply_edits
from ctrlsimp_cli.errors import FileError
from ctrlsimp_cli.pipeline.results import block_edits

app = console.new_app("Fetch, inspect, train, score and time the models of ctrlsimp.")


@app.command()
def download(
    device: flags.Device = "auto",
    model: flags.Model = None,
    output: Annotated[
        Path | None,
        Option(
            "-o",
            "--output",
            metavar="DIR",
            help="Fill this folder for another machine, with or without a GPU, instead.",
        ),
    ] = None,
) -> None:
    """Fetch and assemble the models now, so that later runs need no network."""
    console.prepare_models(quiet=False)
    from ctrlsimp_cli import Simplifier
    from ctrlsimp_cli.runtime.cache import cache_root
    from ctrlsimp_cli.runtime.model_folder import ModelFolder
    from ctrlsimp_cli.runtime.portable import fill_cache

    if output:
        os.environ["CTRLSIMP_CACHE"] = str(output)
        fill_cache(ModelFolder.open(model))
        console.say(f"Copy {output} to the other machine, and set CTRLSIMP_CACHE to it there.")
        return
    Simplifier(device=device, model=model).load()
    console.say(f"The models are ready in {cache_root()}.")


@app.command()
def info(model: flags.Model = None) -> None:
    """Show the model, the cache and the device. Downloads nothing."""
    console.prepare_models(quiet=False)
    from ctrlsimp_cli.pipeline.models import Models
    from ctrlsimp_cli.runtime.cache import cache_root

    models = Models(model=model)
    folder, device = models.folder, models.device
    typer.echo(f"model:   {folder.fingerprint} in {folder.path}")
    typer.echo(f"base:    {folder.base.repository} at {folder.base.revision[:12]}")
    typer.echo(f"cache:   {cache_root()}")
    typer.echo(f"device:  {device.kind}, {device.precision}, {models.threads} threads")
    if device.why_not_cuda:
        typer.echo(f"no CUDA: {device.why_not_cuda}")


app.command()(training.train)
app.command()(training.train_verifier)
app.command()(training.export)


@app.command("eval")
def evaluate(
    references: Annotated[
        Path, Argument(metavar="FILE", help="Rows of a source and its rewrites, tab-separated.")
    ],
    outputs: Annotated[
        Path | None,
        Option(metavar="FILE", help="Score these lines, one for each row, instead of our own."),
    ] = None,
    preset: flags.Preset = "balanced",
    copy: flags.Copy = None,
    split: flags.Split = None,
    delete: flags.Delete = None,
    paraphrase: flags.Paraphrase = None,
    splitter: flags.Splitter = None,
    dissim_jar: flags.DissimJar = None,
    beam: flags.Beam = None,
    no_guards: flags.NoGuards = False,
    device: flags.Device = "auto",
    threads: flags.Threads = None,
    model: flags.Model = None,
) -> None:
    """Score ctrlsimp, or another system's outputs, with SARI and the paper's statistics."""
    from ctrlsimp_cli.evaluation import sari, scores

    rows = read_rows(references)
    if outputs:
        texts, system = read_lines(outputs), str(outputs)
        if len(texts) != len(rows):
            raise FileError(
                f"{outputs}: {len(texts)} lines for the {len(rows)} rows of {references}. "
                "Give one line for each row."
            )
    else:
        options = flags.build_options(
            preset,
            copy=copy,
            split=split,
            delete=delete,
            paraphrase=paraphrase,
            splitter=splitter,
            dissim_jar=dissim_jar,
            beam=beam,
            guards=not no_guards,
            lines=True,
        )
        console.prepare_models(quiet=False)
        from ctrlsimp_cli import Simplifier

        simplifier = Simplifier(
            options, device=device, threads=threads, model=model, dissim_jar=dissim_jar
        )
        simplifier.load()
        with console.progress_bar("Simplifying") as progress:
            results = simplifier.simplify_blocks([Block(row[0]) for row in rows], progress)
        texts = [apply_edits(r[0], block_edits(s)) for r, s in zip(rows, results, strict=True)]
        system = f"{options}, {simplifier.describe()}"

    for name, value in (scores.score(rows, texts) | scores.paper_row(rows, texts)).items():
        typer.echo(f"{name:<11}{value:6.2f}")
    typer.echo(f"signature: {len(rows)} rows; {sari.SIGNATURE}; {system}")


@app.command()
def bench(
    sentences_file: Annotated[
        Path, Argument(metavar="FILE", help="One sentence a line. What follows a tab is ignored.")
    ],
    count: Annotated[int, Option(min=1, help="How many of its sentences to take.")] = 600,
    rounds: Annotated[int, Option(min=1)] = 3,
    transformers: Annotated[bool, Option(help="Also time this rival, by far the slowest.")] = True,
    device: flags.Device = "auto",
    threads: flags.Threads = None,
    model: flags.Model = None,
) -> None:
    """Time ctrlsimp, by stage, beside transformers and CTranslate2. Needs an idle machine."""
    from ctrlsimp_cli.batch.setup import Setup
    from ctrlsimp_cli.bench.contest import contest

    lines = (line.split("\t")[0].strip() for line in read_lines(sentences_file))
    sentences = list(dict.fromkeys(filter(None, lines)))[:count]
    console.configure_downloads(quiet=False)
    setup = Setup(device=device, threads=threads, model=model).resolved()
    length = sum(len(sentence.split()) for sentence in sentences) / len(sentences)
    typer.echo(
        f"{len(sentences)} sentences of {length:.0f} words; {setup.device}, {setup.threads} threads"
    )
    for line in contest(sentences, setup, rounds, with_transformers=transformers):
        typer.echo(line)


def main() -> None:
    console.run(app, "ctrlsimp-model")
