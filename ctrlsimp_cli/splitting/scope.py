"""When a clause can stand alone as a sentence and still assert only what the source did."""

import re

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.parse import SUBJECTS
from ctrlsimp_cli.words import is_negation

_CONDITIONS = frozenset(
    "if unless until when whenever where wherever whether provided providing except assuming "
    "suppose supposing imagine once otherwise either only case event condition long".split()
)
_CONDITION_PHRASE = re.compile(
    r"\b(?:subject to|(?:up)?on receipt|depending on|contingent|(?:should|had) (?:you|we))\b"
)
_REPORTING = frozenset(
    "according accord allege argue assume believe claim expect fear hope predict propose "
    "report reportedly say suggest tell think warn".split()
)
_OPENERS_WITHOUT_SCOPE = frozenset(
    "also and but consequently finally furthermore however indeed moreover nevertheless so "
    "therefore thus yet".split()
)
QUANTIFIERS = frozenset("all any anyone anything each every everyone few many most some".split())


def main_verb(clause: Tokens) -> Token | None:
    """The first verb that heads `clause`, if it is tensed and follows a subject of its own."""
    for token in clause:
        hangs_outside = not clause.start <= token.head.i < clause.end
        if token.dep_ != "ROOT" and not (hangs_outside and token.pos_ in ("VERB", "AUX")):
            continue
        verbs = [token, *(child for child in token.lefts if child.dep_.startswith("aux"))]
        tensed = [verb for verb in verbs if verb.tag_ in ("VBZ", "VBP", "VBD", "MD")]
        subjects = [c for c in token.lefts if c.dep_ in SUBJECTS and c.i >= clause.start]
        return token if tensed and subjects and subjects[0].i < tensed[0].i else None
    return None


def has_opening_phrase(clause: Tokens, verb: Token) -> bool:
    """ "In winter, the pool shuts, and the gym opens": the opening may cover both clauses."""
    subject = next(child for child in verb.lefts if child.dep_ in SUBJECTS)
    opening = clause.doc[clause.start : subject.left_edge.i]
    return any(
        not (token.is_punct or token.is_space or token.lower_ in _OPENERS_WITHOUT_SCOPE)
        for token in opening
    )


def is_conditional(clause: Tokens) -> bool:
    has_word = any(token.lower_ in _CONDITIONS for token in clause)
    return has_word or bool(_CONDITION_PHRASE.search(clause.text.lower()))


def is_reported(clause: Tokens) -> bool:
    return any(token.lemma_.lower() in _REPORTING for token in clause)


def is_negated(clause: Tokens) -> bool:
    return any(is_negation(token.lower_) for token in clause)


def has_open_clause(clause: Tokens, verb: Token) -> bool:
    """Whether a subordinate clause is under way, which the words that follow may continue."""
    return any(
        token.dep_ in ("ccomp", "mark") or token.tag_ in ("WDT", "WP", "WRB")
        for token in clause
        if token.i > verb.i
    )


def is_enclosed(sentence: Tokens, token: Token) -> bool:
    """Whether `token` stands in brackets, between dashes, or in what a colon introduces."""
    before = sentence.doc[sentence.start : token.i].text
    opened = sum(map(before.count, "([{")) - sum(map(before.count, ")]}"))
    return opened != 0 or any(mark in before for mark in (": ", "—", " – ", " - ", "--"))
