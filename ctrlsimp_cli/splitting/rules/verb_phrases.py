"""Verb phrases that share a subject."""

import re
from collections.abc import Iterator
from itertools import pairwise

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.clause import (
    TENSED,
    Clause,
    auxiliaries,
    child,
    first_of_group,
    has_comma,
    opens_with,
    word_count,
)
from ctrlsimp_cli.splitting.cut import Anchor, Cut, Words
from ctrlsimp_cli.splitting.inflection import word_classes
from ctrlsimp_cli.splitting.reference import has_plural_subject, refer_to_subject
from ctrlsimp_cli.splitting.rules.coordination import LINKS, has_wide_condition, reaches_back

# After "was built and", an -ed form is passive unless it has an object or is one of these.
_INTRANSITIVE = frozenset(
    "appear arrive become begin compete continue die emigrate go graduate grow last live "
    "move participate play remain resign retire return serve settle stay study travel "
    "work".split()
)
# These need no words after them: "She retired and moved to Wales".
_SELF_SUFFICIENT = frozenset(
    "agree arrive collapse die disappear dissipate emigrate escape fail graduate intensify "
    "recover resign retire retreat return strengthen surrender survive weaken".split()
)
_NAMING = frozenset("appoint award call consider declare elect give make name rename".split())
_COMMENTS = ("importantly", "interestingly", "notably", "sadly", "surprisingly", "that is")
# With its preposition, a word that could be a noun is all but surely a verb.
_PREPOSITIONAL = frozenset(
    "act-as aim-at focus-on flow-into flow-through function-as lead-to lie-in lie-on live-in "
    "range-from result-from result-in serve-as spread-to stand-at work-as".split()
)
_CHOICES = ("can", "may", "might", "could")
_SHARE_OF_CASES = re.compile(r"In (?:some|many|most) cases,?")
_NESTED = ("xcomp", "advcl", "acl", "ccomp", "relcl")
_LONGEST_OPENING = 8  # words, if it is to be said twice
_LONGEST_SUBJECT = 8  # likewise
_FEWEST_WORDS = 5  # after the two verbs together: "She signed it and left town" is no burden
_LONG_PREDICATE = 6  # words


def shared_subject(clause: Clause) -> Iterator[Cut]:
    """She signed the lease and paid the deposit. → She signed the lease. She paid the deposit."""
    verbs = sorted([clause.verb, *clause.verb.conjuncts])
    joints = [word for verb in verbs for word in verb.rights if word.dep_ == "cc"]
    if verbs[0] != clause.verb or not joints or not can_be_shared(clause):
        return
    for previous, verb in pairwise(verbs):
        if child(verb, "nsubj", "nsubjpass", "expl") or verb.pos_ not in ("VERB", "AUX"):
            return
        joint = next((word for word in joints if word.i > previous.i), None)
        if joint is None or joint.text not in LINKS or scope.is_enclosed(clause.tokens, verb):
            return
        yield from _cut(clause, previous, verb, joint)
        if joint.i > verb.i or auxiliaries(verb):  # a later cut would leave "A, B" with no "and"
            return


def can_be_shared(clause: Clause) -> bool:
    """Whether the subject and the opening would mean the same in a second sentence."""
    if scope.is_conditional(clause.tokens.doc[clause.subject.start : clause.verb.i]):
        return False
    if re.search(r"\w-$", clause.before(clause.verb).text):  # "right-click" has no subject
        return False
    if scope.is_negated(clause.subject) or scope.is_reported(clause.opening):
        return False
    if scope.is_negated(clause.before(clause.tensed)) and not opens_with(clause.opening, "if"):
        return False
    is_paired = child(clause.verb, "preconj") or "not only" in clause.tokens.text
    return not is_paired and carried_opening(clause) is not None


def carried_opening(clause: Clause) -> Words | None:
    """What keeps the second sentence within the bounds that the first one's opening sets."""
    opening = clause.opening
    if opens_with(opening, "if") and not scope.is_conditional(opening[1:]):
        return ["in that case,"]
    if opens_with(opening, "when", "once") and not clause.is_past:
        return ["at that point,"] if not scope.is_conditional(opening[1:]) else None
    if _SHARE_OF_CASES.fullmatch(opening.text):
        return [opening]
    if scope.is_conditional(opening) or scope.is_hedged(opening):
        return None
    if clause.is_past or not clause.has_frame:
        return []
    frame = _without_link(opening)
    if frame.text.lower().rstrip(",") in _COMMENTS:
        return []
    if not len(frame) or word_count(frame) > _LONGEST_OPENING:
        return None
    if any(word.pos_ in ("VERB", "AUX") for word in frame):
        return None
    is_adverb = word_count(frame) == 1 and (frame[0].pos_ == "ADV" or frame[0].lower_ == "today")
    return [frame] if is_adverb or frame[0].pos_ == "ADP" or opens_with(frame, "since") else None


def _without_link(opening: Tokens) -> Tokens:
    """The "However," of "However, in winter," is not to be said twice."""
    ends = (end for end in range(len(opening), 0, -1) if scope.is_mere_link(opening[:end]))
    return opening[next(ends, 0) :]


def _cut(clause: Clause, previous: Token, verb: Token, joint: Token) -> Iterator[Cut]:
    if not (sides := _sides(clause, verb, joint)):
        return
    left, right = sides
    predicate, ending = left.doc[previous.i + 1 : left.end], word_count(clause.after(verb))
    if not ending or word_count(predicate) + ending < _FEWEST_WORDS:
        return
    is_complete = _is_complete(previous, predicate) or _needs_no_object(previous, predicate, verb)
    if not is_complete or not _agrees(clause, verb):
        return
    lent = _lent_auxiliaries(clause, verb)
    if lent is None or any(word.text[0] in "'’" for word in lent):
        return
    if _is_entangled(clause, left, right, joint.text, lent):
        return
    subject, fronted = refer_to_subject(clause, predicate), _fronted(right, verb)
    is_stiff = joint.text == "or" or subject is None
    if subject is None and _can_be_said_again(clause):
        subject = [clause.subject]
    if subject is None or fronted is None:
        return
    phrase, tail = _without_serial_comma(right[len(fronted) :], verb, joint)
    link, relation = LINKS[joint.text]
    opening = [link, *(carried_opening(clause) or []), *([fronted] if fronted else [])]
    second = [*opening, *subject, *_in_order(clause, lent, phrase, verb, joint.text), *tail]
    core = [left] if joint.text == "and" and not clause.modal and clause.noun else None
    yield Cut(relation, ([left], second), core, Anchor.SUBJECT, last_resort=is_stiff)


def _can_be_said_again(clause: Clause) -> bool:
    """A definite subject names the same thing each time."""
    subject = clause.subject
    is_whole = all(word.pos_ == "ADV" for word in subject.doc[subject.end : clause.tensed.i])
    if not is_whole or has_comma(subject) or not 0 < word_count(subject) <= _LONGEST_SUBJECT:
        return False
    return subject[0].lower_ in ("the", "this", "these") or subject[0].tag_ == "PRP$"


def _sides(clause: Clause, verb: Token, joint: Token) -> tuple[Tokens, Tokens] | None:
    """The clause parted at `joint` or, in "A, B and C", at the comma before `verb`."""
    if joint.i < verb.i:
        return clause.before(joint), clause.after(joint)
    left, right = clause.before(verb.left_edge), clause.since(verb.left_edge)
    return (left, right) if left[-1].text == "," and joint.text in ("and", "or") else None


def _fronted(right: Tokens, verb: Token) -> Tokens | None:
    """What must go before the new subject, as in "and, in May, left"; None if that is unsure."""
    words = right.doc[right.start : first_of_group(verb).i]
    if all(word.pos_ in ("ADV", "PART") for word in words):
        return right[:0]
    return words if words[0].pos_ == "ADP" or words[0].text == "," else None


def _without_serial_comma(right: Tokens, verb: Token, joint: Token) -> tuple[Tokens, Words]:
    """What is left of "A, B, and C" is a pair, which needs no comma."""
    if joint.i > verb.i and len(verb.conjuncts) == 2 and joint.nbor(-1).text == ",":
        item = right.doc[right.start : joint.i - 1]
        if not has_comma(item):
            return item, [right.doc[joint.i : right.end]]
    return right, []


def _agrees(clause: Clause, verb: Token) -> bool:
    """A second verb in another number or tense is a sign that it has another subject."""
    own = first_of_group(verb)
    if clause.subject.text != "I" and _differs_in_number(clause, own):
        return False
    if any(word.lower_ == "so" for word in verb.doc[own.i - 1 : own.i]):
        return False  # "and so should" is a consequence, not a second verb phrase
    is_bare_past = own == verb and own.tag_ == "VBD" and own.lemma_ != "be"
    if is_bare_past and clause.modal and clause.modal.lower_ not in ("could", "would"):
        return False
    if is_bare_past and clause.tensed.tag_ in ("VBZ", "VBP"):
        return _is_active(verb) and not _has_other_past(clause, verb)
    return _is_surely_verb(verb) or _cannot_be_listed_noun(clause, verb)


def _is_active(verb: Token) -> bool:
    """Whether a past form is shown to be no passive participle."""
    if child(verb, "agent") or verb.lemma_ in _NAMING:
        return False
    return verb.lemma_ in (*_INTRANSITIVE, "become") or child(verb, "dobj") is not None


def _has_other_past(clause: Clause, verb: Token) -> bool:
    """In "is a cook who trained in Rome and won a prize", the last verb goes on from that one."""
    between = verb.doc[clause.verb.i + 1 : verb.i]
    return any(word.tag_ in ("VBD", "VBN") for word in between)


def _cannot_be_listed_noun(clause: Clause, verb: Token) -> bool:
    """Unlike in "sells food and drinks", no bare noun comes before "and feeds on"."""
    if verb.tag_ != clause.tensed.tag_ or verb.tag_ != "VBZ" or "VERB" not in word_classes(verb):
        return False
    if verb.nbor().pos_ not in ("ADP", "ADV") or verb.nbor().text == "of":
        return False
    if verb.nbor(-1).pos_ == "ADV":
        return True
    last = verb.nbor(-3) if verb.nbor(-2).text == "," else verb.nbor(-2)
    is_closed = last.pos_ in ("PROPN", "ADJ", "ADV", "NUM") or child(last, "det") is not None
    return verb.nbor(-1).pos_ == "CCONJ" and last.tag_ != "NNS" and is_closed


def _differs_in_number(clause: Clause, verb: Token) -> bool:
    if verb.tag_ == "VBZ" or verb.text == "was":
        return has_plural_subject(clause)
    return verb.text in ("are", "were") and not has_plural_subject(clause)


def _is_surely_verb(verb: Token) -> bool:
    """The tagger takes the last word of "advice and help" for a verb."""
    classes = word_classes(verb)
    if auxiliaries(verb) or verb.lower_.endswith("ed") or "AUX" in classes:
        return True
    if f"{verb.lemma_}-{verb.nbor().lower_}" in _PREPOSITIONAL:
        return True
    has_object = child(verb, "ccomp", "xcomp") or (child(verb, "dobj") and not child(verb, "prt"))
    return "VERB" in classes and ("NOUN" not in classes or verb.tag_ == "VBD" or bool(has_object))


def _is_complete(verb: Token, predicate: Tokens) -> bool:
    """In "designed and built the house" and "relies on and pays for it", both verbs share it."""
    words = [word for word in predicate if not word.is_punct]
    if verb.tag_ == "VBN" and len(words) == 1 and words[0].pos_ == "ADV":
        return True  # "was born first"
    if verb.lemma_ == "be" and opens_with(predicate, "at first", "at one time"):
        return False
    has_complement = any(word.pos_ in ("NOUN", "PROPN", "NUM", "ADJ", "PRON") for word in words)
    return has_complement and words[-1].pos_ not in ("ADP", "PART", "CCONJ")


def _needs_no_object(first: Token, predicate: Tokens, second: Token) -> bool:
    """Whether `first` is whole, though no noun follows it."""
    words = [word for word in predicate if not word.is_punct]
    if words and words[-1].pos_ != "ADV":
        return False
    if child(first, "auxpass"):
        return bool(auxiliaries(second)) or second.lemma_ == "be" or _is_active(second)
    return first.lemma_ in _SELF_SUFFICIENT or (bool(words) and not child(second, "dobj"))


def _lent_auxiliaries(clause: Clause, verb: Token) -> list[Token] | None:
    """Those of the first verb's auxiliaries that the second needs, or None if that is unsure."""
    shared, own = auxiliaries(clause.verb), first_of_group(verb)
    if clause.noun is None:
        return [] if own.tag_ == "VB" and not shared else None
    # After a passive, "kept" and "brought" are as unsure as "closed".
    is_unsure = clause.is_passive and own.tag_ == "VBD" and own.pos_ == "VERB"
    if own.lower_.endswith("ed") or own.tag_ == "VBN" or is_unsure:
        return _lent_to_ed_form(clause, verb)
    if own.tag_ == "VBG":
        return shared if clause.verb.tag_ == "VBG" else None
    if own.tag_ not in ("VB", "VBP"):
        return [] if own.tag_ in TENSED else None
    if clause.modal and own.lower_ not in ("are", "do"):
        return shared[:1]
    return [] if clause.tensed.tag_ == "VBP" or own.lower_ == "are" else None


def _lent_to_ed_form(clause: Clause, verb: Token) -> list[Token] | None:
    """An -ed form may be a passive, a perfect or a simple past."""
    shared, tag = auxiliaries(clause.verb), first_of_group(verb).tag_
    if clause.is_passive:
        has_object = child(verb, "dobj") is not None and verb.lemma_ not in _NAMING
        if (has_object or verb.lemma_ in _INTRANSITIVE) and not child(verb, "agent"):
            return [] if clause.is_past else None
        return shared if tag == "VBN" else None
    if clause.tensed.lemma_ == "have" and shared:
        if tag == "VBD" and len(shared) == 1 and _is_active(verb):
            is_dated = any(word.ent_type_ == "DATE" for word in verb.subtree)
            return shared if verb.lower_.endswith("ed") and not is_dated else []
        return shared if tag == "VBN" and len(shared) == 1 else None
    if tag == "VBD" or (clause.is_past and child(verb, "dobj")):
        return []
    if shared or auxiliaries(verb) or _has_other_past(clause, verb):
        return None
    if clause.verb.lemma_ == "be":  # "is small and surrounded by hills"
        return [clause.verb] if child(verb, "agent") else None
    is_simple_past = clause.is_past and verb.lower_.endswith("ed") and not child(verb, "agent")
    return [] if is_simple_past else None


def _is_entangled(
    clause: Clause, left: Tokens, right: Tokens, joint: str, lent: list[Token]
) -> bool:
    """Whether a word in one verb phrase may also govern the other."""
    predicate = left.doc[clause.tensed.i : left.end]
    may_choose = clause.modal is not None and clause.modal.lower_ in _CHOICES
    if joint == "so" or (joint == "or" and not may_choose) or _has_listed_verb(predicate):
        return True
    if any(word.lower_ in ("both", "simultaneously", "jointly") for word in left):
        return True
    if lent and right[0].lower_ == "not":
        return True
    is_hedged = scope.is_hedged(left.doc[clause.subject.end : clause.verb.i])
    if is_hedged and not lent and joint != "but" and not scope.is_hedged(right[:2]):
        return True
    if (_is_bare(right) or lent) and _has_rival(predicate):
        return True
    return _left_covers(clause, left, right, joint) or _right_covers(predicate, right, joint)


def _is_bare(phrase: Tokens) -> bool:
    """The tagger often takes a bare verb for a plural one."""
    return not any(w.tag_ in TENSED and (w.tag_ != "VBP" or w.pos_ == "AUX") for w in phrase[:2])


def _has_listed_verb(predicate: Tokens) -> bool:
    """Without C, the first two of "A, B and C" would lack their "and"."""
    verbs = (word for word in predicate[1:] if word.tag_ in ("VB", "VBD", "VBN", "VBP", "VBZ"))
    return any(verb.nbor(-1).text == "," for verb in verbs)


def _has_rival(predicate: Tokens) -> bool:
    """In "must ask to see it and sign it", the second verb could go on from the infinitive."""
    if not any(word.tag_ in ("VB", "VBN") and word.dep_ in _NESTED for word in predicate):
        return False
    return predicate[-1].text != "," or has_comma(predicate[:-1])


def _left_covers(clause: Clause, left: Tokens, right: Tokens, joint: str) -> bool:
    predicate, is_bare = left.doc[clause.tensed.i : left.end], _is_bare(right)
    if clause.noun is None and scope.is_negated(left):
        return True
    if scope.is_negated(predicate) and (is_bare or joint == "or"):
        return True
    if has_wide_condition(predicate) and (is_bare or joint != "but"):
        return True
    may_go_on = is_bare or left[-1].text != ","
    return scope.is_reported(predicate) or (may_go_on and scope.has_open_clause(left, clause.verb))


def _right_covers(predicate: Tokens, right: Tokens, joint: str) -> bool:
    """In "cut costs and saved time by sharing", the means may serve both."""
    has_means = any(word.text == "by" and child(word, "pcomp") for word in right)
    if has_means and word_count(predicate) < _LONG_PREDICATE:
        return True
    has_limit = any(word.lower_ in ("within", "before", "respectively") for word in right)
    return (has_limit and _is_bare(right)) or reaches_back(right, joint)


def _in_order(clause: Clause, lent: list[Token], right: Tokens, verb: Token, joint: str) -> Words:
    """Words such as "also" and "often" follow the first auxiliary."""
    has_adverb = right.start < first_of_group(verb).i
    says_more = has_adverb or any(word.lower_ in ("also", "too", "not", "well") for word in right)
    is_addition = joint == "and" and not says_more and clause.noun is not None
    if lent:
        also = "also" if is_addition and clause.modal else ""
        hedges = [word for word in clause.verb.lefts if scope.is_hedged(clause.since(word)[:1])]
        return [lent[0].text, also, *hedges, *(word.text for word in lent[1:]), right]
    if is_addition and (right[0].lower_, verb.lemma_) == (clause.tensed.lower_, clause.verb.lemma_):
        return [right[0], "also", right[1:]] if right[0].pos_ == "AUX" else ["also", right]
    return [right]
