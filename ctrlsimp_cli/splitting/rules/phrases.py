"""Prepositional and adverbial phrases."""

import re
from collections.abc import Iterator

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.splitting import asides, scope
from ctrlsimp_cli.splitting.clause import TENSED, Clause, child, has_comma, opens_with, word_count
from ctrlsimp_cli.splitting.cut import Anchor, Cut, Relation, Words, followed_by
from ctrlsimp_cli.splitting.inflection import tensed_form
from ctrlsimp_cli.splitting.reference import has_plural_subject, is_plural, refer_to_subject

REASONS = ("due to", "because of", "as a result of", "owing to", "thanks to")
_CONCESSIONS = ("despite", "in spite of")
_OCCASIONS = ("in", "for", "when", "if", "during", "among", "at", "where")
_TIMES = ("in", "on", "during", "after", "before")
PLACES = ("in", "on", "near", "at", "off", "along", "between")
_SITING = ("lie", "locate", "situate")
_NO_EVENT_ALONE = frozenset(
    "be begin come date end fall happen have last lie live occur put remain start take".split()
)
_PRONOUNS = ("he", "she", "it", "they", "this", "these")
# These tell of no one happening, whatever is said of the time.
STATES = frozenset(
    "be consist contain continue date happen have include last lie live mean occur own remain "
    "seem stand".split()
)
YEAR = re.compile(r"\b(?:1\d|20)\d\d")
DATE = re.compile(
    r"(?:[Ii]n|[Oo]n) (?:the )?(?:(?:early|late|mid|spring|summer|autumn|fall|winter|of"
    r"|\d\d?\w{0,2}|[ADFJMNOS][a-z]{2,8}),?[ -]){0,3}(?:1\d|20)\d\ds?"
)
SHORTEST_ASIDE = 3  # words
SHORTEST_PART = 5  # words, on either side of a split that is a last resort
WORTH_DATING = 8  # words, before a mere "in 1990" gets a sentence of its own


def closing_phrase(clause: Clause) -> Iterator[Cut]:
    """Trains are slow, due to the repairs. → Trains are slow. This is due to the repairs."""
    for aside in asides.asides(clause):
        left, body = Clause.of(aside.before), aside.body
        if len(aside.after) or left is None or left.noun is None:
            continue
        if word_count(body) < SHORTEST_ASIDE or has_comma(body):
            continue
        if scope.is_reported(left.tokens) or scope.is_conditional(left.tokens):
            continue
        if cut := _closing_cut(left, aside.rest, body):
            yield cut


def _closing_cut(left: Clause, core: Words, body: Tokens) -> Cut | None:
    this_is = ["this", left.be()]
    if _singles_out(body) and (not left.modal or left.verb.lemma_ == "be"):
        return followed_by(core, [*this_is, body[0], "true", body[1:]])
    if _gives_reason(body):
        return followed_by(core, [*this_is, body], "cause")
    if opens_with(body, *_CONCESSIONS) and not any(word.tag_ == "VBG" for word in body[:4]):
        return followed_by(core, [*this_is, body], "contrast")
    if opens_with(body, "regardless of"):
        return Cut("elaboration", (core, [*this_is, "true", body]), None, Anchor.MAIN_CLAUSE)
    if opens_with(body, "with") and left.is_plain_fact:
        return followed_by(core, with_phrase(left, body), points_at=Anchor.SUBJECT)
    if opens_with(body, "with") and is_stated(left) and (context := with_phrase(left, body)):
        return Cut("elaboration", (core, context), None, Anchor.SUBJECT)
    if (
        body[0].lower_ in PLACES
        and left.verb.lemma_ in _SITING
        and left.is_plain_fact
        and body[1].tag_ != "WDT"
    ):
        subject = refer_to_subject(left, body[:0])
        context = [*subject, left.be(plural=has_plural_subject(left)), body] if subject else None
        return followed_by(core, context, points_at=Anchor.SUBJECT)
    return None


def is_stated(clause: Clause) -> bool:
    """A plain fact, or one with a "first" or "most", which a split keeps true but no deletion."""
    words = clause.tokens
    is_bound = scope.is_negated(words) or scope.is_conditional(words) or scope.is_reported(words)
    return clause.noun is not None and not clause.modal and not is_bound


def _singles_out(body: Tokens) -> bool:
    return opens_with(body, "especially", "particularly") and body[1].lower_ in _OCCASIONS


def _gives_reason(body: Tokens) -> bool:
    """Either "due to the repairs" or "partly due to the repairs"."""
    return opens_with(body, *REASONS) or (body[0].pos_ == "ADV" and opens_with(body[1:], *REASONS))


def with_phrase(left: Clause, body: Tokens) -> Words | None:
    """…, with prices rising fast → Prices rise fast."""
    verb = child(body[0], "pcomp") or (body[0].head if body[0].dep_ == "mark" else None)
    if verb is None or verb.conjuncts or (noun := child(verb, "nsubj")) is None:
        return _possession(left, body[1:])
    before, after = body.doc[body.start + 1 : verb.i], body.doc[verb.i + 1 : body.end]
    if helper := child(verb, "auxpass", "aux"):  # "with each song being played"
        verb, before, after = (
            helper,
            body[1 : helper.i - body.start],
            body[helper.i + 1 - body.start :],
        )
    is_counted = noun.pos_ == "NUM" or noun.lower_ in ("many", "several", "others")
    plural = is_plural(noun) or (is_counted and noun.lower_ not in ("one", "1"))
    form = tensed_form(verb, past=left.is_past, plural=plural)
    if verb.tag_ != "VBG" or not form or not (is_counted or noun.pos_ in ("NOUN", "PROPN")):
        return None
    has_second_verb = "and" in after.text.split() and any(w.pos_ == "VERB" for w in after)
    if has_second_verb or any(word.pos_ == "CCONJ" for word in after[:-1] if word.head.i <= verb.i):
        return None
    return [before, form, after]


def _possession(left: Clause, thing: Tokens) -> Words | None:
    """Ely is a city, with a cathedral → It has a cathedral."""
    if any(word.pos_ in ("VERB", "AUX") for word in thing):
        return None
    subject = refer_to_subject(left, thing[:0])
    says_what_it_is = left.verb.lemma_ == "be" and child(left.verb, "attr")
    if not (subject and says_what_it_is and opens_with(thing, "a", "an", "the")):
        return None
    present = "have" if has_plural_subject(left) else "has"
    return [*subject, "had" if left.is_past else present, thing]


def opening_phrase(clause: Clause) -> Iterator[Cut]:
    """After a long winter, the road reopened. → The road reopened. This happened after a …"""
    if cut := _opening_date(clause):
        yield cut
        return
    found = asides.opening_phrase(clause)
    if not found or clause.noun is None or not (main := Clause.of(found[2])):
        return
    link, body, rest = found
    if not _is_plain_phrase(body) or main.verb.conjuncts or scope.is_reported(clause.tokens):
        return
    # "Despite his age, Lee ran" reads well turned round; "Despite Lee's age, he ran" does not.
    points_back = any(word.lower_ in _PRONOUNS or word.tag_ == "PRP$" for word in main.subject)
    if points_back and any(word.pos_ == "PROPN" for word in body):
        return
    if opens_with(body, *REASONS, *_CONCESSIONS) and not scope.is_conditional(rest):
        context = ["this", clause.be(), body] if is_long(body) else None
        relation: Relation = "cause" if opens_with(body, *REASONS) else "contrast"
        yield followed_by([link, rest], context, relation, last_resort=True)
    elif is_event(main) and is_time_phrase(body):
        context = ["this happened", body] if is_long(body) else None
        yield followed_by([link, rest], context, "time", last_resort=True)
    elif is_datable(main) and is_time_phrase(body) and is_long(body):
        parts = [link, rest], ["this happened", body]
        yield Cut("time", parts, None, Anchor.MAIN_CLAUSE, last_resort=True)


def _opening_date(clause: Clause) -> Cut | None:
    """In 1990 the council sold the hall → The council sold the hall. This happened in 1990."""
    date, rest = clause.opening, clause.tokens.doc[clause.subject.start : clause.tokens.end]
    if not DATE.fullmatch(date.text.rstrip(",")) or word_count(rest) < WORTH_DATING:
        return None
    if not (main := Clause.of(rest)) or not is_datable(main) or YEAR.search(rest.text):
        return None
    core = [rest] if is_event(main) else None
    return Cut(
        "time", ([rest], ["this happened", date]), core, Anchor.MAIN_CLAUSE, last_resort=True
    )


def is_datable(clause: Clause) -> bool:
    """One past event, and no other that "This happened" could be taken for."""
    if not clause.is_past or clause.verb.lemma_ in STATES or clause.verb.tag_ == "VBG":
        return False
    if clause.tensed.lower_ == "had" or clause.verb.conjuncts or scope.is_hedged(clause.tokens):
        return False
    has_other = any(w.tag_ in TENSED or w.lower_ == "later" for w in clause.after(clause.verb))
    return is_stated(clause) and not has_other


def _is_plain_phrase(body: Tokens) -> bool:
    has_clause = any(word.tag_ in TENSED and word.dep_ != "relcl" for word in body)
    return not (has_clause or has_comma(body) or any(word.tag_ == "VBG" for word in body))


def is_long(tokens: Tokens) -> bool:
    return word_count(tokens) >= SHORTEST_PART


def opens_last_phrase(clause: Clause, word: Token) -> bool:
    is_last = word.left_edge == word and word.right_edge.i >= clause.tokens.end - 1
    return is_last and not scope.is_enclosed(clause.tokens, word)


def ends_in_noun(tokens: Tokens) -> bool:
    last = tokens[-2] if tokens[-1].text == "," else tokens[-1]
    return last.pos_ in ("NOUN", "PROPN", "NUM") or last.text == ")"


def is_event(clause: Clause) -> bool:
    """Something that happened once, and happened whatever we say of when."""
    is_act = clause.verb.lemma_ not in _NO_EVENT_ALONE and clause.verb.tag_ != "VBG"
    return clause.is_past and is_act and clause.is_plain_fact and not scope.is_hedged(clause.tokens)


def is_time_phrase(body: Tokens) -> bool:
    return opens_with(body, *_TIMES) and tells_time(body)


def tells_time(body: Tokens) -> bool:
    if body[0].lower_ not in ("in", "on"):
        # "After leaving" needs its subject, and "day after day" is one phrase.
        is_gerund = any(word.text.endswith("ing") for word in body[1:3])
        return not is_gerund and body[1:2].text != body.doc[max(body.start - 1, 0)].text
    noun = child(body[0], "pobj")
    return noun is not None and noun.ent_type_ == "DATE"
