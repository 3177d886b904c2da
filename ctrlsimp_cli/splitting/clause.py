"""A main clause: its verb, its subject, its tense, and the words around them."""

from dataclasses import dataclass
from typing import Self

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.parse import SUBJECTS
from ctrlsimp_cli.splitting import scope

TENSED = ("VBZ", "VBP", "VBD", "MD")


@dataclass(frozen=True)
class Clause:
    tokens: Tokens
    verb: Token
    noun: Token | None  # the head of the subject; a command has none
    subject_end: int | None = None  # where the subject stops, if short of its phrase's end

    @classmethod
    def of(cls, tokens: Tokens) -> Self | None:
        """The clause that `tokens` make, if they could be a sentence."""
        heads = (t for t in tokens if t.dep_ == "ROOT" or not tokens.start <= t.head.i < tokens.end)
        for verb in heads:
            if verb.pos_ not in ("VERB", "AUX"):
                continue
            lefts = [child for child in verb.lefts if child.i >= tokens.start]
            if _is_subordinate(tokens, lefts):
                return None
            tensed = [word for word in (*auxiliaries(verb), verb) if word.tag_ in TENSED]
            nouns = [child for child in lefts if child.dep_ in (*SUBJECTS, "csubj")]
            if verb.tag_ == "VB" and nouns and not auxiliaries(verb) and nouns[-1].tag_ == "NNS":
                tensed = [verb]  # the tagger takes many a plural verb for a bare one
            if nouns and tensed and nouns[-1].i < tensed[0].i:
                return cls(tokens, verb, nouns[-1])
            is_bare = verb.tag_ == "VB" and all(aux.lower_ == "do" for aux in auxiliaries(verb))
            return cls(tokens, verb, None) if is_bare and not nouns else None
        return None

    def before(self, token: Token) -> Tokens:
        return self.tokens.doc[self.tokens.start : token.i]

    def after(self, token: Token) -> Tokens:
        return self.tokens.doc[token.i + 1 : self.tokens.end]

    def since(self, token: Token) -> Tokens:
        return self.tokens.doc[token.i : self.tokens.end]

    @property
    def tensed(self) -> Token:
        return first_of_group(self.verb)

    @property
    def subject(self) -> Tokens:
        """Empty for a command."""
        doc = self.tokens.doc
        if self.noun is None:
            return doc[self.tensed.i : self.tensed.i]
        start = max(self.noun.left_edge.i, self.tokens.start)
        return doc[start : self.subject_end or min(self.noun.right_edge.i + 1, self.tensed.i)]

    @property
    def opening(self) -> Tokens:
        return self.tokens.doc[self.tokens.start : self.subject.start]

    @property
    def has_frame(self) -> bool:
        """Whether it opens with words, such as "In winter", that say when the rest is true."""
        return scope.sets_bounds(self.opening)

    @property
    def is_past(self) -> bool:
        return self.tensed.tag_ == "VBD"

    @property
    def modal(self) -> Token | None:
        return self.tensed if self.tensed.tag_ == "MD" else None

    @property
    def is_passive(self) -> bool:
        return any(child.dep_ == "auxpass" for child in self.verb.lefts)

    @property
    def is_plain_fact(self) -> bool:
        """Whether it is stated outright, so that it stays true with a detail taken off."""
        return not (
            self.noun is None
            or self.modal
            or scope.is_negated(self.tokens)
            or scope.is_conditional(self.tokens)
            or scope.is_reported(self.tokens)
            or scope.is_sweeping(self.tokens)
        )

    def be(self, *, plural: bool = False) -> str:
        """The form of "be" that goes with this clause's tense."""
        return (("is", "are"), ("was", "were"))[self.is_past][plural]


def _is_subordinate(tokens: Tokens, lefts: list[Token]) -> bool:
    """Whether the verb that `lefts` hang on is only that of an "if" or a "which"."""
    if any(word.lower_ in ("which", "whom") for word in tokens[:2]):
        return True
    if opens_with(tokens[1:], "of which", "of whom"):
        return True
    if any(word.dep_ == "mark" or word.tag_ in ("WDT", "WP", "WRB") for word in lefts):
        return True
    return (
        opens_with(tokens, "if", "as", "when", "even though")
        and len(lefts) > 0
        and all(word.dep_ not in ("advcl", "prep", "advmod") for word in lefts)
    )


def auxiliaries(verb: Token) -> list[Token]:
    return [child for child in verb.lefts if child.dep_ in ("aux", "auxpass")]


def first_of_group(verb: Token) -> Token:
    """The word that carries the tense: the first auxiliary, or else `verb` itself."""
    return [*auxiliaries(verb), verb][0]


def phrase(head: Token) -> Tokens:
    """`head` and all that hangs on it."""
    return head.doc[head.left_edge.i : head.right_edge.i + 1]


def child(head: Token, *labels: str) -> Token | None:
    return next((token for token in head.children if token.dep_ in labels), None)


def has_comma(tokens: Tokens) -> bool:
    return any(token.text in (",", ";") and not in_brackets(tokens, token) for token in tokens)


def in_brackets(tokens: Tokens, token: Token) -> bool:
    before = tokens.doc[tokens.start : token.i].text
    return sum(map(before.count, "([")) > sum(map(before.count, ")]"))


def word_count(tokens: Tokens) -> int:
    return sum(not (token.is_punct or token.is_space) for token in tokens)


def opens_with(tokens: Tokens, *phrases: str) -> bool:
    start = " ".join(token.lower_ for token in tokens[:6]) + " "
    return start.startswith(tuple(f"{words} " for words in phrases))
