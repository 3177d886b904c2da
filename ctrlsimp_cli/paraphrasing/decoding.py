"""Decoding in batches of similar length, greedily or with a beam."""

from collections.abc import Callable, Sequence

import numpy as np

from ctrlsimp_cli.paraphrasing.beam import Ids, search
from ctrlsimp_cli.paraphrasing.controls import Controls
from ctrlsimp_cli.paraphrasing.greedy import greedy
from ctrlsimp_cli.paraphrasing.steering import Steering
from ctrlsimp_cli.runtime.batching import run_in_batches
from ctrlsimp_cli.runtime.network import Network
from ctrlsimp_cli.runtime.tokens import pad_rows

_BATCH_TOKENS = {"cpu": 640, "cuda": 16384}  # the cache takes about 75 kB a token in fp32


def decode(
    network: Network,
    sources: Sequence[Ids],
    controls: Controls,
    threads: int,
    advance: Callable[[float], None] = lambda share: None,
) -> list[Ids | None]:
    """The greedy rewrite of each source, or None where the model ran on and did not end it."""
    found = decode_alternatives(network, sources, controls, 1, threads, advance)
    return [outputs[0] if outputs else None for outputs in found]


def decode_alternatives(
    network: Network,
    sources: Sequence[Ids],
    controls: Controls,
    beam: int,
    threads: int,
    advance: Callable[[float], None] = lambda share: None,
    gates: Sequence[Sequence[bool]] | None = None,
) -> list[list[Ids]]:
    """Up to `beam` finished rewrites of each source, best first.

    `advance` is told what share of the work each finished batch was. `gates` mark the tokens that
    should stay.
    """

    def run(batch: list[int]) -> list[list[Ids]]:
        chosen = [sources[index] for index in batch]
        if gates is None:
            return _decode_batch(network, chosen, controls, beam)
        return _decode_batch(network, chosen, controls, beam, [gates[index] for index in batch])

    device = network.device.kind
    # A sentence takes `beam` rows of the cache, so a wider beam gets smaller batches.
    tokens, lengths = _BATCH_TOKENS[device] / beam, list(map(len, sources))
    return run_in_batches(
        lengths, run, device=device, threads=threads, tokens=tokens, advance=advance
    )


def _decode_batch(
    network: Network,
    sources: Sequence[Ids],
    controls: Controls,
    beam: int,
    gates: Sequence[Sequence[bool]] | None = None,
) -> list[list[Ids]]:
    tokens = pad_rows(sources)
    gate = (pad_rows(gates, 0) if gates else np.zeros(tokens.shape)).astype(np.float32)
    cache = network.encode(tokens, np.stack([controls.encode()] * len(sources)), gate)
    limits = [len(source) * 3 // 2 + 8 for source in sources]
    steering = None
    if controls.boldness:
        steering = Steering(sources, gate, controls.boldness, network.tokenizer)
    if beam > 1:
        return search(network, cache, limits, beam, steering)
    return greedy(network, cache, sources, limits, steering)
