"""Simplify a document: its blocks go through the stages a batch at a time."""

from collections.abc import Callable, Sequence
from pathlib import Path

from spacy.tokens import Span as Tokens

from ctrlsimp_cli.documents.document import Document, Edits
from ctrlsimp_cli.documents.text import TextDocument
from ctrlsimp_cli.edits import Block, Span
from ctrlsimp_cli.guards.language import is_foreign
from ctrlsimp_cli.pipeline.batches import Batch, cut_batches, gather, in_turn
from ctrlsimp_cli.pipeline.context import Sentence
from ctrlsimp_cli.pipeline.finishing import BlockResults, Progress, consistent, write_results
from ctrlsimp_cli.pipeline.models import Models
from ctrlsimp_cli.pipeline.options import Options
from ctrlsimp_cli.pipeline.results import NOT_ENGLISH, TOO_LONG, Result, SentenceResult, block_edits
from ctrlsimp_cli.pipeline.sentences import LONGEST_PASSAGE, Passage, find_sentences
from ctrlsimp_cli.pipeline.stages import run_stages

Stages = Callable[[Sequence[Sentence], Models, Options, Progress], list[SentenceResult]]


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
        if options.guards and (options.split or options.paraphrase):
            _ = self._models.verifier
        splits_neurally = options.focus or options.beam > 1 or options.risk == "most"
        if options.paraphrase or splits_neurally:
            _ = self._models.paraphraser

    @property
    def notices(self) -> list[str]:
        """What the user should be told once about the models that have been loaded."""
        return list(self._models.notices)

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
        data, results = write_results(document, self.simplify_blocks(document.blocks, progress))
        sentences = tuple(sentence for block in results for sentence in block)
        return data, [block_edits(block) for block in results], sentences

    def simplify_blocks(
        self, blocks: Sequence[Block], progress: Progress | None = None
    ) -> BlockResults:
        """The sentences of each block, in order."""
        batches = cut_batches([blocks], self.options)
        (results,) = gather([blocks], batches, in_turn(batches, self.simplify_batch, progress))
        return consistent(results, self.options)

    def simplify_batch(
        self, batch: Batch, advance: Progress, stages: Stages = run_stages
    ) -> list[list[SentenceResult]]:
        """The sentences of each passage. `advance` is told each further share of the batch."""
        results = [[_too_long(i.passage)] if len(i.text) > LONGEST_PASSAGE else [] for i in batch]
        live = [(item, own) for item, own in zip(batch, results, strict=True) if not own]
        parser = self._models.parser
        with parser.memory_zone():  # frees the batch's words from spaCy's vocabulary
            parses = find_sentences(parser, (item.text for item, _ in live))
            found: list[tuple[Sentence, list[SentenceResult]]] = []
            for (item, own), parsed in zip(live, parses, strict=True):
                # A short sentence does not show its language; the paragraph around it does.
                if self.options.guards and is_foreign(item.text):
                    own += (_foreign(item.passage, tokens) for tokens in parsed)
                else:
                    found += ((item.context.sentence(item.passage, t), own) for t in parsed)
            done = stages([sentence for sentence, _ in found], self._models, self.options, advance)
        for (_, own), result in zip(found, done, strict=True):
            own.append(result)
        return results


def _foreign(passage: Passage, tokens: Tokens) -> SentenceResult:
    span = Span(tokens.start_char, tokens.end_char).shifted(passage.start)
    return SentenceResult(span, tokens.text, (), NOT_ENGLISH)


def _too_long(passage: Passage) -> SentenceResult:
    text = passage.text.rstrip()
    return SentenceResult(Span(0, len(text)).shifted(passage.start), text, (), TOO_LONG)
