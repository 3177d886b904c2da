"""Small helpers on spaCy's parse. Offsets count from the start of the sentence."""

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.edits import Span

SUBJECTS = frozenset({"nsubj", "nsubjpass", "expl"})


def span_of(sentence: Tokens, first: Token, last: Token | None = None) -> Span:
    last = first if last is None else last
    return Span(first.idx, last.idx + len(last)).shifted(-sentence.start_char)


def tokens_in(sentence: Tokens, span: Span) -> list[Token]:
    return [token for token in sentence if span_of(sentence, token).overlaps(span)]
