"""The few lines that close a run."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from textwrap import shorten

from ctrlsimp_cli.pipeline.results import RIVAL, SentenceResult
from ctrlsimp_cli.readability import grade_of, sizes
from ctrlsimp_cli.reports.records import FileRecord, operations
from ctrlsimp_cli.words import count_kept

_MOST_LISTED = 10


class Tally:
    """Counts sentences as they pass, and keeps none."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._before: Counter[str] = Counter()
        self._after: Counter[str] = Counter()

    def add(self, sentences: Iterable[SentenceResult]) -> None:
        counts = self._counts
        for sentence in sentences:
            source, output = sentence.source, sentence.output
            before = sizes(source)
            self._before.update(before)
            self._after.update(before if output == source else sizes(output))
            counts["sentences"] += 1
            counts["kept"] += before["words"] if output == source else count_kept(source, output)
            if sentence.edits:
                counts["changed"] += 1
                counts.update(operations(sentence))
            else:
                counts["guarded"] += bool(sentence.changes)
            for change in sentence.changes:
                if change.operation == "paraphrase" and change.refused_because != RIVAL:
                    counts["made" if change.applied else "refused"] += 1

    def __str__(self) -> str:
        counts, total = self._counts, self._before["words"]
        if not counts["sentences"]:
            return "no prose found; nothing changed"
        structure = f"{counts['split']:,} split"
        if counts["delete"]:
            structure += f", {counts['delete']:,} shortened"
        alone = f"{counts['sentences'] - counts['changed']:,}"
        if counts["guarded"]:
            alone += f" (the guards refused every edit of {counts['guarded']:,})"
        return (
            f"sentences: {counts['changed']:,} of {counts['sentences']:,} changed, {structure}; "
            f"rewordings: {counts['made']:,} made, {counts['refused']:,} refused; "
            f"left alone: {alone}; words kept: {counts['kept'] / total if total else 1:.0%}; "
            f"grade: {grade_of(self._before):.1f} -> {grade_of(self._after):.1f}"
        )


def summary(sentences: Sequence[SentenceResult]) -> str:
    tally = Tally()
    tally.add(sentences)
    return str(tally)


def left_alone(sentences: Sequence[SentenceResult]) -> Iterator[str]:
    """A line for each sentence that could not be worked on, with its opening words to find it."""
    kept = [sentence for sentence in sentences if sentence.kept_because]
    for sentence in kept[:_MOST_LISTED]:
        opening = shorten(sentence.source[:200], 60, placeholder=" ...")
        yield f'kept "{opening}" whole: {sentence.kept_because}'
    if len(kept) > _MOST_LISTED:
        yield f"kept {len(kept) - _MOST_LISTED:,} more sentences whole"


def above_grade(file: FileRecord, target: float) -> Iterator[str]:
    for paragraph in file.paragraphs:
        if paragraph.misses(target):
            grades = f"{paragraph.grade_before:.1f} -> {paragraph.grade_after:.1f}"
            place = f"{file.path}:{paragraph.line or paragraph.number}"
            yield f"{place}: grade {grades}, still above {target:g}"


def refusals(sentences: Sequence[SentenceResult]) -> Iterator[str]:
    for sentence in sentences:
        source = sentence.source
        for change in sentence.changes:
            if not change.applied:
                edits = (f'"{e.span.of(source)}" -> "{e.new_text(source)}"' for e in change.edits)
                yield f"refused {' with '.join(edits)}: {change.refused_because}"
