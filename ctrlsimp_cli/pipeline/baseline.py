"""The hard paragraphs that a team already has, so that `--check` fails only on new ones."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from ctrlsimp_cli.documents.text_file import opened, read_bytes, write_path
from ctrlsimp_cli.errors import FileError

VERSION = 1


def fingerprint(paragraph: str) -> str:
    """The same however the paragraph is wrapped, and wherever it stands."""
    return hashlib.sha256(" ".join(paragraph.split()).encode()).hexdigest()[:16]


def read_baseline(path: Path) -> set[str]:
    """The fingerprints of all its files together, so that text may move between them."""
    if not os.path.lexists(path):
        raise FileError(f"{path}: there is no such baseline. Add --update-baseline to make it.")
    return {mark for marks in _entries(path).values() for mark in marks}


def update_baseline(path: Path, hard: Mapping[Path, Iterable[str]]) -> None:
    """Replace what it holds for the files in `hard`, and drop the files that are gone."""
    folder = path.resolve().parent
    entries = _entries(path) if os.path.lexists(path) else {}
    entries = {name: marks for name, marks in entries.items() if (folder / name).exists()}
    for file, paragraphs in hard.items():
        name = Path(os.path.relpath(file.resolve(), folder)).as_posix()
        entries[name] = sorted(set(map(fingerprint, paragraphs)))
    files = {name: marks for name, marks in sorted(entries.items()) if marks}
    write_path(path, (json.dumps({"version": VERSION, "files": files}, indent=2) + "\n").encode())


def _entries(path: Path) -> dict[str, list[str]]:
    with opened(path) as file:
        data = read_bytes(file, str(path))
    try:
        content = json.loads(data)
    except (ValueError, RecursionError):
        content = None
    match content:
        case {"version": int(version)} if version > VERSION:
            raise FileError(f"{path}: a later ctrlsimp wrote this baseline. Upgrade ctrlsimp.")
        case {"version": int(), "files": dict(files)} if all(map(_is_marks, files.values())):
            return files
    raise FileError(
        f"{path}: this is not a baseline, or it is damaged. Name another file, "
        "or delete it and run with --update-baseline."
    )


def _is_marks(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(mark, str) for mark in value)
