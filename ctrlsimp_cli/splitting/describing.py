"""Turn an aside that describes a noun into a sentence about that noun."""

import re
from collections.abc import Callable, Iterator

from spacy.tokens import Token

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.asides import Aside
from ctrlsimp_cli.splitting.clause import Clause, child, has_comma, word_count
from ctrlsimp_cli.splitting.cut import Anchor, Cut, Words, followed_by
from ctrlsimp_cli.splitting.reference import (
    has_plural_subject,
    is_plural,
    may_be_person,
    possible_antecedents,
    refer_to,
    refer_to_subject,
)

# Given the words for the noun and whether it is plural, the sentence that the aside becomes.
Description = Callable[[Words, bool], Words]

_DEFINITE = frozenset("the this these our your my his her its their".split())


def describe(
    clause: Clause,
    aside: Aside,
    description: Description,
    *,
    plural: bool | None = None,
    person: bool = False,
    by_name: bool = False,
) -> Iterator[Cut]:
    """`plural` and `person` are what the aside itself shows of its noun.

    `by_name` is for a description in which a bare "this" would not do.
    """
    if not is_asserted(clause, aside):
        return
    if follows_subject(clause, aside):
        yield from _about_subject(clause, aside, description, person)
        return
    nouns = [
        noun
        for noun in possible_antecedents(aside.noun)
        if plural is None or is_plural(noun) == plural
        if not person or may_be_person(noun)
    ]
    is_sure = len(nouns) == 1 and nouns[0].dep_ != "conj" and not child(nouns[0], "conj")
    name = refer_to(nouns[0]) if is_sure else None
    context = None
    if name and nouns[0] == aside.noun and not (person or by_name or len(aside.after)):
        if plural is False and nouns[0].pos_ == "PROPN" and _is_no_thing(clause):
            name = ["it"]
        elif aside.head.lemma_ == "be" or child(aside.head, "auxpass"):
            name = None  # "Leeds. This is" reads better than "Leeds. Leeds is"
    if len(aside.after) and (aside.mark.text != "," or has_comma(aside.after)) and not by_name:
        name = None if nouns and nouns[0].pos_ != "PROPN" else name  # too far from its noun
    if name and (
        person or by_name or len(aside.after) or (nouns[0].pos_ == "PROPN" and plural is not None)
    ):
        context = description(name, is_plural(nouns[0]))
    elif not (len(aside.after) or person or by_name):
        if plural is None and len({is_plural(noun) for noun in nouns}) == 1:
            plural = is_plural(nouns[0])
        if plural is not None:  # "This", like "which", may stand for a noun or for the clause
            context = description(["these" if plural else "this"], plural)
    points_at = None if len(aside.after) else Anchor.LAST_WORDS
    yield followed_by(aside.rest, context, points_at=points_at)


def _is_no_thing(clause: Clause) -> bool:
    """Whether "it" could not be taken for the clause's subject."""
    noun = clause.noun
    is_person = noun is not None and (
        noun.ent_type_ == "PERSON" or noun.lower_ in ("he", "she", "i")
    )
    return is_person or has_plural_subject(clause)


def follows_subject(clause: Clause, aside: Aside) -> bool:
    if clause.noun is None or not len(aside.after) or aside.mark.i < clause.noun.i:
        return False
    between = clause.tokens.doc[aside.after.start : clause.tensed.i]
    is_last = aside.after.start <= clause.tensed.i and all(word.pos_ == "ADV" for word in between)
    return is_last and aside.noun == clause.noun


def is_asserted(clause: Clause, aside: Aside) -> bool:
    """Whether the writer states the aside outright, whatever holds for the rest."""
    outer = aside.before if aside.mark.i > clause.verb.i else clause.tokens
    is_on_speaker = aside.mark.i < clause.verb.i and scope.is_reported(
        clause.since(clause.verb)[:1]
    )
    if scope.is_reported(aside.after) and not is_on_speaker:
        return False
    if len(aside.after) and scope.is_conditional(aside.body):
        return False
    if re.search(r", or [\w ]+$", aside.before.text):  # the comma closes another aside
        return False
    if scope.is_reported(aside.before):
        return False
    if aside.noun.pos_ == "PROPN":
        return True
    if scope.is_conditional(outer) or _is_quantified(aside.noun):
        return False
    if _is_definite(aside.noun):
        return True
    # In "You may keep a dog, which is on a lead", the lead is a condition, not a fact.
    is_rule = clause.modal is not None and clause.modal.lower_ in ("may", "must", "shall", "should")
    is_indefinite = any(
        word.lower_ in ("a", "an") for word in aside.before if word.i > clause.verb.i
    )
    return not (scope.is_negated(outer) or (is_rule and is_indefinite))


def _is_definite(noun: Token) -> bool:
    return noun.pos_ == "PROPN" or noun.left_edge.lower_ in _DEFINITE


def _is_quantified(noun: Token) -> bool:
    return any(
        word.lower_ in ("all", "any", "anyone", "anything", "each", "every", "few", "no")
        for head in possible_antecedents(noun)
        for word in (head, *head.lefts)
    )


def _about_subject(
    clause: Clause, aside: Aside, description: Description, person: bool
) -> Iterator[Cut]:
    plural, doc = has_plural_subject(clause), clause.tokens.doc
    subject = doc[clause.subject.start : aside.mark.i]
    bare = Clause(clause.tokens, clause.verb, clause.noun, subject.end)
    can_lead = not len(clause.opening) and _is_definite(aside.noun) and not has_comma(subject)
    again = refer_to_subject(bare, aside.body if can_lead else aside.after)
    if person and again == ["it"]:
        again = [subject] if word_count(subject) <= 4 else None
    if again and can_lead:
        parts = (description([subject], plural), [*again, aside.after])
        yield Cut("elaboration", parts, aside.rest, Anchor.SUBJECT, context_first=True)
    else:
        context = description(again, plural) if again else None
        yield followed_by(aside.rest, context, points_at=Anchor.SUBJECT)
