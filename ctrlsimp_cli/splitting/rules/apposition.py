"""A noun phrase that renames its neighbour."""

import re
from collections.abc import Iterator

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.asides import Aside, asides, opening_phrase
from ctrlsimp_cli.splitting.clause import TENSED, Clause, child, has_comma, opens_with, word_count
from ctrlsimp_cli.splitting.cut import Anchor, Cut, Words, followed_by
from ctrlsimp_cli.splitting.describing import describe, follows_subject, is_asserted
from ctrlsimp_cli.splitting.reference import is_plural, may_be_person, refer_to, refer_to_subject

_POSTS = ("leader", "president", "minister", "owner", "founder")  # "the" one, never "a"
_SHORTEST = 4  # words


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


def _described(clause: Clause, aside: Aside) -> Iterator[Cut]:
    is_name, is_role = aside.noun.pos_ == "PROPN", may_be_person(aside.head)
    if is_role and not may_be_person(aside.noun):
        return
    is_past = clause.is_past and aside.noun.ent_type_ not in ("GPE", "LOC")
    if is_past and is_name and not is_role:  # "X was a firm" would say that it is no more
        if is_asserted(clause, aside):
            yield followed_by(aside.rest, None)
        return
    one, many = ("was", "were") if is_past else ("is", "are")

    def description(name: Words, plural: bool) -> Words:
        return [*name, many if plural else one, aside.body]

    yield from describe(clause, aside, description, plural=False, person=is_name and is_role)


def _named_subject(clause: Clause, aside: Aside) -> Iterator[Cut]:
    """The largest town, Ely, has a market. → The largest town is Ely. It has a market."""
    if not is_asserted(clause, aside):
        return
    subject = aside.before[len(clause.opening) :]
    parts: tuple[Words, Words] | None = None
    if not len(clause.opening) and subject[0].lower_ in ("the", "its") and aside.mark.text == ",":
        again = aside.body if may_be_person(aside.noun) else "it"
        parts = ([subject, clause.be(), aside.body], [again, aside.after])
    yield Cut(
        "elaboration", parts, aside.rest, Anchor.SUBJECT, context_first=True, last_resort=True
    )


def _is_description(body: Tokens) -> bool:
    head = body.root
    if head.pos_ not in ("NOUN", "NUM") or head.dep_ in ("conj", "nsubj", "nsubjpass"):
        return False
    if head.tag_ == "NNS" or _is_time(head) or word_count(body) < _SHORTEST:
        return False
    if any(word.tag_ in TENSED and word.dep_ not in ("relcl", "aux", "auxpass") for word in body):
        return False
    is_post = body[0] == head and may_be_person(head) and opens_with(body[1:], "of", "for", "at")
    return is_post or opens_with(body, "a", "an", "the", "one of")


def _is_time(word: Token) -> bool:
    return word.ent_type_ in ("DATE", "TIME")


def _is_name(body: Tokens) -> bool:
    return all(word.pos_ == "PROPN" for word in body)


def _may_be_list(clause: Clause, aside: Aside) -> bool:
    """As "a cat, a dog and a fish" is, and "Lee, the mayor, and the clerk"."""
    if _has_item_before(clause, aside) or _has_item_after(clause, aside):
        return True
    if re.search(r", (?:and|or|etc)\b", aside.body.text):
        return True
    has_second_article = any(
        word.dep_ == "cc" and word.nbor().pos_ in ("DET", "PRON") for word in aside.body[:-1]
    )
    joins = has_second_article or child(aside.head, "conj", "appos") is not None
    return joins and not follows_subject(clause, aside)


def _has_item_before(clause: Clause, aside: Aside) -> bool:
    if aside.noun.dep_ in ("conj", "appos"):
        return True
    since_verb = aside.before[clause.verb.i - aside.before.start :]
    return aside.mark.i > clause.verb.i and has_comma(since_verb)


def _has_item_after(clause: Clause, aside: Aside) -> bool:
    if not len(aside.after) or aside.after.start == clause.subject.start:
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
