"""`--report`: gather a run's files, and write each report that was asked for."""

from collections.abc import Sequence
from pathlib import Path

from ctrlsimp_cli.batch.job import Finished
from ctrlsimp_cli.batch.plan import Task, place_of
from ctrlsimp_cli.documents.text_file import check_output, write_file
from ctrlsimp_cli.errors import UsageError
from ctrlsimp_cli.reports.diff import patch_bytes
from ctrlsimp_cli.reports.json_report import json_report
from ctrlsimp_cli.reports.records import FileRecord, RunRecord, Settings

_KINDS = {".html": "html", ".htm": "html", ".json": "json", ".diff": "diff", ".patch": "diff"}


class Reports:
    """Refuses a bad name before any work is done. `output` is what -o names."""

    def __init__(self, paths: Sequence[Path], tasks: Sequence[Task], output: str | None) -> None:
        self._kinds = {path: _kind(path) for path in paths}
        self._records: list[FileRecord] = []
        self._patches: list[bytes] = []
        places = [place for task in tasks for place in (task.path, task.destination) if place]
        if output:  # one file's destination is not settled yet
            places += [Path(output), *(Path(output, t.path.name) for t in tasks[:1] if t.path)]
        taken = set(map(place_of, places)) if paths else set()
        for path in paths:
            check_output(path, None)
            if place_of(path) in taken:
                raise UsageError(
                    f"--report {path}: this is also an input or an output. Choose another name."
                )

    def add(self, file: Finished) -> None:
        kinds = set(self._kinds.values())
        if kinds - {"diff"}:
            self._records.append(FileRecord.of(file.name, file.document, file.blocks))
        if "diff" in kinds:
            self._patches.append(patch_bytes(file.result, file.source, file.name))

    def write(self, settings: Settings, failures: Sequence[tuple[str, str]]) -> None:
        run = RunRecord(settings, self._records, failures)
        for path, kind in self._kinds.items():
            write_file(path, self._patches if kind == "diff" else [_rendered(kind, run)])


def _kind(path: Path) -> str:
    if path.suffix.lower() not in _KINDS:
        raise UsageError(f"--report {path}: the name must end in .html, .json or .diff.")
    return _KINDS[path.suffix.lower()]


def _rendered(kind: str, run: RunRecord) -> bytes:
    """A file's name may hold bytes that are not UTF-8, which `backslashreplace` spells as JSON."""
    if kind == "json":
        return json_report(run).encode(errors="backslashreplace")
    from ctrlsimp_cli.reports.html_report import html_report

    return html_report(run).encode(errors="backslashreplace")
