"""Adverbial clauses, before and after the main clause."""

from collections.abc import Iterator

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.asides import opening_phrase
from ctrlsimp_cli.splitting.clause import Clause, child, has_comma, opens_with, word_count
from ctrlsimp_cli.splitting.cut import Anchor, Cut, Relation, followed_by

_CONCESSIONS = ("although", "though", "even though", "whereas")
_CLOSERS = frozenset("after although as because before since though whereas while".split())
_THIRD_PERSON = frozenset("he her him his it its she their them they".split())
_LONG_CLAUSE = 6  # words


def opening_clause(clause: Clause) -> Iterator[Cut]:
    """Although the rent is low, the flat is large. → The rent is low. But the flat is large."""
    if not (found := _opening(clause)) or (not clause.noun and found[1][0].lower_ != "because"):
        return
    link, body, sub, main = found
    if scope.is_reported(main) or scope.is_reported(sub.tokens) or scope.is_conditional(sub.tokens):
        return
    is_story = sub.is_past and clause.is_past and not scope.is_negated(clause.tokens)
    relation: Relation
    if opens_with(body, *_CONCESSIONS) or (opens_with(body, "while") and not _is_ongoing(sub)):
        relation, word = "contrast", "but"
    elif opens_with(body, "because") or (
        opens_with(body, "since", "as") and _is_reason(sub, clause)
    ):
        relation, word = "cause", "so"
    elif opens_with(body, "after") and is_story:
        relation, word = "time", "after that,"
    elif opens_with(body, "when") and is_story and word_count(sub.tokens) >= _LONG_CLAUSE:
        relation, word = (
            "time",
            "at that time," if sub.verb.lemma_ == "be" else "when this happened,",
        )
    else:
        return
    if link.text.lower().startswith(("but", "however", "yet", "so")) and relation != "time":
        return
    is_stilted = opens_with(body, "when")
    yield Cut(
        relation,
        ([link, sub.tokens], [word, main]),
        None if relation == "contrast" else [link, main],
        context_first=True,
        last_resort=is_stilted,
    )


def condition(clause: Clause) -> Iterator[Cut]:
    """If you pay late, we add a fee. → Suppose you pay late. In that case, we add a fee."""
    if not (found := _opening(clause)):
        return
    link, body, sub, main = found
    is_real = not sub.is_past or (clause.modal is not None and clause.modal.lower_ == "would")
    main = main[1:] if opens_with(main, "then") else main
    if link.text.lower() not in ("", "but", "for example,", "for instance,", "however,"):
        return
    if opens_with(body, "if") and is_real and word_count(sub.tokens) >= _LONG_CLAUSE:
        yield Cut(
            "condition",
            ([link, "suppose", sub.tokens], ["in that case,", main]),
            None,
            Anchor.MAIN_CLAUSE,
            last_resort=True,
        )


def _opening(clause: Clause) -> tuple[Tokens, Tokens, Clause, Tokens] | None:
    """The link, the opening clause with and without its conjunction, and the main clause."""
    if not (found := opening_phrase(clause)):
        return None
    link, body, main = found
    sub = Clause.of(body[2:] if opens_with(body, "even though") else body[1:])
    if not sub or not sub.noun or sub.verb != body.root:
        return None
    # "Although he was ill, Lee came" cannot start with "He".
    points_ahead = any(word.lower_ in _THIRD_PERSON for word in sub.subject)
    return (
        None
        if points_ahead and clause.subject[:1].text.lower() not in _THIRD_PERSON
        else (link, body, sub, main)
    )


def _is_ongoing(clause: Clause) -> bool:
    is_story = clause.is_past and clause.verb.lemma_ != "have"
    return clause.verb.tag_ == "VBG" or is_story or clause.subject.text == "you"


def _is_reason(sub: Clause, main: Clause) -> bool:
    """ "Since" and "as" also tell the time, but not with a verb of state."""
    is_state = (
        (sub.tensed.lemma_ in ("be", "have") and sub.verb.tag_ != "VBN")
        or sub.modal
        or (sub.tensed.lemma_ == "do" and sub.tensed != sub.verb)
    )
    return bool(is_state) and not (main.tensed.lemma_ == "have" and main.tensed != main.verb)


def closing_clause(clause: Clause) -> Iterator[Cut]:
    """We shut because the roof leaks. → We shut. This is because the roof leaks."""
    for mark in clause.after(clause.verb)[:-3]:
        if mark.text not in _CLOSERS or mark.dep_ not in ("mark", "advmod"):
            continue
        start = mark.nbor(-1) if mark.nbor(-1).text == "even" and mark.text == "though" else mark
        left, sub = clause.before(start), Clause.of(clause.after(mark))
        if not sub or not sub.noun or sub.verb != mark.head or sub.verb.dep_ != "advcl":
            continue
        if (main := Clause.of(left)) and _stands_alone(main, sub, start):
            yield from _closing_cut(main, mark, sub)


def _stands_alone(main: Clause, sub: Clause, start: Token) -> bool:
    left = main.tokens
    is_set_off = left[-1].text == ","
    return not (
        scope.is_enclosed(left, start)
        # "This happens because" says nothing without its clause.
        or (word_count(main.after(main.verb)) < 2 and not is_set_off)
        or any(
            not child(verb, "nsubj", "nsubjpass") and verb.tag_ != sub.verb.tag_
            for verb in sub.verb.conjuncts
        )
        or ", and also" in sub.tokens.text
        or left[-1].pos_ in ("ADV", "CCONJ", "AUX", "PART", "ADP")  # "partly because"
        or scope.is_reported(left)
        or scope.is_conditional(left)
        or (scope.is_reported(sub.tokens) and has_comma(sub.tokens))
        or (scope.has_open_clause(left, main.verb) and not is_set_off)
        or sub.verb.right_edge.i < sub.tokens.end - 1  # the main clause goes on after it
    )


def _closing_cut(main: Clause, mark: Token, sub: Clause) -> Iterator[Cut]:
    left, word = [main.tokens], mark.text
    is_set_off = main.tokens[-1].text == ","
    if word in _CONCESSIONS:
        link = "but" if word == "whereas" else "however,"
        if mark.nbor(-1).text == "even":
            link = f"this {main.be()} so even though"
        yield Cut("contrast", (left, [link, sub.tokens]))
    elif word == "while" and (
        is_set_off
        or (main.is_past and sub.is_past and main.is_plain_fact and sub.subject[0].pos_ != "PRON")
    ):
        if sub.subject[0].pos_ == "PRON" or (sub.verb.tag_ == "VBG" and not main.is_past):
            return  # "while you are taking it" is a condition
        is_parallel = main.verb.lemma_ == sub.verb.lemma_
        link = (
            "by contrast,"
            if is_parallel
            else "meanwhile,"
            if main.is_past and not sub.is_passive
            else ""
        )
        yield Cut("contrast", (left, [link, sub.tokens]))
    elif word == "because" or (word in ("as", "since") and is_set_off and _is_reason(sub, main)):
        # "He did not go because it rained" may mean that he went, for another reason.
        is_sure = not (scope.is_negated(main.tokens) or scope.is_hedged(main.tokens))
        is_firm = not main.modal or main.modal.lower_ in ("must", "should", "will", "can")
        has_one_verb = not any(word.pos_ == "VERB" for word in main.after(main.verb))
        if is_set_off or (is_sure and is_firm and has_one_verb):
            yield followed_by(left, ["this", main.be(), "because", sub.tokens], "cause")
    elif word in ("after", "before") and main.is_past and sub.is_past and main.is_plain_fact:
        context = ["this was" if main.verb.lemma_ == "be" else "this happened", word, sub.tokens]
        yield followed_by(left, context, "time", last_resort=not is_set_off)
