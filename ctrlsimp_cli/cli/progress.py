"""The progress bar of a job: files, words a second and time left."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich.progress import BarColumn, Progress, TextColumn

from ctrlsimp_cli.batch.job import OpenFile
from ctrlsimp_cli.batch.plan import Task
from ctrlsimp_cli.cli.console import stderr


class Bar:
    """Shows only on a terminal, from the first `advance` after each pause."""

    def __init__(self, tasks: Sequence[Task], *, hidden: bool) -> None:
        self._is_hidden = hidden or not stderr.is_terminal
        self._sizes = {} if self._is_hidden else {t.name: t.size for t in tasks if t.is_prose}
        self._count, self._total = len(self._sizes), sum(self._sizes.values()) or 1
        self._window: Sequence[OpenFile] = ()
        self._words = self._window_words = self._window_bytes = 0
        self._left = self._total  # bytes, with those of the window
        self._started = time.perf_counter()
        self._display: Progress | None = None

    def advance(self, window: Sequence[OpenFile], share: float) -> None:
        if self._is_hidden:
            return
        if window is not self._window:
            self._window, self._words = window, self._words + self._window_words
            self._window_words = sum(
                b.text.count(" ") + 1 for f in window for b in f.document.blocks
            )
            self._window_bytes = sum(self._sizes.get(file.name, 0) for file in window)
            self._left = sum(self._sizes.values())
        done = 1 - (self._left - share * self._window_bytes) / self._total if self._left else share
        seconds = time.perf_counter() - self._started
        parts = [f"{self._count - len(self._sizes):,}/{self._count:,} files"] * (self._count > 1)
        if words := self._words + share * self._window_words:
            parts.append(f"{words / seconds:,.0f} words/s")
            if done > 0:
                minutes, rest = divmod(round(seconds * (1 - done) / done), 60)
                parts.append(f"{minutes}:{rest:02} left")
        display = self._shown()
        display.update(display.task_ids[0], completed=done, description=", ".join(parts))

    def finish(self, name: str) -> None:
        self._sizes.pop(name, None)

    def hide(self) -> None:
        if self._display:
            self._display.stop()
            self._display = None

    @contextmanager
    def paused(self) -> Iterator[None]:
        """While something else has the terminal. The time does not count against the speed."""
        self.hide()
        paused = time.perf_counter()
        try:
            yield
        finally:
            self._started += time.perf_counter() - paused

    def _shown(self) -> Progress:
        if not self._display:
            columns = (TextColumn("Simplifying"), BarColumn(24), TextColumn("{task.description}"))
            self._display = Progress(
                *columns, console=stderr, transient=True, redirect_stdout=False
            )
            self._display.add_task("", total=1)
            self._display.start()
        return self._display
