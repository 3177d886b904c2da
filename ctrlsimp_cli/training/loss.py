"""The paper's joint loss: generate the rewrite, and predict which words it copies.

To it we add unlikelihood (Welleck et al., 2020) against the first token of each bad edit.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from ctrlsimp_cli.training.examples import IGNORED, Batch, Example
from ctrlsimp_cli.training.network import ParaphraserNetwork

_COPY_WEIGHT = 0.5
_UNLIKELIHOOD_WEIGHT = 2.0
_FREQUENT_TOKENS = 8000
_SAMPLED_TOKENS = 4000


class VocabularySampler:
    """A softmax over a quarter of the vocabulary, which saves a CPU much of each step."""

    def __init__(self, examples: Sequence[Example], vocabulary_size: int) -> None:
        tokens = torch.tensor([token for example in examples for token in example.target])
        self._frequent = torch.zeros(vocabulary_size, dtype=torch.bool)
        counts = tokens.bincount(minlength=vocabulary_size)
        self._frequent[counts.argsort(descending=True, stable=True)[:_FREQUENT_TOKENS]] = True

    def sample(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Token ids in order, and the log of how many tokens each one stands for."""
        chosen = self._frequent.clone()
        for tokens in (batch.labels, batch.unlikely):
            chosen[tokens[tokens != IGNORED].cpu()] = True
        chosen[batch.source.cpu()] = True
        others = (~chosen).nonzero()[:, 0]
        sampled = others[torch.randperm(len(others))[:_SAMPLED_TOKENS]]
        chosen[sampled] = True
        weights = torch.zeros(len(chosen))
        weights[sampled] = math.log(len(others) / len(sampled))
        device = batch.source.device
        return chosen.nonzero()[:, 0].to(device), weights[chosen].to(device)


class Losses(NamedTuple):
    """Each is a mean over tokens."""

    generation: Tensor
    copy: Tensor
    unlikelihood: Tensor

    def total(self) -> Tensor:
        return self.generation + _COPY_WEIGHT * self.copy + _UNLIKELIHOOD_WEIGHT * self.unlikelihood


def losses(
    network: ParaphraserNetwork, batch: Batch, sampler: VocabularySampler | None = None
) -> Losses:
    states, copy_logits = network(batch.source, batch.controls, batch.decoder_input, batch.gate)
    real = batch.labels != IGNORED
    states, labels, unlikely = states[real], batch.labels[real], batch.unlikely[real]
    turnings = unlikely != IGNORED
    unlikely = unlikely[turnings]
    if sampler:
        ids, log_weights = sampler.sample(batch)
        logits = functional.linear(states, network.embeddings[ids]).float() + log_weights
        labels, unlikely = torch.searchsorted(ids, labels), torch.searchsorted(ids, unlikely)
    else:
        logits = functional.linear(states, network.embeddings).float()
    mistaken = logits[turnings].softmax(dim=1).gather(1, unlikely[:, None])
    labelled = batch.copied != IGNORED
    copy = functional.binary_cross_entropy_with_logits(
        copy_logits[labelled], batch.copied[labelled].float()
    )
    return Losses(
        functional.cross_entropy(logits, labels),
        copy if network.uses_copy_network else copy.detach(),
        -(1 - mistaken).clamp(min=1e-5).log().sum() / len(labels),
    )
