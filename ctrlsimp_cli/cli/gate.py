"""`--check`: list the paragraphs above a grade. It loads no model."""

from collections.abc import Iterable
from pathlib import Path

from ctrlsimp_cli.batch.job import OpenFile
from ctrlsimp_cli.cli import console, streams
from ctrlsimp_cli.pipeline.baseline import fingerprint, read_baseline, update_baseline
from ctrlsimp_cli.pipeline.grade import is_too_hard, paragraph_grade
from ctrlsimp_cli.reports.diff import visible


def check(files: Iterable[OpenFile], target: float, baseline: Path | None, *, quiet: bool) -> int:
    """The exit code. A Word file has no lines, so its paragraphs are counted instead."""
    known = read_baseline(baseline) if baseline else set()
    listed = excused = 0
    for file in files:
        lines = file.document.line_numbers()
        for index, block in enumerate(file.document.blocks):
            if not is_too_hard(block.text, target):
                continue
            if fingerprint(block.text) in known:
                excused += 1
                continue
            listed += 1
            place = f"{file.name}:{lines[index] if lines else index + 1}"
            streams.print_line(visible(f"{place}: grade {paragraph_grade(block.text):.1f}"))
    if not quiet:
        more = f", and {excused:,} more in the baseline" if excused else ""
        console.say(f"paragraphs above grade {target:g}: {listed:,}{more}")
    return console.EXIT_TOO_HARD if listed else 0


def accept(files: Iterable[OpenFile], target: float, baseline: Path, *, quiet: bool) -> None:
    """Write today's hard paragraphs into the baseline."""
    hard = {
        Path(file.name): [b.text for b in file.document.blocks if is_too_hard(b.text, target)]
        for file in files
    }
    update_baseline(baseline, hard)
    if not quiet:
        count = sum(map(len, hard.values()))
        console.say(f"{baseline}: paragraphs above grade {target:g} accepted: {count:,}")
