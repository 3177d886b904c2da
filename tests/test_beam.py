"""Beam search on the real model, and its bookkeeping on a table of probabilities."""

from itertools import pairwise

import numpy as np
import pytest

from ctrlsimp_cli.paraphrasing import decoding
from ctrlsimp_cli.paraphrasing.beam import search
from ctrlsimp_cli.paraphrasing.controls import Controls
from ctrlsimp_cli.paraphrasing.decoding import decode, decode_alternatives
from ctrlsimp_cli.paraphrasing.paraphraser import Paraphraser
from ctrlsimp_cli.runtime.devices import Device
from ctrlsimp_cli.runtime.model_folder import ModelFolder
from ctrlsimp_cli.runtime.network import PAST, Cache, Network
from ctrlsimp_cli.runtime.tokens import END, pad_rows

SENTENCES = [
    "Payment is required in advance of the visit.",
    "Tenants shall utilise the rear entrance prior to noon on each day of the repairs.",
    "The physician subsequently prescribed an alternative medication.",
]
CONTROLS = Controls(0.7, 0.95, 0)


@pytest.fixture(scope="module")
def network():
    return Network(ModelFolder.open(), Device("cpu", "int8"))


@pytest.fixture(scope="module")
def paraphraser(network):
    return Paraphraser(network, threads=2)


@pytest.fixture(scope="module")
def sources(network):
    return [network.tokenizer.encode(sentence).ids for sentence in SENTENCES]


def encoded(network, sources):
    return network.encode(pad_rows(sources), np.stack([CONTROLS.encode()] * len(sources)))


def mean_log_probability(network, source, output):
    """Scored afresh, on a cache whose rows never move."""
    cache, total = encoded(network, [source]), 0.0
    for fed, expected in pairwise([END, *output, END]):
        (logits,) = network.step(np.array([fed], np.int64), cache, "logits")
        total += logits[expected] - np.logaddexp.reduce(logits.astype(np.float64))
    return total / (len(output) + 1)


def test_a_beam_of_one_is_greedy(network, sources):
    greedy = decode(network, sources, CONTROLS, threads=1)
    assert search(network, encoded(network, sources), [40] * 3, 1) == [[ids] for ids in greedy]


def test_outputs_are_distinct_and_best_first(network, sources):
    found = decode_alternatives(network, sources, CONTROLS, 4, threads=1)
    for source, outputs in zip(sources, found, strict=True):
        assert len(set(map(tuple, outputs))) == len(outputs) == 4
        scores = [mean_log_probability(network, source, output) for output in outputs]
        assert scores == pytest.approx(sorted(scores, reverse=True), abs=0.01)


def test_batch_mates_change_nothing(network, sources):
    alone = [decode_alternatives(network, [source], CONTROLS, 4, 1)[0] for source in sources]
    assert decode_alternatives(network, sources, CONTROLS, 4, threads=1) == alone


def test_a_sentence_that_runs_past_its_limit_has_no_output(network, sources):
    found = search(network, encoded(network, sources), [40, 3, 40], 2)
    assert list(map(len, found)) == [2, 0, 2]


def test_a_wider_beam_gets_smaller_batches(network, sources, monkeypatch):
    sizes, shares = [], []

    def record(network, batch, controls, beam):
        sizes.append(len(batch) * beam * len(batch[0]))
        return [[] for _ in batch]

    monkeypatch.setattr(decoding, "_decode_batch", record)
    decode_alternatives(network, sources * 100, CONTROLS, 10, 2, shares.append)
    assert max(sizes) <= decoding._BATCH_TOKENS["cpu"] + 10 * max(map(len, sources))
    assert sum(shares) == pytest.approx(1)


@pytest.mark.parametrize("beam", [1, 3])
def test_alternatives_answer_each_sentence(paraphraser, beam):
    sentences = [SENTENCES[0], "Mill Lane, " * 100, SENTENCES[2], SENTENCES[0]]
    first, too_long, other, repeated = paraphraser.alternatives(sentences, CONTROLS, beam)
    assert len(set(first)) == len(set(other)) == beam
    assert (too_long, repeated) == ([], first)
    assert paraphraser.rewrite(sentences[2:], CONTROLS, beam=beam) == [other[0], first[0]]
    assert paraphraser.alternatives([], CONTROLS, beam) == []


class Table:
    """Stands in for the network: the next token's probability depends on the last token alone."""

    def __init__(self, table):
        self.logits = np.full((10, 10), -30, np.float16)
        for last, following in table.items():
            self.logits[last, list(following)] = np.log(list(following.values()))

    def step(self, tokens, cache, output):
        return self.logits[tokens]

    def keep_rows(self, cache, rows):
        pass


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (
            {END: {3: 0.55, 4: 0.45}, 3: {END: 0.6, 5: 0.4}, 4: {END: 1}, 5: {5: 0.1, 6: 0.1}},
            [[4], [3]],
        ),
        (
            {END: {3: 0.6, 4: 0.4}, 3: {END: 1}, 4: {5: 1}, 5: {6: 1}, 6: {END: 1}},
            [[4, 5, 6], [3]],
        ),
    ],
    ids=["the best first token loses", "length is no handicap"],
)
def test_the_ranking(table, expected):
    assert search(Table(table), Cache(dict.fromkeys(PAST)), [8], 2) == [expected]
