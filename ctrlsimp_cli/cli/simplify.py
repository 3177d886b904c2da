"""The `ctrlsimp` command."""

import sys
from importlib import metadata
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ctrlsimp_cli.batch.store import Store
from ctrlsimp_cli.cli import console, flags
from ctrlsimp_cli.cli.mode import Mode
from ctrlsimp_cli.cli.settings import resolve
from ctrlsimp_cli.documents.formats import FORMATS, parse_format

app = console.new_app()


@app.command()
def simplify(
    context: typer.Context,
    paths: Annotated[
        list[str] | None,
        Argument(
            metavar="PATH",
            help="Text, Markdown, HTML or Word files, folders of them, or - for standard input.",
        ),
    ] = None,
    preset: flags.AnyPreset = None,
    copy: flags.Copy = None,
    split: flags.Split = None,
    delete: flags.Delete = None,
    paraphrase: flags.Paraphrase = None,
    keep: flags.Keep = None,
    glossary: flags.Glossary = None,
    splitter: flags.Splitter = None,
    dissim_jar: flags.DissimJar = None,
    beam: flags.Beam = None,
    guards: flags.Guards = None,
    lines: Annotated[
        bool, Option("--lines", help="Each line is one unit: line N out answers line N in.")
    ] = False,
    source_format: Annotated[
        str | None,
        Option(
            "--from",
            metavar="|".join(FORMATS),
            help="For standard input and odd file names.",
            autocompletion=flags.one_of(FORMATS),
        ),
    ] = None,
    output: Annotated[
        str | None,
        Option(
            "-o",
            "--output",
            metavar="PATH",
            help="A file, whose extension picks the format, or a folder.",
        ),
    ] = None,
    in_place: Annotated[
        bool, Option("--in-place", help="Replace each file, and keep the original as NAME.bak.")
    ] = False,
    track_changes: Annotated[
        bool, Option("--track-changes", help="Write Word revisions to accept or reject.")
    ] = False,
    diff: Annotated[bool, Option("--diff", help="Show the changes instead of the text.")] = False,
    report: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Also write a report: .html, .json or .diff. Can be repeated."),
    ] = None,
    review: Annotated[
        bool, Option("--review", help="Accept, reject or edit each change in the terminal.")
    ] = False,
    grade: flags.Grade = None,
    check: Annotated[
        bool,
        Option(
            "--check",
            help="Write nothing. List the paragraphs above --grade, and exit 1 if there are any.",
            rich_help_panel=flags.GRADES,
        ),
    ] = False,
    baseline: flags.Baseline = None,
    update_baseline: Annotated[
        bool,
        Option(
            "--update-baseline",
            help="With --check: put today's hard paragraphs into the baseline.",
            rich_help_panel=flags.GRADES,
        ),
    ] = False,
    exclude: flags.Exclude = None,
    cache: flags.Cache = None,
    clear_cache: Annotated[
        bool,
        Option("--clear-cache", help="Delete the stored results.", rich_help_panel=flags.MANY),
    ] = False,
    ray: flags.Ray = None,
    device: flags.AnyDevice = None,
    threads: flags.Threads = None,
    model: flags.Model = None,
    spacy_model: flags.SpacyModel = None,
    offline: flags.Offline = False,
    config: Annotated[
        Path | None, Option(metavar="FILE", help="Settings, instead of the nearest ctrlsimp.toml.")
    ] = None,
    quiet: Annotated[bool, Option("-q", "--quiet", help="No progress and no summary.")] = False,
    verbose: Annotated[
        bool, Option("-v", "--verbose", help="Also list each refused edit, and why.")
    ] = False,
    version: Annotated[bool, Option("--version", help="Show the version.")] = False,
) -> None:
    """Turn hard English into plain English, offline.

    Example: ctrlsimp letter.txt --copy 0.6 --no-split
    """
    if version:
        typer.echo(f"ctrlsimp {metadata.version('ctrlsimp')}")
        return
    paths = paths or []
    if clear_cache:
        store = Store()
        store.clear()
        if not quiet:
            console.say(f"Cleared the result cache in {store.path.parent}.")
        if not paths:
            return
    settings = resolve(
        paths,
        config,
        preset=preset,
        copy=copy,
        split=split,
        delete=delete,
        paraphrase=paraphrase,
        keep=keep,
        glossary=glossary,
        splitter=splitter,
        dissim_jar=dissim_jar,
        beam=beam,
        guards=guards,
        lines=lines,
        grade=grade,
        baseline=baseline,
        exclude=exclude,
        cache=cache,
        ray=ray,
        device=device,
        threads=threads,
        model=model,
        spacy_model=spacy_model,
        offline=offline or None,
    )
    mode = Mode(output, in_place, track_changes, diff, report or [], review, check, update_baseline)
    mode.refuse_contradictions(settings, baseline)
    if not paths and sys.stdin.isatty() and not lines:
        typer.echo(context.get_help())
        raise typer.Exit(console.EXIT_USAGE)
    wanted = parse_format(source_format)
    raise typer.Exit(mode.carry_out(paths, settings, wanted, quiet=quiet, verbose=verbose))


def main() -> None:
    console.run(app, "ctrlsimp")
