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
_QUANTIFIERS = frozenset("all any anyone anything each every few no".split())
_OPEN_ALTERNATIVE = re.compile(r", or [\w ]+$")
_LONGEST_REPEAT = 4  # words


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
    if person or by_name or len(aside.after):
        name = _name(nouns) if by_name or _is_in_reach(aside, nouns) else None
        context = description(name, is_plural(nouns[0])) if name else None
    else:
        context = _about_last_words(clause, aside, description, nouns, plural)
    points_at = None if len(aside.after) else Anchor.LAST_WORDS
    yield followed_by(aside.rest, context, points_at=points_at)


def _name(nouns: list[Token]) -> Words | None:
    """Nothing, unless just one noun can be meant."""
    is_sure = len(nouns) == 1 and nouns[0].dep_ != "conj" and not child(nouns[0], "conj")
    return refer_to(nouns[0]) if is_sure else None


def _is_in_reach(aside: Aside, nouns: list[Token]) -> bool:
    """A proper name is clear at any distance; "the hall" only near its noun."""
    is_near = not len(aside.after) or (aside.mark.text == "," and not has_comma(aside.after))
    return is_near or all(noun.pos_ == "PROPN" for noun in nouns)


def _about_last_words(
    clause: Clause, aside: Aside, description: Description, nouns: list[Token], plural: bool | None
) -> Words | None:
    if plural is None:
        numbers = {is_plural(noun) for noun in nouns}
        if len(numbers) != 1:
            return None
        plural = numbers.pop()
    elif name := _proper_name_or_it(clause, aside, nouns):
        return description(name, plural)
    # "This", like "which", may stand for a noun or for the clause.
    return description(["these" if plural else "this"], plural)


def _proper_name_or_it(clause: Clause, aside: Aside, nouns: list[Token]) -> Words | None:
    name = _name(nouns)
    if not name or nouns[0].pos_ != "PROPN":
        return None
    if nouns[0] != aside.noun:
        return name
    if nouns[0].ent_type_ == "PERSON":
        return name
    if not is_plural(nouns[0]) and _is_no_thing(clause):
        return ["it"]
    if aside.head.lemma_ == "be" or child(aside.head, "auxpass"):
        return None  # "Leeds. This is" reads better than "Leeds. Leeds is"
    return name


def _is_no_thing(clause: Clause) -> bool:
    """Whether "it" could not be taken for the clause's subject."""
    noun = clause.noun
    if noun is not None and (noun.ent_type_ == "PERSON" or noun.lower_ in ("he", "she", "i")):
        return True
    return has_plural_subject(clause)


def follows_subject(clause: Clause, aside: Aside) -> bool:
    if clause.noun is None or not len(aside.after) or aside.mark.i < clause.noun.i:
        return False
    between = clause.tokens.doc[aside.after.start : clause.tensed.i]
    is_last = aside.after.start <= clause.tensed.i and all(word.pos_ == "ADV" for word in between)
    return is_last and aside.noun == clause.noun


def is_asserted(clause: Clause, aside: Aside) -> bool:
    """Whether the writer states the aside outright, whatever holds for the rest."""
    if _is_within_report(clause, aside) or (len(aside.after) and scope.is_conditional(aside.body)):
        return False
    if _OPEN_ALTERNATIVE.search(aside.before.text):  # the comma closes another aside
        return False
    if aside.noun.pos_ == "PROPN":
        return True
    outer = aside.before if aside.mark.i > clause.verb.i else clause.tokens
    if scope.is_conditional(outer) or _is_quantified(aside.noun):
        return False
    return _is_definite(aside.noun) or not (scope.is_negated(outer) or _is_term(clause, aside))


def _is_within_report(clause: Clause, aside: Aside) -> bool:
    """Not in "Lee, who is 40, said so", where the aside is the writer's own."""
    verb = clause.since(clause.verb)[:1]
    is_on_speaker = aside.mark.i < clause.verb.i and scope.is_reported(verb)
    return scope.is_reported(aside.before) or (scope.is_reported(aside.after) and not is_on_speaker)


def _is_term(clause: Clause, aside: Aside) -> bool:
    """In "You may keep a dog, which is on a lead", the lead is a condition, not a fact."""
    is_rule = clause.modal is not None and clause.modal.lower_ in ("may", "must", "shall", "should")
    return is_rule and any(w.lower_ in ("a", "an") for w in aside.before if w.i > clause.verb.i)


def _is_definite(noun: Token) -> bool:
    return noun.pos_ == "PROPN" or noun.left_edge.lower_ in _DEFINITE


def _is_quantified(noun: Token) -> bool:
    heads = possible_antecedents(noun)
    return any(word.lower_ in _QUANTIFIERS for head in heads for word in (head, *head.lefts))


def _about_subject(
    clause: Clause, aside: Aside, description: Description, person: bool
) -> Iterator[Cut]:
    plural, doc = has_plural_subject(clause), clause.tokens.doc
    subject = doc[clause.subject.start : aside.mark.i]
    bare = Clause(clause.tokens, clause.verb, clause.noun, subject.end)
    can_lead = not len(clause.opening) and _is_definite(aside.noun) and not has_comma(subject)
    again = refer_to_subject(bare, aside.body if can_lead else aside.after)
    if person and again == ["it"]:
        again = [subject] if word_count(subject) <= _LONGEST_REPEAT else None
    if again and can_lead:
        parts = (description([subject], plural), [*again, aside.after])
        yield Cut("elaboration", parts, aside.rest, Anchor.SUBJECT, context_first=True)
    else:
        context = description(again, plural) if again else None
        yield followed_by(aside.rest, context, points_at=Anchor.SUBJECT)
