"""Find and parse the sentences of blocks, as offsets into the source."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.tokens import Span as Tokens

from ctrlsimp_cli.words import SENTENCE_END

# The parser's memory grows with the length of one text, so a longer block is cut between
# sentences first. A run of this many characters without a sentence end is not parsed at all.
LONGEST_PASSAGE = 5000
_BATCH_SIZE = 32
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
    docs = (_with_starts(parser, text, _POSSIBLE_END.finditer(text)) for text in texts)
    for doc in parser.pipe(docs, batch_size=_BATCH_SIZE):
        yield [tokens for tokens in map(_trimmed, doc.sents) if len(tokens)]


def parse_each(parser: Language, sentences: Iterable[str]) -> Iterator[Tokens]:
    """Parse texts that are known to be one sentence each."""
    docs = (_with_starts(parser, sentence, ()) for sentence in sentences)
    return (doc[:] for doc in parser.pipe(docs, batch_size=_BATCH_SIZE))


def _with_starts(parser: Language, text: str, ends: Iterable[re.Match[str]]) -> Doc:
    """Let a sentence start only after one of `ends`. Left free, the parser cuts lists anywhere."""
    doc = parser.make_doc(text)
    allowed = {match.end() for match in ends}
    starts = np.array([0 if token.idx in allowed else -1 for token in doc], np.int64)
    starts[:1] = 1
    return doc.from_array(["SENT_START"], starts.view(np.uint64))  # type: ignore[arg-type]


def _trimmed(sentence: Tokens) -> Tokens:
    solid = [token.i for token in sentence if not token.is_space]
    return sentence.doc[solid[0] : solid[-1] + 1] if solid else sentence[0:0]
