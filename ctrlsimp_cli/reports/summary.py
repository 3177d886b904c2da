"""The few lines that close a run."""

from collections.abc import Iterator, Sequence
from textwrap import shorten

from ctrlsimp_cli.pipeline.results import SentenceResult
from ctrlsimp_cli.words import added_sentences, count_kept, words

_MOST_LISTED = 10


def summary(sentences: Sequence[SentenceResult]) -> str:
    if not sentences:
        return "no prose found; nothing changed"
    changes = [change for sentence in sentences for change in sentence.changes]
    rewordings = [change.applied for change in changes if change.operation == "paraphrase"]
    structure = f"{sum(map(_was_split, sentences)):,} split"
    if shortened := sum(_underwent(sentence, "delete") for sentence in sentences):
        structure += f", {shortened:,} shortened"
    kept = sum(count_kept(sentence.source, sentence.output) for sentence in sentences)
    total = sum(len(words(sentence.source)) for sentence in sentences)
    return (
        f"sentences: {sum(bool(s.edits) for s in sentences):,} of {len(sentences):,} changed, "
        f"{structure}; rewordings: {sum(rewordings):,} made, {rewordings.count(False):,} "
        f"refused; words kept: {kept / total if total else 1:.0%}"
    )


def left_alone(sentences: Sequence[SentenceResult]) -> Iterator[str]:
    """A line for each sentence that could not be worked on, with its opening words to find it."""
    kept = [sentence for sentence in sentences if sentence.kept_because]
    for sentence in kept[:_MOST_LISTED]:
        opening = shorten(sentence.source[:200], 60, placeholder=" ...")
        yield f'kept "{opening}" whole: {sentence.kept_because}'
    if len(kept) > _MOST_LISTED:
        yield f"kept {len(kept) - _MOST_LISTED:,} more sentences whole"


def refusals(sentences: Sequence[SentenceResult]) -> Iterator[str]:
    for sentence in sentences:
        source = sentence.source
        for change in sentence.changes:
            if not change.applied:
                edits = (f'"{e.span.of(source)}" -> "{e.new_text(source)}"' for e in change.edits)
                yield f"refused {' with '.join(edits)}: {change.refused_because}"


def _underwent(sentence: SentenceResult, operation: str) -> bool:
    return any(change.applied and change.operation == operation for change in sentence.changes)


def _was_split(sentence: SentenceResult) -> bool:
    if _underwent(sentence, "delete") and added_sentences(sentence.source, sentence.output) > 0:
        return True
    return _underwent(sentence, "split")
