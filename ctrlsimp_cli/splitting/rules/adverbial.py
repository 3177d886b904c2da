"""Adverbial clauses, before and after the main clause."""

from collections.abc import Iterator

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.asides import opening_phrase
from ctrlsimp_cli.splitting.clause import Clause, child, has_comma, opens_with, word_count
from ctrlsimp_cli.splitting.cut import Anchor, Cut, Relation, Words, followed_by

_CONCESSIONS = ("although", "though", "even though", "whereas")
_CLOSERS = frozenset("after although as because before since though whereas while".split())
_THIRD_PERSON = frozenset("he her him his it its she their them they".split())
_LINKS_BEFORE_IF = ("", "but", "for example,", "for instance,", "however,")
_LONG_CLAUSE = 6  # words


def opening_clause(clause: Clause) -> Iterator[Cut]:
    """Although the rent is low, the flat is large. → The rent is low. But the flat is large."""
    if not (found := _opening(clause)):
        return
    link, body, sub, main = found
    if not clause.noun and not opens_with(body, "because"):
        return
    if scope.is_reported(main) or scope.is_reported(sub.tokens) or scope.is_conditional(sub.tokens):
        return
    if not (sense := _sense(body, sub, clause)):
        return
    relation, word = sense
    if link.text.lower().startswith(("but", "however", "yet", "so")) and relation != "time":
        return
    parts: tuple[Words, Words] = [link, sub.tokens], [word, main]
    core = None if relation == "contrast" else [link, main]
    yield Cut(relation, parts, core, context_first=True, last_resort=opens_with(body, "when"))


def _sense(body: Tokens, sub: Clause, whole: Clause) -> tuple[Relation, str] | None:
    """What the conjunction that opens `body` means, and the words that take its place."""
    if opens_with(body, *_CONCESSIONS) or (opens_with(body, "while") and not _is_ongoing(sub)):
        return "contrast", "but"
    if opens_with(body, "because") or (opens_with(body, "since", "as") and _is_reason(sub, whole)):
        return "cause", "so"
    is_story = sub.is_past and whole.is_past and not scope.is_negated(whole.tokens)
    if opens_with(body, "after") and is_story:
        return "time", "after that,"
    if opens_with(body, "when") and is_story and word_count(sub.tokens) >= _LONG_CLAUSE:
        return "time", "at that time," if sub.verb.lemma_ == "be" else "when this happened,"
    return None


def condition(clause: Clause) -> Iterator[Cut]:
    """If you pay late, we add a fee. → Suppose you pay late. In that case, we add a fee."""
    if not (found := _opening(clause)):
        return
    link, body, sub, main = found
    if not opens_with(body, "if") or link.text.lower() not in _LINKS_BEFORE_IF:
        return
    has_would = clause.modal is not None and clause.modal.lower_ == "would"
    if (has_would or not sub.is_past) and word_count(sub.tokens) >= _LONG_CLAUSE:
        outcome = main[1:] if opens_with(main, "then") else main
        parts: tuple[Words, Words] = [link, "suppose", sub.tokens], ["in that case,", outcome]
        yield Cut("condition", parts, None, Anchor.MAIN_CLAUSE, last_resort=True)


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
    if points_ahead and clause.subject[:1].text.lower() not in _THIRD_PERSON:
        return None
    return link, body, sub, main


def _is_ongoing(clause: Clause) -> bool:
    is_story = clause.is_past and clause.verb.lemma_ != "have"
    return clause.verb.tag_ == "VBG" or is_story or clause.subject.text == "you"


def _is_reason(sub: Clause, main: Clause) -> bool:
    """Both "since" and "as" also tell the time, but not with a verb of state."""
    if _has_auxiliary(main, "have"):
        return False
    is_state = sub.tensed.lemma_ in ("be", "have") and sub.verb.tag_ != "VBN"
    return is_state or sub.modal is not None or _has_auxiliary(sub, "do")


def _has_auxiliary(clause: Clause, lemma: str) -> bool:
    return clause.tensed.lemma_ == lemma and clause.tensed != clause.verb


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
    if scope.is_enclosed(left, start) or scope.is_reported(left) or scope.is_conditional(left):
        return False
    if left[-1].pos_ in ("ADV", "CCONJ", "AUX", "PART", "ADP"):  # "partly because"
        return False
    # "This happens because" says nothing without its clause.
    is_empty = word_count(main.after(main.verb)) < 2
    if not _is_set_off(main) and (is_empty or scope.has_open_clause(left, main.verb)):
        return False
    return not _main_may_resume(sub)


def _main_may_resume(sub: Clause) -> bool:
    """Whether the last words of `sub` may belong to the main clause instead."""
    if sub.verb.right_edge.i < sub.tokens.end - 1 or ", and also" in sub.tokens.text:
        return True
    if scope.is_reported(sub.tokens) and has_comma(sub.tokens):
        return True
    verbs = (verb for verb in sub.verb.conjuncts if not child(verb, "nsubj", "nsubjpass"))
    return any(verb.tag_ != sub.verb.tag_ for verb in verbs)


def _is_set_off(main: Clause) -> bool:
    return main.tokens[-1].text == ","


def _closing_cut(main: Clause, mark: Token, sub: Clause) -> Iterator[Cut]:
    left, word = [main.tokens], mark.text
    if word in _CONCESSIONS:
        yield Cut("contrast", (left, [_concession_link(main, mark), sub.tokens]))
    elif word == "while" and _is_contrast(main, sub):
        yield Cut("contrast", (left, [_while_link(main, sub), sub.tokens]))
    elif _gives_cause(main, word, sub):
        yield followed_by(left, ["this", main.be(), "because", sub.tokens], "cause")
    elif word in ("after", "before") and _are_past_facts(main, sub):
        context = ["this was" if main.verb.lemma_ == "be" else "this happened", word, sub.tokens]
        yield followed_by(left, context, "time", last_resort=not _is_set_off(main))


def _concession_link(main: Clause, mark: Token) -> str:
    if mark.nbor(-1).text == "even":
        return f"this {main.be()} so even though"
    return "but" if mark.text == "whereas" else "however,"


def _is_contrast(main: Clause, sub: Clause) -> bool:
    """Not in "while you are taking it", which is a condition."""
    if sub.subject[0].pos_ == "PRON" or (sub.verb.tag_ == "VBG" and not main.is_past):
        return False
    return _is_set_off(main) or _are_past_facts(main, sub)


def _while_link(main: Clause, sub: Clause) -> str:
    if main.verb.lemma_ == sub.verb.lemma_:
        return "by contrast,"
    return "meanwhile," if main.is_past and not sub.is_passive else ""


def _gives_cause(main: Clause, word: str, sub: Clause) -> bool:
    if _is_set_off(main):
        return word == "because" or (word in ("as", "since") and _is_reason(sub, main))
    # "He did not go because it rained" may mean that he went, for another reason.
    is_sure = not (scope.is_negated(main.tokens) or scope.is_hedged(main.tokens))
    is_firm = not main.modal or main.modal.lower_ in ("must", "should", "will", "can")
    has_one_verb = not any(token.pos_ == "VERB" for token in main.after(main.verb))
    return word == "because" and is_sure and is_firm and has_one_verb


def _are_past_facts(main: Clause, sub: Clause) -> bool:
    return main.is_past and sub.is_past and main.is_plain_fact
