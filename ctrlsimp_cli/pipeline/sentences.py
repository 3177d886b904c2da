"""Find and parse the sentences of blocks, as offsets into the source."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from spacy.language import Language
from spacy.tokens import Span as Tokens

from ctrlsimp_cli.parse import BATCH_SIZE, parse_each, with_starts
from ctrlsimp_cli.words import SENTENCE_END

__all__ = ["LONGEST_PASSAGE", "Passage", "find_sentences", "parse_each", "passages"]

# The parser's memory grows with the length of one text, so a longer block is cut between
# sentences first. A run of this many characters without a sentence end is not parsed at all.
LONGEST_PASSAGE = 5000
# Before a capital, a number or a clause's "(b) The", but not before a citation's "[2011]".
_POSSIBLE_END = re.compile(
    r"[.!?…][\"'”’)\]]*(?:\[\w+\])*\s+"  # a footnote's "[3]" may follow the stop
    r"(?=[\"'“‘(\[]*[^\W\d_a-z]|\d|\(\w{1,3}\)\s+[A-Z])"
)


@dataclass(frozen=True)
class Passage:
    """Whole sentences of one block."""

    block: int
    start: int
    text: str


def passages(texts: Iterable[str]) -> Iterator[Passage]:
    for block, text in enumerate(texts):
        start = end = 0
        for boundary in [*(match.end() for match in SENTENCE_END.finditer(text)), len(text)]:
            if boundary - start > LONGEST_PASSAGE and end > start:
                yield Passage(block, start, text[start:end])
                start = end
            end = boundary
        if text[start:].strip():
            yield Passage(block, start, text[start:])


def find_sentences(parser: Language, texts: Iterable[str]) -> Iterator[list[Tokens]]:
    """The sentences of each text, without the space around them."""
    docs = (with_starts(parser, text, _POSSIBLE_END.finditer(text)) for text in texts)
    for doc in parser.pipe(docs, batch_size=BATCH_SIZE):
        yield [tokens for tokens in map(_trimmed, doc.sents) if len(tokens)]


def _trimmed(sentence: Tokens) -> Tokens:
    solid = [token.i for token in sentence if not token.is_space]
    return sentence.doc[solid[0] : solid[-1] + 1] if solid else sentence[0:0]
