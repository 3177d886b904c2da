"""The `ctrlsimp` command."""

import sys
import time
from importlib import metadata
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ctrlsimp_cli.cli import console, flags, streams
from ctrlsimp_cli.documents.formats import FORMATS, open_document, output_format, parse_format
from ctrlsimp_cli.documents.text_file import write_path
from ctrlsimp_cli.errors import UsageError
from ctrlsimp_cli.reports.summary import left_alone, refusals, summary

app = console.new_app()


@app.command()
def simplify(
    context: typer.Context,
    paths: Annotated[
        list[str] | None,
        Argument(
            metavar="[PATH]", help="A text, Markdown, HTML or Word file, or - for standard input."
        ),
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
    lines: Annotated[
        bool, Option("--lines", help="Each line is one unit: line N out answers line N in.")
    ] = False,
    source_format: Annotated[
        str | None,
        Option("--from", metavar="|".join(FORMATS), help="For standard input and odd file names."),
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
    track_changes: Annotated[
        bool, Option("--track-changes", help="Write Word revisions to accept or reject.")
    ] = False,
    diff: Annotated[bool, Option("--diff", help="Show the changes instead of the text.")] = False,
    device: flags.Device = "auto",
    threads: flags.Threads = None,
    model: flags.Model = None,
    spacy_model: flags.SpacyModel = None,
    offline: flags.Offline = False,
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
        lines=lines,
    )
    if paths and len(paths) > 1:
        raise UsageError("Give one file at a time.")
    if diff and output:
        raise UsageError("--diff writes no document, so it cannot go with -o. Redirect it with >.")
    if not paths and sys.stdin.isatty():
        typer.echo(context.get_help())
        raise typer.Exit(console.EXIT_USAGE)

    path = Path(paths[0]) if paths and paths[0] != "-" else None
    name = str(path or streams.STANDARD_INPUT)
    source = streams.read_source(path, parse_format(source_format))
    is_docx = source.format == "docx"
    destination = None if diff else streams.destination(output, path, is_docx=is_docx)

    started = time.perf_counter()
    target = output_format(source, destination)
    document = open_document(source, target, track_changes=track_changes, lines=lines)
    console.prepare_models(quiet=quiet)
    from ctrlsimp_cli.pipeline.file_job import simplify_source
    from ctrlsimp_cli.pipeline.simplifier import Simplifier

    simplifier = Simplifier(
        options,
        device=device,
        threads=threads,
        model=model,
        spacy_model=spacy_model,
        offline=offline,
        dissim_jar=dissim_jar,
    )
    simplifier.load()  # before our bar starts, since a download draws its own
    with console.progress_bar("Simplifying", quiet=quiet) as progress:
        result, data = simplify_source(source, document, target, simplifier, progress)

    if diff:
        streams.print_diff(result, source, name)
    elif destination:
        write_path(destination, data)
    elif is_docx:
        streams.write_bytes(data)
    else:
        streams.print_text(result.text, source)

    notes = [*refusals(result.sentences), simplifier.describe()] if verbose else []
    notes += left_alone(result.sentences)
    if quiet and not result.sentences:
        notes.append(summary(()))  # a warning: the file came back as it was
    if not quiet:
        notes += [f"wrote {destination}"] if destination and not output else []
        notes.append(f"{summary(result.sentences)}; {time.perf_counter() - started:.1f} s")
    for note in notes:
        console.say(f"{name}: {note}")


def main() -> None:
    console.run(app, "ctrlsimp")
