"""The training loop that the teacher and the reader share."""

import random
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import torch
from torch import Tensor

from ctrlsimp_cli.training.paraphraser import has_fast_bfloat16

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"

Progress = Callable[[float], None]

_WARM_SHARE = 0.05
_BATCHES_PER_POOL = 50
_CHOICE_WEIGHT = 0.5


def autocast() -> torch.autocast:
    return torch.autocast(DEVICE, torch.bfloat16, enabled=has_fast_bfloat16(DEVICE))


def batches(
    items: Iterable[int], lengths: Sequence[int], size: int, rng: random.Random
) -> list[list[int]]:
    """In random order, each of like lengths."""
    order = list(items)
    rng.shuffle(order)
    found = []
    for start in range(0, len(order), size * _BATCHES_PER_POOL):
        pool = sorted(order[start : start + size * _BATCHES_PER_POOL], key=lengths.__getitem__)
        found += [pool[first : first + size] for first in range(0, len(pool), size)]
    return rng.sample(found, len(found))


def fit(
    groups: list[dict[str, Any]],
    plan: Sequence[list[int]],
    run: Callable[[list[int]], tuple[Tensor, Tensor]],
    progress: Progress,
) -> None:
    """`run` gives a batch's logits and labels, both [N, 2, 3]. Each group has its own rate."""
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    warm = _WARM_SHARE * len(plan)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / warm, 1) * (1 - step / len(plan))
    )
    parameters = [parameter for group in groups for parameter in group["params"]]
    for step, batch in enumerate(plan, 1):
        with autocast():
            logits, labels = run(batch)
        verdict, choice = -(logits.float().log_softmax(-1) * labels).sum(-1).mean(0)
        (verdict + _CHOICE_WEIGHT * choice).backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        progress(step / len(plan))
