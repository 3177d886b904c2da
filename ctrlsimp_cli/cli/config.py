"""Find, read and check the settings file: ctrlsimp.toml, or [tool.ctrlsimp] in pyproject.toml."""

import os
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ctrlsimp_cli.errors import UsageError
from ctrlsimp_cli.pipeline.options import PRESETS, Options

Table = dict[str, Any]  # keyed as the flags are in Python: spacy_model

_LARGEST_FILE = 1_000_000  # bytes
_PRESET_KEYS: dict[str, type] = {
    **dict.fromkeys(["split", "delete", "paraphrase", "guards"], bool),
    **dict.fromkeys(["preset", "splitter", "risk", "focus"], str),
    "copy": float,
    "grade": float,
    "beam": int,
    "keep": list,
    "glossary": Path,
}
_KEYS = _PRESET_KEYS | {
    **dict.fromkeys(["cache", "offline"], bool),
    **dict.fromkeys(["device", "spacy_model", "ray"], str),
    **dict.fromkeys(["model", "dissim_jar", "baseline"], Path),
    "threads": int,
    "exclude": list,
    "presets": dict,
}
# These run code or send the text away, which a file in someone else's folder must not decide.
_ONLY_WHEN_NAMED = ("dissim_jar", "spacy_model", "ray")
_EXPECTED = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
    Path: "a path in quotes",
    list: 'a list such as ["one", "two"]',
    dict: "a table",
}
OPTION_KEYS = "copy split delete paraphrase guards splitter risk focus beam".split()


@dataclass(frozen=True)
class Config:
    path: Path | None = None
    values: Table = field(default_factory=dict)
    presets: dict[str, Table] = field(default_factory=dict)


def find_config(paths: Sequence[str]) -> Config:
    """The nearest at or above the folder that holds all the inputs, or else the current one."""
    for folder in _folders(paths):
        for path in (folder / "ctrlsimp.toml", folder / "pyproject.toml"):
            if os.path.isfile(path) and (table := _table(path)) is not None:  # noqa: PTH113
                for key in table:
                    if key.replace("-", "_") in _ONLY_WHEN_NAMED:
                        raise UsageError(
                            f"{path}: {key} is only taken from a file that --config names. "
                            f"If you trust this one, add --config {path}."
                        )
                return _config(path, table)
    return Config()


def read_config(path: Path) -> Config:
    if (table := _table(path)) is None:
        raise UsageError(f"{path}: it has no [tool.ctrlsimp] table. Add one, or drop --config.")
    return _config(path, table)


def suggestion(word: str, known: Sequence[str]) -> str:
    return "".join(f" Did you mean {close}?" for close in get_close_matches(word, known, 1))


def _folders(paths: Sequence[str]) -> Iterator[Path]:
    inputs = [os.path.abspath(path) for path in paths if path != "-"]  # noqa: PTH100 (drops "..")
    starts = [Path.cwd()]
    if len({Path(path).anchor for path in inputs}) == 1:
        starts.insert(0, Path(os.path.commonpath(inputs)))
    for start in starts:
        for folder in (start, *start.parents):
            yield folder
            if os.path.exists(folder / ".git"):  # noqa: PTH110 (never raises)
                break


def _table(path: Path) -> Table | None:
    """None for a pyproject.toml that is not about us."""
    is_shared = path.name == "pyproject.toml"
    try:
        with path.open("rb") as file:
            data = file.read(_LARGEST_FILE + 1)
        if is_shared and b"ctrlsimp" not in data.replace(b"\0", b""):
            return None
        if len(data) > _LARGEST_FILE:
            raise UsageError(f"{path}: over the limit of 1 MB. Put long lists in a glossary.")
        is_wide = data.startswith((b"\xff\xfe", b"\xfe\xff"))  # as Windows PowerShell writes
        table = tomllib.loads(data.decode("utf-16" if is_wide else "utf-8-sig"))
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}. Check the path and its permissions.") from None
    except UnicodeDecodeError:
        raise UsageError(f"{path}: this is not UTF-8. Save it again as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: this is not valid TOML: {error}. Mend it.") from None
    tools = table.get("tool")
    own = tools.get("ctrlsimp") if isinstance(tools, dict) else None
    if isinstance(own, dict) and (is_shared or len(table) == 1):
        return own
    return None if is_shared else table


def _config(path: Path, table: Table) -> Config:
    values = _checked(table, _KEYS, path, f"{path}")
    presets = {}
    for name, own in values.pop("presets", {}).items():
        where = f"{path}: [presets.{name}]"
        if name in PRESETS:
            raise UsageError(f"{where}: this name is built in. Choose another.")
        if not isinstance(own, dict):
            raise UsageError(f"{path}: presets.{name} must be a table, under [presets.{name}].")
        presets[name] = _checked(own, _PRESET_KEYS, path, where)
        _check_preset(presets[name], list(PRESETS), where)
    _check_preset(values, [*PRESETS, *presets], f"{path}")
    return Config(path, values, presets)


def _check_preset(values: Table, known: list[str], where: str) -> None:
    if (name := values.get("preset", "balanced")) not in known:
        listed = f"preset must be one of {', '.join(known)}, not {name!r}."
        raise UsageError(f"{where}: {listed}{suggestion(name, known)}")


def _checked(table: Table, keys: Mapping[str, type], path: Path, where: str) -> Table:
    values = {}
    for written, value in table.items():
        key = written.replace("-", "_")
        if key not in keys:
            raise UsageError(f"{where}: unknown key {written!r}.{_cure(key, keys)}")
        kind = keys[key]
        if (key, value) == ("copy", "auto"):
            value = None
        elif not _is_of(value, kind):
            expected = _EXPECTED[kind] + ' or "auto"' * (key == "copy")
            raise UsageError(f"{where}: {written} must be {expected}, not {value!r}.")
        elif kind is Path or (key == "spacy_model" and os.path.isdir(path.parent / value)):  # noqa: PTH112
            value = kind(path.parent / os.path.expanduser(value))  # noqa: PTH111
        values[key] = value
    try:
        Options(**{key: values[key] for key in OPTION_KEYS if key in values})
    except UsageError as error:
        raise UsageError(f"{where}: {str(error).removeprefix('--')}") from None
    return values


def _is_of(value: object, kind: type) -> bool:
    if kind is list:
        return isinstance(value, list) and all(isinstance(item, str) for item in value)
    if kind in (str, Path):
        return isinstance(value, str) and "\0" not in value
    return type(value) is kind or (kind is float and type(value) is int)


def _cure(key: str, keys: Mapping[str, type]) -> str:
    if keys.get(positive := key.removeprefix("no_")) is bool:
        return f" Did you mean {positive} = false?"
    if key in _KEYS:
        return " A preset cannot hold it. Move it above the presets."
    names = [name.replace("_", "-") for name in keys]
    return suggestion(key.lower(), names) or f" The keys are {', '.join(sorted(names))}."
