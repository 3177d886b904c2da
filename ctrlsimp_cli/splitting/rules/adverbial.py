"""Adverbial clauses, before and after the main clause."""

from collections.abc import Iterator

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.asides import opening_phrase
from ctrlsimp_cli.splitting.clause import Clause, child, has_comma, opens_with, word_count
from ctrlsimp_cli.splitting.cut import Anchor, Cut, Relation, Words, followed_by

_CONCESSIONS = ("although", "though", "even though", "whereas")
_CLOSERS = frozenset(
    "after although as because before since though until when whereas while".split()
)
THIRD_PERSON = frozenset("he her him his it its she their them they".split())
_IN_PART = frozenset("largely mainly mostly partially partly primarily".split())
_MANNER = frozenset(
    "again away dramatically early here quickly rapidly sharply slowly there well".split()
)
_EASE = frozenset("difficult easy hard impossible".split())
LONG_CLAUSE = 6  # words


def opening_clause(clause: Clause) -> Iterator[Cut]:
    """Although the rent is low, the flat is large. → The rent is low. But the flat is large."""
    if not (found := opening_parts(clause)):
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
    if points_ahead(sub, clause):
        yield from _turned_round(clause, relation, [link, main], body, sub)
        return
    parts: tuple[Words, Words] = [link, sub.tokens], [word, main]
    core = None if relation == "contrast" else [link, main]
    yield Cut(relation, parts, core, context_first=True, last_resort=opens_with(body, "when"))


def points_ahead(sub: Clause, whole: Clause) -> bool:
    """A split of "Although he was ill, Lee came" cannot start with "He"."""
    has_pronoun = any(word.lower_ in THIRD_PERSON for word in sub.subject)
    return has_pronoun and whole.subject[:1].text.lower() not in THIRD_PERSON


def _turned_round(
    whole: Clause, relation: Relation, main: Words, body: Tokens, sub: Clause
) -> Iterator[Cut]:
    """Although he was ill, Lee came. → Lee came. This was so even though he was ill."""
    if whole.noun is None or whole.verb.conjuncts or opens_with(body, "while", "whereas"):
        return
    if relation != "contrast" and scope.has_open_clause(whole.tokens, whole.verb):
        return
    if child(whole.verb, "ccomp"):
        return
    links: dict[Relation, Words] = {
        "contrast": ["this", whole.be(), "so even though"],
        "cause": ["this", whole.be(), "because"],
        "time": ["this was", body[0]],
    }
    parts = main, [*links[relation], sub.tokens]
    yield Cut(relation, parts, None, Anchor.MAIN_CLAUSE, last_resort=True)


def _sense(body: Tokens, sub: Clause, whole: Clause) -> tuple[Relation, str] | None:
    """What the conjunction that opens `body` means, and the words that take its place."""
    if opens_with(body, *_CONCESSIONS) or (opens_with(body, "while") and not _is_ongoing(sub)):
        return "contrast", "but"
    if opens_with(body, "because") or (opens_with(body, "since", "as") and _is_reason(sub, whole)):
        return "cause", "so"
    is_story = sub.is_past and whole.is_past and not scope.is_negated(whole.tokens)
    if opens_with(body, "after") and is_story:
        return "time", "after that,"
    if opens_with(body, "when") and is_story and word_count(sub.tokens) >= LONG_CLAUSE:
        return "time", "at that time," if sub.verb.lemma_ == "be" else "when this happened,"
    if opens_with(body, "as", "while") and is_story and word_count(sub.tokens) >= LONG_CLAUSE:
        return ("time", "at the same time,") if sub.verb.tag_ == "VBG" else None
    if opens_with(body, "once") and is_story:
        return "time", "after that,"
    return None


def opening_parts(clause: Clause) -> tuple[Tokens, Tokens, Clause, Tokens] | None:
    """The link, the opening clause with and without its conjunction, and the main clause."""
    if not (found := opening_phrase(clause) or _loosely_set_off(clause)):
        return None
    link, body, main = found
    sub = Clause.of(body[2:] if opens_with(body, "even though") else body[1:])
    if not sub or not sub.noun or sub.verb != body.root:
        return None
    return link, body, sub, main


def _loosely_set_off(clause: Clause) -> tuple[Tokens, Tokens, Tokens] | None:
    """An opening clause that ends in ", please", or in no comma before a plain "you" or "he"."""
    opening, doc = clause.opening, clause.tokens.doc
    if len(opening) < LONG_CLAUSE or opening.root.dep_ != "advcl":
        return None
    if opening[-2:].text == ", please":
        return opening[:0], opening[:-2], doc[opening.end - 1 : clause.tokens.end]
    is_whole = opening.root.right_edge == opening[-1] and not has_comma(opening)
    if is_whole and clause.subject.text in ("you", "we", "he", "she", "they"):
        return opening[:0], opening, doc[opening.end : clause.tokens.end]
    return None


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
        if mark.text == "because" and mark.nbor(-1).text in _IN_PART:
            start = mark.nbor(-1)
        left, sub = clause.before(start), Clause.of(clause.after(mark))
        if not sub or not sub.noun or sub.verb != mark.head or sub.verb.dep_ != "advcl":
            continue
        if (main := Clause.of(left)) and stands_alone(main, sub, start):
            yield from _closing_cut(main, mark, sub)


def stands_alone(main: Clause, sub: Clause, start: Token) -> bool:
    left = main.tokens
    if scope.is_enclosed(left, start) or scope.is_reported(left) or scope.is_conditional(left):
        return False
    if any(word.lower_ == "because" for word in left):
        return False  # one reason of several
    is_open = left[-1].pos_ in ("ADV", "CCONJ", "AUX", "PART", "ADP")  # "only because"
    if is_open and left[-1].text not in _MANNER and left[-1].dep_ != "prt":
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
        degree = mark.nbor(-1).text if mark.nbor(-1).text in _IN_PART else ""
        yield followed_by(left, ["this", main.be(), degree, "because", sub.tokens], "cause")
    elif word == "because" and _is_explained(main, sub):
        degree = mark.nbor(-1).text if mark.nbor(-1).text in _IN_PART else ""
        context: Words = ["this", main.be(), degree, "because", sub.tokens]
        yield Cut("cause", (left, context), None, Anchor.MAIN_CLAUSE)
    elif word in ("after", "before") and _are_past_facts(main, sub):
        context = ["this was" if main.verb.lemma_ == "be" else "this happened", word, sub.tokens]
        yield followed_by(left, context, "time", last_resort=not _is_set_off(main))
    elif word in ("after", "before", "until", "when", "while") and _is_story(main, sub):
        if word == "while" and sub.verb.tag_ != "VBG":  # it may mean "whereas"
            return
        link = "this went on" if word == "until" else "this was"
        yield Cut(
            "time", (left, [link, word, sub.tokens]), None, Anchor.MAIN_CLAUSE, last_resort=True
        )


def has_one_verb(main: Clause) -> bool:
    return not any(w.pos_ in ("VERB", "AUX") and w.dep_ != "amod" for w in main.after(main.verb))


def _is_explained(main: Clause, sub: Clause) -> bool:
    """A lack or a difficulty is what "because" explains: "It cannot open because …"."""
    if main.noun is None or any(word.lower_ == "but" for word in sub.tokens):
        return False
    quality = child(main.verb, "acomp")
    if quality is not None and quality.lower_ in _EASE:
        return not main.modal and not scope.is_negated(main.tokens)
    is_unable = main.modal is not None and main.modal.lower_ in ("can", "could", "ca")
    is_lack = is_unable or (quality is not None and quality.lower_ in ("able", "known", "possible"))
    return is_lack and scope.is_negated(main.tokens) and has_one_verb(main)


def _is_story(main: Clause, sub: Clause) -> bool:
    """Two things that happened, where the clause can only tell the time of the main verb."""
    if not (main.is_past and sub.is_past and has_one_verb(main)) or main.verb.lemma_ == "be":
        return False
    if scope.is_negated(main.tokens) or scope.is_hedged(main.tokens) or sub.verb.head != main.verb:
        return False
    is_dated = _is_set_off(main) and main.tokens[-2].ent_type_ == "DATE"  # "in 1990, when"
    return not is_dated and word_count(main.tokens) >= LONG_CLAUSE - 1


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
    return "meanwhile," if main.is_past and (not sub.is_passive or not _is_set_off(main)) else ""


def _gives_cause(main: Clause, word: str, sub: Clause) -> bool:
    if _is_set_off(main):
        return word == "because" or (word in ("as", "since") and _is_reason(sub, main))
    # "He did not go because it rained" may mean that he went, for another reason.
    is_sure = not (scope.is_negated(main.tokens) or scope.is_hedged(main.tokens))
    is_firm = not main.modal or main.modal.lower_ in ("must", "should", "will", "can")
    is_simple = not any(token.pos_ == "VERB" for token in main.after(main.verb))
    return word == "because" and is_sure and is_firm and is_simple


def _are_past_facts(main: Clause, sub: Clause) -> bool:
    if main.subject.text.lower() == "it" and main.verb.lemma_ in ("be", "take"):
        return False  # "It was years before they knew"
    return main.is_past and sub.is_past and main.is_plain_fact
