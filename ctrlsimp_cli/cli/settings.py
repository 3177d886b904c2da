"""Lay the flags over the preset, and that over the settings file."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from ctrlsimp_cli.batch.setup import Setup
from ctrlsimp_cli.batch.walk import Excludes
from ctrlsimp_cli.cli import flags
from ctrlsimp_cli.cli.config import OPTION_KEYS, Config, Table, find_config, read_config, suggestion
from ctrlsimp_cli.errors import UsageError
from ctrlsimp_cli.pipeline.glossary import Glossary, read_glossary
from ctrlsimp_cli.pipeline.grade import LADDER
from ctrlsimp_cli.pipeline.options import PRESETS, Options

_HIGHEST_GRADE = 30
_LISTS = ("keep", "exclude")  # these add up


@dataclass(frozen=True)
class Settings:
    options: Options
    setup: Setup
    excludes: Excludes
    cache: bool
    ray: str | None
    grade: float | None
    ladder: list[Options]  # for the grade, from the lightest
    baseline: Path | None
    path: Path | None  # of the settings file
    warnings: list[str]


def resolve(
    paths: Sequence[str], config_path: Path | None, *, preset: str | None, lines: bool, **given: Any
) -> Settings:
    """A flag that was not given is None."""
    config = read_config(config_path) if config_path else find_config(paths)
    given = {name: value for name, value in given.items() if value is not None}
    if "copy" in given:
        given["copy"] = flags.parse_copy(given["copy"])
    if preset is None:  # the file's own keys adjust the preset that it names
        layers = [_preset(config.values.get("preset", "balanced"), config), config.values, given]
    else:
        layers = [config.values, _preset(preset, config), given]
    values: Table = {key: value for layer in layers for key, value in layer.items()}
    keep, exclude = ([item for layer in layers for item in layer.get(key, ())] for key in _LISTS)

    glossary = read_glossary(values["glossary"]) if "glossary" in values else Glossary()
    options = Options(
        **{key: values[key] for key in OPTION_KEYS if key in values},
        keep=tuple(dict.fromkeys([*keep, *glossary.keep])),
        glossary=glossary.replace,
        lines=lines,
    )
    flags.check_jar(given.get("dissim_jar"), options)
    return Settings(
        options,
        Setup(**{f.name: values[f.name] for f in fields(Setup) if f.name in values}),
        Excludes(exclude, [Path.cwd(), *([config.path.parent] if config.path else [])]),
        cache=values.get("cache", True),
        ray=values.get("ray"),
        grade=_checked_grade(values.get("grade")),
        ladder=_ladder(preset or config.values.get("preset"), config, given, options),
        baseline=values.get("baseline"),
        path=config.path,
        warnings=_idle_flags(given, options),
    )


def _preset(name: str, config: Config) -> Table:
    """Every field that any preset decides, so that `balanced` too overrides the settings file."""
    known = [*PRESETS, *config.presets]
    if name not in known:
        listed = f"{', '.join(known[:-1])} or {known[-1]}"
        raise UsageError(f"--preset must be {listed}, not {name!r}.{suggestion(name, known)}")
    own = config.presets.get(name, {"preset": name})
    base = Options.preset(own.get("preset", "balanced"))
    decided = {"paraphrase", *(key for preset in PRESETS.values() for key in preset)}
    return {key: getattr(base, key) for key in decided} | own


def _checked_grade(grade: float | None) -> float | None:
    if grade is not None and not 1 <= grade <= _HIGHEST_GRADE:
        raise UsageError(f"--grade must be from 1 to {_HIGHEST_GRADE}, not {grade:g}. Try 8.")
    return grade


def _ladder(preset: str | None, config: Config, given: Table, options: Options) -> list[Options]:
    """A preset or a copy ratio that the user chose is the top rung."""
    is_chosen = preset or any(key in given | config.values for key in ("copy", "risk"))
    presets = [Options.preset(name) for name in LADDER]
    rungs = [replace(options, copy=p.copy, risk=p.risk, focus=None) for p in presets]
    if not is_chosen:
        return rungs
    return [*(rung for rung in rungs if (rung.copy or 0) > (options.copy or 1)), options]


def _idle_flags(given: Table, options: Options) -> list[str]:
    if not (options.split or options.delete or options.paraphrase or options.glossary):
        return ["Splitting, deleting and paraphrasing are all off, so nothing will change."]
    if "copy" in given and not options.paraphrase:
        return ["--copy has no effect with --no-paraphrase."]
    return []
