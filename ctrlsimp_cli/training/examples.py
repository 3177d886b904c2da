"""Turn lessons into the paraphraser's examples and batches."""

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import TypeVar

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor

from ctrlsimp_cli.paraphrasing.controls import Controls
from ctrlsimp_cli.runtime.tokens import END, MAX_TOKENS, pad_rows, tokens_within
from ctrlsimp_cli.training.lessons import Lesson
from ctrlsimp_cli.words import WORD_OR_MARK

T = TypeVar("T")

IGNORED = -100  # torch's label for "no loss here"

_BATCHES_PER_POOL = 50


@dataclass(frozen=True)
class Example:
    source: list[int]  # <s> ... </s>
    target: list[int]  # ... </s>
    copied: list[int]  # one label for each source token after <s>
    controls: Controls
    gate: list[bool]  # the source tokens that must stay
    unlikely: list[int]  # for each target token, the one with which a mistake begins there


@dataclass(frozen=True)
class Batch:
    source: Tensor
    controls: Tensor
    decoder_input: Tensor
    labels: Tensor
    copied: Tensor
    gate: Tensor
    unlikely: Tensor


def make_examples(lessons: Sequence[Lesson], tokenizer: Tokenizer) -> list[Example]:
    """One example for each lesson that fits the model."""
    examples = []
    for lesson in lessons:
        source, target = tokenizer.encode(lesson.source), tokenizer.encode(lesson.rewrite).ids[1:]
        if max(len(source.ids), len(target)) > MAX_TOKENS:
            continue
        kept = copied_characters(lesson.source, lesson.rewrite)
        copied = [int(kept[end - 1]) for _, end in source.offsets[1:-1]] + [IGNORED]
        gate = tokens_within(source, [lesson.keep] if lesson.keep else [])
        unlikely = _turnings(target, [tokenizer.encode(text).ids[1:] for text in lesson.mistakes])
        examples.append(Example(source.ids, target, copied, lesson.controls, gate, unlikely))
    return examples


def _turnings(target: list[int], mistakes: Sequence[list[int]]) -> list[int]:
    turnings = [IGNORED] * len(target)
    for mistake in mistakes:
        for place, (right, wrong) in enumerate(zip(target, mistake, strict=False)):
            if right != wrong:
                turnings[place] = wrong
                break
    return turnings


def copied_characters(source: str, target: str) -> list[bool]:
    """Whether each character's word reappears in the target.

    Of a repeated word, the occurrences that line up with the target are the copied ones.
    """
    matches = list(WORD_OR_MARK.finditer(source))
    old = [match[0].lower() for match in matches]
    new = WORD_OR_MARK.findall(target.lower())
    blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
    aligned = {block.a + step for block in blocks for step in range(block.size)}
    unclaimed = Counter(new) - Counter(old[index] for index in aligned)

    kept = [False] * len(source)
    for index, match in enumerate(matches):
        if index not in aligned:
            if not unclaimed[old[index]]:
                continue
            unclaimed[old[index]] -= 1
        kept[match.start() : match.end()] = [True] * len(match[0])
    return kept


def plan_batches(
    examples: Sequence[Example], size: int, epochs: int, rng: random.Random
) -> list[list[Example]]:
    return like_lengths(examples, lambda e: len(e.source) + len(e.target), size, epochs, rng)


def like_lengths(
    items: Sequence[T], length: Callable[[T], int], size: int, epochs: int, rng: random.Random
) -> list[list[T]]:
    """Every batch of a run, in order. Batches hold similar lengths, so little is padding."""
    plan: list[list[T]] = []
    for _ in range(epochs):
        shuffled = rng.sample(items, len(items))
        batches = []
        for start in range(0, len(shuffled), size * _BATCHES_PER_POOL):
            pool = sorted(shuffled[start : start + size * _BATCHES_PER_POOL], key=length)
            batches += [pool[first : first + size] for first in range(0, len(pool), size)]
        plan += rng.sample(batches, len(batches))
    return plan


def hide_controls(controls: Controls, rng: random.Random) -> Controls:
    """Hide each control now and then, which teaches the model what to do on "auto"."""
    hide_copy, hide_length, hide_count = (0.6, 0.8, 0.0) if controls.local else (0.2, 0.5, 0.2)
    return replace(
        controls,
        copy=None if rng.random() < hide_copy else controls.copy,
        length=None if rng.random() < hide_length else controls.length,
        added_sentences=None if rng.random() < hide_count else controls.added_sentences,
    )


def collate(examples: Sequence[Example], device: str, rng: random.Random | None = None) -> Batch:
    """Pad examples into tensors. With `rng`, controls are hidden at random."""
    controls = [hide_controls(e.controls, rng) if rng else e.controls for e in examples]
    arrays = (
        pad_rows([e.source for e in examples]),
        np.stack([control.encode() for control in controls]),
        pad_rows([[END, *e.target[:-1]] for e in examples]),
        pad_rows([e.target for e in examples], IGNORED),
        pad_rows([e.copied for e in examples], IGNORED),
        pad_rows([e.gate for e in examples], 0).astype(np.float32),
        pad_rows([e.unlikely for e in examples], IGNORED),
    )
    return Batch(*(torch.from_numpy(array).to(device) for array in arrays))
