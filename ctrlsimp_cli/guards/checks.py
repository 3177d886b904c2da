"""Decide whether a proposal may be applied. Each function gives the reason why not, or None."""

import re
from collections.abc import Sequence
from itertools import takewhile

from spacy.lang.en.lex_attrs import like_num
from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.edits import Edit, Span, apply_edits
from ctrlsimp_cli.guards.force import shifts_force
from ctrlsimp_cli.guards.grammar import new_fault
from ctrlsimp_cli.guards.vocabulary import exchanged
from ctrlsimp_cli.paraphrasing.proposals import Proposal
from ctrlsimp_cli.parse import tokens_in
from ctrlsimp_cli.words import added_sentences

_NAMES = frozenset("EVENT FAC GPE LANGUAGE LAW LOC NORP ORG PERSON PRODUCT WORK_OF_ART".split())
_STATES = frozenset(
    "apply be become begin bind cease commence consider consist constitute construe continue deem "
    "end entitle exist expire govern have include know lapse mean preempt prevail refer remain "
    "survive terminate".split()
)
_MEASURES = ("DATE", "MONEY", "PERCENT", "QUANTITY", "TIME")
_NOT_ONLY_NUMBERS = ("one", "first")  # "a single" and "initial"
_SIGNS = "$£€%°§"
_NEW_NAME = re.compile(r"\s(?!I\b)[A-Z]")
_BRACKETS = re.compile(r'[()\[\]"“”]')
_PLAIN_WORDS = re.compile(r"[(\[]*[\w\s'’,-]*[)\].,;:!?]*")
_GAP = re.compile(r"[\s—–]|(?<=\w)--")


def damages(sentence: Tokens, proposal: Proposal, protected: Sequence[Span]) -> str | None:
    """The checks that hold even with the guards off."""
    source = sentence.text
    if _touches(proposal, protected):
        return "it touches protected text"
    output = apply_edits(source, proposal.edits)
    if added_sentences(source, output) > 0:
        return "it adds a sentence"
    # So the result is always one line, and can always be saved in the source's encoding.
    if any(not " " <= character <= "~" for character in set(output) - set(source)):
        return "it adds a special character"
    return None


def breaks_a_rule(sentence: Tokens, proposal: Proposal, verbatim: Sequence[Span]) -> str | None:
    """The fixed checks, which neither a score nor a list overrides."""
    if _touches(proposal, verbatim):
        return "it touches a quotation or a defined term"
    for edit in proposal.edits:
        if reason := _touches_a_fact(sentence, edit):
            return reason
    if any(_breaks_a_pair(sentence, edit) for edit in proposal.edits):
        return "it removes one of two matching words"
    if any(_makes_a_condition(sentence, edit) for edit in proposal.edits):
        return "it changes a condition"
    return shifts_force(sentence.text, proposal.edits)


def may_change_meaning(
    sentence: Tokens, proposal: Proposal, verbatim: Sequence[Span], accepted: Sequence[Edit] = ()
) -> str | None:
    """For a model without a verifier. Two good edits can be bad together, hence `accepted`."""
    if reason := breaks_a_rule(sentence, proposal, verbatim):
        return reason
    if not proposal.known:
        return "it is not a known substitution"
    before = apply_edits(sentence.text, accepted)
    return new_fault(before, apply_edits(sentence.text, [*accepted, *proposal.edits]))


def _touches(proposal: Proposal, spans: Sequence[Span]) -> bool:
    return any(edit.span.overlaps(span) for edit in proposal.edits for span in spans)


def _touches_a_fact(sentence: Tokens, edit: Edit) -> str | None:
    source = sentence.text
    old, new = exchanged(source, [edit])
    if any(map(_is_number, old)) or any(_is_number(w) for w in new if w not in _NOT_ONLY_NUMBERS):
        return "it touches a number"
    tokens = tokens_in(sentence, edit.span)
    if any(map(_is_unit, tokens)) or set(edit.span.of(source)) & set(_SIGNS):
        return "it touches a unit or a date"
    if any(_is_name(sentence, token) for token in tokens) or _NEW_NAME.search(
        edit.new_text(source)
    ):
        return "it touches a name"
    if any(map(_is_shall_without_duty, tokens)):
        return 'it touches a "shall" that may not be a duty'
    if _is_in_code(source, edit.span):
        return "it touches an address or code"
    if _BRACKETS.findall(edit.span.of(source)) != _BRACKETS.findall(edit.new_text(source)):
        return "it touches a bracket or a quotation mark"
    return None


def _is_unit(token: Token) -> bool:
    """The "calendar days" of "30 calendar days"."""
    is_measure = token.ent_type_ in _MEASURES and token.pos_ in ("NOUN", "ADJ")
    before = takewhile(lambda word: word.ent_type_, list(token.doc[: token.i][-3:])[::-1])
    return is_measure and any(word.like_num for word in before)


def _breaks_a_pair(sentence: Tokens, edit: Edit) -> bool:
    """ "are required to pay and to sign" cannot become "must pay and to sign"."""
    return any(
        other.lower_ == "to"
        for token in tokens_in(sentence, edit.span)
        if token.tag_ == "TO"
        for verb in token.head.conjuncts
        for other in verb.lefts
    )


def _makes_a_condition(sentence: Tokens, edit: Edit) -> bool:
    """ "ask whether" can be "ask if", but "it applies, whether you own or rent" cannot."""
    return "if" in exchanged(sentence.text, [edit])[1] and any(
        token.lower_ == "whether"
        and (token.i == sentence.start or token.nbor(-1).is_punct or token.head.dep_ == "advcl")
        for token in tokens_in(sentence, edit.span)
    )


def _is_number(word: str) -> bool:
    is_spelled = any(like_num(part) for part in word.split("-"))  # type: ignore[no-untyped-call]
    return is_spelled or any(character.isdigit() for character in word)


def _is_name(sentence: Tokens, token: Token) -> bool:
    """Any capital that the sentence's start does not explain marks a name or a defined term."""
    if token.text.islower() or not any(map(str.isalpha, token.text)):
        return False
    is_first = not any(earlier.is_alpha for earlier in sentence.doc[sentence.start : token.i])
    if not is_first or not token.text.istitle():
        return token.text != "I"
    return token.pos_ == "PROPN" or token.ent_type_ in _NAMES


def _is_shall_without_duty(token: Token) -> bool:
    """ "The lease shall end" and "I shall be away" say what is so; "must" would give an order."""
    if token.lower_ != "shall":
        return False
    is_own_future = any(word.lower_ in ("i", "we") for word in token.head.lefts)
    return is_own_future or token.head.lemma_.lower() in _STATES


def _is_in_code(source: str, span: Span) -> bool:
    """Whether the edit is in a longer run of characters, as in example.org/commence."""
    before = _GAP.split(source[: span.start])[-1]
    after = _GAP.split(source[span.end :])[0]
    return before.startswith("-") or not _PLAIN_WORDS.fullmatch(before + span.of(source) + after)
