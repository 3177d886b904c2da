"""What `ctrlsimp` does with its results: write, show, review, report or only check them."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from ctrlsimp_cli.batch.job import OpenFile
from ctrlsimp_cli.cli import gate, streams
from ctrlsimp_cli.cli.reporting import Reports
from ctrlsimp_cli.cli.run import Run
from ctrlsimp_cli.cli.settings import Settings
from ctrlsimp_cli.documents.formats import Format
from ctrlsimp_cli.errors import UsageError
from ctrlsimp_cli.pipeline.finishing import BlockResults
from ctrlsimp_cli.reports import records


@dataclass(frozen=True)
class Mode:
    output: str | None
    in_place: bool
    track_changes: bool
    diff: bool
    reports: Sequence[Path]
    review: bool
    check: bool
    update_baseline: bool

    def refuse_contradictions(self, settings: Settings, given_baseline: Path | None) -> None:
        writing = {
            "-o": self.output,
            "--in-place": self.in_place,
            "--track-changes": self.track_changes,
            "--diff": self.diff,
            "--report": self.reports,
            "--review": self.review,
        }
        given = [flag for flag, value in writing.items() if value]
        if self.check and given:
            raise UsageError(f"--check changes nothing, so it cannot go with {given[0]}. Drop one.")
        if self.check and settings.grade is None:
            raise UsageError("--check needs a grade to check against. Add, say, --grade 9.")
        if (given_baseline or self.update_baseline) and not self.check:
            raise UsageError("A baseline is only for --check. Add that, or leave the baseline out.")
        if self.update_baseline and not settings.baseline:
            raise UsageError("--update-baseline needs a file to write. Add --baseline FILE.")
        if self.diff and self.output:
            raise UsageError(
                "--diff writes no document, so it cannot go with -o. Redirect it with >."
            )
        if self.in_place and (self.diff or self.output):
            other = "--diff" if self.diff else "-o"
            raise UsageError(
                f"--in-place replaces the input, so it cannot go with {other}. Drop one."
            )

    def carry_out(
        self,
        paths: Sequence[str],
        settings: Settings,
        source_format: Format | None,
        *,
        quiet: bool,
        verbose: bool,
    ) -> int:
        """The exit code."""
        run = Run(
            paths,
            settings,
            source_format=source_format,
            output=self.output,
            in_place=self.in_place,
            writes=not (self.diff or self.check),
            track_changes=self.track_changes,
            quiet=quiet,
            verbose=verbose,
        )
        code = 0
        if self.check and settings.grade is not None:
            if self.update_baseline and settings.baseline:
                gate.accept(run.opened(), settings.grade, settings.baseline, quiet=quiet)
            else:
                code = gate.check(run.opened(), settings.grade, settings.baseline, quiet=quiet)
        elif run.can_stream and not (self.diff or self.reports or self.review):
            run.stream()
        else:
            self._simplify(run, settings)
        return run.close() or code

    def _simplify(self, run: Run, settings: Settings) -> None:
        reports = Reports(self.reports, run.plan.tasks, self.output)
        with ExitStack() as stack:
            if self.review:
                _start_review(run, stack)
            for file in run.finished():
                reports.add(file)
                if self.diff:
                    streams.print_diff(file)
                elif not file.task.destination:
                    streams.print_result(file)
        if self.reports:
            used = records.Settings(*run.job.engine.identity, settings.options, settings.grade)
            reports.write(used, run.failures)


def _start_review(run: Run, stack: ExitStack) -> None:
    from ctrlsimp_cli.cli.review import Reviewer
    from ctrlsimp_cli.cli.terminal import opened_terminal

    reviewer = Reviewer(stack.enter_context(opened_terminal()))

    def revise(file: OpenFile, blocks: BlockResults) -> BlockResults:
        with run.bar.paused():
            return reviewer.review(file.name, file.document, blocks)

    run.job.revise, run.job.is_done = revise, lambda: not reviewer.has_quit
