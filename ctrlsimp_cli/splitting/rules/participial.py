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
    in_brackets,
    opens_with,
    word_count,
)
from ctrlsimp_cli.splitting.cut import Anchor, Cut, Words, followed_by
from ctrlsimp_cli.splitting.describing import describe, follows_subject, is_asserted
from ctrlsimp_cli.splitting.inflection import tensed_form
from ctrlsimp_cli.splitting.reference import has_plural_subject, refer_to_subject

_STATES = frozenset(
    "abbreviate affiliate aim associate base border bound call cause characterise characterize "
    "compose connect consider credit dedicate derive design devote find headquarter intend know "
    "link locate make mark measure note operate own refer regard relate set shorten situate speak "
    "spell surround term use".split()
)
_EVENTS = frozenset(
    "adopt bear build complete construct create develop direct discover enact establish form found "
    "introduce launch name open pass produce publish record release sign write".split()
)
# What the whole clause does, not its subject: "Rents rose, forcing many to leave."
_RESULTS = frozenset(
    "allow cause contribute create enable force give illustrate increase indicate lead "
    "leave make mean prevent prompt reduce reflect result suggest".split()
)
# What a thing is or undergoes, so that no unnamed doer can be meant.
_OF_THE_SUBJECT = frozenset(
    "become comprise consist contain cover earn feature lie measure peak reach receive remain "
    "span stand star stretch weigh win".split()
)
_PREPOSITIONS = frozenset(
    "according assuming barring based beginning combined compared concerning considering coupled "
    "depending excluding followed following given including pending provided providing ranging "
    "regarding speaking starting using "
    "consistent contrary due prior pursuant subsequent relative such subject".split()
)
_EARLIER = frozenset("first formerly initially once originally previously".split())
_IN_THE_END = frozenset("effectively eventually finally greatly often ultimately".split())
_CLAUSES = ("conj", "ccomp", "advcl", "relcl")
_SITED = frozenset({"locate", "situate"})
_YEAR = re.compile(r"\b(?:1\d|20)\d\d\b")
_LEMMAS = {"founded": "found", "born": "bear"}
_SHORTEST = 3  # words
_LONGEST_SUBJECT = 10  # words


def tensed_predicate(clause: Clause, body: Tokens, word: Token, *, plural: bool) -> Words | None:
    """`body` with a tense."""
    if word.tag_ == "VBG":
        return _active_predicate(clause, body, word, plural=plural)
    be = _passive_auxiliary(clause, body, word, plural=plural)
    is_uniform = all(other.tag_ != "VBG" for other in word.conjuncts)
    return [be, body] if be and is_uniform else None


def _passive_auxiliary(clause: Clause, body: Tokens, verb: Token, *, plural: bool) -> str | None:
    """As in "is known" but "was built". None where the participle does not show its time."""
    present, past = ("are", "were") if plural else ("is", "was")
    if opens_with(body, "named after", "named for"):
        return present
    lemma = _LEMMAS.get(verb.lower_, verb.lemma_.lower())
    is_over = any(word.lower_ in _EARLIER for word in body[:2])
    has_year = bool(_YEAR.search(body.text))
    has_time = clause.is_past or is_over or has_year or lemma in ("bear", "found", "build")
    if lemma in _EVENTS and not (has_time or child(verb, "agent")):
        return None  # "a wine produced in Tuscany" still is
    if is_over or lemma in _EVENTS or (has_year and lemma not in _STATES):
        return past if has_year or not clause.modal else None
    if body[0].lower_ in ("now", "currently", "today"):
        return present
    shares_tense = lemma in _STATES or verb.pos_ == "ADJ" or clause.is_past
    return clause.be(plural=plural) if shares_tense else None


def _active_predicate(clause: Clause, body: Tokens, word: Token, *, plural: bool) -> Words | None:
    """…, selling cars and fixing vans → sold cars and fixed vans"""
    verbs = [word, *(other for other in word.conjuncts if body.start <= other.i < body.end)]
    is_perfect = clause.tensed.lemma_ == "have" and clause.tensed != clause.verb
    if is_perfect or _has_unclear_verb(body, verbs):
        return None
    words: list[str | Token | Tokens] = [clause.modal.lower_] if clause.modal else []
    start = body.start
    for verb in sorted(verbs):
        form = tensed_form(verb, past=clause.is_past, plural=plural or clause.modal is not None)
        if verb.tag_ != "VBG" or not form or (clause.modal and verb.lemma_ == "be"):
            return None
        words += [body.doc[start : verb.i], form]
        start = verb.i + 1
    return [*words, body.doc[start : body.end]]


def _has_unclear_verb(body: Tokens, verbs: list[Token]) -> bool:
    """In "barring them from singing and dancing", the parser cannot tell what "and" joins."""
    others = [word for word in body if word.tag_ == "VBG" and word not in verbs]
    if len(verbs) > 1:
        return bool(others)
    return any(
        word.i > body.start and word.nbor(-1).text in ("and", "or", "but") for word in others
    )


def is_bare_participle(word: Token) -> bool:
    """Whether it has no auxiliary, subject or conjunction of its own."""
    return word.tag_ in ("VBN", "VBG") and not (auxiliaries(word) or child(word, "nsubj", "mark"))


def _leading_word(body: Tokens) -> Token | None:
    """The participle or adjective that opens `body`, after any adverbs."""
    word = next((word for word in body if word.pos_ != "ADV" and word.text != "-"), None)
    if word is None or word != body.root:
        return None
    if word.lower_ in _PREPOSITIONS or word_count(body) < _SHORTEST:
        return None
    is_adjective = word.pos_ == "ADJ" and word.i + 1 < body.end and word.nbor().pos_ == "ADP"
    return word if is_adjective or is_bare_participle(word) else None


def opening_participle(clause: Clause) -> Iterator[Cut]:
    """Built in 1890, the hall seats 300. → The hall was built in 1890. It seats 300."""
    found = opening_phrase(clause)
    if not found or not clause.noun or clause.noun.dep_ == "expl":
        return
    link, body, main = found
    is_specific = clause.noun.pos_ in ("PROPN", "PRON") or opens_with(clause.subject, "the", "this")
    if len(link) or clause.modal or not is_specific or scope.is_reported(main):
        return
    if has_comma(clause.subject):
        return
    predicate, again = _opening_predicate(clause, body), refer_to_subject(clause, body)
    if predicate and again and word_count(clause.subject) <= _LONGEST_SUBJECT:
        parts = ([clause.subject, *predicate], [*again, main.doc[clause.subject.end : main.end]])
        yield Cut("elaboration", parts, [main], Anchor.SUBJECT, context_first=True)


def _opening_predicate(clause: Clause, body: Tokens) -> Words | None:
    if opens_with(body, "having") and len(body) > 1 and body[1].tag_ == "VBN" and clause.is_past:
        return ["had", body[1:]]
    word = _leading_word(body)
    if word is None:
        return None
    if word.tag_ == "VBG" and not clause.is_past and word.lemma_ not in _OF_THE_SUBJECT:
        return None  # "Turning left, you see the church" only sets terms
    return tensed_predicate(clause, body, word, plural=has_plural_subject(clause))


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
    one = tensed_predicate(clause, aside.body, word, plural=False)
    many = tensed_predicate(clause, aside.body, word, plural=True)
    if one and many and not clause.modal:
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
        elif not (_may_hold_more(body) or _has_break(left.after(left.verb))):
            yield from _closing_state(left, aside, word)


def _may_hold_more(body: Tokens) -> bool:
    """Whether a comma in `body` may start something that is not part of the phrase."""
    comma = next((word for word in body if word.text in (",", ";")), None)
    if comma is None or not has_comma(body):
        return False
    rest = body.doc[comma.i : body.end]
    return any(word.pos_ in ("VERB", "AUX") or word.text == ";" for word in rest)


def _has_break(words: Tokens) -> bool:
    """Whether it has a comma other than those of "Leeds, England" and "May 4, 1990"."""
    marks = (w for w in words if w.text in (",", ";") and not in_brackets(words, w))
    return not all(mark.text == "," and _is_in_place_or_date(mark) for mark in marks)


def _is_in_place_or_date(comma: Token) -> bool:
    return {comma.nbor(-1).ent_type_, comma.nbor().ent_type_} in ({"GPE"}, {"DATE"})


def _closing_state(left: Clause, aside: Aside, word: Token) -> Iterator[Cut]:
    """Ely is a city, built in 970. → Ely is a city. Ely was built in 970."""
    subject = refer_to_subject(left, aside.before[:0])
    says_what_it_is = left.verb.lemma_ == "be" and child(left.verb, "attr")
    is_on_verb = word.dep_ == "advcl" and word.head == left.verb
    if says_what_it_is and word.lemma_ not in ("call", "know"):
        predicate = tensed_predicate(left, aside.body, word, plural=has_plural_subject(left))
        context = [*subject, *predicate] if subject and predicate else None
        yield followed_by(aside.rest, context, points_at=Anchor.SUBJECT)
    elif left.is_passive and is_on_verb and word.tag_ == "VBN":
        if subject and left.verb.lemma_ in _SITED:
            context = [*subject, left.tensed, aside.body]
            yield followed_by(aside.rest, context, points_at=Anchor.SUBJECT)
    elif word.lemma_ in _STATES | _EVENTS and aside.noun.dep_ in ("dobj", "nsubjpass"):
        yield from _describing(left, aside, word)


def _closing_action(left: Clause, aside: Aside, word: Token) -> Iterator[Cut]:
    """She left, taking the keys. → She left. She took the keys."""
    if left.modal and left.modal.lower_ in ("must", "shall", "should"):
        return  # the phrase may be part of the duty, or only its result
    predicate = left.after(left.verb)
    # "Making it harder" is a result; "making his debut" is the subject's own deed.
    has_outcome = child(word, "ccomp", "oprd", "dative")
    is_unsure = word.lemma_ in ("make", "give", "leave") and not has_outcome
    if is_unsure or scope.is_reported(aside.body) or any(other.tag_ == "MD" for other in predicate):
        return
    is_marked_result = aside.body[0].lower_ in ("thereby", "thus") and word == aside.body[1]
    if word.lemma_ in _RESULTS or (is_marked_result and left.is_passive):
        body = aside.body[1:] if is_marked_result else aside.body
        words = tensed_predicate(left, body, word, plural=False)
        is_first = word == body[0] or (word == body[1] and body[0].lower_ in _IN_THE_END)
        if words and is_first and not child(word, "prt"):
            yield followed_by(aside.rest, ["this", *words], "cause", Anchor.LAST_WORDS)
    elif (word.dep_ == "advcl" and _has_one_doer(left)) or _tells_of_subject(left, word):
        subject = refer_to_subject(left, predicate)
        words = tensed_predicate(left, aside.body, word, plural=has_plural_subject(left))
        if subject and words:
            yield followed_by(aside.rest, [*subject, *words], points_at=Anchor.SUBJECT)


def _tells_of_subject(left: Clause, word: Token) -> bool:
    """As in "The song was released in May, reaching number one"."""
    kind = child(left.verb, "attr")
    is_on_subject = word.head == left.verb or (kind is not None and word.head == kind)
    predicate = left.after(left.verb)
    has_rival = any(other.dep_ in ("nsubj", "nsubjpass", "agent") for other in predicate)
    is_stated = not (scope.is_negated(left.tokens) or left.modal or child(left.verb, "expl"))
    return word.lemma_ in _OF_THE_SUBJECT and is_on_subject and is_stated and not has_rival


def _has_one_doer(clause: Clause) -> bool:
    """Whether a participle after `clause` can only belong to its subject and its verb."""
    predicate = clause.after(clause.verb)
    if clause.is_passive or _has_break(predicate) or scope.is_negated(clause.tokens):
        return False
    return not any(
        word.tag_ == "VBG" or (word.tag_.startswith("VB") and word.dep_ in _CLAUSES)
        for word in predicate
    )
