"""Participial and adjectival phrases that a comma sets apart."""

import re
from collections.abc import Iterator

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.asides import Aside, asides, opening_phrase
from ctrlsimp_cli.splitting.clause import (
    Clause,
    auxiliaries,
    child,
    has_comma,
    opens_with,
    word_count,
)
from ctrlsimp_cli.splitting.cut import Anchor, Cut, Words, followed_by
from ctrlsimp_cli.splitting.describing import describe, follows_subject, is_asserted
from ctrlsimp_cli.splitting.inflection import tensed_form
from ctrlsimp_cli.splitting.reference import has_plural_subject, refer_to_subject

_STATES = frozenset(
    "abbreviate associate base call cause characterise characterize compose consider design know "
    "locate make measure own refer shorten situate spell surround term use".split()
)
_EVENTS = frozenset(
    "adopt bear build complete construct create develop direct discover enact establish form found "
    "introduce launch name open pass produce publish record release sign write".split()
)
# What the whole clause does, not its subject: "Rents rose, forcing many to leave."
_RESULTS = frozenset(
    "allow cause contribute create enable force give increase indicate lead leave make mean "
    "prevent prompt reduce reflect result suggest".split()
)
_PREPOSITIONS = frozenset(
    "according assuming barring based beginning combined compared concerning considering coupled "
    "depending excluding followed following given including pending provided providing ranging "
    "regarding speaking starting using "
    "consistent contrary due prior pursuant subsequent relative such subject".split()
)
_EARLIER = frozenset("first formerly initially once originally previously".split())
_CLAUSES = ("conj", "ccomp", "advcl", "relcl")
_SITED = frozenset({"locate", "situate"})
_YEAR = re.compile(r"\b(?:1\d|20)\d\d\b")


def _passive_auxiliary(clause: Clause, body: Tokens, verb: Token, *, plural: bool) -> str | None:
    """ "is known" but "was built". None where the participle does not show its time."""
    if opens_with(body, "named after", "named for"):
        return "are" if plural else "is"
    is_over = any(word.lower_ in _EARLIER for word in body[:2])
    lemma = (
        "found"
        if verb.lower_ == "founded"
        else "bear"
        if verb.lower_ == "born"
        else verb.lemma_.lower()
    )
    has_time = (
        clause.is_past or is_over or lemma in ("bear", "found", "build") or _YEAR.search(body.text)
    )
    if lemma in _EVENTS and not (has_time or child(verb, "agent")):
        return None  # "a wine produced in Tuscany" still is
    if is_over or lemma in _EVENTS or (_YEAR.search(body.text) and lemma not in _STATES):
        return None if clause.modal and not _YEAR.search(body.text) else "were" if plural else "was"
    if body[0].lower_ in ("now", "currently", "today"):
        return "are" if plural else "is"
    return (
        clause.be(plural=plural)
        if lemma in _STATES or verb.pos_ == "ADJ" or clause.is_past
        else None
    )


def _leading_word(body: Tokens) -> Token | None:
    """The participle or adjective that opens `body`, after any adverbs."""
    word = next((word for word in body if word.pos_ != "ADV" and word.text != "-"), None)
    if word is None or word != body.root or word.lower_ in _PREPOSITIONS or word_count(body) < 3:
        return None
    is_adjective = word.pos_ == "ADJ" and word.i + 1 < body.end and word.nbor().pos_ == "ADP"
    is_participle = word.tag_ in ("VBN", "VBG") and not auxiliaries(word)
    return word if is_adjective or (is_participle and not child(word, "nsubj", "mark")) else None


def tensed_predicate(clause: Clause, body: Tokens, word: Token, *, plural: bool) -> Words | None:
    """`body` with a tense."""
    if word.tag_ != "VBG":
        be = _passive_auxiliary(clause, body, word, plural=plural)
        is_uniform = all(other.tag_ != "VBG" for other in word.conjuncts)
        return [be, body] if be and is_uniform else None
    verbs = [word, *(other for other in word.conjuncts if body.start <= other.i < body.end)]
    words: list[str | Token | Tokens] = [clause.modal.lower_] if clause.modal else []
    start = body.start
    for verb in sorted(verbs):
        form = tensed_form(verb, past=clause.is_past, plural=plural or clause.modal is not None)
        if verb.tag_ != "VBG" or not form or (clause.modal and verb.lemma_ == "be"):
            return None
        words += [body.doc[start : verb.i], form]
        start = verb.i + 1
    # In "barring them from singing and dancing", the second verb is not the phrase's own.
    if len(verbs) > 1 and any(w.tag_ == "VBG" and w not in verbs for w in body):
        return None
    is_perfect = clause.tensed.lemma_ == "have" and clause.tensed != clause.verb
    has_loose_verb = any(
        w.tag_ == "VBG" and w.nbor(-1).text in ("and", "or", "but") and w not in verbs
        for w in body[1:]
    )
    return None if is_perfect or has_loose_verb else [*words, body.doc[start : body.end]]


def opening_participle(clause: Clause) -> Iterator[Cut]:
    """Built in 1890, the hall seats 300. → The hall was built in 1890. It seats 300."""
    found = opening_phrase(clause)
    if not found or not clause.noun or clause.noun.dep_ == "expl" or scope.is_reported(found[2]):
        return
    link, body, main = found
    is_specific = clause.noun.pos_ in ("PROPN", "PRON") or opens_with(clause.subject, "the", "this")
    if len(link) or clause.modal or not is_specific:
        return
    word = _leading_word(body)
    predicate: Words | None = None
    if opens_with(body, "having") and body[1].tag_ == "VBN" and clause.is_past:
        predicate = ["had", body[1:]]
    elif word is not None and (word.tag_ != "VBG" or clause.is_past):
        predicate = tensed_predicate(clause, body, word, plural=has_plural_subject(clause))
    again = refer_to_subject(clause, body)
    if predicate and again and word_count(clause.subject) <= 6:
        parts = ([clause.subject, *predicate], [*again, main.doc[clause.subject.end : main.end]])
        yield Cut("elaboration", parts, [main], Anchor.SUBJECT, context_first=True)


def medial_participle(clause: Clause) -> Iterator[Cut]:
    """The hall, built in 1890, seats 300. → The hall was built in 1890. It seats 300."""
    for aside in asides(clause):
        word = _leading_word(aside.body)
        if word is None or not len(aside.after) or aside.noun.pos_ not in ("NOUN", "PROPN"):
            continue
        if follows_subject(clause, aside) or _is_another_name(aside.body, word):
            yield from _describing(clause, aside, word)


def _is_another_name(body: Tokens, word: Token) -> bool:
    return word.lemma_ in ("call", "know") and body[0].pos_ == "ADV"


def _describing(clause: Clause, aside: Aside, word: Token) -> Iterator[Cut]:
    forms = [tensed_predicate(clause, aside.body, word, plural=plural) for plural in (False, True)]
    if (one := forms[0]) and (many := forms[1]) and not clause.modal:
        yield from describe(clause, aside, lambda noun, plural: [*noun, *(many if plural else one)])


def closing_participle(clause: Clause) -> Iterator[Cut]:
    """Rents rose, forcing many to leave. → Rents rose. This forced many to leave."""
    for aside in asides(clause):
        body, left = aside.body, Clause.of(aside.before)
        if len(aside.after) or left is None or not left.noun or not is_asserted(clause, aside):
            continue
        if scope.is_conditional(aside.before) or aside.mark.text == "(":
            continue
        if opens_with(body, "followed by") and left.is_past and left.verb.lemma_ != "be":
            yield followed_by(aside.rest, ["this was", body], "time")
        word = _leading_word(body)
        if word is None:
            continue
        if word.tag_ == "VBG":
            yield from _closing_action(left, aside, word)
        elif has_comma(body) or has_comma(left.after(left.verb)):
            continue
        elif (
            left.verb.lemma_ == "be"
            and child(left.verb, "attr")
            and word.lemma_ not in ("call", "know")
        ):
            plural = has_plural_subject(left)
            subject = refer_to_subject(left, aside.before[:0])
            predicate = tensed_predicate(left, body, word, plural=plural)
            context = [*subject, *predicate] if subject and predicate else None
            yield followed_by(aside.rest, context, points_at=Anchor.SUBJECT)
        elif (
            left.is_passive
            and word.dep_ == "advcl"
            and word.head == left.verb
            and word.tag_ == "VBN"
        ):
            subject = refer_to_subject(left, aside.before[:0])
            if subject and left.verb.lemma_ in _SITED:
                yield followed_by(
                    aside.rest, [*subject, left.tensed, body], points_at=Anchor.SUBJECT
                )
        elif word.lemma_ in _STATES | _EVENTS and aside.noun.dep_ in ("dobj", "nsubjpass"):
            yield from _describing(left, aside, word)


def _closing_action(left: Clause, aside: Aside, word: Token) -> Iterator[Cut]:
    if left.modal and left.modal.lower_ in ("must", "shall", "should"):
        return  # the phrase may be part of the duty, or only its result
    predicate = left.after(left.verb)
    # "Making it harder" is a result; "making his debut" is the subject's own deed.
    is_unsure = word.lemma_ in ("make", "give", "leave") and not child(
        word, "ccomp", "oprd", "dative"
    )
    if is_unsure or any(other.tag_ == "MD" for other in predicate):
        return
    if word.lemma_ in _RESULTS:
        words = tensed_predicate(left, aside.body, word, plural=False)
        if words and word == aside.body[0] and not child(word, "prt"):
            yield followed_by(aside.rest, ["this", *words], "cause", Anchor.LAST_WORDS)
    elif word.dep_ == "advcl" and _has_one_doer(left):
        subject = refer_to_subject(left, predicate)
        words = tensed_predicate(left, aside.body, word, plural=has_plural_subject(left))
        if subject and words:
            yield followed_by(aside.rest, [*subject, *words], points_at=Anchor.SUBJECT)


def _has_one_doer(clause: Clause) -> bool:
    """Whether a participle after `clause` can only belong to its subject and its verb."""
    predicate = clause.after(clause.verb)
    has_other_verb = any(
        word.tag_ == "VBG" or (word.tag_[:2] == "VB" and word.dep_ in _CLAUSES)
        for word in predicate
    )
    return not (
        has_other_verb
        or has_comma(predicate)
        or clause.is_passive
        or scope.is_negated(clause.tokens)
    )
