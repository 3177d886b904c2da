"""Run a network over many rows, in batches of like length, on all the threads."""

import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from math import ceil
from typing import TypeVar

from ctrlsimp_cli.errors import ModelError

T = TypeVar("T")

# As ONNX Runtime's arena, CUDA, cuBLAS and the C++ library say it.
_OUT_OF_MEMORY = re.compile(r"Failed to allocate|out of memory|ALLOC_FAILED|bad.alloc", re.I)


def run_in_batches(
    lengths: Sequence[int],
    run: Callable[[list[int]], Sequence[T]],
    *,
    device: str,
    threads: int,
    tokens: float,
    advance: Callable[[float], None] = lambda share: None,
) -> list[T]:
    """A result for each row. `run` gets the indices of about `tokens` tokens' worth of rows.

    `advance` is told what share of the work each finished batch was.
    """
    # On a CPU, one batch for each thread is faster than all threads on one batch.
    workers = threads if device == "cpu" else 1
    total = sum(lengths)
    rounds = ceil(total / (tokens * workers))
    batches = list(_batches(lengths, total / max(rounds * workers, 1)))
    too_large = float("inf")  # the smallest batch, in tokens, for which memory ran out

    def shrinking(batch: list[int]) -> list[T]:
        nonlocal too_large
        size = len(batch) * lengths[batch[0]]
        if len(batch) == 1 or size < too_large:
            try:
                return list(run(batch))
            except RuntimeError as error:
                if len(batch) == 1 or not _OUT_OF_MEMORY.search(str(error)):
                    raise
                too_large = 0.75 * size
        return shrinking(batch[: len(batch) // 2]) + shrinking(batch[len(batch) // 2 :])

    results: dict[int, T] = {}
    pool = ThreadPoolExecutor(workers)
    try:
        for batch, found in zip(batches, pool.map(shrinking, batches), strict=True):
            results.update(zip(batch, found, strict=True))
            advance(sum(lengths[index] for index in batch) / total)
    except RuntimeError as error:
        raise ModelError(
            f"The model failed on {device} ({str(error).splitlines()[0]}). "
            "If memory ran out, try --device cpu, fewer --threads or a smaller --beam."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)
    return [results[index] for index in range(len(lengths))]


def _batches(lengths: Sequence[int], size: float) -> Iterator[list[int]]:
    """Indices, longest first, in batches of about `size` tokens with their padding."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lambda index: -lengths[index]):
        batch.append(index)
        if len(batch) * lengths[batch[0]] >= size:
            yield batch
            batch = []
    if batch:
        yield batch
