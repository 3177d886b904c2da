"""Prepositional and adverbial phrases."""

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
    "area city commune county district island municipality park province region river "
    "school town township village".split()
)
_SHORTEST_ASIDE = 3  # words
_SHORTEST_PART = 5  # words, on either side of a split that is a last resort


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
    if body[0].lower_ in _PLACES and left.verb.lemma_ in _SITING and left.is_plain_fact:
        subject = refer_to_subject(left, body[:0])
        context = [*subject, left.be(plural=has_plural_subject(left)), body] if subject else None
        return followed_by(core, context, points_at=Anchor.SUBJECT)
    return None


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
    form = tensed_form(verb, past=left.is_past, plural=is_plural(noun))
    if verb.tag_ != "VBG" or not form or noun.pos_ != "NOUN" or "and" in body.text.split():
        return None
    return [body.doc[body.start + 1 : verb.i], form, body.doc[verb.i + 1 : body.end]]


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


def _is_plain_phrase(body: Tokens) -> bool:
    has_clause = any(word.tag_ in TENSED and word.dep_ != "relcl" for word in body)
    return not (has_clause or has_comma(body) or any(word.tag_ == "VBG" for word in body))


def _is_long(tokens: Tokens) -> bool:
    return word_count(tokens) >= _SHORTEST_PART


def closing_preposition(clause: Clause) -> Iterator[Cut]:
    """Ely is a small city in the east of England. → Ely is a small city. It is in the east …"""
    for word in clause.after(clause.verb)[1:-1]:
        if word.dep_ not in ("prep", "mark") or not _opens_last_phrase(clause, word):
            continue
        left, body = Clause.of(clause.before(word)), clause.since(word)
        if left is None or not _is_long(left.tokens) or not _ends_in_noun(left.tokens):
            continue
        if found := _preposition_context(left, body):
            words, anchor = found
            context = words if _is_long(body) else None
            yield followed_by([left.tokens], context, points_at=anchor, last_resort=True)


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
