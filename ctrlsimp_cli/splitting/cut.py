"""What a rule finds: one way to part a sentence into its core and a context."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

# A sentence to be: new words and the source's, without the final stop.
Words = Sequence[str | Token | Tokens]

Relation = Literal[
    "list", "contrast", "cause", "condition", "time", "purpose", "elaboration", "attribution"
]


class Anchor(Enum):
    """What a word such as "It" or "This" needs to find in the sentence before it."""

    SUBJECT = auto()
    LAST_WORDS = auto()
    MAIN_CLAUSE = auto()


@dataclass(frozen=True)
class Cut:
    relation: Relation
    parts: tuple[Words, Words] | None  # None if the context cannot stand as a sentence
    core: Words | None = None  # the sentence without its context, if it is still true so
    points_at: Anchor | None = None  # from the second part into the first
    context_first: bool = False
    last_resort: bool = False  # true, but only worth it to a user who asks for every split


def followed_by(
    core: Words,
    context: Words | None,
    relation: Relation = "elaboration",
    points_at: Anchor | None = Anchor.MAIN_CLAUSE,
    *,
    last_resort: bool = False,
) -> Cut:
    """The commonest cut: the core, and then a context that may also be dropped."""
    parts = (core, context) if context else None
    return Cut(relation, parts, core, points_at, last_resort=last_resort)
