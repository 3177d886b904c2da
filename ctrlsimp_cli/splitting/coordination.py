"""Split two main clauses."""

import re
from collections.abc import Iterator

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.edits import Edit, Group, Span
from ctrlsimp_cli.parse import span_of
from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.draft import SENTENCE_BREAK

# Not "or": "A, or B" asserts neither. Nor "for" and "nor", which cannot open a plain sentence.
_LINKS = {"and": "", "but": "But ", "yet": "Yet ", "so": "So "}


def conjunction(sentence: Tokens) -> Iterator[Group]:
    """The pool is open, but the gym is shut. → The pool is open. But the gym is shut."""
    for mark in sentence[1:-3]:
        link = mark.nbor()
        if mark.text in (",", ";") and link.text in _LINKS:
            yield from _cut(sentence, mark, link.nbor(), _LINKS[link.text])


def semicolon(sentence: Tokens) -> Iterator[Group]:
    """The pool is open; the gym is shut. → The pool is open. The gym is shut."""
    for mark in sentence[1:-3]:
        if mark.text == ";" and mark.nbor().pos_ != "CCONJ" and mark.nbor().text not in _LINKS:
            yield from _cut(sentence, mark, mark.nbor(), "")


def _cut(sentence: Tokens, mark: Token, first: Token, link: str) -> Iterator[Group]:
    """Replace all from `mark` up to `first`, the second clause's first word."""
    left, right = sentence.doc[sentence.start : mark.i], sentence.doc[first.i : sentence.end]
    if not first.text[0].isalnum() or scope.is_enclosed(sentence, mark):
        return
    if not _are_independent(left, right) or (link == "So " and _is_purpose(right)):
        return
    start, end = span_of(sentence, left[-1]).end, span_of(sentence, first).start
    if link:
        yield (Edit(Span(start, end), (SENTENCE_BREAK, link)),)
    elif first.is_lower and first.is_alpha:
        yield (Edit(Span(start, end + 1), (SENTENCE_BREAK, first.text[0].upper())),)
    elif not first.text[0].islower():  # "pH" and "config.ini" cannot take a capital
        yield (Edit(Span(start, end), (SENTENCE_BREAK,)),)


def _are_independent(left: Tokens, right: Tokens) -> bool:
    left_verb, right_verb = scope.main_verb(left), scope.main_verb(right)
    if left_verb is None or right_verb is None:
        return False
    return not (
        scope.has_opening_phrase(left, left_verb)
        or scope.has_open_clause(left, left_verb)
        or scope.is_conditional(left)
        or scope.is_reported(left)
        or _reaches_back(right, right_verb)
        # "A; B; and C" is a list, and cutting off C would leave it without an end.
        or any(token.text == ";" for token in left)
        or any(t.dep_ == "ccomp" and t.head == left_verb for t in left)
        # "The fee is small, but rent, and rates are high": a subject that began on the left.
        or any(t.dep_ != "punct" and t.head.i < right.start and t != right_verb for t in right)
    )


def _reaches_back(right: Tokens, verb: Token) -> bool:
    """Whether the second clause holds a condition or an attribution that may cover the first."""
    after_verb = right.doc[verb.i : right.end]
    opens_with_mark = any(child.dep_ == "mark" for child in verb.lefts)
    has_penalty = re.search(r"[,;] or\b|\bor else\b", right.text) is not None
    return (
        opens_with_mark
        or has_penalty
        or scope.is_conditional(after_verb)
        or scope.is_reported(right)
    )


def _is_purpose(right: Tokens) -> bool:
    """ "We knock, so you can hear" may give an aim, which "So you can hear" turns into a fact."""
    return any(token.tag_ == "MD" and token.lower_ not in ("must", "should") for token in right)
