"""The few lines that close a run."""

from collections.abc import Iterator, Sequence
from textwrap import shorten

from ctrlsimp_cli.pipeline.results import SentenceResult
from ctrlsimp_cli.words import count_kept, words

_MOST_LISTED = 10


def summary(sentences: Sequence[SentenceResult]) -> str:
    if not sentences:
        return "no prose found; nothing changed"
    changes = [change for sentence in sentences for change in sentence.changes]
    splits = sum(change.operation == "split" for change in changes)
    refused = sum(not change.applied for change in changes)
    kept = sum(count_kept(sentence.source, sentence.output) for sentence in sentences)
    total = sum(len(words(sentence.source)) for sentence in sentences)
    return (
        f"sentences: {sum(bool(s.edits) for s in sentences):,} of {len(sentences):,} changed, "
        f"{splits:,} split; rewordings: {len(changes) - splits - refused:,} made, {refused:,} "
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
