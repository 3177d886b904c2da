"""Decide where each file goes, and refuse a job that would lose one, before any work is done."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ctrlsimp_cli.batch.walk import Excludes, Failed, Skipped, walk, why_unwanted
from ctrlsimp_cli.documents.formats import SUFFIXES
from ctrlsimp_cli.documents.text_file import check_output
from ctrlsimp_cli.errors import UsageError

STANDARD_INPUT = "standard input"

# These end in .txt, but are read by programs.
_NOT_PROSE = re.compile(
    r"(?:cmakelists|robots|constraints|(?:.*[-_.])?requirements(?:[-_.].*)?)\.txt"
)


@dataclass(frozen=True)
class Task:
    path: Path | None  # None is standard input
    destination: Path | None = None  # None if the job is to write nothing
    is_prose: bool = True  # if not, the file is copied as it is
    in_place: bool = False

    @property
    def name(self) -> str:
        return str(self.path or STANDARD_INPUT)

    @property
    def size(self) -> int:
        """In bytes, as a measure of the work."""
        try:
            return self.path.stat().st_size if self.path and self.is_prose else 0
        except OSError:
            return 0


@dataclass
class Plan:
    tasks: list[Task] = field(default_factory=list)
    passed_over: list[Skipped | Failed] = field(default_factory=list)
    is_single: bool = False  # one file was named, and no folder


def is_single(paths: Sequence[str]) -> bool:
    return len(paths) < 2 and not any(map(os.path.isdir, paths))


def plan_files(
    paths: Sequence[str],
    excludes: Excludes,
    *,
    output: Path | None = None,
    in_place: bool = False,
    has_format: bool = False,
) -> Plan:
    """The contents of each folder, and each file that is named, go to the folder `output`.

    Several names may come from a shell's `*`. So one is prose whatever its extension only if it
    stands alone, or the user gave its format.
    """
    if "-" in paths:
        raise UsageError("Standard input (-) cannot go with other paths. Give it alone.")
    if output:
        if os.path.lexists(output) and not os.path.isdir(output):  # noqa: PTH112 (never raises)
            raise UsageError(f"{output}: this is a file. For several inputs, -o names a folder.")
        check_output(output, None)
    plan = Plan(is_single=is_single(paths))
    seen: set[object] = set()
    for path, root, is_named in _found(paths, excludes, output, plan.passed_over):
        is_prose = (is_named and (plan.is_single or has_format)) or _is_prose(path)
        destination = output / path.relative_to(root) if output else path if in_place else None
        if in_place and is_prose and not is_named and path.is_symlink():
            plan.passed_over.append(Skipped(str(path), "it is a link", expected=False))
        elif is_named and not (is_prose or output):
            reason = "its name does not say that it is prose. Give it alone, or add --from"
            plan.passed_over.append(Skipped(str(path), reason, expected=False))
        elif (is_prose or output) and (
            key := (os.path.realpath(path), output and destination)
        ) not in seen:
            seen.add(key)
            plan.tasks.append(Task(path, destination, is_prose, in_place))
    if output:
        _refuse_clashes(plan.tasks)
    return plan


def _found(
    paths: Sequence[str], excludes: Excludes, output: Path | None, others: list[Skipped | Failed]
) -> Iterator[tuple[Path, Path, bool]]:
    """Each file, the folder that it is mirrored from, and whether it was named itself."""
    for path in map(Path, paths):
        if os.path.isdir(path):  # noqa: PTH112
            for found in walk(path, excludes, output):
                if isinstance(found, Path):
                    yield found, path, False
                else:
                    others.append(found)
        elif reason := why_unwanted(path, path.parent, excludes):
            others.append(Skipped(str(path), reason, expected=False))
        else:
            yield path, path.parent, True


def _is_prose(path: Path) -> bool:
    name = path.name.lower()
    is_pinned = path.parent.name == "requirements" and name.endswith(".txt")
    return path.suffix.lower() in SUFFIXES and not (is_pinned or _NOT_PROSE.fullmatch(name))


def _refuse_clashes(tasks: Sequence[Task]) -> None:
    inputs = {place_of(Path(task.name)): task for task in tasks}
    outputs: dict[str, Task] = {}
    for task in tasks:
        place = place_of(Path(str(task.destination)))
        if place in inputs:
            raise UsageError(
                f"{task.destination}: this would overwrite the input. "
                "Choose another folder, or use --in-place."
            )
        if (first := outputs.setdefault(place, task)) is not task:
            raise UsageError(
                f"{first.name} and {task.name} would both be written to {task.destination}. "
                "Give the folder that holds them both, or run them apart."
            )


def place_of(path: Path) -> str:
    """The same for two names of one file. Windows and macOS do not tell cases apart by default."""
    real = os.path.realpath(path)
    return real.casefold() if sys.platform in ("win32", "darwin") else real
