"""The options that both commands share, and those that a settings file can give."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated

from typer import Option

from ctrlsimp_cli.cli.config import find_config
from ctrlsimp_cli.errors import CtrlsimpError, UsageError
from ctrlsimp_cli.pipeline.options import PRESETS, SPLITTERS, WIDEST_BEAM, Options

_STAGES = "Stages"
_WHERE = "Where it runs"
GRADES = "Grades"
MANY = "Folders and reruns"

DEFAULT_COPY = str(Options.copy)


def one_of(values: Iterable[str]) -> Callable[[], list[str]]:
    """For the shell's completion."""
    return lambda: list(values)


def _preset_names() -> list[str]:
    try:
        return [*PRESETS, *find_config([]).presets]
    except CtrlsimpError:
        return list(PRESETS)


_PRESET_HELP = f"One of {', '.join(PRESETS)}. Other flags win over it."
Preset = Annotated[str, Option(metavar="NAME", help=_PRESET_HELP, autocompletion=one_of(PRESETS))]
AnyPreset = Annotated[
    str | None,
    Option(
        metavar="NAME",
        show_default="balanced",
        help=f"{_PRESET_HELP} The settings file can add your own.",
        autocompletion=_preset_names,
    ),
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
    bool | None,
    Option(help="Split long sentences. --no-split never adds a sentence.", rich_help_panel=_STAGES),
]
Delete = Annotated[
    bool | None,
    Option(help="Drop secondary detail. Off unless asked for.", rich_help_panel=_STAGES),
]
Paraphrase = Annotated[
    bool | None,
    Option(help="Reword. --no-paraphrase changes structure only.", rich_help_panel=_STAGES),
]
Splitter = Annotated[
    str | None,
    Option(
        metavar="|".join(SPLITTERS),
        show_default=Options.splitter,
        help="Our own rules, or your build of the original DisSim.",
        autocompletion=one_of(SPLITTERS),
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
Guards = Annotated[
    bool | None,
    Option(
        help="--no-guards applies every proposed edit. For research: many change the meaning.",
        rich_help_panel=_STAGES,
    ),
]
Keep = Annotated[
    list[str] | None, Option(metavar="TERM", help="Words that must stay. Can be repeated.")
]
Glossary = Annotated[
    Path | None,
    Option(metavar="FILE", help="Rows of a term to keep, or of a term and your replacement."),
]
Grade = Annotated[
    float | None,
    Option(
        metavar="N",
        help="Aim each paragraph at this Flesch-Kincaid grade, with the lightest setting that can.",
        rich_help_panel=GRADES,
    ),
]
Baseline = Annotated[
    Path | None,
    Option(metavar="FILE", help="Hard paragraphs that --check lets pass.", rich_help_panel=GRADES),
]
Exclude = Annotated[
    list[str] | None,
    Option(
        metavar="GLOB",
        help="Pass over these files and folders, as in .gitignore. Can be repeated.",
        rich_help_panel=MANY,
    ),
]
Cache = Annotated[
    bool | None,
    Option(help="Reuse earlier results. --no-cache stores no text.", rich_help_panel=MANY),
]
Ray = Annotated[
    str | None,
    Option(metavar="ADDRESS", help="Run the models on this Ray cluster.", rich_help_panel=_WHERE),
]
_DEVICE = Option(
    metavar="auto|cuda|cpu",
    help="auto takes CUDA if it loads.",
    autocompletion=one_of(["auto", "cuda", "cpu"]),
    rich_help_panel=_WHERE,
)
Device = Annotated[str, _DEVICE]
AnyDevice = Annotated[str | None, _DEVICE]
Threads = Annotated[
    int | None,
    Option(metavar="N", help="CPU threads; by default up to 8.", rich_help_panel=_WHERE),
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
    check_jar(dissim_jar, options)
    return options


def check_jar(dissim_jar: Path | None, options: Options) -> None:
    if dissim_jar and options.splitter != "dissim":
        raise UsageError("--dissim-jar is only for --splitter dissim. Add that, or leave it out.")


def parse_copy(value: str) -> float | None:
    if value.lower() == "auto":
        return None
    try:
        return float(value)
    except ValueError:
        raise UsageError(f"--copy must be a number such as 0.6, or auto, not {value!r}.") from None
