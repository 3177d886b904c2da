"""Small helpers on spaCy's parse. Offsets count from the start of the sentence."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.tokens import Span as Tokens

from ctrlsimp_cli.edits import Span

BATCH_SIZE = 32
SUBJECTS = frozenset({"nsubj", "nsubjpass", "expl"})


def parse_each(parser: Language, sentences: Iterable[str]) -> Iterator[Tokens]:
    """Parse texts that are known to be one sentence each."""
    docs = (with_starts(parser, sentence, ()) for sentence in sentences)
    return (doc[:] for doc in parser.pipe(docs, batch_size=BATCH_SIZE))


def with_starts(parser: Language, text: str, ends: Iterable[re.Match[str]]) -> Doc:
    """Let a sentence start only after one of `ends`. Left free, the parser cuts lists anywhere."""
    doc = parser.make_doc(text)
    allowed = {match.end() for match in ends}
    starts = np.array([0 if token.idx in allowed else -1 for token in doc], np.int64)
    starts[:1] = 1
    return doc.from_array(["SENT_START"], starts.view(np.uint64))  # type: ignore[arg-type]


def span_of(sentence: Tokens, first: Token, last: Token | None = None) -> Span:
    last = first if last is None else last
    return Span(first.idx, last.idx + len(last)).shifted(-sentence.start_char)


def tokens_in(sentence: Tokens, span: Span) -> list[Token]:
    in_doc = span.shifted(sentence.start_char)
    return [token for token in sentence if in_doc.overlaps(Span(token.idx, token.idx + len(token)))]
