"""Cut documents into batches of passages, and put the results back. A batch may span documents."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil

from ctrlsimp_cli.edits import Block
from ctrlsimp_cli.pipeline.context import Context
from ctrlsimp_cli.pipeline.finishing import BlockResults, Progress
from ctrlsimp_cli.pipeline.options import Options
from ctrlsimp_cli.pipeline.results import SentenceResult
from ctrlsimp_cli.pipeline.sentences import Passage, passages

# About 800 sentences: enough to fill batches of like length, while memory stays level.
_BATCH_CHARACTERS = 100_000


@dataclass(frozen=True)
class Item:
    document: int
    context: Context
    passage: Passage

    @property
    def text(self) -> str:
        return self.passage.text


Batch = list[Item]
BatchResults = list[list[SentenceResult]]  # the sentences of each item


def cut_batches(
    documents: Sequence[Sequence[Block]],
    options: Options,
    *,
    only: Sequence[Container[int] | None] | None = None,
    characters: int = _BATCH_CHARACTERS,
) -> list[Batch]:
    """Batches of about equal size. `only` has the blocks to work on in each document."""
    items: list[Item] = []
    for number, blocks in enumerate(documents):
        context = Context(blocks, independent=options.lines)
        wanted = only[number] if only else None
        found = passages(block.text for block in blocks)
        items += (Item(number, context, p) for p in found if wanted is None or p.block in wanted)
    total = size_of(items)
    count = max(round(total / characters), 1)
    batches: list[Batch] = [[] for _ in range(count)]
    position = 0
    for item in items:
        batches[position // ceil(total / count)].append(item)
        position += len(item.text)
    return [batch for batch in batches if batch]


def size_of(batch: Batch) -> int:
    return sum(len(item.text) for item in batch)


def in_turn(
    batches: Sequence[Batch],
    run: Callable[[Batch, Progress], BatchResults],
    progress: Progress | None,
) -> Iterator[BatchResults]:
    """`run` tells each further share of its batch; `progress` is told the share of them all."""
    tell = progress or (lambda share: None)
    total = sum(map(size_of, batches))
    done, size, end = 0.0, 0, 0

    def advance(share: float) -> None:
        nonlocal done
        done += share * size
        tell(min(done / total, 1.0))

    for batch in batches:
        done, size = end, size_of(batch)
        end += size
        advance(0)
        yield run(batch, advance)
    tell(1.0)


def gather(
    documents: Sequence[Sequence[Block]], batches: Sequence[Batch], done: Iterable[BatchResults]
) -> list[BlockResults]:
    results: list[BlockResults] = [[[] for _ in blocks] for blocks in documents]
    for batch, found in zip(batches, done, strict=True):
        for item, sentences in zip(batch, found, strict=True):
            results[item.document][item.passage.block] += sentences
    return results
