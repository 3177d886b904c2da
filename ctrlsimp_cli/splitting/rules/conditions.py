"""Conditions, which are supposed in a sentence of their own and never asserted."""

from collections.abc import Iterator

from ctrlsimp_cli.splitting.clause import Clause, child, has_comma, opens_with, word_count
from ctrlsimp_cli.splitting.cut import Anchor, Cut, Words
from ctrlsimp_cli.splitting.rules.adverbial import (
    LONG_CLAUSE,
    THIRD_PERSON,
    has_one_verb,
    opening_parts,
    points_ahead,
    stands_alone,
)

_LINKS_BEFORE_IF = ("", "but", "for example,", "for instance,", "however,")
# After these, "if" means "whether", or what would please someone.
_TAKE_IF = frozenset(
    "appreciate ask be check consider decide determine know learn matter mind see show tell "
    "test wonder".split()
)


def condition(clause: Clause) -> Iterator[Cut]:
    """If you pay late, we add a fee. → Suppose you pay late. In that case, we add a fee."""
    if not (found := opening_parts(clause)):
        yield from _closing_condition(clause)
        return
    link, body, sub, main = found
    is_general = opens_with(body, "when", "whenever", "where") and _is_general(sub, clause)
    if not (opens_with(body, "if") or is_general) or link.text.lower() not in _LINKS_BEFORE_IF:
        return
    if _can_be_supposed(sub, clause) and not points_ahead(sub, clause):
        outcome = main[1:] if opens_with(main, "then") else main
        parts: tuple[Words, Words] = [link, "suppose", sub.tokens], ["in that case,", outcome]
        yield Cut("condition", parts, None, Anchor.MAIN_CLAUSE, last_resort=True)


def _is_general(sub: Clause, whole: Clause) -> bool:
    """Whether "when" means "each time". With a name, it tells a plot."""
    has_name = any(word.pos_ == "PROPN" and word == sub.noun for word in sub.subject)
    return not (sub.is_past or whole.is_past or has_name)


def _can_be_supposed(sub: Clause, whole: Clause) -> bool:
    """In a story, "if" tells what used to happen."""
    has_second_if = any(
        word.lower_ in ("if", "when") and word.nbor(-1).pos_ == "CCONJ" for word in sub.tokens
    )
    has_would = whole.modal is not None and whole.modal.lower_ == "would"
    is_open = has_would or not sub.is_past or (sub.subject.text == "you" and not whole.is_past)
    return is_open and not has_second_if and word_count(sub.tokens) >= LONG_CLAUSE


def _closing_condition(clause: Clause) -> Iterator[Cut]:
    """We add a fee if you pay late. → Suppose you pay late. In that case, we add a fee."""
    mark = next((word for word in clause.after(clause.verb)[2:-3] if word.text == "if"), None)
    if mark is None or mark.head.head != clause.verb or mark.head.dep_ != "advcl":
        return
    main, sub = Clause.of(clause.before(mark)), Clause.of(clause.after(mark))
    if not (main and sub and sub.noun and sub.verb == mark.head) or len(main.opening):
        return
    if not stands_alone(main, sub, mark) or not has_one_verb(main) or has_comma(sub.tokens):
        return
    is_whether = main.verb.lemma_ in _TAKE_IF and not child(main.verb, "acomp", "attr")
    # Moved to the front, these would come before what they point to.
    points_back = any(
        w.lower_ in (*THIRD_PERSON, "so", "such", "this", "these", "the") for w in sub.tokens
    )
    if not (is_whether or points_back or main.verb.conjuncts) and _can_be_supposed(sub, main):
        parts: tuple[Words, Words] = ["suppose", sub.tokens], ["in that case,", main.tokens]
        yield Cut("condition", parts, None, Anchor.MAIN_CLAUSE, last_resort=True)
