"""One run of `ctrlsimp`: it drives the job, and owns the messages, the counts and the exit code."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from ctrlsimp_cli.batch.aiming import simplify_to_grade
from ctrlsimp_cli.batch.engine import Engine
from ctrlsimp_cli.batch.job import Copied, Finished, Job, OpenFile
from ctrlsimp_cli.batch.lines import simplify_lines
from ctrlsimp_cli.batch.plan import STANDARD_INPUT, Plan, Task, is_single, plan_files
from ctrlsimp_cli.batch.walk import Failed, Skipped
from ctrlsimp_cli.cli import console, streams
from ctrlsimp_cli.cli.progress import Bar
from ctrlsimp_cli.cli.settings import Settings
from ctrlsimp_cli.documents.formats import Format
from ctrlsimp_cli.documents.text_file import TextFile, write_file
from ctrlsimp_cli.errors import UsageError
from ctrlsimp_cli.pipeline.results import SentenceResult
from ctrlsimp_cli.reports.records import FileRecord
from ctrlsimp_cli.reports.summary import Tally, above_grade, left_alone, refusals, summary

_MOST_STREAM_NOTES = 10


class Run:
    """Without `writes`, no file has a destination, and a folder needs none."""

    def __init__(
        self,
        paths: Sequence[str],
        settings: Settings,
        *,
        source_format: Format | None,
        output: str | None,
        in_place: bool,
        writes: bool,
        track_changes: bool,
        quiet: bool,
        verbose: bool,
    ) -> None:
        self._settings, self._source_format, self._output = settings, source_format, output
        self._writes, self._quiet, self._verbose = writes, quiet, verbose
        self._is_piped = list(paths) in ([], ["-"])
        self.plan = self._planned(paths, in_place)
        self.bar = Bar(self.plan.tasks, hidden=quiet)
        engine = Engine(
            settings.setup, cache=settings.cache, ray=settings.ray, loading=self._loading
        )
        self.job = Job(
            engine, settings.options, source_format=source_format, track_changes=track_changes
        )
        if settings.grade is not None:
            self.job.simplify = partial(simplify_to_grade, engine, settings.grade, settings.ladder)
        self.failures: list[tuple[str, str]] = []
        self._tally = Tally()
        self._files: Counter[str] = Counter()
        self._started = time.perf_counter()
        for warning in settings.warnings:
            console.say(f"ctrlsimp: {warning}")

    @property
    def can_stream(self) -> bool:
        is_word = (self._output or "").lower().endswith(".docx")
        needs_all = is_word or self.job.track_changes or self._settings.grade is not None
        return self._is_piped and self.job.options.lines and not needs_all

    def opened(self) -> Iterator[OpenFile]:
        """Each file that can be read, with no model loaded."""
        for item in self.job.read(self._tasks()):
            if isinstance(item, OpenFile):
                self._files["checked"] += 1
                yield item
            elif not isinstance(item, Task):
                self._count(item)

    def finished(self) -> Iterator[Finished]:
        """Each file once it is done, with the bar hidden if it is the caller's to show."""
        try:
            for outcome in self.job.run(self._tasks(), self.bar.advance):
                self.bar.finish(outcome.name)
                if not isinstance(outcome, Finished):
                    self._count(outcome)
                    continue
                if not outcome.task.destination:
                    self.bar.hide()
                yield outcome
                self._note(outcome)
        finally:
            self.bar.hide()

    def stream(self) -> None:
        """Answer the lines of standard input as they come."""
        destination = streams.destination(self._output, None)
        engine, options = self.job.engine, self.job.options
        engine.load(options)  # so that the first line typed is answered at once

        def stretches() -> Iterator[tuple[str, TextFile]]:
            listed = 0
            lines = simplify_lines(streams.read_arrived, engine, options, self._source_format)
            for text, source, sentences in lines:
                yield text, source
                self._files["simplified"] = 1
                listed += self._list(STANDARD_INPUT, sentences, listed < _MOST_STREAM_NOTES)

        if destination:
            write_file(destination, (source.encode(text) for text, source in stretches()))
        elif not all(streams.print_text(text, source) for text, source in stretches()):
            self._quiet = True  # `| head` has seen enough

    def close(self) -> int:
        """Say how it went, and give the exit code."""
        engine, files = self.job.engine, self._files
        for notice in (*engine.notices, *self.job.notices):
            console.say(f"ctrlsimp: {notice}")
        name = f"{self.plan.tasks[0].name}: " if self.plan.is_single and self.plan.tasks else ""
        if self._verbose and self._settings.path:
            console.say(f"{name}settings from {self._settings.path}")
        if self._verbose and files["simplified"]:
            console.say(f"{name}{engine.identity}; sentences from the cache: {engine.reused:,}")
        if not self.plan.is_single and not any(task.is_prose for task in self.plan.tasks):
            console.say("ctrlsimp: found no text, Markdown, HTML or Word file to simplify.")
        if not self._quiet and not self.plan.is_single and files.total():
            kinds = ("simplified", "checked", "copied", "skipped", "failed")
            console.say("files: " + ", ".join(f"{files[k]:,} {k}" for k in kinds if files[k]))
        if not self._quiet and files["simplified"]:
            console.say(f"{name}{self._tally}; {time.perf_counter() - self._started:.1f} s")
        return console.EXIT_FAILED if files["failed"] else 0

    def _planned(self, paths: Sequence[str], in_place: bool) -> Plan:
        if self._is_piped:
            if in_place:
                raise UsageError("--in-place needs a file or a folder, not standard input.")
            return Plan([Task(None)], is_single=True)
        first = Path(paths[0])
        # A hook may name a file that is excluded, and a check then passes it over.
        is_wanted = self._writes or not self._settings.excludes.match(first, first.parent)
        if is_single(paths) and is_wanted and not in_place:
            return Plan([Task(first)], is_single=True)
        if self._writes and not in_place and self._output in (None, "-"):
            what = (
                f"{paths[0]}: this is a folder." if len(paths) == 1 else "These are several files."
            )
            raise UsageError(f"{what} Add -o FOLDER, --in-place, --diff or --check.")
        output = Path(self._output) if self._output else None
        excludes, has_format = self._settings.excludes, self._source_format is not None
        return plan_files(paths, excludes, output=output, in_place=in_place, has_format=has_format)

    def _tasks(self) -> Iterable[Task | OpenFile]:
        for outcome in self.plan.passed_over:
            self._count(outcome)
        tasks = self.plan.tasks
        if not self.plan.is_single or not tasks or tasks[0].in_place:
            return tasks
        # Where one file goes hangs on its format, which may only show in its content.
        path = tasks[0].path
        source = streams.read_source(path, self._source_format)
        is_docx = source.format == "docx"
        destination = (
            streams.destination(self._output, path, is_docx=is_docx) if self._writes else None
        )
        return [self.job.open(Task(path, destination), source)]

    def _count(self, outcome: Copied | Skipped | Failed) -> None:
        if isinstance(outcome, Failed):
            if self.plan.is_single:
                raise outcome.error
            console.say(f"ctrlsimp: {outcome.error}")
            self.failures.append((outcome.name, str(outcome.error)))
        elif isinstance(outcome, Skipped) and (
            self._verbose or not (outcome.expected or self._quiet)
        ):
            console.say(f"{outcome.name}: skipped: {outcome.reason}")
        self._files[type(outcome).__name__.lower()] += 1

    def _note(self, file: Finished) -> None:
        self._files["simplified"] += 1
        sentences, task = file.sentences, file.task
        self._list(file.name, sentences)
        if self._settings.grade is not None and not self._quiet:
            record = FileRecord.of(file.name, file.document, file.blocks)
            for note in above_grade(record, self._settings.grade):
                console.say(note)
        if not sentences and (self._quiet or not self.plan.is_single):
            console.say(f"{file.name}: {summary(())}")  # a warning: it came back as it was
        if self._verbose or (self.plan.is_single and not self._quiet):
            if file.backup:
                console.say(f"{file.name}: the original is in {file.backup}")
            elif task.destination and not task.in_place and (self._verbose or not self._output):
                console.say(f"{file.name}: wrote {task.destination}")

    def _list(self, name: str, sentences: Sequence[SentenceResult], kept: bool = True) -> int:
        """Count the sentences and list those of note. Gives how many it listed as left whole."""
        if not self._quiet:
            self._tally.add(sentences)
        whole = list(left_alone(sentences)) if kept or self._verbose else []
        for note in [*(refusals(sentences) if self._verbose else ()), *whole]:
            console.say(f"{name}: {note}")
        return len(whole)

    @contextmanager
    def _loading(self) -> Iterator[None]:
        with self.bar.paused():
            console.prepare_models(quiet=self._quiet)
            yield
