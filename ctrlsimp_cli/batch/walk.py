"""Find the files of a folder."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ctrlsimp_cli.errors import FileError, UsageError

# Word's lock files, and what we leave beside a source.
_NEVER_INPUT = re.compile(r"^~\$|\.simple\.docx$|\.bak$", re.IGNORECASE)


@dataclass(frozen=True)
class Skipped:
    name: str
    reason: str
    expected: bool = True  # if not, the user might miss the file, and should be told


@dataclass(frozen=True)
class Failed:
    name: str
    error: FileError | UsageError


class Excludes:
    """Patterns as in .gitignore. One with a slash counts from the folder given, or from `bases`."""

    def __init__(self, patterns: Sequence[str] = (), bases: Sequence[Path] = ()) -> None:
        self._bases = [Path(os.path.abspath(base)) for base in bases]  # noqa: PTH100 (drops "..")
        self._spec = None
        if patterns:
            from pathspec import GitIgnoreSpec

            try:
                self._spec = GitIgnoreSpec.from_lines(re.sub(r"^\./", "/", p) for p in patterns)
            except (ValueError, re.error) as error:
                raise UsageError(f"--exclude: {error}. Write it as in .gitignore.") from error

    def match(self, path: Path, root: Path, *, is_folder: bool = False) -> bool:
        if not self._spec:
            return False
        full = Path(os.path.abspath(path))  # noqa: PTH100
        inside = (full.relative_to(base) for base in self._bases if full.is_relative_to(base))
        names = (name.as_posix() + "/" * is_folder for name in (path.relative_to(root), *inside))
        return any(map(self._spec.match_file, names))


def why_unwanted(
    path: Path, root: Path, excludes: Excludes, *, is_folder: bool = False
) -> str | None:
    if not is_folder and _NEVER_INPUT.search(path.name):
        return "it is a lock file, a backup or an earlier output"
    return "it is excluded" if excludes.match(path, root, is_folder=is_folder) else None


def walk(root: Path, excludes: Excludes, output: Path | None) -> Iterator[Path | Skipped | Failed]:
    """In order of name. Links to folders are not followed, so every walk ends."""
    output = output and Path(os.path.realpath(output))
    folders = [root]
    while folders:
        folder = folders.pop()
        try:
            with os.scandir(folder) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            message = f"{folder}: {error.strerror}. Check its permissions, or --exclude it."
            yield Failed(str(folder), FileError(message))
            continue
        inner = []
        for entry in entries:
            path, is_folder = folder / entry.name, entry.is_dir(follow_symlinks=False)
            if entry.name.startswith("."):
                yield Skipped(str(path), "it is hidden")
            elif reason := why_unwanted(path, root, excludes, is_folder=is_folder):
                yield Skipped(str(path), reason)
            elif is_folder and path.resolve() == output:
                yield Skipped(str(path), "it is the output folder")
            elif is_folder:
                inner.append(path)
            elif os.path.isfile(path):  # noqa: PTH113 (never raises)
                yield path
            else:
                what = "a link that leads to no file" if entry.is_symlink() else "not a plain file"
                yield Skipped(str(path), f"it is {what}", expected=False)
        folders += reversed(inner)
