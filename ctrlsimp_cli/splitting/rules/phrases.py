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

_REASONS = ("due to", "because of", "as a result of", "owing to", "thanks to")
_CONCESSIONS = ("despite", "in spite of")
_OCCASIONS = ("in", "for", "when", "if", "during", "among", "at", "where")
_TIMES = ("in", "on", "during", "after", "before")
_PLACES = ("in", "on", "near", "at", "off", "along", "between")
_SITING = ("lie", "locate", "situate")
_NO_EVENT_ALONE = frozenset(
    "be begin come date end fall happen have last lie live occur put remain start take".split()
)
_CIRCUMSTANCES = frozenset(
    "after amid at before by during following in near on through while".split()
)
_COMPLEMENTS = ("dobj", "agent", "prep")
_PRONOUNS = ("he", "she", "it", "they", "this", "these")
_POINTERS = frozenset("that there these this those such".split())
_SITES = frozenset(
    "airport area borough bridge building canton castle cathedral church city college commune "
    "community county department district hamlet hospital hotel island lake mountain "
    "municipality museum neighborhood palace parish park port prefecture province region "
    "resort river school settlement stadium state station suburb temple town township "
    "university valley village".split()
)
# These tell of no one happening, whatever is said of the time.
_STATES = frozenset(
    "be consist contain continue date happen have include last lie live mean occur own remain "
    "seem stand".split()
)
# After these, a place says where it happened. After "invest" or "put", it completes the verb.
_HAPPEN_SOMEWHERE = frozenset(
    "arrest bear begin build celebrate defeat die educate establish film form found hold kill "
    "launch marry meet open perform play premiere record sign study teach win".split()
)
_PLACE_NAMES = ("GPE", "LOC", "FAC")
_YEAR = re.compile(r"\b(?:1\d|20)\d\d")
_DATE = re.compile(
    r"(?:[Ii]n|[Oo]n) (?:the )?(?:(?:early|late|mid|spring|summer|autumn|fall|winter|of"
    r"|\d\d?\w{0,2}|[ADFJMNOS][a-z]{2,8}),?[ -]){0,3}(?:1\d|20)\d\ds?"
)
_SHORTEST_ASIDE = 3  # words
_SHORTEST_PART = 5  # words, on either side of a split that is a last resort
_WORTH_DATING = 8  # words, before a mere "in 1990" gets a sentence of its own


def closing_phrase(clause: Clause) -> Iterator[Cut]:
    """Trains are slow, due to the repairs. → Trains are slow. This is due to the repairs."""
    for aside in asides.asides(clause):
        left, body = Clause.of(aside.before), aside.body
        if len(aside.after) or left is None or left.noun is None:
            continue
        if word_count(body) < _SHORTEST_ASIDE or has_comma(body):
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
        return followed_by(core, _with_phrase(left, body), points_at=Anchor.SUBJECT)
    if opens_with(body, "with") and _is_stated(left) and (context := _with_phrase(left, body)):
        return Cut("elaboration", (core, context), None, Anchor.SUBJECT)
    if body[0].lower_ in _PLACES and left.verb.lemma_ in _SITING and left.is_plain_fact:
        subject = refer_to_subject(left, body[:0])
        context = [*subject, left.be(plural=has_plural_subject(left)), body] if subject else None
        return followed_by(core, context, points_at=Anchor.SUBJECT)
    return None


def _is_stated(clause: Clause) -> bool:
    """A plain fact, or one with a "first" or "most", which a split keeps true but no deletion."""
    words = clause.tokens
    is_bound = scope.is_negated(words) or scope.is_conditional(words) or scope.is_reported(words)
    return clause.noun is not None and not clause.modal and not is_bound


def _singles_out(body: Tokens) -> bool:
    return opens_with(body, "especially", "particularly") and body[1].lower_ in _OCCASIONS


def _gives_reason(body: Tokens) -> bool:
    """Either "due to the repairs" or "partly due to the repairs"."""
    return opens_with(body, *_REASONS) or (
        body[0].pos_ == "ADV" and opens_with(body[1:], *_REASONS)
    )


def _with_phrase(left: Clause, body: Tokens) -> Words | None:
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
    if opens_with(body, *_REASONS, *_CONCESSIONS) and not scope.is_conditional(rest):
        context = ["this", clause.be(), body] if _is_long(body) else None
        relation: Relation = "cause" if opens_with(body, *_REASONS) else "contrast"
        yield followed_by([link, rest], context, relation, last_resort=True)
    elif is_event(main) and _is_time_phrase(body):
        context = ["this happened", body] if _is_long(body) else None
        yield followed_by([link, rest], context, "time", last_resort=True)
    elif _is_datable(main) and _is_time_phrase(body) and _is_long(body):
        parts = [link, rest], ["this happened", body]
        yield Cut("time", parts, None, Anchor.MAIN_CLAUSE, last_resort=True)


def _opening_date(clause: Clause) -> Cut | None:
    """In 1990 the council sold the hall → The council sold the hall. This happened in 1990."""
    date, rest = clause.opening, clause.tokens.doc[clause.subject.start : clause.tokens.end]
    if not _DATE.fullmatch(date.text.rstrip(",")) or word_count(rest) < _WORTH_DATING:
        return None
    if not (main := Clause.of(rest)) or not _is_datable(main) or _YEAR.search(rest.text):
        return None
    core = [rest] if is_event(main) else None
    return Cut(
        "time", ([rest], ["this happened", date]), core, Anchor.MAIN_CLAUSE, last_resort=True
    )


def _is_datable(clause: Clause) -> bool:
    """One past event, and no other that "This happened" could be taken for."""
    if not clause.is_past or clause.verb.lemma_ in _STATES or clause.verb.tag_ == "VBG":
        return False
    if clause.tensed.lower_ == "had" or clause.verb.conjuncts or scope.is_hedged(clause.tokens):
        return False
    has_other = any(w.tag_ in TENSED or w.lower_ == "later" for w in clause.after(clause.verb))
    return _is_stated(clause) and not has_other


def _is_plain_phrase(body: Tokens) -> bool:
    has_clause = any(word.tag_ in TENSED and word.dep_ != "relcl" for word in body)
    return not (has_clause or has_comma(body) or any(word.tag_ == "VBG" for word in body))


def _is_long(tokens: Tokens) -> bool:
    return word_count(tokens) >= _SHORTEST_PART


def closing_preposition(clause: Clause) -> Iterator[Cut]:
    """Ely is a small city in the east of England. → Ely is a small city. It is in the east …"""
    for word in clause.after(clause.verb)[:-1]:
        if word.pos_ not in ("ADP", "SCONJ", "ADJ") or not (left := Clause.of(clause.before(word))):
            continue
        if scope.is_enclosed(clause.tokens, word):
            continue
        body = clause.since(word)
        if _may_narrow_object(left, body):
            continue
        if cut := _last_phrase(clause, left, body) or _loose_phrase(left, body):
            yield cut


def _may_narrow_object(left: Clause, body: Tokens) -> bool:
    """In "It eases pain due to gout", the phrase says which pain, whatever the parser thinks."""
    return opens_with(body, "due to") and not left.is_past and left.tokens[-1].dep_ == "dobj"


def _last_phrase(clause: Clause, left: Clause, body: Tokens) -> Cut | None:
    if body[0].dep_ not in ("prep", "mark") or not _opens_last_phrase(clause, body[0]):
        return None
    if not _is_long(left.tokens) or not _ends_in_noun(left.tokens):
        return None
    if not (found := _preposition_context(left, body)):
        return None
    words, anchor = found
    is_worth_it = _is_long(body) or (
        word_count(left.tokens) >= _WORTH_DATING and not _YEAR.search(left.tokens.text)
    )
    context = words if is_worth_it else None
    return followed_by([left.tokens], context, points_at=anchor, last_resort=True)


def _loose_phrase(left: Clause, body: Tokens) -> Cut | None:
    """A phrase that can be moved to a sentence of its own, but is not safe to delete."""
    if any(word.tag_ in TENSED and word.dep_ != "relcl" for word in body):
        return None
    if any(word.dep_ in ("conj", "advcl") and word.head.i < body.start for word in body):
        return None
    site = _site_or_origin(left, body)
    if not (context := site or _reason(left, body) or _time_or_place(left, body)):
        return None
    anchor = Anchor.SUBJECT if site else Anchor.MAIN_CLAUSE
    return Cut("elaboration", ([left.tokens], context), None, anchor, last_resort=True)


def _site_or_origin(left: Clause, body: Tokens) -> Words | None:
    """After "Ely is a town and parish": "It is in England". After "… a band": "It is from Ely"."""
    kind, last = child(left.verb, "attr"), left.tokens[-1]
    if kind is None or left.noun is None or left.noun.pos_ != "PROPN" or not _is_stated(left):
        return None
    if kind.left_edge.lower_ not in ("a", "an") or last not in (kind, *kind.conjuncts):
        return None
    if last.pos_ != "NOUN" or any(word.pos_ == "VERB" for word in body):
        return None
    if word_count(body) < _SHORTEST_ASIDE or not _names_place(body):
        return None
    if body[0].lower_ in (*_PLACES, "within") and last.lemma_ in _SITES:
        return ["it", left.be(), body]
    subject = refer_to_subject(left, body[:0]) if body[0].lower_ == "from" else None
    if last.text.endswith("ing"):  # "a band hailing from"
        return None
    return [*subject, left.be(plural=has_plural_subject(left)), body] if subject else None


def _names_place(body: Tokens) -> bool:
    return any(word.ent_type_ in _PLACE_NAMES for word in body)


def _reason(left: Clause, body: Tokens) -> Words | None:
    if not opens_with(body, *_REASONS) or body[0].head != left.verb or not _is_long(left.tokens):
        return None
    rest = left.after(left.verb)
    if any(word.pos_ in ("VERB", "CCONJ") for word in rest) or scope.is_hedged(left.tokens):
        return None
    is_bare = not len(rest) and (not left.is_passive or left.verb.lemma_ in _STATES)
    if is_bare or left.tokens[-1].pos_ in ("ADV", "AUX") or left.tokens[-1].lower_ == "part":
        return None
    is_timetable = body[1].tag_ == "TO" and body[2:3].text and body[2].tag_ == "VB"  # "due to open"
    if is_timetable or not _is_stated(left) or word_count(body) < _SHORTEST_PART - 1:
        return None
    return ["this", left.be(), body]


def _time_or_place(left: Clause, body: Tokens) -> Words | None:
    if not _is_datable(left) or not _is_long(left.tokens) or not _ends_in_noun(left.tokens):
        return None
    rest, word = left.after(left.verb), body[0]
    if any(w.pos_ == "VERB" and w.dep_ != "amod" for w in rest) or word.head != left.verb:
        return None
    is_paired = any(w.pos_ == "CCONJ" for w in rest) and any(w.text == word.text for w in rest)
    if is_paired or (left.has_frame and _YEAR.search(left.tokens.text)):
        return None  # "won in Rome in May and in Paris in June"
    if _DATE.fullmatch(body.text):
        is_worth_it = word_count(left.tokens) >= _WORTH_DATING
        return ["this happened", body] if is_worth_it and not _YEAR.search(rest.text) else None
    if not _is_long(body) or any(w.pos_ in ("CCONJ", "VERB") or w.text == "with" for w in body):
        return None
    if _is_only_time(left, body):
        return ["this happened", body]
    is_venue = word.lower_ == "at" and any(w.ent_type_ in ("ORG", "EVENT") for w in body)
    place = child(word, "pobj")
    is_place = word.lower_ in ("in", "at", "near") and place and place.ent_type_ in _PLACE_NAMES
    is_placed = (is_venue or is_place) and left.verb.lemma_ in _HAPPEN_SOMEWHERE
    return ["this was", body] if is_placed and not _YEAR.search(body.text) else None


def _is_only_time(left: Clause, body: Tokens) -> bool:
    """Not "in 1990 for a small fee", nor the end of "three months after the fire"."""
    if opens_with(body, "in", "on"):
        is_span = any(word.tag_ == "NNS" for word in body)  # "in nine months"
        return tells_time(body) and child(body[0], "pobj") == body[-1] and not is_span
    is_time = _is_time_phrase(body) or opens_with(body, "following")
    return is_time and left.tokens[-1].ent_type_ not in ("DATE", "TIME")


def _opens_last_phrase(clause: Clause, word: Token) -> bool:
    is_last = word.left_edge == word and word.right_edge.i >= clause.tokens.end - 1
    return is_last and not scope.is_enclosed(clause.tokens, word)


def _preposition_context(left: Clause, body: Tokens) -> tuple[Words, Anchor] | None:
    if not _is_simple_fact(left):
        return None
    is_on_verb = body[0].head == left.verb
    if is_on_verb and opens_with(body, *_REASONS):
        return ["this", left.be(), body], Anchor.MAIN_CLAUSE
    if context := _feature_or_site(left, body):
        return context, Anchor.SUBJECT
    if is_on_verb and is_event(left) and _is_time_phrase(body):
        return ["this happened", body], Anchor.MAIN_CLAUSE
    return None


def _is_simple_fact(clause: Clause) -> bool:
    """Whether it is stated outright, with no second verb or item for a phrase to belong to."""
    if not clause.is_plain_fact or scope.is_hedged(clause.tokens):
        return False
    goes_on = any(word.pos_ in ("VERB", "CCONJ") for word in clause.after(clause.verb))
    return not (goes_on or scope.has_open_clause(clause.tokens, clause.verb))


def _feature_or_site(left: Clause, body: Tokens) -> Words | None:
    """After "Ely is a city": "It has a cathedral", or "It is in England"."""
    word, kind = body[0], child(left.verb, "attr")
    if left.noun is None or kind is None or kind.left_edge.lower_ not in ("a", "an"):
        return None
    if word.lower_ == "with" and word.head in (kind, left.verb):
        return None if opens_with(left.subject, "a", "an") else _with_phrase(left, body)
    is_place = word.lower_ in _PLACES and any(w.ent_type_ in ("GPE", "LOC") for w in body)
    is_sited = left.noun.ent_type_ in ("GPE", "LOC", "FAC") or kind.lemma_ in _SITES
    if is_place and is_sited and refer_to_subject(left, body[:0]) == ["it"]:
        return ["it", left.be(), body]
    return None


def _ends_in_noun(tokens: Tokens) -> bool:
    last = tokens[-2] if tokens[-1].text == "," else tokens[-1]
    return last.pos_ in ("NOUN", "PROPN", "NUM") or last.text == ")"


def is_event(clause: Clause) -> bool:
    """Something that happened once, and happened whatever we say of when."""
    is_act = clause.verb.lemma_ not in _NO_EVENT_ALONE and clause.verb.tag_ != "VBG"
    return clause.is_past and is_act and clause.is_plain_fact and not scope.is_hedged(clause.tokens)


def _is_time_phrase(body: Tokens) -> bool:
    return opens_with(body, *_TIMES) and tells_time(body)


def tells_time(body: Tokens) -> bool:
    if body[0].lower_ not in ("in", "on"):
        # "After leaving" needs its subject, and "day after day" is one phrase.
        is_gerund = any(word.text.endswith("ing") for word in body[1:3])
        return not is_gerund and body[1:2].text != body.doc[max(body.start - 1, 0)].text
    noun = child(body[0], "pobj")
    return noun is not None and noun.ent_type_ == "DATE"


def circumstance(clause: Clause) -> Iterator[Cut]:
    """In May, the council sold the hall at an auction. → The council sold the hall.

    For deletion only. What happened in May happened; but what is free in May is not simply free.
    """
    if not is_event(clause) or clause.verb.conjuncts:
        return
    if found := asides.opening_phrase(clause):
        link, body, rest = found
        if _is_time_phrase(body) and not _points_into(rest, body):
            yield followed_by([link, rest], None, "time")
    for word in clause.verb.rights:
        left = clause.before(word)
        if _is_optional(word) and _opens_last_phrase(clause, word) and _ends_in_noun(left):
            yield followed_by([left], None)


def _points_into(rest: Tokens, body: Tokens) -> bool:
    """In "After the war, its cost was counted", "its" needs the opening."""
    has_pointer = any(word.tag_ in ("PRP", "PRP$") or word.lower_ in _POINTERS for word in rest)
    has_noun = any(word.pos_ in ("PROPN", "NOUN") and word.ent_type_ != "DATE" for word in body)
    return has_pointer and has_noun


def _is_optional(preposition: Token) -> bool:
    earlier = (word for word in preposition.head.rights if word.i < preposition.i)
    has_complement = any(word.dep_ in _COMPLEMENTS for word in earlier)
    is_narrowed = any(word.dep_ == "relcl" for word in preposition.subtree)
    return preposition.lower_ in _CIRCUMSTANCES and has_complement and not is_narrowed
