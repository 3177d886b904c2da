"""Verb phrases that share a subject."""

from collections.abc import Iterator
from itertools import pairwise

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
from ctrlsimp_cli.splitting.inflection import word_classes
from ctrlsimp_cli.splitting.reference import has_plural_subject, refer_to_subject
from ctrlsimp_cli.splitting.rules.coordination import LINKS, reaches_back

# After "was built and", an -ed form is passive unless it has an object or is one of these.
_INTRANSITIVE = frozenset(
    "appear arrive begin compete continue die emigrate graduate last live move participate play "
    "remain resign retire return serve settle stay study travel work".split()
)
_NAMING = frozenset("appoint award call consider declare elect give make name rename".split())


def shared_subject(clause: Clause) -> Iterator[Cut]:
    """She signed the lease and paid the deposit. → She signed the lease. She paid the deposit."""
    verbs = sorted([clause.verb, *clause.verb.conjuncts])
    joints = [word for verb in verbs for word in verb.rights if word.dep_ == "cc"]
    if verbs[0] != clause.verb or not joints or not can_be_shared(clause):
        return
    for previous, verb in pairwise(verbs):
        if child(verb, "nsubj", "nsubjpass", "expl") or verb.pos_ not in ("VERB", "AUX"):
            return
        joint = next((word for word in joints if word.i > previous.i), None)
        if joint is None or joint.text not in LINKS or scope.is_enclosed(clause.tokens, verb):
            return
        yield from _cut(clause, previous, verb, joint)
        if joint.i > verb.i or auxiliaries(verb):  # a later cut would leave "A, B" with no "and"
            return


def can_be_shared(clause: Clause) -> bool:
    return not (
        scope.is_conditional(clause.tokens.doc[clause.subject.start : clause.verb.i])
        or scope.is_negated(clause.subject)
        or (scope.is_negated(clause.before(clause.tensed)) and not opens_with(clause.opening, "if"))
        or scope.is_reported(clause.opening)
        or child(clause.verb, "preconj")
        or "not only" in clause.tokens.text
        or carried_opening(clause) is None
    )


def carried_opening(clause: Clause) -> Words | None:
    """What keeps the second sentence within the bounds that the first one's opening sets."""
    opening = clause.opening
    if opens_with(opening, "if") and not scope.is_conditional(opening[1:]):
        return ["in that case,"]
    if opens_with(opening, "when", "once") and not clause.is_past:
        return ["at that point,"] if not scope.is_conditional(opening[1:]) else None
    if scope.is_conditional(opening) or scope.is_hedged(opening):
        return None
    if clause.is_past or not clause.has_frame:
        return []
    return [opening] if word_count(opening) <= 4 and opening[0].pos_ == "ADP" else None


def _cut(clause: Clause, previous: Token, verb: Token, joint: Token) -> Iterator[Cut]:
    start = verb.left_edge if joint.i > verb.i else joint.nbor()
    left, right = clause.before(start if joint.i > verb.i else joint), clause.since(start)
    if start.i > verb.i or (joint.i > verb.i and left[-1].text != ","):
        return
    predicate = left.doc[previous.i + 1 : left.end]
    # One word after each verb is no burden: "She signed it and left town."
    if word_count(predicate) + word_count(clause.after(verb)) < 5:
        return
    if not _is_complete(previous, predicate) or word_count(clause.after(verb)) < 1:
        return
    link, relation = LINKS[joint.text]
    lent = _lent_auxiliaries(clause, verb)
    if lent is None or any(word.text[0] in "'’" for word in lent):
        return
    if not _agrees(clause, verb) or _is_entangled(clause, left, right, joint.text, lent):
        return
    subject = refer_to_subject(clause, predicate)
    if subject is None:
        return
    if joint.i > verb.i and joint.text not in ("and", "or"):
        return
    opening = carried_opening(clause) or []
    adverbs = right.doc[right.start : [*auxiliaries(verb), verb][0].i]
    if any(word.pos_ not in ("ADV", "PART") for word in adverbs):  # "and, in May, left"
        if adverbs[0].pos_ != "ADP" and adverbs[0].text != ",":
            return
        opening, right = [*opening, adverbs], right[len(adverbs) :]
    second = [link, *opening, *subject, *_in_order(clause, lent, right, verb, joint.text)]
    if (
        joint.i > verb.i
        and len(verb.conjuncts) == 2
        and joint.nbor(-1).text == ","
        and not has_comma(right[: joint.i - 1 - right.start])
    ):
        rest = _in_order(clause, lent, right.doc[right.start : joint.i - 1], verb, joint.text)
        second = [link, *opening, *subject, *rest, clause.since(joint)]
    core = [left] if joint.text == "and" and not clause.modal and clause.noun else None
    yield Cut(relation, ([left], second), core, Anchor.SUBJECT, last_resort=joint.text == "or")


def _agrees(clause: Clause, verb: Token) -> bool:
    """A second verb in another number or tense is a sign that it has another subject."""
    own = [*auxiliaries(verb), verb][0]
    plural = {"VBZ": False, "VBP": None}.get(own.tag_, {"was": False, "were": True}.get(own.text))
    is_first_person = clause.subject.text == "I"
    if plural is not None and plural != has_plural_subject(clause) and not is_first_person:
        return False
    is_bare_past = own == verb and own.tag_ == "VBD" and own.lemma_ != "be"
    return _is_surely_verb(verb) and not (is_bare_past and clause.tensed.tag_ in ("VBZ", "VBP"))


def _is_surely_verb(verb: Token) -> bool:
    """The tagger takes the last word of "advice and help" for a verb."""
    classes = word_classes(verb)
    if auxiliaries(verb) or verb.lower_.endswith("ed") or "AUX" in classes:
        return True
    has_object = child(verb, "ccomp", "xcomp") or (child(verb, "dobj") and not child(verb, "prt"))
    return "VERB" in classes and ("NOUN" not in classes or verb.tag_ == "VBD" or bool(has_object))


def _is_complete(verb: Token, predicate: Tokens) -> bool:
    """In "designed and built the house" and "relies on and pays for it", both verbs share it."""
    words = [word for word in predicate if not word.is_punct]
    if verb.tag_ == "VBN" and len(words) == 1 and words[0].pos_ == "ADV":
        return True  # "was born first"
    has_complement = any(word.pos_ in ("NOUN", "PROPN", "NUM", "ADJ", "PRON") for word in words)
    return len(words) > 0 and has_complement and words[-1].pos_ not in ("ADP", "PART", "CCONJ")


def _lent_auxiliaries(clause: Clause, verb: Token) -> list[Token] | None:
    """Those of the first verb's auxiliaries that the second needs, or None if that is unsure."""
    shared, own = auxiliaries(clause.verb), [*auxiliaries(verb), verb][0]
    if clause.noun is None:
        return [] if own.tag_ == "VB" and not shared else None
    is_ed = own.lower_.endswith("ed") or own.tag_ == "VBN"
    if is_ed and clause.is_passive:
        has_object = child(verb, "dobj") is not None and verb.lemma_ not in _NAMING
        if (has_object or verb.lemma_ in _INTRANSITIVE) and not child(verb, "agent"):
            return [] if clause.is_past else None
        return shared if own.tag_ == "VBN" else None
    if is_ed and clause.tensed.lemma_ == "have" and shared:
        return shared[:1] if own.tag_ == "VBN" and len(shared) == 1 else None
    if is_ed:
        return [] if own.tag_ == "VBD" or (clause.is_past and child(verb, "dobj")) else None
    if own.tag_ == "VBD":
        return []
    if own.tag_ in ("VB", "VBP") and clause.modal and own.lower_ not in ("are", "do"):
        return shared[:1]
    if own.tag_ == "VBG":
        return shared if clause.verb.tag_ == "VBG" else None
    if own.tag_ in ("VB", "VBP"):
        return [] if clause.tensed.tag_ == "VBP" or own.lower_ == "are" else None
    return [] if own.tag_ in TENSED else None


def _is_entangled(
    clause: Clause, left: Tokens, right: Tokens, joint: str, lent: list[Token]
) -> bool:
    """Whether a word in one verb phrase may also govern the other."""
    predicate = left.doc[clause.tensed.i : left.end]
    # The tagger often takes a bare verb for a plural one.
    is_bare = not any(w.tag_ in TENSED and (w.tag_ != "VBP" or w.pos_ == "AUX") for w in right[:2])
    is_set_off = left[-1].text == ","
    may_choose = clause.modal is not None and clause.modal.lower_ in (
        "can",
        "may",
        "might",
        "could",
    )
    # "must ask to see it and sign it": a bare verb could go on from the infinitive.
    has_rival = any(
        word.tag_ in ("VB", "VBN") and word.dep_ in ("xcomp", "advcl", "acl", "ccomp", "relcl")
        for word in predicate
    )
    return (
        (joint == "or" and not may_choose)
        or joint == "so"
        or (clause.noun is None and scope.is_negated(left))
        # "A, B and C": without C, the first two would lack their "and".
        or any(
            w.nbor(-1).text == "," and w.tag_ in ("VB", "VBD", "VBN", "VBP", "VBZ")
            for w in predicate[1:]
        )
        or (bool(lent) and right[0].lower_ == "not")
        or any(word.lower_ in ("both", "simultaneously", "jointly") for word in left)
        # "cut costs and saved time by sharing": the means may serve both.
        or (word_count(predicate) < 6 and any(w.text == "by" and child(w, "pcomp") for w in right))
        or (scope.is_negated(predicate) and (is_bare or joint == "or"))
        or (scope.is_conditional(predicate) and (joint != "but" or is_bare))
        or (
            scope.is_hedged(left.doc[clause.subject.end : clause.verb.i])
            and not lent
            and joint != "but"
        )
        or scope.is_reported(predicate)
        or (has_rival and (is_bare or bool(lent)) and (not is_set_off or has_comma(predicate[:-1])))
        or (scope.has_open_clause(left, clause.verb) and not (is_set_off and not is_bare))
        or reaches_back(right, joint)
        or any(word.lower_ in ("within", "before", "respectively") for word in right if is_bare)
    )


def _in_order(clause: Clause, lent: list[Token], right: Tokens, verb: Token, joint: str) -> Words:
    """Words such as "also" and "then" follow the first auxiliary."""
    adverbs = right.doc[right.start : [*auxiliaries(verb), verb][0].i]
    hedges = [word for word in clause.verb.lefts if scope.is_hedged(word.doc[word.i : word.i + 1])]
    says_more = any(word.lower_ in ("also", "too", "not", "well") for word in right)
    is_addition = joint == "and" and not len(adverbs) and not says_more and clause.noun is not None
    if lent:
        also = "also" if is_addition and clause.modal else ""
        return [lent[0].lower_, also, *hedges, *(word.lower_ for word in lent[1:]), right]
    if (
        is_addition
        and right[0].lower_ == clause.tensed.lower_
        and verb.lemma_ == clause.verb.lemma_
    ):
        return [right[0], "also", right[1:]] if right[0].pos_ == "AUX" else ["also", right]
    return [right]
