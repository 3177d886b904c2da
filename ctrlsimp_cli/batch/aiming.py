"""`--grade` for a window of files: each rung of the ladder is one pass over all of them."""

from collections.abc import Sequence

from ctrlsimp_cli.batch.engine import Engine
from ctrlsimp_cli.batch.job import OpenFile
from ctrlsimp_cli.pipeline.finishing import BlockResults, Progress
from ctrlsimp_cli.pipeline.grade import aim
from ctrlsimp_cli.pipeline.options import Options


def simplify_to_grade(
    engine: Engine,
    target: float,
    ladder: Sequence[Options],
    files: Sequence[OpenFile],
    progress: Progress,
) -> list[BlockResults]:
    documents = [file.document.blocks for file in files]
    places = [(n, index) for n, blocks in enumerate(documents) for index in range(len(blocks))]

    def attempt(options: Options, wanted: Sequence[int]) -> BlockResults:
        only: list[list[int]] = [[] for _ in documents]
        for number, index in (places[place] for place in wanted):
            only[number].append(index)
        rung = ladder.index(options) if options in ladder else None

        def advance(share: float) -> None:
            progress(0 if rung is None else (rung + share) / len(ladder))

        done = engine.simplify(documents, options, advance, only=only)
        return [done[number][index] for number, index in (places[place] for place in wanted)]

    found = iter(aim([block for blocks in documents for block in blocks], target, ladder, attempt))
    return [[next(found) for _ in blocks] for blocks in documents]
