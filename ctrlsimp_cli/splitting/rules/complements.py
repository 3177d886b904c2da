"""Two complements that share a subject and a verb."""

from collections.abc import Iterator

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.clause import (
    TENSED,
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
_SHORTEST_OBJECT = 4  # words
# What these say of two objects they say of each, unlike "combine" or "compare".
_DISTRIBUTING = frozenset(
    "build cause contain cover create describe develop earn establish feature gain have hold "
    "include introduce involve offer own produce provide publish receive release show suffer "
    "use wear win write".split()
)


def shared_copula(clause: Clause) -> Iterator[Cut]:
    """Lee is a good cook and the owner of the café. → Lee is a good cook. Lee is also the …"""
    first = child(clause.verb, "attr", "acomp")
    if clause.verb.lemma_ != "be" or first is None or auxiliaries(clause.verb):
        return
    joint = _last_joint(clause, first)
    if joint is None or joint.text not in ("and", "but"):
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
        also = "" if link or "also" in right.text.split() or _is_later(right) else "also"
        second = [link, *_restart(clause, subject), clause.verb.lower_, also, right]
        yield Cut(relation, ([left], second), None if link else [left], Anchor.SUBJECT)


def _is_later(right: Tokens) -> bool:
    return opens_with(right, "later", "then", "subsequently", "now", "thus", "therefore")


def _last_joint(clause: Clause, first: Token) -> Token | None:
    """The word that joins `first` to one more complement, which the parser may hang on "be"."""
    if len(first.conjuncts) == 1 and not child(clause.verb, "expl"):
        second = first.conjuncts[0]
        if first.dep_ == "acomp" or second.left_edge.pos_ in ("DET", "ADV"):
            return child(first, "cc")
    others = clause.verb.conjuncts
    if len(others) != 1 or others[0].pos_ != "NOUN" or child(clause.verb, "expl"):
        return child(first, "cc") if len(first.conjuncts) == 1 else None
    has_verb = any(word.pos_ in ("VERB", "AUX") for word in clause.after(clause.verb))
    return None if has_verb or first.dep_ != "attr" else child(clause.verb, "cc")


def _is_own_complement(clause: Clause, first: Token, right: Tokens) -> bool:
    """In "They are a cook and a nurse", neither noun is true of the whole subject."""
    if first.dep_ == "attr":
        start = right[1] if len(right) > 1 and right[0].pos_ == "ADV" else right[0]
        is_one = start.pos_ == "DET" or opens_with(right, "one of", "part of", "home to")
        return is_one and not has_plural_subject(clause)
    return right[0].pos_ in ("ADJ", "ADV", "PART")


def shared_verb(clause: Clause) -> Iterator[Cut]:
    """We aim to cut waste and to save money. → We aim to cut waste. We also aim to save money."""
    if not clause.noun or not can_be_shared(clause) or not _is_upward(clause):
        return
    yield from _two_objects(clause)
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


def _two_objects(clause: Clause) -> Iterator[Cut]:
    """It has a hall for the school and a shop for the town. → … It also has a shop for the town."""
    thing = child(clause.verb, "dobj")
    if thing is None or clause.verb.lemma_ not in _DISTRIBUTING or len(thing.conjuncts) != 1:
        return
    joint, other = child(thing, "cc"), thing.conjuncts[0]
    if joint is None or joint.text != "and" or scope.is_enclosed(clause.tokens, joint):
        return
    if thing.left_edge.i != clause.verb.i + 1 or other.right_edge.i < clause.tokens.end - 1:
        return
    first, right = thing.doc[clause.verb.i + 1 : joint.i], clause.after(joint)
    if min(word_count(first), word_count(right)) < _SHORTEST_OBJECT or has_comma(first[:-1]):
        return
    if not _are_separate(first, right) or any(word.tag_ in TENSED for word in first):
        return
    if subject := refer_to_subject(clause, first):
        verb = with_also(clause, thing.doc[clause.subject.end : first.start])
        second = [*_restart(clause, subject), *verb, right]
        yield Cut("list", ([clause.before(joint)], second), None, Anchor.SUBJECT, last_resort=True)


def _are_separate(first: Tokens, right: Tokens) -> bool:
    """Whether each object has its own article or number, and no word ties the two."""
    ties = ("both", "between", "respectively", "together", "total", "another")
    last = first[-2] if first[-1].text == "," else first[-1]
    if last.pos_ == "ADP" or any(word.lower_ in ties for word in (*first, *right)):
        return False
    return right[0].pos_ in ("DET", "NUM") or right[0].lower_ in ("several", "many", "numerous")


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
