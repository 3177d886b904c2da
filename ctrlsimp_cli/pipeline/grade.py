"""Aim paragraphs at a Flesch-Kincaid grade, each with the lightest setting that reaches it."""

from collections.abc import Callable, Sequence

from ctrlsimp_cli.edits import Block, apply_edits
from ctrlsimp_cli.guards.language import is_foreign
from ctrlsimp_cli.pipeline.options import Options
from ctrlsimp_cli.pipeline.results import SentenceResult, block_edits
from ctrlsimp_cli.readability import grade
from ctrlsimp_cli.words import words

LADDER = ("light", "balanced", "max")
FEWEST_WORDS = 20  # below this, one word of four syllables adds two grades

# The sentences of the blocks with these indices, simplified with these options.
Attempt = Callable[[Options, Sequence[int]], Sequence[list[SentenceResult]]]


def paragraph_grade(text: str) -> float:
    """Rounded as it is shown, so that a paragraph said to have grade 8.0 meets grade 8."""
    return round(grade([text]), 1)


def is_gradable(text: str) -> bool:
    return len(words(text)) >= FEWEST_WORDS and not is_foreign(text)


def is_too_hard(text: str, target: float) -> bool:
    return paragraph_grade(text) > target and is_gradable(text)


def aim(
    blocks: Sequence[Block], target: float, ladder: Sequence[Options], attempt: Attempt
) -> list[list[SentenceResult]]:
    """The sentences of each block. One that no rung brings to `target` takes the nearest."""
    grades = [paragraph_grade(block.text) for block in blocks]
    easy = [index for index, found in enumerate(grades) if found <= target]
    unchanged = Options(split=False, paraphrase=False, lines=ladder[0].lines)
    best = dict(zip(easy, attempt(unchanged, easy), strict=True)) if easy else {}
    for options in ladder:
        if not (hard := [index for index, found in enumerate(grades) if found > target]):
            break
        for index, sentences in zip(hard, attempt(options, hard), strict=True):
            reached = paragraph_grade(apply_edits(blocks[index].text, block_edits(sentences)))
            if index not in best or reached < grades[index]:
                best[index], grades[index] = sentences, reached
    return [best[index] for index in range(len(blocks))]
