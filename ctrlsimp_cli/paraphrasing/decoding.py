"""Decoding in batches of similar length, greedily or with a beam."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from math import ceil

import numpy as np
from numpy.typing import NDArray

from ctrlsimp_cli.errors import ModelError
from ctrlsimp_cli.paraphrasing.beam import Ids, search
from ctrlsimp_cli.paraphrasing.controls import Controls
from ctrlsimp_cli.paraphrasing.steering import Steering
from ctrlsimp_cli.runtime.network import Cache, Network
from ctrlsimp_cli.runtime.tokens import END, pad_rows

_BATCH_TOKENS = {"cpu": 1024, "cuda": 16384}  # the cache takes about 75 kB a token in fp32
_DROP_SHARE = 0.125  # dropping rows copies the cache, so wait until this share has finished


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
    if beam == 1:
        return _greedy(network, cache, np.array(limits, np.int64), steering)
    return search(network, cache, limits, beam, steering)


def _greedy(
    network: Network, cache: Cache, limits: NDArray[np.int64], steering: Steering | None
) -> list[list[Ids]]:
    """What a beam of one finds, without fetching the logits or copying the cache at each step."""
    written = np.empty((len(limits), limits.max()), np.int64)
    rewrites: list[list[Ids]] = [[] for _ in limits]

    rows = np.arange(len(limits))  # the sentence in each row of the cache
    running = np.ones(len(limits), bool)
    tokens = np.full(len(limits), END, np.int64)
    for position in range(limits.max()):
        if steering:
            top, scores = network.likeliest(tokens, cache)
            best = (scores + steering.bias(rows, tokens, top)).argmax(axis=1)
            tokens = top[np.arange(len(top)), best]
        else:
            tokens = network.step(tokens, cache)
        written[rows, position] = tokens
        for row in rows[running & (tokens == END)]:
            rewrites[row].append(written[row, :position].tolist())
        running &= (tokens != END) & (position + 1 < limits[rows])
        if not running.any():
            break
        if running.mean() <= 1 - _DROP_SHARE:
            network.keep_rows(cache, np.flatnonzero(running))
            rows, tokens, running = rows[running], tokens[running], running[running]
    return rewrites
