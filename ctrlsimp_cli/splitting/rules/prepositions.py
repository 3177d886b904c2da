"""A last prepositional phrase that no comma sets apart."""

from collections.abc import Iterator

from spacy.tokens import Span as Tokens

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.clause import TENSED, Clause, child, opens_with, word_count
from ctrlsimp_cli.splitting.cut import Anchor, Cut, Words, followed_by
from ctrlsimp_cli.splitting.reference import has_plural_subject, refer_to_subject
from ctrlsimp_cli.splitting.rules.phrases import (
    DATE,
    PLACES,
    REASONS,
    SHORTEST_ASIDE,
    SHORTEST_PART,
    STATES,
    WORTH_DATING,
    YEAR,
    ends_in_noun,
    is_datable,
    is_event,
    is_long,
    is_stated,
    is_time_phrase,
    opens_last_phrase,
    tells_time,
    with_phrase,
)

_SITES = frozenset(
    "airport area borough bridge building canton castle cathedral church city college commune "
    "community county department district hamlet hospital hotel island lake mountain "
    "municipality museum neighborhood palace parish park port prefecture province region "
    "resort river school settlement stadium state station suburb temple town township "
    "university valley village".split()
)
# After these, a place says where it happened. After "invest" or "put", it completes the verb.
_HAPPEN_SOMEWHERE = frozenset(
    "arrest bear begin build celebrate defeat die educate establish film form found hold kill "
    "launch marry meet open perform play premiere record sign study teach win".split()
)
_PLACE_NAMES = ("GPE", "LOC", "FAC")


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
    if body[0].dep_ not in ("prep", "mark") or not opens_last_phrase(clause, body[0]):
        return None
    if not is_long(left.tokens) or not ends_in_noun(left.tokens):
        return None
    if not (found := _preposition_context(left, body)):
        return None
    words, anchor = found
    is_worth_it = is_long(body) or (
        word_count(left.tokens) >= WORTH_DATING and not YEAR.search(left.tokens.text)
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
    if kind is None or left.noun is None or left.noun.pos_ != "PROPN" or not is_stated(left):
        return None
    if kind.left_edge.lower_ not in ("a", "an") or last not in (kind, *kind.conjuncts):
        return None
    if last.pos_ != "NOUN" or any(word.pos_ == "VERB" for word in body):
        return None
    if word_count(body) < SHORTEST_ASIDE or not _names_place(body):
        return None
    if body[0].lower_ in (*PLACES, "within") and last.lemma_ in _SITES:
        return ["it", left.be(), body]
    subject = refer_to_subject(left, body[:0]) if body[0].lower_ == "from" else None
    if last.text.endswith("ing"):  # "a band hailing from"
        return None
    return [*subject, left.be(plural=has_plural_subject(left)), body] if subject else None


def _names_place(body: Tokens) -> bool:
    return any(word.ent_type_ in _PLACE_NAMES for word in body)


def _reason(left: Clause, body: Tokens) -> Words | None:
    if not opens_with(body, *REASONS) or body[0].head != left.verb or not is_long(left.tokens):
        return None
    rest = left.after(left.verb)
    if any(word.pos_ in ("VERB", "CCONJ") for word in rest) or scope.is_hedged(left.tokens):
        return None
    is_bare = not len(rest) and (not left.is_passive or left.verb.lemma_ in STATES)
    if is_bare or left.tokens[-1].pos_ in ("ADV", "AUX") or left.tokens[-1].lower_ == "part":
        return None
    is_timetable = body[1].tag_ == "TO" and body[2:3].text and body[2].tag_ == "VB"  # "due to open"
    if is_timetable or not is_stated(left) or word_count(body) < SHORTEST_PART - 1:
        return None
    return ["this", left.be(), body]


def _time_or_place(left: Clause, body: Tokens) -> Words | None:
    if not is_datable(left) or not is_long(left.tokens) or not ends_in_noun(left.tokens):
        return None
    rest, word = left.after(left.verb), body[0]
    if any(w.pos_ == "VERB" and w.dep_ != "amod" for w in rest) or word.head != left.verb:
        return None
    is_paired = any(w.pos_ == "CCONJ" for w in rest) and any(w.text == word.text for w in rest)
    if is_paired or (left.has_frame and YEAR.search(left.tokens.text)):
        return None  # "won in Rome in May and in Paris in June"
    if DATE.fullmatch(body.text):
        is_worth_it = word_count(left.tokens) >= WORTH_DATING
        return ["this happened", body] if is_worth_it and not YEAR.search(rest.text) else None
    if not is_long(body) or any(w.pos_ in ("CCONJ", "VERB") or w.text == "with" for w in body):
        return None
    if _is_only_time(left, body):
        return ["this happened", body]
    is_venue = word.lower_ == "at" and any(w.ent_type_ in ("ORG", "EVENT") for w in body)
    place = child(word, "pobj")
    is_place = word.lower_ in ("in", "at", "near") and place and place.ent_type_ in _PLACE_NAMES
    is_placed = (is_venue or is_place) and left.verb.lemma_ in _HAPPEN_SOMEWHERE
    return ["this was", body] if is_placed and not YEAR.search(body.text) else None


def _is_only_time(left: Clause, body: Tokens) -> bool:
    """Not "in 1990 for a small fee", nor the end of "three months after the fire"."""
    if opens_with(body, "in", "on"):
        is_span = any(word.tag_ == "NNS" for word in body)  # "in nine months"
        return tells_time(body) and child(body[0], "pobj") == body[-1] and not is_span
    is_time = is_time_phrase(body) or opens_with(body, "following")
    return is_time and left.tokens[-1].ent_type_ not in ("DATE", "TIME")


def _preposition_context(left: Clause, body: Tokens) -> tuple[Words, Anchor] | None:
    if not _is_simple_fact(left):
        return None
    is_on_verb = body[0].head == left.verb
    if is_on_verb and opens_with(body, *REASONS):
        return ["this", left.be(), body], Anchor.MAIN_CLAUSE
    if context := _feature_or_site(left, body):
        return context, Anchor.SUBJECT
    if is_on_verb and is_event(left) and is_time_phrase(body):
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
        return None if opens_with(left.subject, "a", "an") else with_phrase(left, body)
    is_place = word.lower_ in PLACES and any(w.ent_type_ in ("GPE", "LOC") for w in body)
    is_sited = left.noun.ent_type_ in ("GPE", "LOC", "FAC") or kind.lemma_ in _SITES
    if is_place and is_sited and refer_to_subject(left, body[:0]) == ["it"]:
        return ["it", left.be(), body]
    return None
