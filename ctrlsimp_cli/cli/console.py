"""Standard error, progress and exit codes, for both commands."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

import typer
from rich.console import Console
from rich.progress import Progress

from ctrlsimp_cli.errors import CtrlsimpError, UsageError
from ctrlsimp_cli.reports.diff import visible

EXIT_TOO_HARD = 1
EXIT_USAGE = 2
EXIT_FAILED = 3

stderr = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


def new_app(description: str | None = None) -> typer.Typer:
    return typer.Typer(
        help=description,
        add_completion=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


def say(message: str) -> None:
    stderr.print(visible(message))


@contextmanager
def progress_bar(label: str, *, quiet: bool = False) -> Iterator[Callable[[float], None]]:
    """Yields a function to tell the share done. The bar shows only on a terminal."""
    hidden = quiet or not stderr.is_terminal
    with Progress(console=stderr, transient=True, redirect_stdout=False, disable=hidden) as bar:
        task = bar.add_task(label, total=1)
        yield lambda share: bar.update(task, completed=share)


def configure_downloads(*, quiet: bool) -> None:
    """The Hub client reads these when it is imported. Our errors say what its log would."""
    os.environ.setdefault("HF_HUB_VERBOSITY", "critical")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    if quiet or not stderr.is_terminal:
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")


def prepare_models(*, quiet: bool) -> None:
    """Call before importing the pipeline."""
    configure_downloads(quiet=quiet)
    # spaCy imports torch wherever it is installed, which costs time and memory for nothing.
    if "torch" not in sys.modules:
        sys.modules["torch"] = None  # type: ignore[assignment]
        try:
            import spacy  # noqa: F401
        finally:
            del sys.modules["torch"]


def run(app: typer.Typer, name: str) -> NoReturn:
    """Run a command. Any error that we expect becomes one line and an exit code."""
    try:
        sys.exit(app(prog_name=name, standalone_mode=False))
    except typer.TyperException as error:
        message, code = f"{error.format_message()} See `{name} --help`.", EXIT_USAGE
    except CtrlsimpError as error:
        message, code = str(error), EXIT_USAGE if isinstance(error, UsageError) else EXIT_FAILED
    say(f"{name}: {message}")
    sys.exit(code)
