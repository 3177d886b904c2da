"""Lists of noun phrases."""

from collections.abc import Iterator

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.clause import TENSED, Clause, child, in_brackets, word_count
from ctrlsimp_cli.splitting.cut import Anchor, Cut, Words
from ctrlsimp_cli.splitting.reference import (
    refer_to_subject,
)
from ctrlsimp_cli.splitting.rules.complements import with_also

# What these say of a list they say of each item. "Mixes" and "consists of" do not.
_DISTRIBUTIVE = frozenset(
    "affect cause contain cover develop employ experience feature grow have improve "
    "include increase involve lead need offer provide reduce result search support use "
    "accept address assess attract border build collect describe discuss eat examine explore "
    "export host influence inspire manufacture operate own perform play produce publish receive "
    "record release sell serve speak study teach treat visit win write".split()
)
_DISTRIBUTIVE_WITH = frozenset(
    "appear in,associate with,find in,focus on,know for,lead to,occur in,perform in,result in,"
    "sell in,speak in,specialize in,star in,use for,use in,work as,work on".split(",")
)
NESTING = (":", ";", "such", "including", "like", "between", "respectively")
OPENS_NO_ITEM = ("ADP", "SCONJ", "CCONJ", "PART", "ADV")
_LONG_LIST = 8  # words


def long_list(clause: Clause) -> Iterator[Cut]:
    """It covers A, B, C and D. → It covers A and B. It also covers C and D."""
    items = _objects(clause)
    if items is None or word_count(items) < _LONG_LIST or not _holds_of_each(clause):
        return
    separators, subject = _separators(items), refer_to_subject(clause, items)
    if not separators or not subject:
        return
    commas, joint = separators
    may_choose = clause.modal is not None and clause.modal.lower_ in ("can", "may", "might")
    if joint.text == "or" and not may_choose:
        return
    left, rest = _halves(clause, commas, joint)
    again = with_also(clause, items.doc[clause.subject.end : items.start])
    is_sample = clause.verb.lemma_ == "include" and (may_choose or not clause.modal)
    core = left if is_sample else None
    is_short = len(commas) == 1  # "A, B and C": one item is left on its own
    parts = left, [*subject, *again, *rest]
    yield Cut("list", parts, None if is_short else core, Anchor.SUBJECT, last_resort=is_short)


def _objects(clause: Clause) -> Tokens | None:
    """All that follows "covers" or "leads to", if the object comes first."""
    verb = clause.verb
    preposition = _listing_preposition(verb)
    first = child(verb, "dobj") if preposition is None else child(preposition, "pobj")
    if first is None or first.left_edge.i != (preposition or verb).i + 1:
        return None
    return clause.since(first.left_edge)


def _listing_preposition(verb: Token) -> Token | None:
    word = child(verb, "prep")
    is_next = word is not None and word.i == verb.i + 1
    return word if word and is_next and f"{verb.lemma_} {word.text}" in _DISTRIBUTIVE_WITH else None


def _holds_of_each(clause: Clause) -> bool:
    takes_list = clause.verb.lemma_ in _DISTRIBUTIVE and not clause.is_passive
    if clause.noun is None or not (takes_list or _listing_preposition(clause.verb)):
        return False
    if clause.has_frame and not clause.is_past:
        return False  # the second sentence would lose its "In winter"
    if scope.is_negated(clause.before(clause.verb)):
        return False
    return not (scope.is_conditional(clause.tokens) or scope.is_reported(clause.tokens))


def _halves(clause: Clause, commas: list[Token], joint: Token) -> tuple[Words, Words]:
    """Part the list at its middle comma. A half of two items takes no serial comma."""
    doc, half = joint.doc, len(commas) // 2
    if len(commas) == 1:
        second = doc[commas[0].i + 1 : joint.i]
        return [clause.before(commas[0]), joint.text, second], [clause.after(joint)]
    last, middle = commas[half - 1], commas[half]
    is_serial = joint.nbor(-1).text == ","
    serial = "," if is_serial and half > 1 else ""
    left: Words = [clause.before(last), serial, joint.text, doc[last.i + 1 : middle.i]]
    if is_serial and middle == commas[-1]:
        return left, [doc[middle.i + 1 : joint.i - 1], clause.since(joint)]
    return left, [clause.after(middle)]


def _separators(items: Tokens) -> tuple[list[Token], Token] | None:
    """The commas, bar a serial one, and the "and" of one flat list of three items or more."""
    words = [word for word in items if not in_brackets(items, word)]
    marks = [word for word in words if word.text == ","]
    if not marks:
        return None
    joint = next((w for w in words if w.text in ("and", "or") and w.i > marks[-1].i), None)
    if joint is None or _is_nested(words) or _has_loose_preposition(words, marks[0], joint):
        return None
    if any(mark.nbor(-1).pos_ in ("ADJ", "VERB") for mark in marks):
        return None  # "red, green and blue pens"
    commas = [mark for mark in marks if mark.i + 1 != joint.i]
    if len(commas) == 1 and not _are_three_items(items, commas[0], joint):
        return None
    if not commas or any(comma.nbor().pos_ in (*OPENS_NO_ITEM, "PRON") for comma in commas):
        return None
    return commas, joint


def _are_three_items(items: Tokens, comma: Token, joint: Token) -> bool:
    """Not "two things, a saw and a drill", nor "milk, salt and pepper pots"."""
    first = items.root
    others = [word for word in first.conjuncts if word.pos_ in ("NOUN", "PROPN")]
    if len(others) != 2 or child(first, "nummod") or any(w.pos_ == "VERB" for w in items):
        return False
    is_last_whole = joint.nbor(-1).text == "," or joint.nbor().pos_ == "DET"
    has_one_joint = sum(word.pos_ == "CCONJ" for word in items) == 1
    return is_last_whole and has_one_joint and comma.i < others[0].i < joint.i < others[1].i


def _is_nested(words: list[Token]) -> bool:
    return any(word.tag_ in TENSED or word.lower_ in NESTING for word in words)


def _has_loose_preposition(words: list[Token], first_comma: Token, joint: Token) -> bool:
    """In "loss of sight, taste and smell" or "saws and drills for hire", one may cover all."""
    prepositions = (word for word in words if word.pos_ == "ADP")
    return any(w.i < first_comma.i or (w.i > joint.i and w.text != "of") for w in prepositions)
