"""Greedy decoding of one batch, checking a draft of several tokens for each sentence in a pass.

Shapes: B rows of the cache, N tokens fed in a pass, K tokens to choose from.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from ctrlsimp_cli.paraphrasing.beam import Ids
from ctrlsimp_cli.paraphrasing.drafts import Drafter
from ctrlsimp_cli.paraphrasing.steering import Steering
from ctrlsimp_cli.runtime.network import Cache, Integers, Network
from ctrlsimp_cli.runtime.tokens import END

_DROP_SHARE = 0.25  # dropping rows copies the cache, so wait until this share has finished
# What a pass costs, as a number of tokens fed: for itself, and for each row that takes part.
_PASS_COST = {"cpu": 20, "cuda": 4000}
_ROW_COST = 1.0
# A copy that leads every common token by this many nats is taken to lead the rare ones too.
_SAFE_LEAD = 3.0


def greedy(
    network: Network,
    cache: Cache,
    sources: Sequence[Ids],
    limits: Sequence[int],
    steering: Steering | None = None,
) -> list[list[Ids]]:
    """What a beam of one finds: for each sentence, its output if that ends within its limit."""
    copied = [[0.0] * len(s) for s in sources] if cache.copied is None else cache.copied.tolist()
    drafters = list(map(Drafter, sources, copied))
    rewrites: list[list[Ids]] = [[] for _ in sources]
    held = list(range(len(sources)))  # the sentence in each row of the cache
    running = set(held)
    drop_share = _DROP_SHARE if network.takes_drafts else 0  # an older decoder feeds every row
    while running:
        if len(held) - len(running) > drop_share * len(held):
            rows = [row for row, sentence in enumerate(held) if sentence in running]
            network.keep_rows(cache, np.array(rows, np.int64))
            held = [held[row] for row in rows]

        # A drafted token wastes one token's work if it is wrong, and saves a row's if it is right.
        least_chance = 1 / (1 + _ROW_COST + _PASS_COST[network.device.kind] / len(running))
        drafts = [
            drafters[s].draft(least_chance, limits[s] + 1 - len(drafters[s].written))
            if s in running
            else []
            for s in held
        ]
        prefixes = [drafters[sentence].written for sentence in held]
        chosen, start = _choose(network, cache, held, prefixes, drafts, steering).tolist(), 0
        for sentence, draft in zip(held, drafts, strict=True):
            drafter = drafters[sentence]
            for guess, token in zip(draft, chosen[start : start + len(draft)], strict=True):
                drafter.write(token)
                if token != guess:
                    break
            start += len(draft)
            if draft and drafter.written[-1] == END:
                rewrites[sentence].append(drafter.written[1:-1])
            if rewrites[sentence] or len(drafter.written) > limits[sentence]:
                running.discard(sentence)
    return rewrites


def _choose(
    network: Network,
    cache: Cache,
    sentences: list[int],
    prefixes: list[list[int]],
    drafts: list[list[int]],
    steering: Steering | None,
) -> Integers:
    """[N]: the model's token for each place of each draft, if the draft is right up to there."""
    lengths = np.array([len(draft) for draft in drafts], np.int64)
    expected = np.fromiter(chain.from_iterable(drafts), np.int64)
    fed = ([prefix[-1], *draft][:-1] for prefix, draft in zip(prefixes, drafts, strict=True))
    tokens = np.fromiter(chain.from_iterable(fed), np.int64)
    owners = np.repeat(sentences, lengths)
    if network.takes_drafts:
        margins = np.full(len(tokens), _SAFE_LEAD, np.float32)
        if steering:  # the bias may count against the expected token, or for another
            own = steering.bias(owners, tokens, expected[:, None])[:, 0]
            margins += max(-steering.boldness, 0) - own
        starts = np.array([len(prefix) - 1 for prefix in prefixes], np.int64)
        top, scores = network.verify(tokens, starts, lengths, cache, expected, margins)
    elif steering:
        top, scores = network.likeliest(tokens, cache)
    else:
        return network.step(tokens, cache)
    if steering:
        scores = scores + steering.bias(owners, tokens, top)
    return np.take_along_axis(top, scores.argmax(axis=1)[:, None], axis=1)[:, 0]
