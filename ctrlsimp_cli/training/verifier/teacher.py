"""A large model that reads one edit at a time. It is too slow to ship, so it labels instead."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from transformers import RobertaModel

from ctrlsimp_cli.guards.reading import differences
from ctrlsimp_cli.runtime.tokens import PAD, pad_rows
from ctrlsimp_cli.training.verifier.cases import Encoded
from ctrlsimp_cli.training.verifier.loop import DEVICE, Progress, autocast, batches, fit

# RoBERTa has BART's vocabulary. An edit reads as " [ old words | new words ]".
_OPEN, _BAR, _CLOSE = 646, 1721, 27779
_UNCHANGED, _OLD, _NEW = range(3)
_BATCH_SIZE = 128
_LEARNING_RATE = 2.5e-5
_MOST_CHOICES = 220_000  # cases without a verdict, which come first


class Teacher(nn.Module):
    def __init__(self, model: str | Path) -> None:
        super().__init__()
        self.roberta = RobertaModel.from_pretrained(model, add_pooling_layer=False)
        width = self.roberta.config.hidden_size
        self.sides = nn.Parameter(torch.zeros(3, width))
        self.head = nn.Linear(2 * width, 6)

    def forward(self, tokens: Tensor, sides: Tensor) -> Tensor:
        """[N, T] twice, to logits [N, 2, 3]."""
        inputs = self.roberta.embeddings.word_embeddings(tokens)
        inputs = inputs + nn.functional.embedding(sides, self.sides)
        states = self.roberta(inputs_embeds=inputs, attention_mask=tokens != PAD).last_hidden_state
        masks = torch.stack([sides == _OLD, sides == _NEW], 1).to(states.dtype)
        pooled = masks / masks.sum(-1, keepdim=True) @ states
        logits: Tensor = self.head(pooled.flatten(1))
        return logits.view(-1, 2, 3)


def teach(model: str | Path, data: Encoded, seed: int, progress: Progress) -> NDArray[np.float32]:
    """Learn from the cases that have labels, and give every case its chances [N, 2, 3]."""
    rng = random.Random(seed)
    torch.manual_seed(seed)
    marked = list(map(_marked, data.sources, data.versions))
    lengths = [len(tokens) for tokens, _ in marked]
    teacher = Teacher(model).to(DEVICE).train()

    def run(batch: list[int]) -> tuple[Tensor, Tensor]:
        tokens = pad_rows([marked[index][0] for index in batch])
        sides = pad_rows([marked[index][1] for index in batch], _UNCHANGED)
        arrays = (torch.from_numpy(array) for array in (tokens, sides, data.labels[batch]))
        *inputs, labels = (tensor.to(DEVICE, non_blocking=True) for tensor in arrays)
        return teacher(*inputs), labels

    known = data.labels.sum(axis=2) > 0
    judged = np.flatnonzero(known[:, 0]).tolist()
    chosen = np.flatnonzero(known[:, 1] & ~known[:, 0]).tolist()
    chosen = rng.sample(chosen, min(len(chosen), _MOST_CHOICES))
    cut = len(chosen) * 3 // 4
    plan = batches([*chosen[:cut], *judged], lengths, _BATCH_SIZE, rng)
    plan += batches([*chosen[cut:], *judged], lengths, _BATCH_SIZE, rng)
    groups = [
        {"params": list(teacher.roberta.parameters()), "lr": _LEARNING_RATE},
        {"params": [teacher.sides, *teacher.head.parameters()], "lr": 10 * _LEARNING_RATE},
    ]
    fit(groups, plan, run, lambda share: progress(0.7 * share))

    teacher.eval()
    chances = torch.zeros(data.labels.shape, device=DEVICE)
    plan = batches(range(len(marked)), lengths, 4 * _BATCH_SIZE, rng)
    with torch.no_grad(), autocast():
        for done, batch in enumerate(plan, 1):
            chances[batch] = run(batch)[0].float().softmax(-1)
            progress(0.7 + 0.3 * done / len(plan))
    return chances.cpu().numpy()


def _marked(source: Sequence[int], edited: Sequence[int]) -> tuple[list[int], list[int]]:
    tokens: list[int] = []
    sides: list[int] = []
    position = 0
    for old, new in differences(source, edited):
        for side, part in (
            (_UNCHANGED, source[position : old.start]),
            (_OLD, [_OPEN, *source[old.start : old.stop]]),
            (_NEW, [_BAR, *edited[new.start : new.stop], _CLOSE]),
        ):
            tokens += part
            sides += [side] * len(part)
        position = old.stop
    return [*tokens, *source[position:]], sides + [_UNCHANGED] * (len(source) - position)
