"""Take files through reading, simplifying and writing, a window of them at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from ctrlsimp_cli.batch.engine import Engine
from ctrlsimp_cli.batch.plan import Task
from ctrlsimp_cli.batch.walk import Failed, Skipped
from ctrlsimp_cli.batch.writing import InPlace, copy_file
from ctrlsimp_cli.documents.document import Document
from ctrlsimp_cli.documents.formats import Format, Source, load_path, open_document, output_format
from ctrlsimp_cli.documents.text_file import BlankFileError, write_file
from ctrlsimp_cli.errors import FileError, UsageError
from ctrlsimp_cli.pipeline.finishing import (
    BlockResults,
    Progress,
    consistent,
    file_result,
    write_results,
)
from ctrlsimp_cli.pipeline.options import Options
from ctrlsimp_cli.pipeline.results import Result, SentenceResult

_NO_RECORD = (
    "cannot record what --in-place wrote ({}), so a rerun would simplify it again. "
    "Set CTRLSIMP_RESULT_CACHE to a writable folder."
)
_WINDOW_BYTES = 20_000_000  # of files held at once, however little prose they have


@dataclass(frozen=True)
class OpenFile:
    task: Task
    source: Source
    target: Format
    document: Document  # `source`, opened for `target`

    @property
    def name(self) -> str:
        return self.task.name


@dataclass(frozen=True)
class Finished(OpenFile):
    """It has been written, if its task has a destination."""

    blocks: BlockResults
    data: bytes
    backup: Path | None = None

    @property
    def sentences(self) -> list[SentenceResult]:
        return [sentence for block in self.blocks for sentence in block]

    @cached_property
    def result(self) -> Result:
        return file_result(self.source, self.document, self.target, self.blocks, self.data)


@dataclass(frozen=True)
class Copied:
    name: str


Outcome = Finished | Copied | Skipped | Failed
Simplify = Callable[[Sequence[OpenFile], Progress], list[BlockResults]]
Revise = Callable[[OpenFile, BlockResults], BlockResults]


class Job:
    """`simplify` gives the results of a window of files, and `revise` has the last word on each.

    Either may be replaced.
    """

    def __init__(
        self,
        engine: Engine,
        options: Options,
        *,
        source_format: Format | None = None,
        track_changes: bool = False,
    ) -> None:
        self.engine, self.options = engine, options
        self.simplify: Simplify = self._simplify
        self.revise: Revise = lambda file, blocks: blocks
        self._source_format, self.track_changes = source_format, track_changes
        self.is_done: Callable[[], bool] = lambda: (
            True
        )  # if not, a rerun may take the file up again
        self._in_place = InPlace()

    @property
    def notices(self) -> list[str]:
        problem = self._in_place.problem
        return [_NO_RECORD.format(problem)] if problem else []

    def open(self, task: Task, source: Source) -> OpenFile:
        """The one file of a job, which the caller has read."""
        return self._open(task, source, self.track_changes)

    def read(
        self, tasks: Iterable[Task | OpenFile]
    ) -> Iterator[OpenFile | Task | Skipped | Failed]:
        """Needs no model. A task that is not prose comes back as it is."""
        for task in tasks:
            if isinstance(task, OpenFile) or not task.is_prose:
                yield task
                continue
            try:
                source = load_path(Path(task.name), self._source_format)
                if task.in_place and self._in_place.wrote(source.data):
                    reason = "it is ctrlsimp's own output. To simplify it again, use -o"
                    yield Skipped(task.name, reason, expected=False)
                else:
                    must_track = task.in_place or source.format == "docx"
                    yield self._open(task, source, self.track_changes and must_track)
            except BlankFileError:
                is_mirrored = task.destination and not task.in_place
                blank = Skipped(task.name, "there is no text in it", expected=False)
                yield replace(task, is_prose=False) if is_mirrored else blank
            except (FileError, UsageError) as error:
                yield _failed(task, error)

    def run(
        self,
        tasks: Iterable[Task | OpenFile],
        progress: Callable[[Sequence[OpenFile], float], None] = lambda files, share: None,
    ) -> Iterator[Outcome]:
        """An outcome for each task. `progress` is told the files in hand and the share done."""
        window: list[OpenFile] = []
        characters = size = 0
        for item in self.read(tasks):
            if isinstance(item, OpenFile):
                window.append(item)
                characters += sum(len(block.text) for block in item.document.blocks)
                size += len(item.source.data)
            else:
                yield _copy(item) if isinstance(item, Task) else item
            if window and (characters >= self.engine.window or size >= _WINDOW_BYTES):
                yield from self._run_window(window, progress)
                window, characters, size = [], 0, 0
        if window:
            yield from self._run_window(window, progress)

    def _open(self, task: Task, source: Source, track_changes: bool) -> OpenFile:
        target = output_format(source, task.destination)
        lines = self.options.lines
        document = open_document(source, target, track_changes=track_changes, lines=lines)
        return OpenFile(task, source, target, document)

    def _simplify(self, files: Sequence[OpenFile], progress: Progress) -> list[BlockResults]:
        return self.engine.simplify([f.document.blocks for f in files], self.options, progress)

    def _run_window(
        self, files: list[OpenFile], progress: Callable[[Sequence[OpenFile], float], None]
    ) -> Iterator[Finished | Failed]:
        progress(files, 0.0)
        results = self.simplify(files, lambda share: progress(files, share))
        for file, blocks in zip(files, results, strict=True):
            try:
                yield self._finish(file, self.revise(file, consistent(blocks, self.options)))
            except FileError as error:
                yield _failed(file.task, error)

    def _finish(self, file: OpenFile, blocks: BlockResults) -> Finished:
        data, blocks = write_results(file.document, blocks)
        task, backup = file.task, None
        if task.destination and task.in_place:
            backup = self._in_place.replace(
                task.destination, file.source.data, data, is_done=self.is_done()
            )
        elif task.destination:
            # The result of a private file is private. That of a read-only one can still be edited.
            is_private = (
                task.path and task.path.is_file() and task.path.stat().st_mode & 0o277 == 0o200
            )
            write_file(task.destination, [data], like=task.path if is_private else None)
        return Finished(task, file.source, file.target, file.document, blocks, data, backup)


def _copy(task: Task) -> Copied | Failed:
    assert task.path and task.destination
    try:
        copy_file(task.path, task.destination)
    except FileError as error:
        return _failed(task, error)
    return Copied(task.name)


def _failed(task: Task, error: FileError | UsageError) -> Failed:
    if task.name not in str(error):
        error = type(error)(f"{task.name}: {error}")
    return Failed(task.name, error)
