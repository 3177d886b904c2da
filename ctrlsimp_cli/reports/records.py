"""What a run did to each file, in the shape that every report reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ctrlsimp_cli.documents.document import Document
from ctrlsimp_cli.edits import apply_edits
from ctrlsimp_cli.pipeline.grade import is_gradable, paragraph_grade
from ctrlsimp_cli.pipeline.options import Options
from ctrlsimp_cli.pipeline.results import SentenceResult, block_edits
from ctrlsimp_cli.pipeline.review import REJECTED, UNSEEN
from ctrlsimp_cli.readability import grade
from ctrlsimp_cli.words import added_sentences, words

MEETS_GRADE = "its paragraph already meets the grade"
ALL_REFUSED = "every proposed change was refused"
NONE_ACCEPTED = "no change was accepted in review"
NONE_PROPOSED = "no change was proposed"


@dataclass(frozen=True)
class Measures:
    words: int
    sentences: int
    grade: float


@dataclass(frozen=True)
class ParagraphRecord:
    number: int  # among the file's paragraphs of prose, from 1
    line: int | None  # None in a Word file
    source: str
    sentences: Sequence[SentenceResult]

    @property
    def place(self) -> str:
        return f"line {self.line}" if self.line else f"paragraph {self.number}"

    @cached_property
    def output(self) -> str:
        return apply_edits(self.source, block_edits(self.sentences))

    @cached_property
    def is_gradable(self) -> bool:
        return is_gradable(self.source)

    @cached_property
    def grade_before(self) -> float:
        return paragraph_grade(self.source)

    @cached_property
    def grade_after(self) -> float:
        return paragraph_grade(self.output)

    def misses(self, target: float | None) -> bool:
        return target is not None and self.is_gradable and self.grade_after > target

    def why_kept(self, sentence: SentenceResult, target: float | None) -> str | None:
        """Why one of its sentences was left alone, or None if it was changed."""
        if sentence.edits:
            return None
        if sentence.kept_because:
            return sentence.kept_because
        if target is not None and self.grade_before <= target:
            return MEETS_GRADE
        if any(change.refused_because in (REJECTED, UNSEEN) for change in sentence.changes):
            return NONE_ACCEPTED
        return ALL_REFUSED if sentence.changes else NONE_PROPOSED


@dataclass(frozen=True)
class FileRecord:
    path: str
    paragraphs: Sequence[ParagraphRecord]

    @classmethod
    def of(
        cls, path: str, document: Document, results: Sequence[Sequence[SentenceResult]]
    ) -> "FileRecord":
        """`results` are the sentences of each of the document's blocks."""
        lines = document.line_numbers()
        paragraphs = [
            ParagraphRecord(index + 1, lines[index] if lines else None, block.text, sentences)
            for index, (block, sentences) in enumerate(zip(document.blocks, results, strict=True))
        ]
        return cls(path, paragraphs)

    @cached_property
    def sentences(self) -> list[SentenceResult]:
        return [sentence for paragraph in self.paragraphs for sentence in paragraph.sentences]


@dataclass(frozen=True)
class Settings:
    """What a report says of how its files were simplified."""

    model: str
    device: str
    precision: str
    options: Options
    grade: float | None = None


@dataclass(frozen=True)
class RunRecord:
    settings: Settings
    files: Sequence[FileRecord]
    failures: Sequence[tuple[str, str]] = ()  # a path, and what went wrong


def measure(sentences: Sequence[SentenceResult]) -> tuple[Measures, Measures]:
    """Before and after."""
    old, new = [s.source for s in sentences], [s.output for s in sentences]
    added = sum(max(added_sentences(a, b), 0) for a, b in zip(old, new, strict=True))
    before, after = (
        Measures(sum(len(words(text)) for text in texts), count, round(grade(texts), 1))
        for texts, count in ((old, len(old)), (new, len(old) + added))
    )
    return before, after


def operations(sentence: SentenceResult) -> list[str]:
    done = {change.operation for change in sentence.changes if change.applied}
    if "delete" in done and added_sentences(sentence.source, sentence.output) > 0:
        done.add("split")
    return [name for name in ("split", "delete", "paraphrase") if name in done]
