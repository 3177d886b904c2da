"""Two main clauses."""

import re
from collections.abc import Iterator
from itertools import pairwise

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.asides import is_dash
from ctrlsimp_cli.splitting.clause import Clause, child, has_comma, opens_with, word_count
from ctrlsimp_cli.splitting.cut import Cut, Relation

# Not "for" and "nor", which cannot open a plain sentence.
LINKS: dict[str, tuple[str, Relation]] = {
    "and": ("", "list"),
    "or": ("or", "list"),
    "but": ("but", "contrast"),
    "yet": ("yet", "contrast"),
    "so": ("so", "cause"),
}
_TIGHT = ("and", "or")  # a condition or a hedge on one side of these may cover both
_SPLICES = ("however ,", "thus", "therefore")
_FRAGMENTS = ("provided", "that have", "that has", "that are", "that were")
_SHORT_ITEM = 3  # words
_SUBORDINATORS = frozenset("after although because before once since though when while".split())
_SHORTEST_SPLICED = 5  # words
# After a comma, a clause with one of these may be a comment on the one before.
_COMMENTING = frozenset(
    "add admit announce appear conclude confirm estimate explain feel find hear indicate know "
    "learn mean note recall reveal see seem show state understand write".split()
)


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
        is_splice = mark.text == "," and opens_with(clause.after(mark), *_SPLICES)
        if (mark.text in (";", ":") or is_splice) and mark.nbor().text not in LINKS:
            sides = _independent(clause, clause.before(mark), clause.after(mark), mark)
            if sides and not (mark.text == ":" and introduces(*sides)):
                yield from _cut(*sides, ";", has_mark=True)
        elif mark.text == "," and (sides := _spliced(clause, mark)):
            yield from _cut(*sides, "and", has_mark=True)


def _spliced(whole: Clause, comma: Token) -> tuple[Clause, Clause] | None:
    """Two statements with only a comma between them, as in "A, B" or "A, B, and C"."""
    before, after = whole.before(comma), whole.after(comma)
    if min(word_count(before), word_count(after)) < _SHORTEST_SPLICED or has_comma(before):
        return None
    if not (sides := _independent(whole, before, after, comma)):
        return None
    if any(len(side.opening) or side.noun is None for side in sides):
        return None
    if before[0].pos_ in ("ADP", "SCONJ", "AUX") or after[0].pos_ in ("CCONJ", "ADP", "ADV"):
        return None
    if any(word.lower_ in _SUBORDINATORS for word in before):
        return None
    has_choice = any(word.lower_ == "or" and word.head.pos_ in ("VERB", "AUX") for word in after)
    is_comment = sides[1].verb.lemma_ in _COMMENTING or scope.is_reported(whole.tokens)
    has_marks = any(word.is_quote or word.tag_ in ("WDT", "WP") for word in whole.tokens)
    is_unsure = sides[1].modal or has_comma(sides[1].subject) or scope.is_hedged(after)
    return None if has_choice or is_comment or has_marks or is_unsure else sides


def dash_between_clauses(clause: Clause) -> Iterator[Cut]:
    """The pool is open — the gym is shut. → The pool is open. The gym is shut."""
    dashes = [mark for mark in clause.tokens[2:-2] if is_dash(mark) and mark.text != "-"]
    if len(dashes) != 1 or dashes[0].nbor().text in _TIGHT:
        return
    dash, rest = dashes[0], clause.after(dashes[0])
    joint, after = (rest[0].text, rest[1:]) if rest[0].text in ("but", "so") else (";", rest)
    if sides := _independent(clause, clause.before(dash), after, dash):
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
    is_joined = left.verb in (right.verb.head, *right.verb.conjuncts)
    is_firm_break = joint.text == ";" or (joint.text == "but" and joint.nbor(-1).text == ",")
    if not (is_joined or left.verb.head == right.verb or is_firm_break):
        return None
    # "A; B; and C" is a list, and cutting off C would leave it without an end.
    if any(token.text == ";" for token in before):
        return None
    if _leans_on_left(right) or _has_nested_clause(left, right):
        return None
    return (left, right) if _moods_can_part(left, right, joint.text) else None


def _leans_on_left(right: Clause) -> bool:
    """In "The fee is small, but rent, and rates are high", a subject began on the left."""
    words = (word for word in right.tokens if word.dep_ != "punct" and word != right.verb)
    return any(word.head.i < right.tokens.start for word in words)


def _has_nested_clause(left: Clause, right: Clause) -> bool:
    if any(word.dep_ == "ccomp" and word.head == left.verb for word in left.before(left.verb)):
        return True
    lefts = (word for word in right.verb.lefts if word.i >= right.tokens.start)
    return any(word.dep_ in ("mark", "ccomp") for word in lefts)


def _moods_can_part(left: Clause, right: Clause, joint: str) -> bool:
    """In "Press it, and the door opens", the command is a condition."""
    if right.noun is None:
        return left.noun is None or joint == "so"
    return left.noun is not None or joint not in _TIGHT


def _cut(left: Clause, right: Clause, joint: str, has_mark: bool) -> Iterator[Cut]:
    if opens_with(right.tokens, *_FRAGMENTS) or right.tokens[0].is_quote:
        return
    if joint == "or" and not _offers_choice(left, right):
        return
    if joint == "so" and (not has_mark or _may_be_aim(left, right)):
        return
    if reaches_back(right.since(right.verb), joint) or may_end_a_list(left, right):
        return
    if is_misparsed(left, right, has_mark) or reaches_forward(left, right, joint, has_mark):
        return
    if scope.is_reported(right.tokens) and not _opens_report(right):
        return
    link, relation = LINKS.get(joint, ("", "list"))
    if joint == "and" and opens_with(right.tokens, "so", "then", "yet", "therefore", "thus"):
        relation = "cause"
    # What follows "but" or "however" may take back some of what came before.
    is_contrast = relation == "contrast" or opens_with(right.tokens, "however", "rather", "instead")
    is_plain_addition = joint in ("and", "so") or opens_with(right.tokens, "for example", "that is")
    core = [left.tokens] if is_plain_addition and not is_contrast else None
    yield Cut(relation, ([left.tokens], [link, right.tokens]), core)


def _offers_choice(left: Clause, right: Clause) -> bool:
    """While "A, or B" asserts neither, "You can pay now, or you can wait" asserts both."""
    allows_both = all(side.modal and side.modal.lower_ in ("can", "may") for side in (left, right))
    return allows_both and len(left.after(left.verb)) > 1


def _may_be_aim(left: Clause, right: Clause) -> bool:
    """The aim in "We knock, so you can hear" would become a fact in "So you can hear"."""
    if right.modal is None or right.modal.lower_ not in ("can", "could"):
        return False
    return right.subject.text in ("you", "we", "they") or left.verb.lemma_ != "be"


def _opens_report(clause: Clause) -> bool:
    """Whether `clause` brings in a speaker of its own, as "and experts say that" does."""
    has_statement = any(word.dep_ in ("ccomp", "xcomp") for word in clause.verb.rights)
    return has_statement and scope.is_reported(clause.since(clause.verb)[:1])


def may_end_a_list(left: Clause, right: Clause) -> bool:
    """In "…, and heat, acid, and salt do harm", the second subject begins before the last "and"."""
    if not has_comma(left.after(left.verb)):
        return False
    last_item = left.tokens.text.rpartition(", ")[2]
    if re.search(r"\binclud|\bnotably|\bare\b", left.tokens.text) and " and " not in last_item:
        return True
    is_bare = right.noun is not None and right.tokens[0].pos_ in ("NOUN", "ADJ")
    return is_bare and len(last_item.split()) <= _SHORT_ITEM


def is_misparsed(left: Clause, right: Clause, has_mark: bool) -> bool:
    """Neither "It was but a dream" nor "Name the drug and the dose used" has two clauses."""
    may_be_participle = right.is_past and right.tensed.pos_ == "VERB" and not left.is_past
    is_second_relative = right.subject.text == "that" and "that" in left.tokens.text.split()
    return (
        is_second_relative or left.tokens[-1].pos_ == "AUX" or (may_be_participle and not has_mark)
    )


def reaches_forward(left: Clause, right: Clause, joint: str, has_mark: bool) -> bool:
    """Whether something in the first clause may also govern the second."""
    is_tight = joint in _TIGHT
    if "not only" in left.tokens.text.lower() or (is_tight and scope.is_hedged(left.opening)):
        return True
    if left.noun is None and scope.is_negated(left.tokens) and is_tight:
        return not opens_with(right.tokens, "do not", "never")  # "Do not drink and drive"
    if _report_goes_on(left, right, joint, has_mark) or opens_with(left.tokens, "either", "both"):
        return True
    if scope.is_conditional(left.opening) or (is_tight and has_wide_condition(left.tokens)):
        return not scope.is_conditional(right.opening)
    if is_tight and left.has_frame and not right.has_frame and not left.is_past:
        return True
    if child(left.verb, "ccomp") and left.verb.head != right.verb:
        return (is_tight and not _opens_report(right)) or not has_mark
    return is_tight and _subclause_goes_on(left, has_mark)


def _report_goes_on(left: Clause, right: Clause, joint: str, has_mark: bool) -> bool:
    if not scope.is_reported(left.tokens) or _opens_report(right):
        return False
    is_firm_break = has_mark and joint in ("but", ";")
    return not is_firm_break or child(left.verb, "ccomp") is not None or left.has_frame


def _subclause_goes_on(left: Clause, has_mark: bool) -> bool:
    predicate = left.after(left.verb)
    is_relative = not any(word.dep_ == "mark" or word.tag_ == "WRB" for word in predicate)
    is_closed = has_mark and not has_comma(predicate) and (is_relative or left.is_past)
    return scope.has_open_clause(left.tokens, left.verb) and not is_closed


def reaches_back(ending: Tokens, joint: str) -> bool:
    """Whether the second half ends in a condition or a penalty that may cover the first."""
    if re.search(r"[,;] or\b|\bor else\b", ending.text) and not has_list(ending):
        return True
    if re.search(r", (?:according to|respectively)\b|, [^,]*\b(?:said|says)\b", ending.text):
        return True
    if joint == "and" and re.search(r", (?:where|when) ", ending.text) and ending[0].tag_ != "VBD":
        return True
    is_set_off = re.search(r", (?:if|unless|except|provided|subject|should)\b", ending.text)
    return has_wide_condition(ending) and (joint in _TIGHT or is_set_off is not None)


def has_wide_condition(tokens: Tokens) -> bool:
    """Not in "only two rooms" or "either cash or card", which limit just their own phrase."""
    stops = [tokens.start - 1, *(word.i for word in tokens if _is_local_limit(word)), tokens.end]
    return any(scope.is_conditional(tokens.doc[start + 1 : end]) for start, end in pairwise(stops))


def _is_local_limit(word: Token) -> bool:
    if word.text not in ("only", "either") or word.head.pos_ not in ("NOUN", "PROPN", "NUM"):
        return False
    return word.head.i > word.i and word.head.dep_ not in ("nsubj", "nsubjpass")


def has_list(tokens: Tokens) -> bool:
    return all(word.head.pos_ not in ("VERB", "AUX") for word in tokens if word.lower_ == "or")
