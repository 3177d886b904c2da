"""When and where something happened, which deletion may drop."""

from collections.abc import Iterator

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.splitting import asides
from ctrlsimp_cli.splitting.clause import Clause
from ctrlsimp_cli.splitting.cut import Cut, followed_by
from ctrlsimp_cli.splitting.rules.phrases import (
    ends_in_noun,
    is_event,
    is_time_phrase,
    opens_last_phrase,
)

_CIRCUMSTANCES = frozenset(
    "after amid at before by during following in near on through while".split()
)
_COMPLEMENTS = ("dobj", "agent", "prep")
_POINTERS = frozenset("that there these this those such".split())


def circumstance(clause: Clause) -> Iterator[Cut]:
    """In May, the council sold the hall at an auction. → The council sold the hall.

    For deletion only. What happened in May happened; but what is free in May is not simply free.
    """
    if not is_event(clause) or clause.verb.conjuncts:
        return
    if found := asides.opening_phrase(clause):
        link, body, rest = found
        if is_time_phrase(body) and not _points_into(rest, body):
            yield followed_by([link, rest], None, "time")
    for word in clause.verb.rights:
        left = clause.before(word)
        if _is_optional(word) and opens_last_phrase(clause, word) and ends_in_noun(left):
            yield followed_by([left], None)


def _points_into(rest: Tokens, body: Tokens) -> bool:
    """In "After the war, its cost was counted", "its" needs the opening."""
    has_pointer = any(word.tag_ in ("PRP", "PRP$") or word.lower_ in _POINTERS for word in rest)
    has_noun = any(word.pos_ in ("PROPN", "NOUN") and word.ent_type_ != "DATE" for word in body)
    return has_pointer and has_noun


def _is_optional(preposition: Token) -> bool:
    earlier = (word for word in preposition.head.rights if word.i < preposition.i)
    has_complement = any(word.dep_ in _COMPLEMENTS for word in earlier)
    is_narrowed = any(word.dep_ == "relcl" for word in preposition.subtree)
    return preposition.lower_ in _CIRCUMSTANCES and has_complement and not is_narrowed
