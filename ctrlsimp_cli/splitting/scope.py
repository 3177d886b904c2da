"""When a clause can stand alone as a sentence and still assert only what the source did."""

import re

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.words import is_negation

_CONDITIONS = frozenset(
    "if unless whenever wherever whether except assuming suppose supposing imagine otherwise "
    "either only".split()
)
_CONDITION_PHRASE = re.compile(
    r"\b(?:subject to|(?:up)?on (?:receipt|request)|depending on|contingent|(?:should|had) "
    r"(?:you|we)|in (?:\w+ )?(?:cases?|event)|on (?:the )?condition|[as][so] long as|to the extent"
    r"|provid(?:ed|ing),? (?:that|however|you|we|they|it))\b|, provid(?:ed|ing) (?!by|in|for)"
)
_TIME_OR_CONDITION = frozenset("when where once until".split())
_REPORTING = frozenset(
    "allege allegedly argue assert assume believe claim contend expect fear "
    "hope insist predict propose report reportedly say suggest supposedly tell think warn".split()
)
# These cast doubt on what follows them, whatever form it takes.
_DOUBTING = frozenset("accuse deny doubt dream imagine pose pretend rumor rumour suspect".split())
_NEGATIVE = frozenset("fail forbid forget illegal neglect prohibit refuse unable unlawful".split())
_MERE_LINK = re.compile(
    r"(?:(?:additionally|also|and|as a result|but|consequently|conversely|finally|first"
    r"|for (?:example|instance)|furthermore|however|in (?:addition|contrast|fact|other words|turn)"
    r"|indeed|instead|later|likewise|meanwhile|moreover|nevertheless|nonetheless|please|second"
    r"|on the other hand|similarly|so|subsequently|then|therefore|third|thus"
    r"|unfortunately|yet)\b[,\s]*)*"
)
# Openings that give a reason, a manner or a comparison, and so set no bounds to what follows.
_UNBOUNDED = re.compile(
    r"(?:although|as(?! long| soon| of)|because|despite|due to|like|thanks to|though"
    r"|unlike|accordingly|specifically|overall|of course|in (?:addition|particular|short))\b"
)
# Under these, a statement stops being true when a modifier is taken away.
_SWEEPING = frozenset(
    "all always any anyone anything best each every everyone everything few fewer first last "
    "least less more most rarely same second seldom sole than third worst".split()
)
_SHORT_FORM = re.compile(r"\([A-Z]{2,}s?\)")
_CAVEAT = re.compile(r"\b(?:albeit|although|though|but|however|until|certainty|evidence|quality)\b")
_HEDGES = frozenset(
    "allegedly apparently generally likely maybe normally often perhaps possibly probably "
    "sometimes typically unlikely usually".split()
)


def is_mere_link(opening: Tokens) -> bool:
    """Whether `opening` is empty, or only joins its sentence to the one before."""
    return _MERE_LINK.fullmatch(opening.text.lower()) is not None


def sets_bounds(opening: Tokens) -> bool:
    """Whether `opening` says when or where the rest holds, as "In winter," does."""
    links = _MERE_LINK.match(opening.text.lower())
    rest = opening.text.lower()[links.end() if links else 0 :]
    return bool(rest) and (not _UNBOUNDED.match(rest) or is_conditional(opening))


def is_conditional(clause: Tokens) -> bool:
    return bool(_CONDITION_PHRASE.search(clause.text.lower())) or any(map(_sets_terms, clause))


def _sets_terms(word: Token) -> bool:
    if word.lower_ in _TIME_OR_CONDITION:  # in the past, or after a noun, they state a fact
        return word.head.tag_ != "VBD" and word.head.dep_ != "relcl" and word.dep_ != "prep"
    return word.lower_ in _CONDITIONS


def is_reported(clause: Tokens) -> bool:
    return any(map(_reports, clause))


def _reports(word: Token) -> bool:
    """Not in "report a fault" or "the expected cost", where no statement is attributed."""
    following = word.doc[word.i + 1 : word.i + 2].text
    if word.lower_ == "according":  # "according to the rules" is a manner; after a comma, a source
        return word.i == word.sent.start or word.nbor(-1).pos_ not in ("NOUN", "VERB")
    if word.lemma_.lower() in _DOUBTING and word.pos_ == "VERB":
        return True
    if word.lemma_.lower() not in _REPORTING:
        return False
    if word.pos_ == "NOUN":
        return bool(re.match(r"(?:is |was )?that\b", word.doc[word.i + 1 : word.i + 3].text))
    labels = {child.dep_ for child in word.children}
    has_statement = bool(labels & {"ccomp", "xcomp"}) or following in ("that", "to", ":", ",")
    is_tag = word.dep_ in ("ROOT", "parataxis", "advcl") and not labels & {"dobj", "nsubjpass"}
    return word.pos_ == "ADV" or has_statement or is_tag or word.lemma_ in ("say", "allege")


def is_sweeping(clause: Tokens) -> bool:
    """Whether modifiers are vital: "the tallest tower built in 1990" is not the tallest tower."""
    return any(token.lower_ in _SWEEPING or token.tag_ in ("JJS", "RBS") for token in clause)


def is_hedged(clause: Tokens) -> bool:
    return any(token.lower_ in _HEDGES for token in clause)


def can_be_dropped(words: Tokens) -> bool:
    """Deletion never takes a condition, negation, modal, caveat or attribution."""
    if _SHORT_FORM.search(words.text):  # later sentences may use it
        return False
    has_modal = any(token.tag_ == "MD" for token in words)
    is_caveat = is_hedged(words) or bool(_CAVEAT.search(words.text.lower()))
    return not (
        has_modal or is_caveat or is_conditional(words) or is_negated(words) or is_reported(words)
    )


def is_negated(clause: Tokens) -> bool:
    return any(is_negation(token.lower_) or token.lemma_ in _NEGATIVE for token in clause)


def has_open_clause(clause: Tokens, verb: Token) -> bool:
    """Whether a subordinate clause is under way, which the words that follow may continue."""
    return any(
        token.dep_ in ("ccomp", "mark") or token.tag_ in ("WDT", "WP", "WRB")
        for token in clause
        if token.i > verb.i
    )


def is_enclosed(sentence: Tokens, token: Token) -> bool:
    """Whether `token` stands in brackets, between dashes, or in what a colon introduces."""
    before = sentence.doc[sentence.start : token.i].text
    opened = sum(map(before.count, "([{")) - sum(map(before.count, ")]}"))
    return opened != 0 or any(mark in before for mark in (": ", "—", " – ", " - ", "--"))
