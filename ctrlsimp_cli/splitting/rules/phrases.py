"""Prepositional and adverbial phrases."""

from collections.abc import Iterator

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.splitting import asides, scope
from ctrlsimp_cli.splitting.clause import (
    TENSED,
    Clause,
    child,
    has_comma,
    opens_with,
    phrase,
    word_count,
)
from ctrlsimp_cli.splitting.cut import Anchor, Cut, Words, followed_by
from ctrlsimp_cli.splitting.inflection import tensed_form
from ctrlsimp_cli.splitting.reference import has_plural_subject, is_plural, refer_to_subject

_REASONS = ("due to", "because of", "as a result of", "owing to", "thanks to")
_TIMES = ("in", "on", "during", "after", "before")
_PLACES = ("in", "on", "near", "at", "off", "along", "between")
_SITING = ("lie", "locate", "situate")
_NEED_A_PHRASE = frozenset(
    "be begin come date end fall happen last lie live occur put start take".split()
)
_CIRCUMSTANCES = frozenset(
    "after amid at before by during following in near on through while".split()
)
_COMPLEMENTS = ("dobj", "agent", "prep")
_POINTERS = frozenset("that there these this those such".split())
_SITES = frozenset(
    "area city commune county district island municipality park province region river "
    "school town township village".split()
)
_SHORTEST = 5  # words


def closing_phrase(clause: Clause) -> Iterator[Cut]:
    """Trains are slow, due to the repairs. → Trains are slow. This is due to the repairs."""
    for aside in asides.asides(clause):
        left, body = Clause.of(aside.before), aside.body
        if len(aside.after) or left is None or left.noun is None or word_count(body) < 3:
            continue
        if scope.is_reported(left.tokens) or scope.is_conditional(left.tokens) or has_comma(body):
            continue
        if (
            opens_with(body, "especially", "particularly")
            and body[1].lower_ in ("in", "for", "when", "if", "during", "among", "at", "where")
            and (not left.modal or left.verb.lemma_ == "be")
        ):
            yield followed_by(aside.rest, ["this", left.be(), body[0], "true", body[1:]])
        elif opens_with(body, *_REASONS) or (
            body[0].pos_ == "ADV" and opens_with(body[1:], *_REASONS)
        ):
            yield followed_by(aside.rest, ["this", left.be(), body], "cause")
        elif opens_with(body, "despite", "in spite of") and body[1].tag_ != "VBG":
            yield followed_by(aside.rest, ["this", left.be(), body], "contrast")
        elif opens_with(body, "regardless of"):
            yield Cut(
                "elaboration",
                (aside.rest, ["this", left.be(), "true", body]),
                None,
                Anchor.MAIN_CLAUSE,
            )
        elif opens_with(body, "with") and left.is_plain_fact:
            yield followed_by(aside.rest, _with_phrase(left, body), points_at=Anchor.SUBJECT)
        elif body[0].lower_ in _PLACES and left.verb.lemma_ in _SITING and left.is_plain_fact:
            subject = refer_to_subject(left, body[:0])
            context = (
                [*subject, left.be(plural=has_plural_subject(left)), body] if subject else None
            )
            yield followed_by(aside.rest, context, points_at=Anchor.SUBJECT)


def _with_phrase(left: Clause, body: Tokens) -> Words | None:
    """ "with prices rising fast" is a clause; "with a population of 900" is something it has."""
    verb = child(body[0], "pcomp") or (body[0].head if body[0].dep_ == "mark" else None)
    if verb is not None and (noun := child(verb, "nsubj")) is not None and not verb.conjuncts:
        form = tensed_form(verb, past=left.is_past, plural=is_plural(noun))
        if verb.tag_ == "VBG" and form and noun.pos_ == "NOUN" and "and" not in body.text.split():
            return [body.doc[body.start + 1 : verb.i], form, body.doc[verb.i + 1 : body.end]]
        return None
    subject = refer_to_subject(left, body[:0])
    is_thing = not any(word.pos_ in ("VERB", "AUX") for word in body) and opens_with(
        body[1:], "a", "an", "the"
    )
    if subject and is_thing and left.verb.lemma_ == "be" and child(left.verb, "attr"):
        have = "had" if left.is_past else "have" if has_plural_subject(left) else "has"
        return [*subject, have, body[1:]]
    return None


def opening_phrase(clause: Clause) -> Iterator[Cut]:
    """After a long winter, the road reopened. → The road reopened. This happened after a …"""
    found = asides.opening_phrase(clause)
    if not found or clause.noun is None or not (main := Clause.of(found[2])):
        return
    link, body, rest = found
    if any(word.tag_ in TENSED and word.dep_ != "relcl" for word in body) or scope.is_reported(
        clause.tokens
    ):
        return
    if has_comma(body) or main.verb.conjuncts or any(word.tag_ == "VBG" for word in body):
        return
    context: Words | None = None
    is_long = word_count(body) >= _SHORTEST
    # "Despite his age, Lee ran" reads well turned round; "Despite Lee's age, he ran" does not.
    points_back = any(
        word.lower_ in ("he", "she", "it", "they", "this", "these") for word in main.subject
    )
    if points_back and any(word.pos_ == "PROPN" for word in body):
        return
    if opens_with(body, *_REASONS, "despite", "in spite of") and not scope.is_conditional(rest):
        context = ["this", clause.be(), body]
    elif opens_with(body, *_TIMES) and is_event(main) and tells_time(body):
        context = ["this happened", body]
    else:
        return
    yield followed_by(
        [link, rest],
        context if is_long else None,
        "time" if context[0] != "this" else "cause",
        last_resort=True,
    )


def closing_preposition(clause: Clause) -> Iterator[Cut]:
    """Ely is a small city in the east of England. → Ely is a small city. It is in the east …"""
    for word in clause.after(clause.verb)[1:-1]:
        if word.dep_ not in ("prep", "mark") or word.right_edge.i < clause.tokens.end - 1:
            continue
        left, body = Clause.of(clause.before(word)), clause.since(word)
        if left is None or phrase(word).start != word.i or scope.is_enclosed(clause.tokens, word):
            continue
        if word_count(left.tokens) < _SHORTEST or not _ends_in_noun(left.tokens):
            continue
        if found := _preposition_context(left, word, body):
            context, anchor = found
            is_long = word_count(body) >= _SHORTEST
            yield followed_by(
                [left.tokens], context if is_long else None, points_at=anchor, last_resort=True
            )


def _preposition_context(left: Clause, word: Token, body: Tokens) -> tuple[Words, Anchor] | None:
    if scope.has_open_clause(left.tokens, left.verb) or left.noun is None:
        return None
    is_sure = left.is_plain_fact and not scope.is_hedged(left.tokens)
    is_simple = not any(w.pos_ in ("VERB", "CCONJ") for w in left.after(left.verb))
    if opens_with(body, *_REASONS) and is_sure and is_simple and word.head == left.verb:
        return ["this", left.be(), body], Anchor.MAIN_CLAUSE
    kind = child(left.verb, "attr")
    if word.lower_ == "with" and is_sure and kind is not None and word.head in (kind, left.verb):
        is_new = kind.left_edge.lower_ in ("a", "an") and left.subject[0].lower_ not in ("a", "an")
        context = _with_phrase(left, body) if is_new and is_simple else None
        return (context, Anchor.SUBJECT) if context else None
    is_place = word.lower_ in _PLACES and any(w.ent_type_ in ("GPE", "LOC") for w in body)
    if (
        is_place
        and is_sure
        and is_simple
        and kind is not None
        and kind.left_edge.lower_ in ("a", "an")
    ):
        subject = refer_to_subject(left, body[:0])
        is_sited = left.noun.ent_type_ in ("GPE", "LOC", "FAC") or kind.lemma_ in _SITES
        if subject == ["it"] and is_sited:
            return [*subject, left.be(), body], Anchor.SUBJECT
    if (
        word.lower_ in _TIMES
        and word.head == left.verb
        and is_simple
        and is_event(left)
        and tells_time(body)
    ):
        return ["this happened", body], Anchor.MAIN_CLAUSE
    return None


def _ends_in_noun(tokens: Tokens) -> bool:
    last = tokens[-2] if tokens[-1].text == "," else tokens[-1]
    return last.pos_ in ("NOUN", "PROPN", "NUM") or last.text == ")"


def is_event(clause: Clause) -> bool:
    """Something that happened once, and happened whatever we say of when."""
    is_act = (
        clause.verb.lemma_ not in _NEED_A_PHRASE | {"have", "remain"} and clause.verb.tag_ != "VBG"
    )
    return clause.is_past and is_act and clause.is_plain_fact and not scope.is_hedged(clause.tokens)


def tells_time(body: Tokens) -> bool:
    if body[0].lower_ not in ("in", "on"):
        # "After leaving" needs its subject, and "day after day" is one phrase.
        is_gerund = any(word.text.endswith("ing") for word in body[1:3])
        return not is_gerund and (not body.start or body[1].text != body[0].nbor(-1).text)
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
        points_back = any(word.tag_ in ("PRP", "PRP$") or word.lower_ in _POINTERS for word in rest)
        has_name = any(word.pos_ in ("PROPN", "NOUN") and word.ent_type_ != "DATE" for word in body)
        is_setting = body[0].lower_ in _TIMES and tells_time(body)
        if is_setting and not (points_back and has_name):
            yield followed_by([link, rest], None, "time")
    for word in clause.verb.rights:
        left = clause.before(word)
        has_complement = any(
            other.i < word.i for other in clause.verb.rights if other.dep_ in _COMPLEMENTS
        )
        is_last = word.right_edge.i >= clause.tokens.end - 1 and word.left_edge == word
        is_narrowed = any(other.dep_ == "relcl" for other in word.subtree)
        is_optional = word.lower_ in _CIRCUMSTANCES and has_complement and not is_narrowed
        if (
            is_optional
            and is_last
            and _ends_in_noun(left)
            and not scope.is_enclosed(clause.tokens, word)
        ):
            yield followed_by([left], None)
