"""What the rest of a document says about how each sentence may be edited."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from spacy.tokens import Span as Tokens

from ctrlsimp_cli.edits import Block, Span
from ctrlsimp_cli.guards.verbatim import DefinedTerms, quotations
from ctrlsimp_cli.pipeline.sentences import Passage

_LEADS_ON = re.compile(r"(?:[:;—]|\b(?:and|or|if|unless|that))$")


@dataclass(frozen=True)
class Sentence:
    """`span` counts from the start of the block, the other spans from that of the sentence."""

    span: Span
    tokens: Tokens
    protected: Sequence[Span]  # never edited
    quoted: Sequence[Span]  # never split, and reworded only with the guards off
    terms: Sequence[Span]  # reworded only with the guards off
    goes_on: bool  # it finishes an earlier block's "We may end the lease if:", so is never split

    @property
    def fixed(self) -> list[Span]:
        """What no split or deletion may touch. A quotation's closing comma may become a stop."""
        text = self.tokens.text
        quoted = [
            Span(span.start, span.end - 2) if text[: span.end].endswith((',"', ",”")) else span
            for span in self.quoted
        ]
        return [*self.protected, *quoted]


class Context:
    """With `independent`, no block owes anything to another."""

    def __init__(self, blocks: Sequence[Block], *, independent: bool) -> None:
        self._blocks, self._independent = blocks, independent
        self._terms = DefinedTerms([] if independent else [block.text for block in blocks])
        self._quoted = [quotations(block.text) for block in blocks]

    def sentence(self, passage: Passage, tokens: Tokens) -> Sentence:
        span = Span(tokens.start_char, tokens.end_char).shifted(passage.start)
        follows_block = span.start == 0 and passage.block > 0 and not self._independent
        return Sentence(
            span,
            tokens,
            protected=_within(span, self._blocks[passage.block].protected),
            quoted=_within(span, self._quoted[passage.block]),
            terms=list(self._terms.uses(tokens.text)),
            goes_on=follows_block and bool(_LEADS_ON.search(self._blocks[passage.block - 1].text)),
        )


def _within(sentence: Span, spans: Sequence[Span]) -> list[Span]:
    """Those of the ordered, disjoint `spans` that reach into the sentence, from its start."""
    first = bisect_right(spans, sentence.start, key=lambda span: span.end)
    last = bisect_right(spans, sentence.end, key=lambda span: span.start)
    return [span.shifted(-sentence.start) for span in spans[first:last]]
