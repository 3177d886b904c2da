"""From the results of a document's sentences to its new file. None of this needs a model."""

from collections.abc import Callable

from ctrlsimp_cli.documents.document import Document
from ctrlsimp_cli.documents.formats import Format, Source
from ctrlsimp_cli.pipeline.consistency import harmonise
from ctrlsimp_cli.pipeline.options import Options
from ctrlsimp_cli.pipeline.results import WOULD_DAMAGE, Result, SentenceResult, block_edits

BlockResults = list[list[SentenceResult]]  # the sentences of each block of one document
Progress = Callable[[float], None]  # told a share of the work


def consistent(blocks: BlockResults, options: Options) -> BlockResults:
    """One wording for a term throughout a document. Lines owe nothing to each other."""
    return harmonise(blocks) if options.guards and not options.lines else blocks


def write_results(document: Document, blocks: BlockResults) -> tuple[bytes, BlockResults]:
    """The new file, and the results that it holds: edits that would damage it are undone."""
    written = document.write([block_edits(block) for block in blocks])
    return written.data, [
        [sentence.undone(WOULD_DAMAGE) for sentence in block] if index in written.kept else block
        for index, block in enumerate(blocks)
    ]


def file_result(
    source: Source, document: Document, target: Format, blocks: BlockResults, data: bytes
) -> Result:
    """`blocks` and `data` are what `write_results` gave."""
    sentences = tuple(sentence for block in blocks for sentence in block)
    if source.format == target != "docx":
        return Result(source.text, source.decode(data), sentences)
    before = document.plain_text([() for _ in blocks])
    return Result(before, document.plain_text([block_edits(block) for block in blocks]), sentences)
