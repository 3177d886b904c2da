"""Train the candidate ranker (section 2.2 of the paper) and write it as an ONNX graph."""

import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from spacy.language import Language
from torch import Tensor, nn

from ctrlsimp_cli.ranking.features import feature_rows
from ctrlsimp_cli.splitting.candidates import RULES
from ctrlsimp_cli.training.bertscore import BertScorer
from ctrlsimp_cli.training.candidates import with_candidates
from ctrlsimp_cli.training.graph_builder import GraphBuilder
from ctrlsimp_cli.words import added_sentences, length_ratio, words

# The paper's settings.
_LENGTH_PENALTY = 1.0
_WIDTH = 100
_DROPOUT = 0.2
_LEARNING_RATE = 0.01
_EPOCHS = 10
_SAMPLED_CANDIDATES = 10

# BERTScore hardly sees a split, and a split that drops an "and" loses on length.
_SENTENCE_PENALTY = 0.1
_BATCH_SENTENCES = 64
_LONG_SENTENCE = 20  # words
_MOST_PAIRS = 8000  # BERTScore is most of the training time


@dataclass(frozen=True)
class Choice:
    """One sentence's candidates."""

    features: Tensor  # [candidates, features]
    gold: Tensor  # [candidates]


def find_choices(
    pairs: Sequence[tuple[str, str]], parser: Language, progress: Callable[[float], None]
) -> list[Choice]:
    """Score each candidate against the rewrite: BERTScore, less a penalty for another shape."""
    pairs = [pair for pair in pairs if _shows_a_choice(*pair)]
    pairs = random.Random(0).sample(pairs, min(len(pairs), _MOST_PAIRS))
    scorer, choices = BertScorer(), []
    for (source, target), candidates in with_candidates(pairs, parser, progress):
        if len(candidates) > 1:
            texts = [candidate.draft.text for candidate in candidates]
            gold = [
                score * _penalty(source, text, target)
                for text, score in zip(texts, scorer.f1(texts, target), strict=True)
            ]
            rows = feature_rows(candidates, list(RULES))
            choices.append(Choice(torch.from_numpy(rows), torch.tensor(gold)))
    return choices


def _shows_a_choice(source: str, target: str) -> bool:
    """A long sentence that is neither split nor shortened says little.

    Its writer may have been asked only to reword it. Trained on those too, the ranker leaves many
    long sentences whole.
    """
    is_restructured = added_sentences(source, target) > 0 or length_ratio(source, target) < 0.7
    return is_restructured or len(words(source)) < _LONG_SENTENCE


def _penalty(source: str, candidate: str, target: str) -> float:
    length_gap = abs(length_ratio(source, candidate) - length_ratio(source, target))
    sentence_gap = abs(added_sentences(candidate, target))
    return math.exp(-_LENGTH_PENALTY * length_gap - _SENTENCE_PENALTY * sentence_gap)


def train_ranker(choices: Sequence[Choice], seed: int = 0) -> nn.Sequential:
    torch.manual_seed(seed)
    rng = random.Random(seed)
    layers: list[nn.Module] = []
    for inputs in (choices[0].features.shape[1], _WIDTH, _WIDTH):
        layers += [nn.Linear(inputs, _WIDTH), nn.Tanh(), nn.Dropout(_DROPOUT)]
    network = nn.Sequential(*layers, nn.Linear(_WIDTH, 1))
    optimizer = torch.optim.Adam(network.parameters(), lr=_LEARNING_RATE)
    for _ in range(_EPOCHS):
        shuffled = rng.sample(choices, len(choices))
        for start in range(0, len(shuffled), _BATCH_SENTENCES):
            batch = shuffled[start : start + _BATCH_SENTENCES]
            optimizer.zero_grad()
            loss = torch.stack([_hinge_loss(network, choice) for choice in batch]).mean()
            loss.backward()  # type: ignore[no-untyped-call]
            optimizer.step()
    return network.eval()


def _hinge_loss(network: nn.Module, choice: Choice) -> Tensor:
    """Of each two candidates, the better should score at least 1 higher."""
    sample = torch.randperm(len(choice.gold))[:_SAMPLED_CANDIDATES]
    scores, gold = network(choice.features[sample]), choice.gold[sample, None]
    order = (gold - gold.T).sign()
    losses: Tensor = (1 - order * (scores - scores.T)).relu() * order.abs()
    return losses.sum() / order.abs().sum().clamp(min=1)


def ranker_graph(network: nn.Sequential) -> bytes:
    layers = [layer for layer in network if isinstance(layer, nn.Linear)]
    graph = GraphBuilder(np.float32)
    x = graph.input("features", ["candidates", layers[0].in_features])
    for layer in layers:
        weight, bias = (
            graph.constant(part.detach().numpy()) for part in (layer.weight, layer.bias)
        )
        x = graph.op("Gemm", x, weight, bias, transB=1)
        if layer is not layers[-1]:
            x = graph.op("Tanh", x)
    graph.output("scores", x, ["candidates", 1])
    return graph.serialize("ranker", rules=" ".join(RULES), features="paper shape")
