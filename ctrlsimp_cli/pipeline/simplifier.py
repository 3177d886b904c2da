"""Simplify a document: its blocks go through the stages a batch at a time."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from ctrlsimp_cli.documents.text import TextDocument
from ctrlsimp_cli.edits import Block, Span
from ctrlsimp_cli.guards.verbatim import DefinedTerms, quotations
from ctrlsimp_cli.pipeline.models import Models
from ctrlsimp_cli.pipeline.options import Options
from ctrlsimp_cli.pipeline.results import TOO_LONG, Result, SentenceResult, block_edits
from ctrlsimp_cli.pipeline.sentences import (
    LONGEST_PASSAGE,
    Passage,
    find_sentences,
    passages,
    span_in_text,
)
from ctrlsimp_cli.pipeline.stages import Sentence, run_stages

# About 800 sentences: enough to fill batches of like length, while memory stays level.
_BATCH_CHARACTERS = 100_000

Progress = Callable[[float], None]  # told the share of the work done so far


class Simplifier:
    """Loads the models once and simplifies any number of texts. Use it from one thread at a time.

    `device` is "auto", "cuda" or "cpu". `model` is a folder that `ctrlsimp-model export` wrote.
    With `offline`, a model that is not yet cached is an error instead of a download.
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
    ) -> None:
        self.options = options or Options()
        self._models = Models(
            device=device, threads=threads, model=model, spacy_model=spacy_model, offline=offline
        )

    def load(self) -> None:
        """Fetch and load now what the options need, instead of on first use."""
        _ = self._models.parser, self.options.paraphrase and self._models.paraphraser

    def describe(self) -> str:
        """The model and the device, which together with the options decide the output."""
        device = self._models.device
        return f"model {self._models.folder.fingerprint}, {device.kind}, {device.precision}"

    def simplify(self, text: str, progress: Progress | None = None) -> Result:
        """Simplify plain text, keeping its paragraphs, wrapping and line ends."""
        document = TextDocument(text, lines=self.options.lines)
        results = self.simplify_blocks(document.blocks, progress)
        edits = [block_edits(block) for block in results]
        sentences = tuple(sentence for block in results for sentence in block)
        return Result(text, document.edited(edits), sentences)

    def simplify_blocks(
        self, blocks: Sequence[Block], progress: Progress | None = None
    ) -> list[list[SentenceResult]]:
        """The sentences of each block, in order."""
        texts = [block.text for block in blocks]
        terms = DefinedTerms([] if self.options.lines else texts)
        quoted = [quotations(text) for text in texts]
        results: list[list[SentenceResult]] = [[] for _ in blocks]
        meter = _Meter(sum(map(len, texts)), progress)

        for batch in _batches(passages(texts)):
            meter.begin(sum(len(passage.text) for passage in batch))
            for passage in batch:
                if len(passage.text) > LONGEST_PASSAGE:
                    results[passage.block].append(_too_long(passage))
            batch = [passage for passage in batch if len(passage.text) <= LONGEST_PASSAGE]
            parser = self._models.parser
            with parser.memory_zone():  # frees the batch's words from spaCy's vocabulary
                owners, sentences = [], []
                parses = find_sentences(parser, (passage.text for passage in batch))
                for passage, found in zip(batch, parses, strict=True):
                    for tokens in found:
                        span = span_in_text(tokens).shifted(passage.start)
                        protected = _within(span, blocks[passage.block].protected)
                        quotes = _within(span, quoted[passage.block])
                        uses = list(terms.uses(tokens.text))
                        owners.append(passage.block)
                        sentences.append(Sentence(span, tokens, protected, quotes, uses))
                done = run_stages(sentences, self._models, self.options, meter.advance)
            for owner, result in zip(owners, done, strict=True):
                results[owner].append(result)
        meter.finish()
        return [sorted(block, key=lambda result: result.span) for block in results]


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


def _too_long(passage: Passage) -> SentenceResult:
    text = passage.text.rstrip()
    return SentenceResult(Span(0, len(text)).shifted(passage.start), text, (), TOO_LONG)


def _within(sentence: Span, spans: Sequence[Span]) -> list[Span]:
    """Those of the ordered, disjoint `spans` that reach into the sentence, from its start."""
    first = bisect_right(spans, sentence.start, key=lambda span: span.end)
    last = bisect_right(spans, sentence.end, key=lambda span: span.start)
    return [span.shifted(-sentence.start) for span in spans[first:last]]
