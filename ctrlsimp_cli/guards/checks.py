"""Decide whether a proposal may be applied. Each function gives the reason why not, or None."""

import re
from collections.abc import Sequence

from spacy.lang.en.lex_attrs import like_num
from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.edits import Edit, Span, apply_edits
from ctrlsimp_cli.paraphrasing.proposals import Proposal
from ctrlsimp_cli.parse import tokens_in
from ctrlsimp_cli.words import added_sentences, is_negation, words

_NAMES = frozenset("EVENT FAC GPE LANGUAGE LAW LOC NORP ORG PERSON PRODUCT WORK_OF_ART".split())
_PLAIN_WORDS = re.compile(r"[(\[]*[\w'’ ,-]*[)\].,;:!?]*")
_DASH = re.compile(r"—|–|(?<=\w)--")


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


def may_change_meaning(
    sentence: Tokens, proposal: Proposal, verbatim: Sequence[Span]
) -> str | None:
    if _touches(proposal, verbatim):
        return "it touches a quotation or a defined term"
    for edit in proposal.edits:
        if reason := _touches_a_fact(sentence, edit):
            return reason
    if not proposal.known:
        return "it is not a known substitution"
    if _doubled_words(apply_edits(sentence.text, proposal.edits)) - _doubled_words(sentence.text):
        return "it repeats a word"
    return None


def _touches(proposal: Proposal, spans: Sequence[Span]) -> bool:
    return any(edit.span.overlaps(span) for edit in proposal.edits for span in spans)


def _touches_a_fact(sentence: Tokens, edit: Edit) -> str | None:
    source = sentence.text
    changed = words(edit.span.of(source)) + words(edit.new_text(source))
    if any(map(_is_number, changed)):
        return "it touches a number"
    if any(map(is_negation, changed)):
        return "it touches a negation"
    if any(_is_name(sentence, token) for token in tokens_in(sentence, edit.span)):
        return "it touches a name"
    if _is_in_code(source, edit.span):
        return "it touches an address or code"
    return None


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


def _is_in_code(source: str, span: Span) -> bool:
    """Whether the edit is in a longer run of characters, as in example.org/commence."""
    before = _DASH.split(source[: span.start].rpartition(" ")[2])[-1]
    after = _DASH.split(source[span.end :].partition(" ")[0])[0]
    return before.startswith("-") or not _PLAIN_WORDS.fullmatch(before + span.of(source) + after)


def _doubled_words(text: str) -> set[str]:
    """Words that stand twice in one list, as when "alter or change" becomes "change or change"."""
    content = [word for word in words(text) if word not in ("and", "or", "nor", "a", "an", "the")]
    return {
        word
        for index, word in enumerate(content)
        if len(word) > 2 and word in content[index + 1 : index + 5]
    }
