"""A noun phrase that renames its neighbour."""

import re
from collections.abc import Iterator
from dataclasses import replace

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.asides import Aside, asides, opening_phrase
from ctrlsimp_cli.splitting.clause import TENSED, Clause, child, has_comma, opens_with, word_count
from ctrlsimp_cli.splitting.cut import Anchor, Cut, Words, followed_by
from ctrlsimp_cli.splitting.describing import describe, follows_subject, is_asserted
from ctrlsimp_cli.splitting.reference import (
    is_plural,
    may_be_person,
    possible_antecedents,
    refer_to,
    refer_to_subject,
)

_POSTS = ("leader", "president", "minister", "owner", "founder")  # "the" one, never "a"
_SHORTEST = 3  # words
_SHORTEST_FLUENT = 4  # words
_NAME_LINKS = ("of", "the", "for", "de", "-", "'s", "’s")


def apposition(clause: Clause) -> Iterator[Cut]:
    """Ann Lee, the new mayor, is away. → Ann Lee is the new mayor. Ann Lee is away."""
    for aside in asides(clause):
        body, noun = aside.body, aside.noun
        if noun.pos_ not in ("NOUN", "PROPN") or _may_be_list(clause, aside):
            continue
        if _is_description(body) and (noun.pos_ == "PROPN" or not is_plural(noun)):
            yield from _described(clause, aside)
        elif _is_name(body) and noun.tag_ == "NN" and follows_subject(clause, aside):
            yield from _named_subject(clause, aside)
        elif _is_title(body) and noun.tag_ == "NN":
            yield from _named_later(clause, aside)


def _described(clause: Clause, aside: Aside) -> Iterator[Cut]:
    is_name, is_role = aside.noun.pos_ == "PROPN", may_be_person(aside.head)
    if is_role and not may_be_person(aside.noun):
        return
    is_past = clause.is_past and aside.noun.ent_type_ not in ("GPE", "LOC")
    if not is_role and any(w.tag_ in ("VBZ", "VBP") and w.dep_ == "conj" for w in aside.before):
        is_past = False  # the sentence has moved on to the present
    may_last = is_past and is_name and not is_role  # "X was a firm" hints that it is no more
    is_stiff = may_last or word_count(aside.body) < _SHORTEST_FLUENT
    if may_last and is_asserted(clause, aside) and word_count(aside.body) >= _SHORTEST_FLUENT:
        yield followed_by(aside.rest, None)
    one, many = ("was", "were") if is_past else ("is", "are")

    def description(name: Words, plural: bool) -> Words:
        return [*name, many if plural else one, aside.body]

    for cut in describe(clause, aside, description, plural=False, person=is_name and is_role):
        if not is_stiff:
            yield cut
        elif cut.parts:
            yield replace(cut, core=None, last_resort=True)


def _named_later(clause: Clause, aside: Aside) -> Iterator[Cut]:
    """They made an album, Blue. → They made an album. The album was called Blue."""
    noun = aside.noun
    if aside.mark.text != "," or aside.head.dep_ != "appos" or not _is_introduced(noun):
        return
    if not is_asserted(clause, aside) or clause.modal or scope.is_negated(aside.before):
        return
    is_sure = aside.head.head == noun and not any(
        map(_is_introduced, possible_antecedents(noun)[1:])
    )
    if _may_be_address_or_office(clause, aside) or _may_be_wished_for(noun):
        return
    name = refer_to(noun)
    if name and (is_sure or (may_be_person(noun) and aside.head.ent_type_ == "PERSON")):
        if isinstance(name[0], str) and (name[0] == "the" or child(noun, "amod")):
            name = ["this", *name[1:]]
        context = [*name, clause.be(), "called", aside.body]
        yield Cut("elaboration", (aside.rest, context), None, last_resort=True)


def _may_be_address_or_office(clause: Clause, aside: Aside) -> bool:
    """Neither "We have your form, Ann" nor "our host, the Mayor of Ely" gives the noun's name."""
    if any(word.lower_ in ("you", "your") for word in clause.tokens):
        return True
    if may_be_person(aside.noun):
        return opens_with(aside.body, "the")
    is_lone_name = aside.head.ent_type_ == "PERSON" and not len(aside.after)
    return is_lone_name and any(word.lower_ in ("i", "we") for word in aside.before)


def _may_be_wished_for(noun: Token) -> bool:
    """In "She hoped to have a son, Tom", there may never have been one."""
    is_indefinite = noun.left_edge.lower_ in ("a", "an")
    return is_indefinite and any(head.tag_ == "VB" for head in noun.ancestors)


def _is_introduced(noun: Token) -> bool:
    return noun.tag_ == "NN" and child(noun, "det", "poss") is not None and not _is_time(noun)


def _is_title(body: Tokens) -> bool:
    """A name, perhaps with small words in it: "the House of Orbelian"."""
    is_capitalised = all(word.text[0].isupper() or word.text in _NAME_LINKS for word in body)
    return is_capitalised and body.root.pos_ == "PROPN"


def _named_subject(clause: Clause, aside: Aside) -> Iterator[Cut]:
    """The largest town, Ely, has a market. → The largest town is Ely. It has a market."""
    if not is_asserted(clause, aside):
        return
    subject = aside.before[len(clause.opening) :]
    parts: tuple[Words, Words] | None = None
    is_definite = subject[0].lower_ in ("the", "its") or child(aside.noun, "poss") is not None
    if not len(clause.opening) and is_definite and aside.mark.text == ",":
        is_someone = may_be_person(aside.noun) or aside.head.ent_type_ == "PERSON"
        again = aside.body if is_someone else "it"
        parts = ([subject, clause.be(), aside.body], [again, aside.after])
    yield Cut(
        "elaboration", parts, aside.rest, Anchor.SUBJECT, context_first=True, last_resort=True
    )
    if parts is None:
        yield from _named_later(clause, aside)


def _is_description(body: Tokens) -> bool:
    head = body.root
    if head.pos_ not in ("NOUN", "NUM") or head.dep_ in ("conj", "nsubj", "nsubjpass"):
        return False
    if head.tag_ == "NNS" or _is_time(head) or word_count(body) < _SHORTEST:
        return False
    if any(word.tag_ in TENSED and not _is_in_relative(body, word) for word in body):
        return False
    is_post = body[0] == head and may_be_person(head) and opens_with(body[1:], "of", "for", "at")
    return is_post or opens_with(body, "a", "an", "the", "one of")


def _is_in_relative(body: Tokens, verb: Token) -> bool:
    heads = (head for head in (verb, *verb.ancestors) if body.start <= head.i < body.end)
    return verb.dep_ in ("aux", "auxpass") or any(head.dep_ == "relcl" for head in heads)


def _is_time(word: Token) -> bool:
    return word.ent_type_ in ("DATE", "TIME")


def _is_name(body: Tokens) -> bool:
    return all(word.pos_ == "PROPN" for word in body)


def _may_be_list(clause: Clause, aside: Aside) -> bool:
    """As "a cat, a dog and a fish" is, and "Lee, the mayor, and the clerk"."""
    if _ends_without_and(aside):
        return False
    if _has_item_before(clause, aside) or _has_item_after(clause, aside):
        return True
    if re.search(r", (?:and|or|etc)\b", aside.body.text):
        return True
    has_second_article = any(
        word.dep_ == "cc" and word.nbor().pos_ in ("DET", "PRON") for word in aside.body[:-1]
    )
    joins = has_second_article or child(aside.head, "conj", "appos") is not None
    return joins and not _is_before_verb(clause, aside)


def _is_before_verb(clause: Clause, aside: Aside) -> bool:
    """The last item of a list would have no comma between it and the verb."""
    is_on_name = aside.noun.pos_ == "PROPN" and not child(aside.head, "conj", "appos")
    is_last = len(aside.after) > 0 and aside.after.start == clause.tensed.i
    return follows_subject(clause, aside) or (is_on_name and is_last)


def _ends_without_and(aside: Aside) -> bool:
    """The last item of a list follows "and" or "or", and this aside does not."""
    if len(aside.after) or has_comma(aside.body) or aside.noun.dep_ == "appos":
        return False
    if aside.noun.dep_ == "conj" and aside.noun.ent_type_ != "WORK_OF_ART":
        return False
    is_joined = any(word.pos_ == "CCONJ" for word in aside.body)
    return not is_joined and aside.head.dep_ == "appos" and aside.noun.pos_ == "PROPN"


def _has_item_before(clause: Clause, aside: Aside) -> bool:
    if aside.noun.dep_ in ("conj", "appos"):
        return True
    since_verb = aside.before[clause.verb.i - aside.before.start :]
    return aside.mark.i > clause.verb.i and has_comma(since_verb)


def _has_item_after(clause: Clause, aside: Aside) -> bool:
    if not len(aside.after) or aside.after.start == clause.subject.start:
        return False
    if aside.after[0].lower_ == "but":
        return False
    if aside.after[0].pos_ == "CCONJ" and len(aside.after) > 1 and aside.after[1].tag_ in TENSED:
        return False
    return aside.after[0].pos_ in ("CCONJ", "DET", "NOUN", "PROPN", "ADJ")


def leading_noun_phrase(clause: Clause) -> Iterator[Cut]:
    """A keen cook, Lee runs the café. → Lee is a keen cook. Lee runs the café."""
    found = opening_phrase(clause)
    if not found or clause.noun is None:
        return
    link, body, main = found
    if len(link) or any(map(_is_time, body[:3])) or scope.is_reported(main):
        return
    is_someone = clause.noun.pos_ == "PROPN" or clause.noun.lower_ in ("he", "she", "it")
    is_role = opens_with(body, "a", "an", "one of") and body.root.pos_ in ("NOUN", "NUM")
    again = refer_to_subject(clause, body[:0])
    if is_someone and is_role and again:
        rest = main.doc[clause.subject.end : main.end]
        parts: tuple[Words, Words] = ([clause.subject, clause.be(), body], [*again, rest])
        yield Cut("elaboration", parts, [main], Anchor.SUBJECT, context_first=True)


def close_apposition(clause: Clause) -> Iterator[Cut]:
    """We met the Irish poet Ann Lee. → We met Ann Lee. Ann Lee is an Irish poet."""
    for name in clause.tokens.ents:
        if name.label_ != "PERSON" or len(name) < 2 or name.start <= clause.tokens.start:
            continue
        role = name[0].nbor(-1)
        if role.tag_ != "NN" or not role.is_lower or not may_be_person(role) or role.text in _POSTS:
            continue
        start = _start_of_role(clause, role)
        if start is None or name.root.dep_ == "conj" or scope.is_enclosed(clause.tokens, role):
            continue
        title = role.doc[start.i + (start.lower_ == "the") : role.i + 1]
        if len(title) >= 2 and not scope.is_reported(clause.before(role)):
            article, again = _article(title), refer_to(name[-1]) or [name]
            context = [*again, clause.be(), article, title] if article else None
            core = [clause.before(start), clause.since(name[0])]
            yield followed_by(core, context, points_at=None, last_resort=True)


def _article(title: Tokens) -> str | None:
    """None where the first letter does not decide it: "a union rep" but "an urban poet"."""
    if title.text.lower().startswith(("u", "h", "eu", "one")):
        return None
    return "an" if title.text[0] in "AEIOaeio" else "a"


def _start_of_role(clause: Clause, role: Token) -> Token | None:
    """Only where the role is a kind, as "Irish poet" is and "his brother" is not."""
    start = role
    while start.i > clause.tokens.start and start.nbor(-1).tag_ in ("JJ", "NN"):
        start = start.nbor(-1)
    if start.lower_ in ("fellow", "former", "then", "late", "chief", "lead", "head", "prime"):
        return None
    if start.i == clause.tokens.start:
        return start
    before = start.nbor(-1)
    if before.lower_ == "the":
        return before
    return start if before.pos_ in ("ADP", "VERB") else None
