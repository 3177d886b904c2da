"""Simplify a document: its blocks go through the stages a batch at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from spacy.tokens import Span as Tokens

from ctrlsimp_cli.documents.document import Document, Edits
from ctrlsimp_cli.documents.text import TextDocument
from ctrlsimp_cli.edits import Block, Span
from ctrlsimp_cli.guards.language import is_foreign
from ctrlsimp_cli.pipeline.context import Context
from ctrlsimp_cli.pipeline.models import Models
from ctrlsimp_cli.pipeline.options import Options
from ctrlsimp_cli.pipeline.results import (
    NOT_ENGLISH,
    TOO_LONG,
    WOULD_DAMAGE,
    Result,
    SentenceResult,
    block_edits,
)
from ctrlsimp_cli.pipeline.sentences import LONGEST_PASSAGE, Passage, find_sentences, passages
from ctrlsimp_cli.pipeline.stages import run_stages

# About 800 sentences: enough to fill batches of like length, while memory stays level.
_BATCH_CHARACTERS = 100_000

Progress = Callable[[float], None]  # told the share of the work done so far


class Simplifier:
    """Loads the models once and simplifies any number of texts. Use it from one thread at a time.

    `device` is "auto", "cuda" or "cpu". `model` is a folder that `ctrlsimp-model export` wrote.
    With `offline`, a model that is not yet cached is an error instead of a download.
    `dissim_jar` is for `Options(splitter="dissim")`; by default CTRLSIMP_DISSIM_JAR names it.
    """

    def __init__(
        self,
        options: Options | None = None,
        *,
        device: str = "auto",
        threads: int | None = None,
        model: str | Path | None = None,
        spacy_model: str | Path | None = None,
        offline: bool = False,
        dissim_jar: str | Path | None = None,
    ) -> None:
        self.options = options or Options()
        self._models = Models(
            device=device,
            threads=threads,
            model=model,
            spacy_model=spacy_model,
            offline=offline,
            dissim_jar=dissim_jar,
        )

    def load(self) -> None:
        """Fetch and load now the large models that the options need, instead of on first use."""
        options = self.options
        if options.splitter == "dissim":
            _ = self._models.dissim  # first, so that a missing jar or Java costs no download
        _ = self._models.parser
        splits_neurally = options.focus or options.beam > 1 or options.risk == "most"
        if options.paraphrase or splits_neurally:
            _ = self._models.paraphraser

    def describe(self) -> str:
        """The model and the device, which together with the options decide the output."""
        device = self._models.device
        return f"model {self._models.folder.fingerprint}, {device.kind}, {device.precision}"

    def simplify(self, text: str, progress: Progress | None = None) -> Result:
        """Simplify plain text, keeping its paragraphs, wrapping and line ends."""
        document = TextDocument(text, lines=self.options.lines)
        _, edits, sentences = self.simplify_document(document, progress)
        return Result(text, document.edited(edits), sentences)

    def simplify_document(
        self, document: Document, progress: Progress | None = None
    ) -> tuple[bytes, Edits, tuple[SentenceResult, ...]]:
        """The new file, the edits that it holds, and every sentence."""
        results = self.simplify_blocks(document.blocks, progress)
        written = document.write([block_edits(block) for block in results])
        for index in written.kept:
            results[index] = [sentence.undone(WOULD_DAMAGE) for sentence in results[index]]
        sentences = tuple(sentence for block in results for sentence in block)
        return written.data, [block_edits(block) for block in results], sentences

    def simplify_blocks(
        self, blocks: Sequence[Block], progress: Progress | None = None
    ) -> list[list[SentenceResult]]:
        """The sentences of each block, in order."""
        context = Context(blocks, independent=self.options.lines)
        results: list[list[SentenceResult]] = [[] for _ in blocks]
        meter = _Meter(sum(len(block.text) for block in blocks), progress)
        for batch in _batches(passages(block.text for block in blocks)):
            meter.begin(sum(len(passage.text) for passage in batch))
            for block, result in self._simplify_batch(batch, context, meter.advance):
                results[block].append(result)
        meter.finish()
        return [sorted(block, key=lambda result: result.span) for block in results]

    def _simplify_batch(
        self, batch: list[Passage], context: Context, advance: Progress
    ) -> list[tuple[int, SentenceResult]]:
        kept = [(p.block, _too_long(p)) for p in batch if len(p.text) > LONGEST_PASSAGE]
        batch = [passage for passage in batch if len(passage.text) <= LONGEST_PASSAGE]
        parser = self._models.parser
        with parser.memory_zone():  # frees the batch's words from spaCy's vocabulary
            parses = zip(batch, find_sentences(parser, (p.text for p in batch)), strict=True)
            found: list[tuple[Passage, Tokens]] = []
            for passage, parsed in parses:
                # A short sentence does not show its language; the paragraph around it does.
                if self.options.guards and is_foreign(passage.text):
                    kept += ((passage.block, _foreign(passage, tokens)) for tokens in parsed)
                else:
                    found += ((passage, tokens) for tokens in parsed)
            sentences = [context.sentence(passage, tokens) for passage, tokens in found]
            done = run_stages(sentences, self._models, self.options, advance)
        return kept + [(p.block, result) for (p, _), result in zip(found, done, strict=True)]


class _Meter:
    """Turns shares of a batch into a share of the document."""

    def __init__(self, total: int, progress: Progress | None) -> None:
        self._total, self._progress = total, progress or (lambda share: None)
        self._done = 0.0
        self._batch = self._batch_end = 0

    def begin(self, characters: int) -> None:
        self._done, self._batch = self._batch_end, characters
        self._batch_end += characters
        self.advance(0)

    def advance(self, share: float) -> None:
        self._done += share * self._batch
        self._progress(min(self._done / self._total, 1.0))

    def finish(self) -> None:
        self._progress(1.0)


def _batches(items: Iterable[Passage]) -> Iterator[list[Passage]]:
    batch: list[Passage] = []
    size = 0
    for passage in items:
        batch.append(passage)
        size += len(passage.text)
        if size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _foreign(passage: Passage, tokens: Tokens) -> SentenceResult:
    span = Span(tokens.start_char, tokens.end_char).shifted(passage.start)
    return SentenceResult(span, tokens.text, (), NOT_ENGLISH)


def _too_long(passage: Passage) -> SentenceResult:
    text = passage.text.rstrip()
    return SentenceResult(Span(0, len(text)).shifted(passage.start), text, (), TOO_LONG)
