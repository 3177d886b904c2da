"""Examples, after "such as" or "including"."""

from collections.abc import Iterator

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.asides import Aside, asides
from ctrlsimp_cli.splitting.clause import TENSED, Clause, child, opens_with, word_count
from ctrlsimp_cli.splitting.cut import Anchor, Cut, Words, followed_by
from ctrlsimp_cli.splitting.describing import follows_subject
from ctrlsimp_cli.splitting.reference import (
    is_plural,
    possible_antecedents,
    refer_to,
)
from ctrlsimp_cli.splitting.rules.lists import NESTING, OPENS_NO_ITEM

_EXAMPLES = ("such as", "including", "for example", "for instance", "e.g.")
_AMOUNTS = ("number", "range", "variety")
_VAGUE = ("other", "several", "some", "many", "various", "certain")
_SHORTEST_EXAMPLES = 3  # words


def examples(clause: Clause) -> Iterator[Cut]:
    """We sell tools, such as saws and drills. → We sell tools. Examples include saws and drills."""
    is_split = False
    for aside in [*asides(clause), *_without_comma(clause)]:
        opener = next((words for words in _EXAMPLES if opens_with(aside.body, words)), None)
        if opener is None:
            continue
        items = aside.body[len(opener.split()) :]
        items = items[1:] if opens_with(items, ",") else items
        if not _are_noun_phrases(items) or not _can_detach(clause, aside, opener, items):
            continue
        is_long = word_count(items) >= _SHORTEST_EXAMPLES
        context = _examples_sentence(clause, aside, opener, items) if is_long else None
        anchor = None if len(aside.after) else Anchor.LAST_WORDS
        yield followed_by(aside.rest, context, points_at=anchor)
        is_split = is_split or context is not None
    if not is_split:
        yield from _narrowing_examples(clause)


def _narrowing_examples(clause: Clause) -> Iterator[Cut]:
    """Metals such as tin and lead melt easily. → Some metals melt easily. Examples include …"""
    for word in clause.tokens[1:-_SHORTEST_EXAMPLES]:
        if not opens_with(clause.since(word), "such as", "including"):
            continue
        before = clause.before(word)
        noun = before[-2] if len(before) > 1 and before[-1].text == "," else before[-1]
        items = _items_after(clause, word)
        if noun.tag_ != "NNS" or items is None or not _only_illustrates(clause, noun, word):
            return
        doc, start = word.doc, noun.left_edge.i
        is_bare = noun.nbor().text == "such" and not _is_counted(noun)
        if is_bare and (
            child(noun, "det", "poss") or noun.dep_ == "conj" or noun.head.tag_ == "VBG"
        ):
            return
        some = ("some" if start == clause.subject.start else "certain") if is_bare else ""
        after = doc[items.end + (doc[items.end : items.end + 1].text == ",") : clause.tokens.end]
        left: Words = [doc[clause.tokens.start : start], some, doc[start : noun.i + 1], after]
        if name := refer_to(noun):
            context = [*name, "included" if clause.is_past else "include", items]
            yield Cut("elaboration", (left, context), None, last_resort=is_bare)
        return


def _items_after(clause: Clause, word: Token) -> Tokens | None:
    """The examples, if they run to the end of the subject or of the sentence."""
    start, end = word.i + (2 if word.lower_ == "such" else 1), clause.tokens.end
    if clause.subject.start < word.i < clause.tensed.i:
        end = clause.tensed.i
        while word.doc[end - 1].pos_ == "ADV" or word.doc[end - 1].text == ",":
            end -= 1
    elif word.i < clause.verb.i:
        return None
    head = word.head if word.lower_ == "such" else word
    items = word.doc[start:end]
    if head.right_edge.i < end - 1 or word_count(items) < _SHORTEST_EXAMPLES:
        return None
    has_verb = any(w.pos_ in ("VERB", "AUX") and w.dep_ != "amod" for w in items)
    is_nested = any(w.lower_ in NESTING for w in items)
    is_several = any(w.lower_ in ("and", "or") for w in items)
    return (
        items if is_several and _are_noun_phrases(items) and not (has_verb or is_nested) else None
    )


def _only_illustrates(clause: Clause, noun: Token, word: Token) -> bool:
    """In a rule, the examples say which things it covers."""
    words = clause.tokens
    if clause.noun is None or (clause.modal and clause.modal.lower_ not in ("can", "may", "might")):
        return False
    if scope.is_negated(words) or scope.is_conditional(words) or scope.is_reported(words):
        return False
    has_rival = any(is_plural(other) for other in possible_antecedents(noun)[1:])
    return not (has_rival or scope.is_enclosed(words, word))


def _is_counted(noun: Token) -> bool:
    words = (*noun.lefts, *possible_antecedents(noun)[1:])
    counts = (*_VAGUE, *_AMOUNTS, "few", "more", "most", "multiple", "numerous", "lot")
    return any(word.lemma_ in counts or word.dep_ == "nummod" for word in words)


def _are_noun_phrases(items: Tokens) -> bool:
    if not len(items) or items[0].pos_ in (*OPENS_NO_ITEM, "PUNCT"):
        return False
    return not any(word.tag_ in TENSED and word.head.i < items.start for word in items)


def _can_detach(clause: Clause, aside: Aside, opener: str, items: Tokens) -> bool:
    if (aside.noun.pos_ != "NOUN" and aside.noun.tag_ != "NNPS") or _is_cut_short(clause, aside):
        return False
    if scope.is_reported(clause.tokens) or scope.is_conditional(items):
        return False
    return not (opener == "including" and scope.is_conditional(clause.tokens))


def _is_cut_short(clause: Clause, aside: Aside) -> bool:
    """Whether the comma after the examples may lead to another, instead of closing them."""
    if not len(aside.after) or aside.mark.text != ",":
        return False
    return not (follows_subject(clause, aside) or aside.after.start == clause.subject.start)


def _without_comma(clause: Clause) -> Iterator[Aside]:
    """With no comma, "such as" narrows its noun, unless the noun is vague already."""
    for word in clause.after(clause.verb)[1:-_SHORTEST_EXAMPLES]:
        before, rest, noun = clause.before(word), clause.since(word), word.nbor(-1)
        if not opens_with(rest, "such as", "including") or noun.tag_ != "NNS":
            continue
        if word.lower_ == "such" and not _is_vague(clause, noun):
            continue
        head = word.head if word.lower_ == "such" else word
        is_last = head.right_edge.i >= clause.tokens.end - 1
        if is_last and not scope.is_enclosed(clause.tokens, word) and not scope.is_negated(before):
            yield Aside(before, word, rest, rest[:0])


def _is_vague(clause: Clause, noun: Token) -> bool:
    """As in "several tools", or "We sell garden tools"."""
    if any(word.lower_ in _VAGUE for word in noun.lefts):
        return True
    is_bare_object = noun.dep_ == "dobj" and not child(noun, "det")
    return is_bare_object and bool(child(noun, "amod", "compound")) and clause.is_plain_fact


def _examples_sentence(clause: Clause, aside: Aside, opener: str, items: Tokens) -> Words | None:
    if len(aside.after):
        return _named_examples(clause, aside, items)
    if opener == "including":
        return _inclusion(clause, aside, items)
    has_rival = len(possible_antecedents(aside.noun)) > 1
    if not is_plural(aside.noun) or (has_rival and aside.mark.text == "("):
        return None
    is_several = any(word.lower_ in ("and", "or", ",") for word in items) or is_plural(items.root)
    return ["examples include" if is_several else "one example is", items]


def _named_examples(clause: Clause, aside: Aside, items: Tokens) -> Words | None:
    """Tools, such as saws and drills, are sold → These tools include saws and drills."""
    noun = aside.noun
    is_only_noun = len(possible_antecedents(noun)) == 1 and aside.mark.text == ","
    if noun.tag_ != "NNS" or not (is_only_noun or follows_subject(clause, aside)):
        return None
    name = refer_to(noun)
    return [*name, "included" if clause.is_past else "include", items] if name else None


def _inclusion(clause: Clause, aside: Aside, items: Tokens) -> Words | None:
    """We sell tools, including saws and drills → These include saws and drills."""
    noun = aside.noun
    if aside.mark.text == "including" and noun.head.lower_ == "with":
        return None  # "with two studies including a site": a verb
    past = clause.is_past and not any(word.tag_ in ("VBZ", "VBP") for word in aside.before)
    if not is_plural(noun):
        return ["this", "included" if past else "includes", items]
    nouns = possible_antecedents(noun)
    if all(map(is_plural, nouns)) or child(noun, "amod", "nummod") or nouns[-1].lemma_ in _AMOUNTS:
        return ["these", "included" if past else "include", items]
    return None
