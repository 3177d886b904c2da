"""Decoding in batches of similar length, greedily or with a beam."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from math import ceil

import numpy as np

from ctrlsimp_cli.errors import ModelError
from ctrlsimp_cli.paraphrasing.beam import Ids, search
from ctrlsimp_cli.paraphrasing.controls import Controls
from ctrlsimp_cli.paraphrasing.greedy import greedy
from ctrlsimp_cli.paraphrasing.steering import Steering
from ctrlsimp_cli.runtime.network import Network
from ctrlsimp_cli.runtime.tokens import pad_rows

_BATCH_TOKENS = {"cpu": 1024, "cuda": 16384}  # the cache takes about 75 kB a token in fp32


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
    # On a CPU, one batch for each thread is faster than all threads on one batch.
    workers = threads if network.device.kind == "cpu" else 1
    total = sum(map(len, sources))
    # A sentence takes `beam` rows of the cache, so a wider beam gets smaller batches.
    rounds = ceil(total * beam / (_BATCH_TOKENS[network.device.kind] * workers))
    batches = list(_batches(sources, total / max(rounds * workers, 1)))
    rewrites: list[list[Ids]] = [[] for _ in sources]

    def run(batch: list[int]) -> list[list[Ids]]:
        chosen = [sources[index] for index in batch]
        if gates is None:
            return _decode_batch(network, chosen, controls, beam)
        return _decode_batch(network, chosen, controls, beam, [gates[index] for index in batch])

    pool = ThreadPoolExecutor(workers)
    try:
        for batch, results in zip(batches, pool.map(run, batches), strict=True):
            for index, outputs in zip(batch, results, strict=True):
                rewrites[index] = outputs
            advance(sum(len(sources[index]) for index in batch) / total)
    except RuntimeError as error:
        raise ModelError(
            f"The paraphraser failed on {network.device.kind} ({str(error).splitlines()[0]}). "
            "If memory ran out, try --device cpu, fewer --threads or a smaller --beam."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)
    return rewrites


def _batches(sources: Sequence[Ids], size: float) -> Iterator[list[int]]:
    """Indices, longest first, in batches of about `size` tokens with their padding."""
    batch: list[int] = []
    for index in sorted(range(len(sources)), key=lambda index: -len(sources[index])):
        batch.append(index)
        if len(batch) * len(sources[batch[0]]) >= size:
            yield batch
            batch = []
    if batch:
        yield batch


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
