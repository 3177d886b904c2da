"""The options that both commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ctrlsimp_cli.errors import UsageError
from ctrlsimp_cli.pipeline.options import Options

_WHERE = "Where it runs"

DEFAULT_COPY = str(Options.copy)

Copy = Annotated[
    str,
    Option(
        metavar="X",
        help="Share of the words to keep, 0 < X <= 1, or auto. A soft aim: lower rewords more.",
    ),
]
Split = Annotated[bool, Option(help="Split long sentences. --no-split never adds a sentence.")]
Paraphrase = Annotated[bool, Option(help="Reword. --no-paraphrase changes structure only.")]
NoGuards = Annotated[
    bool,
    Option("--no-guards", help="Apply every proposed edit. For research: many change the meaning."),
]
Device = Annotated[
    str,
    Option(metavar="auto|cuda|cpu", help="auto takes CUDA if it loads.", rich_help_panel=_WHERE),
]
Threads = Annotated[
    int | None,
    Option(metavar="N", help="CPU threads; by default up to 4.", rich_help_panel=_WHERE),
]
Model = Annotated[
    Path | None,
    Option(metavar="DIR", help="A folder from `ctrlsimp-model export`.", rich_help_panel=_WHERE),
]
SpacyModel = Annotated[
    str | None,
    Option(metavar="NAME_OR_PATH", help="Another English spaCy model.", rich_help_panel=_WHERE),
]
Offline = Annotated[bool, Option("--offline", help="Never download.", rich_help_panel=_WHERE)]


def parse_copy(value: str) -> float | None:
    if value.lower() == "auto":
        return None
    try:
        return float(value)
    except ValueError:
        raise UsageError(f"--copy must be a number such as 0.6, or auto, not {value!r}.") from None
