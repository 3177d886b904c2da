"""The paper's joint loss: generate the rewrite, and predict which words it copies."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from ctrlsimp_cli.training.examples import IGNORED, Batch, Example
from ctrlsimp_cli.training.network import ParaphraserNetwork

COPY_LOSS_WEIGHT = 0.5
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
        chosen[batch.labels[batch.labels != IGNORED].cpu()] = True
        chosen[batch.source.cpu()] = True
        others = (~chosen).nonzero()[:, 0]
        sampled = others[torch.randperm(len(others))[:_SAMPLED_TOKENS]]
        chosen[sampled] = True
        weights = torch.zeros(len(chosen))
        weights[sampled] = math.log(len(others) / len(sampled))
        device = batch.source.device
        return chosen.nonzero()[:, 0].to(device), weights[chosen].to(device)


def losses(
    network: ParaphraserNetwork, batch: Batch, sampler: VocabularySampler | None = None
) -> tuple[Tensor, Tensor]:
    """The generation loss and the copy loss, each a mean over tokens."""
    states, copy_logits = network(batch.source, batch.controls, batch.decoder_input)
    real = batch.labels != IGNORED
    states, labels = states[real], batch.labels[real]
    if sampler:
        ids, log_weights = sampler.sample(batch)
        logits = functional.linear(states, network.embeddings[ids]).float() + log_weights
        labels = torch.searchsorted(ids, labels)
    else:
        logits = functional.linear(states, network.embeddings).float()
    labelled = batch.copied != IGNORED
    return functional.cross_entropy(logits, labels), functional.binary_cross_entropy_with_logits(
        copy_logits[labelled], batch.copied[labelled].float()
    )
