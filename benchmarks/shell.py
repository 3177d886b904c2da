"""Time a folder against one file and against its rerun, and watch the memory of a long pipe.

    python benchmarks/shell.py folders SENTENCES
    python benchmarks/shell.py pipe SENTENCES --lines 10000 [-- FLAGS OF CTRLSIMP]

SENTENCES has one a line. Needs an idle machine, and Linux.
"""

import os
import subprocess
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from ctrlsimp_cli.documents.corpus import read_lines

COMMAND = [str(Path(sys.executable).with_name("ctrlsimp")), "-q"]
FILES = 500

app = typer.Typer()


def run(folder: Path, *arguments: str, stdin: Path = Path(os.devnull)) -> tuple[float, float]:
    """Seconds, and peak gigabytes."""
    started = time.perf_counter()
    environment = os.environ | {"CTRLSIMP_RESULT_CACHE": str(folder / "cache")}
    with stdin.open("rb") as source:
        process = subprocess.Popen(
            [*COMMAND, *arguments],
            cwd=folder,
            env=environment,
            stdin=source,
            stdout=subprocess.DEVNULL,
        )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("The command failed.")
    return time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e9


@app.command()
def folders(sentences: Path) -> None:
    texts = list(dict.fromkeys(read_lines(sentences)))[:FILES]
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "many").mkdir()
        for number, text in enumerate(texts):
            (folder / f"many/{number}.txt").write_text(f"{text}\n", encoding="utf-8")
        (folder / "one.txt").write_text("\n\n".join(texts), encoding="utf-8")
        one, _ = run(folder, "one.txt")
        run(folder, "--clear-cache")
        many, again = (run(folder, "many", "-o", "plain")[0] for _ in range(2))
    print(f"one file {one:.1f} s; {len(texts)} files {many:.1f} s, {many / one:.2f} times as long")
    print(f"rerun {again:.1f} s, {many / again:.0f} times as fast")


@app.command()
def pipe(
    sentences: Path,
    flags: Annotated[list[str] | None, typer.Argument()] = None,
    lines: int = 10_000,
) -> None:
    """A number makes each line new, so that no cache can answer it."""
    for count in (lines, 10 * lines):
        with TemporaryDirectory() as name:
            texts = islice(enumerate(cycle(read_lines(sentences))), count)
            source = Path(name, "lines.txt")
            source.write_text("".join(f"({n}) {text}\n" for n, text in texts), encoding="utf-8")
            seconds, peak = run(source.parent, "--lines", *flags or (), stdin=source)
        print(f"{count:,} lines: {seconds:.0f} s, {peak:.2f} GB at the peak")


if __name__ == "__main__":
    app()
