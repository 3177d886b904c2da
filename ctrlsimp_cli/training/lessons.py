"""Turn pairs and judged edits into lessons, some of which teach the model to leave words alone."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from ctrlsimp_cli.edits import Edit, Span, apply_edits, collide
from ctrlsimp_cli.paraphrasing.controls import Controls
from ctrlsimp_cli.training.pairs import Corpus, Judged, Pair
from ctrlsimp_cli.words import WORD, added_sentences, copy_ratio, length_ratio

_GATED_SHARE = 0.15  # of the lessons, where the gate is set on a run of words
_MADE_UP_SHARE = 0.15  # of the lessons with a long word to replace, where it becomes a non-word
_LONG_WORD = re.compile(r"[a-z]{9,}")
_NEIGHBOURS = 2  # words on either side that the gate may take in

T = TypeVar("T")


@dataclass(frozen=True)
class Lesson:
    source: str
    rewrite: str
    controls: Controls
    keep: Span | None = None  # where the gate is set
    mistakes: tuple[str, ...] = ()  # the rewrite, each time with one bad edit in it


def divide_lessons(
    corpus: Corpus, most_aside: int, rng: random.Random
) -> tuple[list[Lesson], list[Lesson]]:
    """Those to train on, and those that choose the checkpoint.

    A dev file has only pairs, so some judged sentences are set aside even where there is one.
    """
    pairs, dev = (
        (corpus.pairs, corpus.dev) if corpus.dev else _divide(corpus.pairs, most_aside, rng)
    )
    judged, judged_aside = _divide(corpus.judged, most_aside, rng)
    unseen = {pair.rewrite for pair in dev}
    pairs = [*pairs, *(pair for pair in corpus.augmented if pair.rewrite not in unseen)]
    return make_lessons(pairs, judged, rng), make_lessons(dev, judged_aside, rng)


def make_lessons(
    pairs: Sequence[Pair], judged: Sequence[Judged], rng: random.Random
) -> list[Lesson]:
    long_words = [edit.span.of(one.source) for one in judged for edit in _of_long_words(one)]
    lessons = [_from_pair(pair, rng) for pair in pairs]
    for one in judged:
        if (edits := _of_long_words(one)) and rng.random() < _MADE_UP_SHARE:
            one = _with_unknown_term(one, rng.choice(edits), rng.choice(long_words))
        lessons.append(_from_judged(one, rng))
    return lessons


def _divide(items: Sequence[T], most: int, rng: random.Random) -> tuple[list[T], list[T]]:
    shuffled, cut = rng.sample(items, len(items)), min(most, len(items) // 10)
    return shuffled[cut:], shuffled[:cut]


def _from_pair(pair: Pair, rng: random.Random) -> Lesson:
    source, rewrite = pair
    added = max(added_sentences(source, rewrite), 0)
    controls = Controls(copy_ratio(source, rewrite), length_ratio(source, rewrite), added)
    keep = None
    if rng.random() < _GATED_SHARE:
        point = rng.randrange(len(source))
        run = _run_around(source, Span(point, point + 1), rng)
        keep = run if run.of(source) in rewrite else None
    return Lesson(source, rewrite, controls, keep)


def _from_judged(judged: Judged, rng: random.Random) -> Lesson:
    """The copy control counts the bad edits as made: asked for that much, make only the good."""
    source, good, bad, keep = judged.source, judged.good, judged.bad, None
    if good and rng.random() < _GATED_SHARE:
        keep = _run_around(source, rng.choice(good).span, rng)
        bad += tuple(edit for edit in good if edit.span.overlaps(keep))
        good = tuple(edit for edit in good if not edit.span.overlaps(keep))
    rewrite = apply_edits(source, good)
    asked = apply_edits(source, _without_collisions([*good, *bad]))
    controls = Controls(copy_ratio(source, asked), length_ratio(source, rewrite), 0, local=True)
    mistakes = (apply_edits(source, _without_collisions([edit, *good])) for edit in bad)
    return Lesson(source, rewrite, controls, keep, tuple(mistakes))


def _of_long_words(judged: Judged) -> list[Edit]:
    return [edit for edit in judged.good if _LONG_WORD.fullmatch(edit.span.of(judged.source))]


def _with_unknown_term(judged: Judged, edit: Edit, other: str) -> Judged:
    """Respell the edit's word as one that nobody knows, of the same length, and leave it be."""
    word = edit.span.of(judged.source)
    term = word[0] + other[2:6] + word[5:]
    if term == word:
        return judged
    source = apply_edits(judged.source, [Edit(edit.span, (term,))])
    return replace(judged, source=source, good=tuple(e for e in judged.good if e != edit))


def _run_around(source: str, span: Span, rng: random.Random) -> Span:
    starts = [m.start() for m in WORD.finditer(source) if m.start() <= span.start]
    ends = [m.end() for m in WORD.finditer(source) if m.end() >= span.end]
    reach = rng.randint(1, 1 + _NEIGHBOURS)
    return Span(rng.choice(starts[-reach:] or [0]), rng.choice(ends[:reach] or [len(source)]))


def _without_collisions(edits: Sequence[Edit]) -> Iterator[Edit]:
    taken: list[Edit] = []
    for edit in edits:
        if not any(collide(edit, other) for other in taken):
            taken.append(edit)
            yield edit
