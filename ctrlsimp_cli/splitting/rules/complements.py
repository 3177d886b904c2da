"""Two complements that share a subject and a verb."""

from collections.abc import Iterator

from spacy.tokens import Span as Tokens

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
    is_own_phrase = (
        right[0].pos_ == "DET" if first.dep_ == "attr" else right[0].pos_ in ("ADJ", "ADV", "PART")
    )
    is_one = (
        not has_plural_subject(clause) or first.dep_ == "acomp"
    )  # "They are a cook and a nurse"
    if not (is_own_phrase and is_one) or min(word_count(predicate), word_count(right)) < 3:
        return
    if scope.is_negated(left) or scope.is_hedged(left) or scope.is_conditional(clause.tokens):
        return
    subject = refer_to_subject(clause, predicate)
    if subject and can_be_shared(clause) and not scope.has_open_clause(left, clause.verb):
        link, relation = LINKS[joint.text]
        also = "" if link or "also" in right.text.split() else "also"
        second = [
            link,
            *(carried_opening(clause) or []),
            *subject,
            clause.verb.lower_,
            also,
            right,
        ]
        yield Cut(relation, ([left], second), None if link else [left], Anchor.SUBJECT)


def shared_verb(clause: Clause) -> Iterator[Cut]:
    """We aim to cut waste and to save money. → We aim to cut waste. We also aim to save money."""
    if not clause.noun or not can_be_shared(clause) or not _is_upward(clause):
        return
    for joint in clause.after(clause.verb)[3:-3]:
        marker = joint.nbor()
        if (
            joint.text != "and"
            or marker.tag_ not in ("IN", "TO")
            or scope.is_enclosed(clause.tokens, joint)
        ):
            continue
        left, right = clause.before(joint), clause.after(joint)
        twins = [word for word in left.doc[clause.verb.i : joint.i] if word.text == marker.text]
        if len(twins) != 1 or has_comma(left.doc[clause.verb.i : joint.i - 1]) or has_comma(right):
            continue
        verb, predicate = left.doc[clause.subject.end : twins[0].i], left.doc[twins[0].i : joint.i]
        head = marker.head if marker.tag_ == "TO" else marker
        is_twin = head.dep_ == "conj" and head.head in (twins[0], twins[0].head)
        subject = refer_to_subject(clause, predicate)
        if subject and is_twin and twins[0].i - clause.verb.i <= 2 and "both" not in verb.text:
            second = [*(carried_opening(clause) or []), *subject, *with_also(clause, verb), right]
            yield Cut("list", ([left], second), None, Anchor.SUBJECT)


def as_well_as(clause: Clause) -> Iterator[Cut]:
    """The fee covers all meals, as well as the bus. → The fee covers all meals. It also …"""
    thing = child(clause.verb, "dobj")
    if thing is None or not clause.noun or not can_be_shared(clause) or not _is_upward(clause):
        return
    for word in clause.after(thing)[:-5]:
        left, rest = clause.before(word), clause.since(word)
        if left[-1].text != "," or not opens_with(rest, "as well as"):
            continue
        # After a preposition or another verb, the second phrase could be the object of that.
        between = left.doc[thing.i : left.end]
        has_rival = any(w.pos_ == "VERB" or (w.pos_ == "ADP" and w.text != "of") for w in between)
        subject = refer_to_subject(clause, left.doc[clause.verb.i : left.end])
        if subject and not has_rival and rest[3].pos_ in ("DET", "ADJ", "NOUN", "PROPN", "PRON"):
            verb = with_also(clause, left.doc[clause.subject.end : thing.left_edge.i])
            second = [*(carried_opening(clause) or []), *subject, *verb, rest[3:]]
            yield Cut(
                "list", ([left], second), [left] if clause.is_plain_fact else None, Anchor.SUBJECT
            )


def _is_upward(clause: Clause) -> bool:
    """Whether saying half of what follows the verb says nothing false."""
    rest = clause.since(clause.tensed)
    return not (scope.is_negated(rest) or scope.is_conditional(rest) or scope.is_reported(rest))


def with_also(clause: Clause, verb: Tokens) -> Words:
    """The words of `clause`'s `verb`, with "also" in its place among them."""
    if any(word.lower_ == "also" for word in verb):
        return [verb]
    return (
        [verb[0], "also", verb[1:]]
        if verb[0] == clause.tensed and verb[0].pos_ == "AUX"
        else ["also", verb]
    )
