"""The options that both commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ctrlsimp_cli.errors import UsageError
from ctrlsimp_cli.pipeline.options import PRESETS, SPLITTERS, WIDEST_BEAM, Options

_WHERE = "Where it runs"

DEFAULT_COPY = str(Options.copy)

Preset = Annotated[
    str,
    Option(metavar="NAME", help=f"One of {', '.join(PRESETS)}. Other flags win over it."),
]
Copy = Annotated[
    str | None,
    Option(
        metavar="X",
        show_default=DEFAULT_COPY,
        help="Share of the words to keep, 0 < X <= 1, or auto. A soft aim: lower rewords more.",
    ),
]
Split = Annotated[
    bool | None, Option(help="Split long sentences. --no-split never adds a sentence.")
]
Delete = Annotated[bool | None, Option(help="Drop secondary detail. Off unless asked for.")]
Paraphrase = Annotated[bool | None, Option(help="Reword. --no-paraphrase changes structure only.")]
Splitter = Annotated[
    str | None,
    Option(
        metavar="|".join(SPLITTERS),
        show_default=Options.splitter,
        help="Our own rules, or your build of the original DisSim.",
    ),
]
DissimJar = Annotated[
    Path | None,
    Option(metavar="PATH", help="For --splitter dissim; by default CTRLSIMP_DISSIM_JAR."),
]
Beam = Annotated[
    int | None,
    Option(
        metavar="N",
        show_default=str(Options.beam),
        help=f"Beam width, 1 to {WIDEST_BEAM}. Wider is slower and gives more candidate splits.",
    ),
]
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


def build_options(
    preset: str, *, copy: str | None, dissim_jar: Path | None, **fields: bool | int | str | None
) -> Options:
    """The preset under the flags. A flag that was not given is None, and leaves it standing."""
    given: dict[str, object] = {name: value for name, value in fields.items() if value is not None}
    if copy is not None:
        given["copy"] = parse_copy(copy)
    options = Options.preset(preset, **given)
    if dissim_jar and options.splitter != "dissim":
        raise UsageError("--dissim-jar is only for --splitter dissim. Add that, or leave it out.")
    return options


def parse_copy(value: str) -> float | None:
    if value.lower() == "auto":
        return None
    try:
        return float(value)
    except ValueError:
        raise UsageError(f"--copy must be a number such as 0.6, or auto, not {value!r}.") from None
