"""Two complements that share a subject and a verb."""

from collections.abc import Iterator

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.clause import (
    Clause,
    auxiliaries,
    child,
    has_comma,
    opens_with,
    word_count,
)
from ctrlsimp_cli.splitting.cut import Anchor, Cut, Words
from ctrlsimp_cli.splitting.reference import has_plural_subject, refer_to_subject
from ctrlsimp_cli.splitting.rules.coordination import LINKS
from ctrlsimp_cli.splitting.rules.verb_phrases import can_be_shared, carried_opening

_SHORTEST = 3  # words in a complement


def shared_copula(clause: Clause) -> Iterator[Cut]:
    """Lee is a good cook and the owner of the café. → Lee is a good cook. Lee is also the …"""
    first = child(clause.verb, "attr", "acomp")
    if clause.verb.lemma_ != "be" or first is None or auxiliaries(clause.verb):
        return
    joint = child(first, "cc")
    if joint is None or joint.text not in ("and", "but") or len(first.conjuncts) != 1:
        return
    left, right = clause.before(joint), clause.after(joint)
    predicate = left.doc[clause.verb.i + 1 : left.end]
    if not _is_own_complement(clause, first, right):
        return
    if min(word_count(predicate), word_count(right)) < _SHORTEST:
        return
    if scope.is_negated(left) or scope.is_hedged(left) or scope.is_conditional(clause.tokens):
        return
    subject = refer_to_subject(clause, predicate)
    if subject and can_be_shared(clause) and not scope.has_open_clause(left, clause.verb):
        link, relation = LINKS[joint.text]
        also = "" if link or "also" in right.text.split() else "also"
        second = [link, *_restart(clause, subject), clause.verb.lower_, also, right]
        yield Cut(relation, ([left], second), None if link else [left], Anchor.SUBJECT)


def _is_own_complement(clause: Clause, first: Token, right: Tokens) -> bool:
    """In "They are a cook and a nurse", neither noun is true of the whole subject."""
    if first.dep_ == "attr":
        return right[0].pos_ == "DET" and not has_plural_subject(clause)
    return right[0].pos_ in ("ADJ", "ADV", "PART")


def shared_verb(clause: Clause) -> Iterator[Cut]:
    """We aim to cut waste and to save money. → We aim to cut waste. We also aim to save money."""
    if not clause.noun or not can_be_shared(clause) or not _is_upward(clause):
        return
    for joint in clause.after(clause.verb)[3:-3]:
        if joint.text != "and" or scope.is_enclosed(clause.tokens, joint):
            continue
        left, right = clause.before(joint), clause.after(joint)
        twin = _twin(left.doc[clause.verb.i : joint.i], right[0])
        if twin is None or has_comma(right):
            continue
        verb = left.doc[clause.subject.end : twin.i]
        subject = refer_to_subject(clause, left.doc[twin.i : joint.i])
        if subject and "both" not in verb.text:
            second = [*_restart(clause, subject), *with_also(clause, verb), right]
            yield Cut("list", ([left], second), None, Anchor.SUBJECT)


def _twin(predicate: Tokens, marker: Token) -> Token | None:
    """The "to" or preposition that `marker` repeats, if at most one word parts it from the verb."""
    twins = [word for word in predicate if word.text == marker.text]
    if marker.tag_ not in ("IN", "TO") or len(twins) != 1 or has_comma(predicate[:-1]):
        return None
    twin, head = twins[0], marker.head if marker.tag_ == "TO" else marker
    is_joined = head.dep_ == "conj" and head.head in (twin, twin.head)
    return twin if is_joined and twin.i - predicate.start <= 2 else None


def as_well_as(clause: Clause) -> Iterator[Cut]:
    """The fee covers all meals, as well as the bus. → The fee covers all meals. It also …"""
    thing = child(clause.verb, "dobj")
    if thing is None or not clause.noun or not can_be_shared(clause) or not _is_upward(clause):
        return
    for word in clause.after(thing)[:-5]:
        left, rest = clause.before(word), clause.since(word)
        if left[-1].text != "," or not opens_with(rest, "as well as"):
            continue
        other = rest[3:]
        if other[0].pos_ not in ("DET", "ADJ", "NOUN", "PROPN", "PRON"):
            continue
        subject = refer_to_subject(clause, left.doc[clause.verb.i : left.end])
        if subject and not _has_rival(left.doc[thing.i : left.end]):
            verb = with_also(clause, left.doc[clause.subject.end : thing.left_edge.i])
            second = [*_restart(clause, subject), *verb, other]
            core = [left] if clause.is_plain_fact else None
            yield Cut("list", ([left], second), core, Anchor.SUBJECT)


def _has_rival(between: Tokens) -> bool:
    """After a preposition or another verb, the second phrase could be the object of that."""
    return any(w.pos_ == "VERB" or (w.pos_ == "ADP" and w.text != "of") for w in between)


def _restart(clause: Clause, subject: Words) -> Words:
    return [*(carried_opening(clause) or []), *subject]


def _is_upward(clause: Clause) -> bool:
    """Whether saying half of what follows the verb says nothing false."""
    rest = clause.since(clause.tensed)
    return not (scope.is_negated(rest) or scope.is_conditional(rest) or scope.is_reported(rest))


def with_also(clause: Clause, verb: Tokens) -> Words:
    """The words of `clause`'s `verb`, with "also" in its place among them."""
    if any(word.lower_ == "also" for word in verb):
        return [verb]
    if verb[0] == clause.tensed and verb[0].pos_ == "AUX":
        return [verb[0], "also", verb[1:]]
    return ["also", verb]
