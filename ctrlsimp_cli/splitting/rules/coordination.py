"""Two main clauses."""

import re
from collections.abc import Iterator

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.asides import is_dash
from ctrlsimp_cli.splitting.clause import Clause, child, has_comma, opens_with
from ctrlsimp_cli.splitting.cut import Cut, Relation

# Not "for" and "nor", which cannot open a plain sentence.
LINKS: dict[str, tuple[str, Relation]] = {
    "and": ("", "list"),
    "or": ("or", "list"),
    "but": ("but", "contrast"),
    "yet": ("yet", "contrast"),
    "so": ("so", "cause"),
}


def conjunction(clause: Clause) -> Iterator[Cut]:
    """The pool is open, but the gym is shut. → The pool is open. But the gym is shut."""
    for word in clause.tokens[2:-2]:
        follows_mark = word.nbor(-1).text in (",", ";")
        has_mark = follows_mark or clause.before(word).text.endswith((',"', ",”"))
        if word.text not in LINKS or not (has_mark or word.dep_ == "cc"):
            continue
        left = clause.before(word.nbor(-1) if follows_mark else word)
        if sides := _independent(clause, left, clause.after(word), word):
            yield from _cut(*sides, word.text, has_mark)


def semicolon(clause: Clause) -> Iterator[Cut]:
    """The pool is open; the gym is shut. → The pool is open. The gym is shut."""
    for mark in clause.tokens[2:-2]:
        is_splice = mark.text == "," and opens_with(
            clause.after(mark), "however ,", "thus", "therefore"
        )
        if (mark.text in (";", ":") or is_splice) and mark.nbor().text not in LINKS:
            sides = _independent(clause, clause.before(mark), clause.after(mark), mark)
            if sides and not (mark.text == ":" and introduces(sides[0], sides[1])):
                yield from _cut(*sides, ";", has_mark=True)


def dash_between_clauses(clause: Clause) -> Iterator[Cut]:
    dashes = [mark for mark in clause.tokens[2:-2] if is_dash(mark) and mark.text != "-"]
    if len(dashes) == 1:
        rest = clause.after(dashes[0])
        joint = rest[0].text if rest[0].text in ("but", "so") else ";"
        sides = _independent(clause, clause.before(dashes[0]), rest[joint != ";" :], dashes[0])
        if sides and rest[0].text not in ("and", "or"):
            yield from _cut(*sides, joint, has_mark=True)


def introduces(left: Clause, right: Clause) -> bool:
    """Whether a colon opens a list, a quotation or a rule, instead of an explanation."""
    is_lead_in = re.search(r"\b(?:follow\w*|th[ei]se?|below|example|if)\b", left.tokens.text)
    is_list = re.search(r"[;\"“]|, (?:and|or) ", right.tokens.text)
    return bool(is_lead_in or is_list) or left.tokens[-1].pos_ in ("VERB", "AUX", "ADP", "SCONJ")


def _independent(
    whole: Clause, before: Tokens, after: Tokens, joint: Token
) -> tuple[Clause, Clause] | None:
    left, right = Clause.of(before), Clause.of(after)
    if not left or not right or scope.is_enclosed(whole.tokens, joint):
        return None
    is_joined = (
        left.verb in (right.verb.head, *right.verb.conjuncts) or left.verb.head == right.verb
    )
    is_broken = (
        not (is_joined or joint.text == ";")
        # "A; B; and C" is a list, and cutting off C would leave it without an end.
        or any(token.text == ";" for token in before)
        # "The fee is small, but rent, and rates are high": a subject that began on the left.
        or any(t.dep_ != "punct" and t.head.i < after.start and t != right.verb for t in after)
        or any(t.dep_ == "ccomp" and t.head == left.verb and t.i < left.verb.i for t in before)
        or any(t.dep_ in ("mark", "ccomp") and t.i >= after.start for t in right.verb.lefts)
        or (
            (left.noun is None) != (right.noun is None)  # "Press it, and the door opens"
            and (joint.text in ("and", "or") or (right.noun is None and joint.text != "so"))
        )
    )
    return None if is_broken else (left, right)


def _cut(left: Clause, right: Clause, joint: str, has_mark: bool) -> Iterator[Cut]:
    link, relation = LINKS.get(joint, ("", "list"))
    has_two_modals = all(c.modal and c.modal.lower_ in ("can", "may") for c in (left, right))
    if (
        opens_with(right.tokens, "provided", "that have", "that has", "that are", "that were")
        or right.tokens[0].is_quote
    ):
        return
    if joint == "or" and not (
        has_two_modals and len(left.after(left.verb)) > 1
    ):  # "A, or B" asserts neither
        return
    # "We knock, so you can hear" may give an aim, which "So you can hear" turns into a fact.
    may_be_aim = right.modal is not None and right.modal.lower_ in ("can", "could")
    is_about_people = right.subject.text in ("you", "we", "they") or left.verb.lemma_ != "be"
    if joint == "so" and (not has_mark or (may_be_aim and is_about_people)):
        return
    if reaches_back(right.since(right.verb), joint) or may_end_a_list(left, right):
        return
    if reaches_forward(left, right, joint, has_mark):
        return
    if scope.is_reported(right.tokens) and not _opens_report(right):
        return
    if joint == "and" and opens_with(right.tokens, "so", "then", "yet", "therefore", "thus"):
        relation = "cause"
    # What follows "but" or "however" may take back some of what came before.
    is_contrast = relation == "contrast" or opens_with(right.tokens, "however", "rather", "instead")
    is_plain_addition = joint in ("and", "so") or opens_with(right.tokens, "for example", "that is")
    core = [left.tokens] if is_plain_addition and not is_contrast else None
    yield Cut(relation, ([left.tokens], [link, right.tokens]), core)


def _opens_report(clause: Clause) -> bool:
    """Whether `clause` brings in a speaker of its own, as "and experts say that" does."""
    has_statement = any(word.dep_ in ("ccomp", "xcomp") for word in clause.verb.rights)
    return has_statement and scope.is_reported(clause.since(clause.verb)[:1])


def may_end_a_list(left: Clause, right: Clause) -> bool:
    """In "…, and heat, acid, and salt do harm", the second subject begins before the last "and"."""
    last_item = left.tokens.text.rpartition(", ")[2]
    is_bare = right.noun is not None and right.tokens[0].pos_ in ("NOUN", "ADJ")
    ends_list = (
        bool(re.search(r"\binclud|\bnotably|\bare\b", left.tokens.text))
        and " and " not in last_item
    )
    is_unfinished = ends_list or (is_bare and len(last_item.split()) <= 3)
    return is_unfinished and has_comma(left.after(left.verb))


def reaches_forward(left: Clause, right: Clause, joint: str, has_mark: bool) -> bool:
    """Whether something in the first clause may also govern the second."""
    is_tight = joint in ("and", "or")
    if "not only" in left.tokens.text.lower() or (is_tight and scope.is_hedged(left.opening)):
        return True
    if left.noun is None and scope.is_negated(left.tokens) and is_tight:
        return not opens_with(right.tokens, "do not", "never")  # "Do not drink and drive"
    has_new_speaker = _opens_report(right)
    ends_report = (
        joint in ("but", ";") and has_mark and not child(left.verb, "ccomp") and not left.has_frame
    )
    if scope.is_reported(left.tokens) > (has_new_speaker or ends_report) or opens_with(
        left.tokens, "either", "both"
    ):
        return True
    if scope.is_conditional(left.tokens) and (is_tight or scope.is_conditional(left.opening)):
        return not scope.is_conditional(right.opening)
    if is_tight and left.has_frame and not right.has_frame and not left.is_past:
        return True
    if child(left.verb, "ccomp") and left.verb.head != right.verb:
        return (is_tight and not has_new_speaker) or not has_mark
    is_open = scope.has_open_clause(left.tokens, left.verb)
    predicate = left.after(left.verb)
    is_relative = not any(word.dep_ == "mark" or word.tag_ == "WRB" for word in predicate)
    is_closed = has_mark and not has_comma(predicate) and (is_relative or left.is_past)
    return is_open and is_tight and not is_closed


def reaches_back(ending: Tokens, joint: str) -> bool:
    """Whether the second half ends in a condition or a penalty that may cover the first."""
    if re.search(r"[,;] or\b|\bor else\b", ending.text) and not has_list(ending):
        return True
    is_set_off = re.search(r", (?:if|unless|except|provided|subject|should)\b", ending.text)
    if re.search(r", (?:according to|respectively)\b|, [^,]*\b(?:said|says)\b", ending.text):
        return True
    if joint == "and" and re.search(r", (?:where|when) ", ending.text) and ending[0].tag_ != "VBD":
        return True
    return scope.is_conditional(ending) and (joint in ("and", "or") or is_set_off is not None)


def has_list(tokens: Tokens) -> bool:
    return all(word.head.pos_ not in ("VERB", "AUX") for word in tokens if word.lower_ == "or")
