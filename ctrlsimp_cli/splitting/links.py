"""Cut a sentence at a link word, and leave it to the verifier to say whether the cut is true.

The rules prove each cut, and so leave most long sentences whole. These cuts are only plausible.
"""

from collections.abc import Iterator, Sequence

from spacy.language import Language
from spacy.tokens import Span as Tokens

from ctrlsimp_cli.edits import Span
from ctrlsimp_cli.splitting.candidates import Candidate
from ctrlsimp_cli.splitting.clause import TENSED, Clause, opens_with, word_count
from ctrlsimp_cli.splitting.compose import compose
from ctrlsimp_cli.splitting.cut import Words
from ctrlsimp_cli.splitting.draft import draft_from, is_intact
from ctrlsimp_cli.splitting.joints import are_whole, is_joint
from ctrlsimp_cli.splitting.reference import is_plural, refer_to_subject
from ctrlsimp_cli.splitting.rules.verb_phrases import can_be_shared

LINK_SPLIT = "link_split"  # in place of a rule's name

_SHORTEST_PART = 5  # words
# Each link as spaCy cuts it, longer ones first, with what opens the new sentence in its place.
_BEFORE_A_CLAUSE = {
    **dict.fromkeys(("; however ,", "; but", ", but", "but", ", yet"), "but"),
    **dict.fromkeys((", although", "although", ", though", ", whereas", "whereas"), "but"),
    **dict.fromkeys((", so that", "so that"), "this is so that"),
    **dict.fromkeys(("; therefore ,", "; thus ,", ", and so", ", so"), "so"),
    **dict.fromkeys((", because", "because", ", since"), "this is because"),
    **dict.fromkeys((", and", "and", ";", ":"), ""),
}
_BEFORE_A_PHRASE = {  # after a singular, and after a plural
    ", including but not limited to": ("this includes, but is not limited to,",) * 2,
    ", including": ("this includes", "these include"),
    ", such as": ("examples include",) * 2,
    ", which": ("this", "these"),
    "in order to": ("this is to",) * 2,
}
_LINKS = (*_BEFORE_A_CLAUSE, *_BEFORE_A_PHRASE)


def link_candidates(sentence: Tokens, keep: Sequence[Span], parser: Language) -> list[Candidate]:
    if sentence[-1].text != "." or sentence.text[0].islower():
        return []
    body, found = sentence[:-1], []
    for cut in range(_SHORTEST_PART, len(body) - _SHORTEST_PART):
        left, right = body[:cut], body[cut:]
        for words in _second_sentences(left, right):
            first, second = compose([left], sentence), compose(words, sentence)
            if first and second and is_joint(left, right):
                draft = draft_from(sentence.text, [first, second])
                if is_intact(draft, keep) and are_whole(draft, parser):
                    found.append(Candidate((LINK_SPLIT,), draft))
    return found


def _second_sentences(left: Tokens, right: Tokens) -> Iterator[Words]:
    if not opens_with(right, *_LINKS):
        return
    link = next(link for link in _LINKS if opens_with(right, link))
    if left[-1].text in (",", ";", "and") or left[-1].pos_ == "ADV":
        return  # an adverb may qualify the link, as in "partly because"
    rest = right[len(link.split()) :]
    if rest[:1].text == ",":  # an aside opens the clause
        return
    if min(word_count(left), word_count(rest)) < _SHORTEST_PART - 1:
        return
    verb = rest[rest[0].pos_ == "ADV"]
    if link == ", which":
        if verb.tag_ in TENSED:
            yield [_BEFORE_A_PHRASE[link][verb.tag_ == "VBP" or verb.text == "were"], rest]
    elif link in _BEFORE_A_PHRASE:
        yield [_BEFORE_A_PHRASE[link][is_plural(left[-1])], rest]
    elif verb.tag_ not in TENSED:
        if (clause := Clause.of(rest)) and clause.noun is not None:
            yield [_BEFORE_A_CLAUSE[link], rest]
    elif (clause := Clause.of(left)) and can_be_shared(clause):
        subject = refer_to_subject(clause, clause.after(clause.verb))
        if subject:
            yield [_BEFORE_A_CLAUSE[link], *subject, rest]
