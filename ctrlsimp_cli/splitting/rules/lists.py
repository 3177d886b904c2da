"""Lists of noun phrases."""

from collections.abc import Iterator

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.asides import Aside, asides
from ctrlsimp_cli.splitting.clause import (
    TENSED,
    Clause,
    child,
    in_brackets,
    opens_with,
    word_count,
)
from ctrlsimp_cli.splitting.cut import Anchor, Cut, Words, followed_by
from ctrlsimp_cli.splitting.describing import follows_subject
from ctrlsimp_cli.splitting.reference import (
    is_plural,
    possible_antecedents,
    refer_to,
    refer_to_subject,
)
from ctrlsimp_cli.splitting.rules.complements import with_also

_EXAMPLES = ("such as", "including", "for example", "for instance", "e.g.")
# What these say of a list they say of each item. "Mixes" and "consists of" do not.
_DISTRIBUTIVE = frozenset(
    "affect cause contain cover develop employ experience feature grow have improve "
    "include increase involve lead need offer provide reduce result search support use".split()
)
_AMOUNTS = ("number", "range", "variety")
_LONG_LIST = 8  # words


def examples(clause: Clause) -> Iterator[Cut]:
    """We sell tools, such as saws and drills. → We sell tools. Examples include saws and drills."""
    for aside in [*asides(clause), *_without_comma(clause)]:
        opener = next((words for words in _EXAMPLES if opens_with(aside.body, words)), None)
        if opener is None:
            continue
        items = aside.body[len(opener.split()) :]
        items = items[1:] if opens_with(items, ",") else items
        if not len(items) or items[0].pos_ in ("ADP", "SCONJ", "CCONJ", "PART", "PUNCT", "ADV"):
            continue
        has_clause = any(word.tag_ in TENSED and word.head.i < items.start for word in items)
        is_cut_short = len(aside.after) and aside.mark.text == "," and not _ends_here(clause, aside)
        if (
            has_clause
            or is_cut_short
            or scope.is_reported(clause.tokens)
            or aside.noun.pos_ != "NOUN"
        ):
            continue
        if scope.is_conditional(items) or (
            opener == "including" and scope.is_conditional(clause.tokens)
        ):
            continue
        context = (
            _examples_sentence(clause, aside, opener, items) if word_count(items) >= 3 else None
        )
        anchor = None if len(aside.after) else Anchor.LAST_WORDS
        yield followed_by(aside.rest, context, points_at=anchor)


def _ends_here(clause: Clause, aside: Aside) -> bool:
    """Whether the comma after a list of examples closes it, instead of leading to the next."""
    return follows_subject(clause, aside) or aside.after.start == clause.subject.start


def _without_comma(clause: Clause) -> Iterator[Aside]:
    """ "Such as" with no comma narrows its noun, unless the noun is vague already."""
    for word in clause.after(clause.verb)[1:-3]:
        rest, noun = clause.since(word), word.nbor(-1)
        if not opens_with(rest, "such as", "including") or noun.tag_ != "NNS":
            continue
        is_vague = (
            clause.is_plain_fact
            and noun.dep_ == "dobj"
            and not child(noun, "det")
            and bool(child(noun, "amod", "compound"))
        )
        is_vague |= any(
            w.lower_ in ("other", "several", "some", "many", "various", "certain")
            for w in noun.lefts
        )
        head = word.head if word.lower_ == "such" else word
        is_last = head.right_edge.i >= clause.tokens.end - 1 and not scope.is_enclosed(
            clause.tokens, word
        )
        if (
            (is_vague or word.lower_ == "including")
            and is_last
            and not scope.is_negated(clause.before(word))
        ):
            yield Aside(clause.before(word), word, rest, rest[:0])


def _examples_sentence(clause: Clause, aside: Aside, opener: str, items: Tokens) -> Words | None:
    noun, is_final = aside.noun, not len(aside.after)
    nouns = possible_antecedents(noun)
    past = clause.is_past
    if not is_final:
        head = (
            clause.noun
            if follows_subject(clause, aside)
            else noun
            if len(nouns) == 1 and aside.mark.text == ","
            else None
        )
        name = refer_to(head) if head is not None and head.tag_ == "NNS" else None
        return [*name, "included" if past else "include", items] if name else None
    if opener == "including":
        past = past and not any(word.tag_ in ("VBZ", "VBP") for word in aside.before)
        if aside.mark.text == "including" and noun.head.lower_ == "with":
            return None  # "with two studies including a site": a verb
        if is_plural(noun) and (
            all(map(is_plural, nouns))
            or child(noun, "amod", "nummod")
            or nouns[-1].lemma_ in _AMOUNTS
        ):
            return ["these", "included" if past else "include", items]
        return None if is_plural(noun) else ["this", "included" if past else "includes", items]
    if not is_plural(noun) or (len(nouns) > 1 and aside.mark.text == "("):
        return None
    is_several = any(word.lower_ in ("and", "or", ",") for word in items) or is_plural(items.root)
    return ["examples include" if is_several else "one example is", items]


def long_list(clause: Clause) -> Iterator[Cut]:
    """It covers A, B, C and D. → It covers A and B. It also covers C and D."""
    verb, before = clause.verb, clause.before(clause.verb)
    preposition = child(verb, "prep") if verb.lemma_ in ("lead", "result") else None
    first = child(verb, "dobj") if preposition is None else child(preposition, "pobj")
    if verb.lemma_ not in _DISTRIBUTIVE or first is None or not clause.noun or clause.is_passive:
        return
    if (
        scope.is_negated(before)
        or scope.is_conditional(clause.tokens)
        or scope.is_reported(clause.tokens)
    ):
        return
    items = clause.since(first.left_edge)
    marks = _separators(items)
    subject = refer_to_subject(clause, items)
    if (
        not marks
        or not subject
        or word_count(items) < _LONG_LIST
        or clause.has_frame > clause.is_past
    ):
        return
    may_choose = clause.modal is not None and clause.modal.lower_ in ("can", "may", "might")
    joint = marks[-1]
    if (joint.text == "or" and not may_choose) or items.start != (preposition or verb).i + 1:
        return
    commas = [mark for mark in marks[:-1] if mark.i != joint.i - 1]
    doc, middle = verb.doc, commas[len(commas) // 2]
    index = commas.index(middle)
    left: Words = [clause.before(middle)]
    if index:
        last = commas[index - 1]
        serial = "," if index > 1 and joint.nbor(-1).text == "," else ""
        left = [clause.before(last), serial, joint.text, doc[last.i + 1 : middle.i]]
    rest: Words = [clause.after(middle)]
    if middle == commas[-1] and joint.nbor(-1).text == ",":
        rest = [doc[middle.i + 1 : joint.i - 1], clause.since(joint)]
    again = with_also(clause, doc[clause.subject.end : items.start])
    core = left if verb.lemma_ == "include" and not (clause.modal and not may_choose) else None
    yield Cut("list", (left, [*subject, *again, *rest]), core, Anchor.SUBJECT)


def _separators(items: Tokens) -> list[Token]:
    """The commas and the last "and" of one flat list, or nothing if it may be anything else."""
    words = [word for word in items if not in_brackets(items, word)]
    marks = [word for word in words if word.text == ","]
    joints = [
        word for word in words if word.text in ("and", "or") and marks and word.i > marks[-1].i
    ]
    if not joints or len(marks) - (joints[0].i == marks[-1].i + 1) < 2:
        return []
    is_nested = any(
        word.tag_ in TENSED
        or word.lower_ in (":", ";", "such", "including", "like", "between", "respectively")
        for word in words
    )
    starts = (mark.nbor() for mark in marks if mark.i + 1 != joints[0].i)
    is_odd = any(word.pos_ in ("ADP", "SCONJ", "CCONJ", "ADV", "PART", "PRON") for word in starts)
    is_odd |= any(
        mark.nbor(-1).pos_ in ("ADJ", "VERB") for mark in marks
    )  # "red, green and blue pens"
    # In "loss of sight, hearing and smell", the list may hang on the preposition.
    has_rival = any(word.pos_ == "ADP" for word in words if word.i < marks[0].i)
    has_tail = any(
        word.pos_ == "ADP" and word.text != "of" for word in words if word.i > joints[0].i
    )
    return [] if is_nested or is_odd or has_rival or has_tail else [*marks, joints[0]]
