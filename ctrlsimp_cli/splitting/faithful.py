"""Which of another system's cuts and deletions leave a sentence grammatical and true.

The other system only says where to cut and how it would go on. The words are the source's own,
apart from a closed set at the cut.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.edits import Span
from ctrlsimp_cli.parse import SUBJECTS, span_of
from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.inflection import tensed_form
from ctrlsimp_cli.words import words

Parse = Callable[[str], Tokens]

_DASHES = frozenset({"—", "–", "-", "--"})
_MARKS = frozenset(",;:") | _DASHES
_TENSED = frozenset({"VBZ", "VBP", "VBD", "MD"})
_COPULAS = frozenset({"is", "are", "was", "were"})
_DEFINITE = frozenset("the this these our your my his her its their".split())
_FEWEST_WORDS = 3
_LONGEST_REPEAT = 4  # tokens
_CLAUSE_LINKS = {
    "and": "",
    "but": "But",
    "yet": "Yet",
    "so": "So",
    "although": "But",
    "though": "But",
    "whereas": "But",
    "because": "This is because",
    "so that": "This is so that",
}
_LINK = re.compile(
    r"(?:so that|such as|in order to|and|but|yet|so|although|though|whereas|while|because|since"
    r"|as|which|who|that|where|including|to)\b(?![-'’])"
)
_OPEN_PAIR = re.compile(r"\b(?:not (?:only|just|merely|simply)|n?either|no sooner)\b")
_ASIDE_OPENINGS = re.compile(
    r"(?:for (?:example|instance)|in (?:addition|fact|contrast|turn|short|other words)"
    r"|as a result|of course|additionally|similarly|further|today|first|second|next|then)\W*"
)
_LATE_SCOPE = re.compile(
    r"\baccording to\b|\brespectively\b|, (?:if|unless|provided|except|subject to|as long as)\b"
    r"|, [^,]*\b(?:said|says|added|reported|wrote)\b[^,]*$|, as (?:applicable|appropriate)"
)
_HEDGES = frozenset(
    "allegedly almost apparently appear approximately generally largely likely mainly mostly "
    "normally often partly perhaps possible possibly presumably probably rarely seem seldom "
    "sometimes supposedly typically unlikely usually".split()
)
_FOCUSING = frozenset("only just merely simply solely partly primarily precisely".split())
_LIMITS = re.compile(
    r"\b(?:at (?:least|most)|up to|within \S+ (?:\S+ )?(?:hour|day|week|month|year)s?"
    r"|other than|rather than|instead|exclud\w+|regardless|but"
    r"|despite|although|though|however|just|solely|limited|prior to"
    r"|pursuant|under|based (?:up)?on|per"
    r"|applicable|appropriate|necessary|required|defined|described|specified|provided|permitted"
    r"|compared|depending|evidence|certainty|confidence(?! interval)|(?:low|moderate|high).quality"
    r"|estimated?|measured|minimum|maximum|respectively|caveats?|exceptions?)\b"
)
# In "You must be 18 to vote", the purpose is a condition.
_NEEDS = re.compile(r"\b(?:must|need|requir|necessary|ha(?:ve|s|d) to|enough|too\b|us(?:e|ing))")
_BRACKETS = re.compile(r"(?<= )\(((?:[^()]|\([^()]*\))+)\)(?=[ ,.;:])")
_NEEDED_BRACKETS = re.compile(r"""\w{1,3}|[ivx]+|\S*[A-Z]\S*[A-Z]\S*|(?:or|and)\b.*|.*["“].*""")
_EXAMPLES = re.compile(
    r"(?:such as|including|especially|particularly|(?:also )?(?:known as|called))\b"
)
_RELATIVE = re.compile(r"(?:\w+ ){0,2}(?:which|who|whom|whose)\b")
_TAIL = re.compile(
    r"(?P<mark>[;:—]|– )|(?P<joined>(?:, )?and\b)|(?P<examples>such as\b)"
    r"|(?:, )?(?:because|so that|in order to|to)\b|, (?:so|since|as)\b"
)
_ANNOUNCES = re.compile(r"\b(?:follow(?:s|ing)|this|these|one|two|three|four|five)\b")
_POINTERS = frozenset("he she it they him them his her its their this these there such".split())


@dataclass(frozen=True)
class _Cut:
    """`left`, then `mark` and `link`, which the cut replaces, then `right`."""

    sentence: Tokens
    left: Tokens  # parsed as a sentence of its own
    verb: Token  # of `left`
    mark: str
    link: str
    right: Tokens  # in the parse of `sentence`
    said: tuple[str, ...]  # the other system's words after its cut, in lower case

    @property
    def subject(self) -> Token:
        return next(child for child in self.verb.lefts if child.dep_ in SUBJECTS)

    @property
    def auxiliaries(self) -> list[Token]:
        return [child for child in self.verb.lefts if child.dep_.startswith("aux")]

    @property
    def tensed(self) -> Token:
        return [*self.auxiliaries, self.verb][0]

    @property
    def is_past(self) -> bool:
        return self.tensed.tag_ == "VBD"

    @property
    def hangs_on_verb(self) -> bool:
        """Whether the parser attaches `right` to the main verb, or to a conjunct of it."""
        head = self.right.root.head
        return self.verb.i + self.sentence.start in (t.i for t in (head, *head.conjuncts))


def split_at(
    sentence: Tokens, offset: int, said: tuple[str, ...], parse: Parse
) -> tuple[str, str] | None:
    """The two sentences that a cut near character `offset` gives, if it is safe."""
    found = _gap(sentence, offset)
    if not found or not sentence.text.endswith(".") or sentence.text[0].islower():
        return None
    before, mark, link, right = found
    if _is_broken_off(sentence, before) or _LATE_SCOPE.search(right.text.lower()):
        return None
    if before[0].lower_ in ("although", "though", "because", "while") and mark == "," and not link:
        return _after_opening_clause(before, right, said, parse)
    left = parse(f"{before.text}.")
    verb = scope.main_verb(left)
    if not verb or not _is_whole(left) or _OPEN_PAIR.search(left.text.lower()):
        return None
    if scope.is_conditional(left[: verb.i]) or _attributes(left) or ";" in left.text:
        return None
    cut = _Cut(sentence, left, verb, mark, link, right, said)
    for kind in _KINDS:
        if (second := kind(cut, parse)) and _is_whole(parse(second)):
            return left.text, second
    return None


def _gap(sentence: Tokens, offset: int) -> tuple[Tokens, str, str, Tokens] | None:
    """What stands before the cut, the mark and the linking word at it, and what follows."""
    doc = sentence.doc
    start = next((t.i for t in sentence if span_of(sentence, t).start >= offset), sentence.end)
    if not sentence.start + _FEWEST_WORDS <= start < sentence.end - 2:
        return None
    start -= doc[start - 1].lower_ in ("and", "but", "so")
    start -= doc[start - 1].text in _MARKS
    mark = doc[start].text if doc[start].text in _MARKS else ""
    end = start + bool(mark)
    link = match[0] if (match := _LINK.match(doc[end : sentence.end].text)) else ""
    right = doc[end + len(link.split()) : sentence.end]
    is_hyphen = mark in ("-", "–") and not doc[start].whitespace_
    if is_hyphen or len(words(right.text)) < 2 or right[0].text in _MARKS or right[0].is_space:
        return None
    return doc[sentence.start : start], mark, link, right


def _is_broken_off(sentence: Tokens, before: Tokens) -> bool:
    text, last = before.text, before[-1]
    return (
        scope.is_enclosed(sentence, sentence.doc[before.end])
        or text.count("“") != text.count("”")
        or text.count('"') % 2 == 1
        or not re.search(r"[\w%)\]][\"”’']?$", text)
        or last.pos_ in ("CCONJ", "SCONJ", "DET")
        or last.dep_ in ("prep", "aux", "auxpass", "amod", "compound", "poss")
    )


def _is_whole(clause: Tokens) -> bool:
    verb = scope.main_verb(clause)
    return (
        verb is not None
        and not any(child.dep_ == "mark" or child.tag_ == "WRB" for child in verb.lefts)
        and len(words(clause.text)) >= _FEWEST_WORDS
        and clause[0].lower_ not in ("that", "which", "who", "whose", "whether", "how", "why")
        and not re.match(r"\(|\S+ of (?:which|whom)\b", clause.text)
    )


def _reports(clause: Tokens) -> bool:
    """As `scope.is_reported`, but "the report" and "a claim" report nothing."""
    return any(
        scope.is_reported(clause.doc[token.i : token.i + 1]) and token.pos_ not in ("NOUN", "PROPN")
        for token in clause
    )


def _attributes(clause: Tokens) -> bool:
    """Whether something in `clause` is only said or thought to be so."""
    return any(
        _reports(clause.doc[token.i : token.i + 1])
        and (
            token.lower_ in ("according", "reportedly")
            or token.dep_ == "parataxis"
            or any(child.dep_ in ("ccomp", "xcomp") for child in token.children)
        )
        for token in clause
    )


def _has_complement(clause: Tokens) -> bool:
    """Whether a that-clause or a condition is under way, which may reach past the cut."""
    return any(
        (token.dep_ == "ccomp" and any(t.tag_ in _TENSED for t in (token, *token.lefts)))
        or token.lower_ in ("if", "unless", "whether", "until", "except")
        or (token.dep_ == "mark" and token.lower_ == "that")
        for token in clause
    )


def _has_other_clause(cut: _Cut) -> bool:
    return any(
        token.tag_ in _TENSED for token in cut.left[cut.verb.i + 1 :] if token.dep_ != "conj"
    )


def _has_scope_opening(cut: _Cut) -> bool:
    """In a story, "In 1990, ..." carries over to the next sentence. In a rule, it does not."""
    opening = cut.left[: cut.subject.left_edge.i]
    return scope.has_opening_phrase(cut.left, cut.verb) and not (
        _ASIDE_OPENINGS.fullmatch(opening.text.lower()) or (cut.is_past and not _qualifies(opening))
    )


def _is_plain(cut: _Cut) -> bool:
    """Whether `left` simply states something, so that "This" can point at it."""
    return not (scope.is_negated(cut.left) or _has_complement(cut.left))


def capitalised(text: str) -> str:
    return re.sub(r"^[a-z](?![A-Z])", lambda match: match[0].upper(), text)


def _joined(*parts: str) -> str:
    return capitalised(" ".join(filter(None, parts)))


def _after_opening_clause(
    before: Tokens, right: Tokens, said: tuple[str, ...], parse: Parse
) -> tuple[str, str] | None:
    """Although it rained, we left. → It rained. But we left."""
    word = before[0].lower_
    if before[0].head.right_edge.i != before.end - 1 or (word == "while" and said[0] != "but"):
        return None
    first = parse(_joined(before[1:].text + "."))
    # In "Although it is old, the bridge is safe", the pronoun would come before its noun.
    points_ahead = before[1].lower_ in "it its he his she her they their".split()
    if points_ahead or not (_is_whole(first) and _is_whole(parse(_joined(right.text)))):
        return None
    return first.text, _joined("So" if word == "because" else "But", right.text)


def _clause(cut: _Cut, parse: Parse) -> str | None:
    """It rained, but we left. → It rained. But we left."""
    link, left = cut.link, cut.left
    if link in ("since", "as") and cut.said[:3] == ("this", "is", "because"):
        link = "because"
    if link == "while" and cut.mark == "," and not cut.is_past:
        link = "but" if cut.said[0] == "but" else "and"
    opener = _CLAUSE_LINKS.get(link) if link else "" if cut.mark not in ("", ",") else None
    right = parse(_joined(cut.right.text))
    if opener is None or not _is_whole(right) or _has_complement(left):
        return None
    if not link and not _is_second_clause(cut, right):
        return None
    if cut.mark in _DASHES and any(token.text in _DASHES and token.whitespace_ for token in right):
        return None
    if link in ("because", "so that"):
        is_qualified = left[-2].lower_ in _FOCUSING or _is_hedged(left) or cut.tensed.tag_ == "MD"
        is_open = scope.has_open_clause(left, cut.verb) or not _is_plain(cut)
        if is_open or (is_qualified and not cut.mark) or _has_second_part(cut.right):
            return None
    elif link == "and":
        if _has_scope_opening(cut) or not _is_coordinated(cut) or _ends_in_a_list(cut.left):
            return None
    elif link in ("so", "yet") and not cut.mark:
        return None
    return re.sub(r"^However (?=\w)", "However, ", _joined(opener, cut.right.text))


def _is_second_clause(cut: _Cut, right: Tokens) -> bool:
    """Alone, "loans made in May" parses as a sentence; in the source, it does not."""
    verb = scope.main_verb(right)
    if verb is None or scope.is_enclosed(right, verb):
        return False
    if re.search(r";|, (?:and|but)\b", right[: verb.i].text):
        return False
    is_bare = verb.tag_ == "VBD" and not any(c.dep_ in ("dobj", "attr") for c in verb.rights)
    return not (is_bare and verb.pos_ == "VERB" and cut.mark != ";")


def _is_coordinated(cut: _Cut) -> bool:
    """Whether what follows "and" is joined to the main clause, and shares nothing with it."""
    if cut.right.root.pos_ not in ("VERB", "AUX"):
        return False
    is_top = cut.hangs_on_verb or cut.right.root.dep_ == "ROOT"
    if cut.mark:
        return is_top or not _has_other_clause(cut)
    return is_top and not _has_other_clause(cut) and not _conditions(cut.right)


def _ends_in_a_list(clause: Tokens) -> bool:
    """Without its last member, "A, B, and C" would be left as "A, B"."""
    doc = clause.doc
    return any(
        token.dep_ in ("conj", "appos", "dep", "ccomp")
        and doc[token.left_edge.i - 1].text in (",", ";")
        and not any(later.dep_ == "cc" for later in doc[token.i : clause.end])
        for token in clause
    )


def _conditions(clause: Tokens) -> bool:
    return any(t.lower_ in ("if", "unless", "when", "until", "provided", "except") for t in clause)


def _verb_phrase(cut: _Cut, parse: Parse) -> str | None:
    """The bank opened in May and lends to farms. → The bank opened in May. It lends to farms."""
    verb = next((token for token in cut.right if token.pos_ != "ADV"), cut.right[0])
    if cut.link not in ("and", "but") or verb.pos_ not in ("VERB", "AUX"):
        return None
    later = cut.left[cut.verb.i + 1 :]
    has_rival = _has_other_clause(cut) or any(token.tag_ == verb.tag_ for token in later)
    is_sure = not has_rival and (verb.tag_ in ("VBZ", "MD") or verb.lower_ in _COPULAS)
    if not (is_sure or cut.hangs_on_verb) or (_has_other_clause(cut) and not cut.mark):
        return None
    shares_object = cut.left[-2].pos_ in ("VERB", "AUX", "ADP") or len(later) < 3
    if shares_object or _has_complement(cut.left) or _ends_in_a_list(cut.left):
        return None
    if cut.link == "and" and (_has_scope_opening(cut) or _conditions(cut.right)):
        return None
    subject, shared = _subject_again(cut), _shared_auxiliaries(cut, verb)
    if not subject or shared is None or (_is_hedged(cut.left[: cut.verb.i]) and not is_sure):
        return None
    clause = _joined(subject, shared, cut.right.text)
    tensed = scope.main_verb(parse(clause))
    if tensed is None or (verb.pos_ == "VERB" and tensed.text != verb.text):
        return None
    return _joined(_CLAUSE_LINKS[cut.link], subject, shared, cut.right.text)


def _shared_auxiliaries(cut: _Cut, verb: Token) -> str | None:
    """The "will" of "will read it and reply". None if it is not clear what is shared."""
    if verb.tag_ in ("VBZ", "MD") or verb.lower_ in (*_COPULAS, "do", "did"):
        return ""
    if not cut.auxiliaries:
        forms = {"VBD": ("VBD", "VBN"), "VBP": ("VBP", "VB")}.get(cut.verb.tag_, ())
        is_passive = verb.tag_ == "VBN" and not any(c.dep_ == "dobj" for c in verb.rights)
        return "" if verb.tag_ in forms and not is_passive else None
    shared = " ".join(token.text for token in cut.auxiliaries)
    if cut.tensed.lower_ in cut.said[1:4]:
        is_clear = verb.tag_ == cut.verb.tag_ and not scope.is_negated(cut.left)
        return shared if is_clear and shared.replace(" ", "").isalpha() else None
    # In "was built and opened in May", only an object would show that "was" is not shared.
    is_active = any(child.dep_ in ("dobj", "attr") for child in verb.rights)
    return "" if cut.is_past and verb.tag_ == "VBD" and is_active else None


def _subject_again(cut: _Cut) -> str | None:
    """The subject of `left`, or the other system's pronoun for it if that agrees."""
    noun = cut.subject
    phrase = cut.left[noun.left_edge.i : noun.right_edge.i + 1]
    vague = "no none few only neither any each every there what one nobody anyone".split()
    if any(token.lower_ in (*vague, "or") for token in phrase):
        return None
    if noun.tag_ == "PRP":
        return "I" if noun.text == "I" else noun.lower_
    is_plural = noun.tag_ in ("NNS", "NNPS") or bool(noun.conjuncts) or noun.lower_ == "these"
    if cut.tensed.tag_ == "VBZ" or cut.tensed.lower_ == "was":
        is_plural = False
    is_person = noun.ent_type_ == "PERSON"
    known = set(words(cut.sentence.text))
    pronoun = cut.said[cut.said[0] in ("but", "and")]
    agrees = {
        "they": is_plural,
        "it": not is_plural and not is_person,
        "he": is_person and not is_plural and bool(known & {"his", "himself"}),
        "she": is_person and not is_plural and bool(known & {"her", "herself"}),
    }
    # "The firm bought a mill and sold it" cannot become "It sold it".
    clashes = {"it": "it", "they": "them"}.get(pronoun) in words(cut.right.text)
    if agrees.get(pronoun) and not clashes:
        return pronoun
    return repeated(phrase)


def repeated(phrase: Tokens) -> str | None:
    """A name or a short definite phrase: said twice, "the fee" is one fee, and "a fee" is two."""
    if len(phrase) > _LONGEST_REPEAT or any(t.is_punct or t.pos_ == "CCONJ" for t in phrase):
        return None
    if phrase[0].lower_ in _DEFINITE:
        return phrase.text[0].lower() + phrase.text[1:]
    return phrase.text if all(token.tag_ == "NNP" for token in phrase) else None


def _describes_subject(cut: _Cut) -> bool:
    """In "Lyon is a city that ...", what is said of the city is said of Lyon."""
    noun, first = cut.right.root.head, cut.subject.left_edge
    is_name = first.ent_type_ in ("GPE", "ORG", "PERSON")
    return (
        noun.dep_ == "attr"
        and noun.head.i == cut.verb.i + cut.sentence.start
        and noun.left_edge.lower_ in ("a", "an")
        and not cut.auxiliaries
        and (first.lower_ in _DEFINITE or cut.subject.tag_ in ("NNP", "PRP") or is_name)
        and not (_qualifies(cut.left) or cut.subject.lower_ in ("there", "this"))
    )


def _relative(cut: _Cut, parse: Parse) -> str | None:
    """We charge a fee, which covers heating. → We charge a fee. This covers heating."""
    if cut.link not in ("which", "who", "that", "where") or _has_second_part(cut.right):
        return None
    if cut.link == "where":
        is_place = cut.mark == "," and cut.said[0] == "there" and _is_plain(cut)
        return _joined("There,", cut.right.text) if is_place else None
    verb = next((token for token in cut.right if token.pos_ != "ADV"), cut.right[0])
    if verb.tag_ not in _TENSED:
        return None
    if _describes_subject(cut):
        subject = _subject_again(cut)
    elif cut.mark == "," and cut.link != "that" and not _conditions(cut.left):
        subject = _antecedent(cut, verb)
    else:
        return None
    return subject and _joined(subject, cut.right.text)


def _antecedent(cut: _Cut, verb: Token) -> str | None:
    """What points as clearly as the relative pronoun did."""
    noun = cut.left[-2]
    may_be_a_term = cut.tensed.lower_ in ("may", "must", "shall", "should")
    if may_be_a_term or any(t.lower_ in ("any", "no", "all") for t in cut.left[cut.verb.i :]):
        return None
    phrase = next((chunk for chunk in cut.left.noun_chunks if chunk[-1] == noun), None)
    if phrase and (again := repeated(phrase)):
        is_named = noun.lower_ in cut.said[: len(phrase)] and cut.said[0] in words(again)
        is_person = cut.link == "who" and noun.ent_type_ == "PERSON" and noun.tag_ == "NNP"
        if is_named or (is_person and noun.dep_ != "conj" and noun.head.lower_ != "of"):
            return again
    if cut.link == "who":
        return None
    is_plural = verb.tag_ == "VBP" or verb.lower_ == "were"
    is_singular = verb.tag_ == "VBZ" or verb.lower_ == "was"
    if cut.said[0] in ("these", "they") and not is_singular:
        return "These"
    return "This" if cut.said[0] in ("this", "it") and not is_plural else None


def _has_second_part(right: Tokens) -> bool:
    """Whether, after a phrase set off by commas, the sentence around it may be going on."""
    return any(
        token.text == ";"
        or (token.text == "," and following.lower_ == "that")
        or (token.text == "," and following.pos_ in ("ADP", "SCONJ", "PART", "VERB", "AUX"))
        or (token.text == "," and following.pos_ == "CCONJ" and following.head.i < right.start)
        or (token.dep_ == "cc" and token.head.i < right.start)
        for token, following in pairwise(right)
    )


def _participle(cut: _Cut, parse: Parse) -> str | None:
    """The dam broke, flooding the town. → The dam broke. This flooded the town."""
    verb, rest = cut.right[0], cut.right[1:]
    if cut.link or _has_second_part(cut.right) or not _is_plain(cut):
        return None
    if verb.tag_ == "VBN" and _describes_subject(cut) and cut.said[1] in _COPULAS:
        subject = _subject_again(cut)
        keeps_verb = cut.said[2] == verb.lower_
        return _joined(subject, cut.said[1], cut.right.text) if subject and keeps_verb else None
    if verb.tag_ != "VBG" or cut.mark != "," or verb.conjuncts or scope.is_conditional(cut.left):
        return None
    if verb.lower_ in ("depending", "according", "regarding", "concerning", "assuming", "pending"):
        return None
    if re.search(r"(?:,|\band|\bor) (?:\w+ly |thus |then )?\w+ing\b", rest.text):
        return None
    subject = "This" if cut.said[0] == "this" else None
    # In "The town grew, making it rich", it is the growing that makes it so.
    if not subject and cut.hangs_on_verb and cut.is_past and rest[0].tag_ != "PRP":
        subject = _subject_again(cut)
    if not subject or _is_hedged(cut.left):
        return None
    if cut.tensed.tag_ == "MD":
        is_forecast = cut.tensed.lower_ in ("can", "could", "may", "might", "will", "would")
        form = f"{cut.tensed.lower_} {verb.lemma_}"
        return _joined(subject, form, rest.text) if is_forecast else None
    form = tensed_form(verb, past=cut.is_past, plural=False)
    return _joined(subject, form, rest.text) if form and verb.lemma_ != "be" else None


def _examples(cut: _Cut, parse: Parse) -> str | None:
    """We sell tools, including saws. → We sell tools. These include saws."""
    if cut.link not in ("including", "such as") or cut.mark != ",":
        return None
    if _has_second_part(cut.right) or cut.right[0].pos_ in ("ADP", "SCONJ", "PART", "ADV"):
        return None
    if cut.link == "such as":
        is_plain = _is_plain(cut) and not any(token.tag_ == "MD" for token in cut.right)
        return _joined("Examples include", cut.right.text) if is_plain else None
    is_plural = cut.said[0] in ("these", "they")
    verb = "included" if cut.is_past else "include" if is_plural else "includes"
    return _joined("These" if is_plural else "This", verb, cut.right.text)


def _apposition(cut: _Cut, parse: Parse) -> str | None:
    """She has gout, a disease of the joints. → She has gout. This is a disease of the joints."""
    pronoun, copula = cut.said[:2]
    if cut.link or not cut.mark or copula not in _COPULAS or _has_second_part(cut.right):
        return None
    noun = cut.right.root
    if noun.pos_ not in ("NOUN", "PROPN", "NUM") or not _is_plain(cut):
        return None
    if cut.mark == ":" and pronoun in ("these", "they") and copula in ("are", "were"):
        is_announced = "following" in words(cut.left.text) or "follows" in words(cut.left.text)
        return None if is_announced else _joined("These", copula, cut.right.text)
    is_one = cut.right[0].lower_ in ("a", "an", "the", "one") and copula in ("is", "was")
    if not is_one or pronoun not in ("this", "it") or noun.dep_ != "appos" or noun.conjuncts:
        return None
    if noun.head.ent_type_ == "PERSON" or _ends_in_a_list(cut.left):
        return None
    is_subject = noun.head.dep_ == "attr" and pronoun == "it"
    return _joined("It" if is_subject else "This", copula, cut.right.text)


def _purpose(cut: _Cut, parse: Parse) -> str | None:
    """We dim the lights to save power. → We dim the lights. This is to save power."""
    is_said = cut.said[0] == "this" and cut.said[1] in ("is", "was") and cut.said[2] == "to"
    if not (cut.link == "in order to" or (cut.link == "to" and is_said)):
        return None
    head = cut.right.root if cut.link == "to" else cut.right[0].nbor(-3)
    is_on_verb = head.dep_ in ("advcl", "prep") and head.head.i == cut.verb.i + cut.sentence.start
    if _NEEDS.search(cut.left.text) or not is_on_verb:
        return None
    if not _is_plain(cut) or _has_second_part(cut.right) or cut.tensed.lower_ in ("may", "can"):
        return None
    return _joined("This was to" if cut.is_past else "This is to", cut.right.text)


_KINDS = (_clause, _verb_phrase, _relative, _participle, _examples, _apposition, _purpose)


def _is_hedged(tokens: Tokens) -> bool:
    return any(token.lemma_.lower() in _HEDGES for token in tokens)


def _qualifies(phrase: Tokens) -> bool:
    """Whether there is a condition, negation, modal, hedge, limit or attribution in `phrase`."""
    return (
        scope.is_conditional(phrase)
        or scope.is_negated(phrase)
        or _reports(phrase)
        or _is_hedged(phrase)
        or any(token.tag_ == "MD" for token in phrase)
        or bool(_LIMITS.search(phrase.text.lower()))
    )


def optional_phrases(sentence: Tokens) -> list[Span]:
    """What can go and leave the rest true, each with its commas and the space that it owns."""
    if not sentence.text.endswith(".") or sentence.text[0].islower():
        return []
    spans = []
    # Every part of a definition limits it, commas or not.
    finders = (_enclosed,) if re.search(r"\b(?:means|shall mean)\b", sentence.text) else _FINDERS
    for phrase in chain.from_iterable(find(sentence) for find in finders):
        if _qualifies(phrase) or not _is_balanced(phrase.text):
            continue
        span = span_of(sentence, phrase[0], phrase[-1])
        if phrase.start == sentence.start:
            spans.append(Span(0, span_of(sentence, phrase[-1].nbor()).start))
        else:
            spans.append(Span(span_of(sentence, phrase[0].nbor(-1)).end, span.end))
    return sorted(set(spans), key=lambda span: (span.start, -span.end))


def _is_balanced(text: str) -> bool:
    pairs = (("(", ")"), ("[", "]"), ("“", "”"))
    return text.count('"') % 2 == 0 and all(text.count(a) == text.count(b) for a, b in pairs)


def _enclosed(sentence: Tokens) -> Iterator[Tokens]:
    """Dashes and brackets, but not "(b)" in a list, "(or more)", or a short form to be used."""
    for match in _BRACKETS.finditer(sentence.text):
        phrase = sentence.char_span(*match.span())
        if phrase is None or _NEEDED_BRACKETS.fullmatch(match[1]):
            continue
        # In "no side effects (rash, fever)", the brackets limit what is denied.
        is_denied = scope.is_negated(sentence.doc[sentence.start : phrase.start])
        if not is_denied or re.search(r"\d", phrase.text):
            yield phrase
    dashes = [t for t in sentence if t.text == "—" or (t.text in _DASHES and t.whitespace_)]
    if len(dashes) == 2 and not any(dash.nbor(-1).like_num for dash in dashes):
        first, last = dashes
        phrase = sentence.doc[first.i : last.i + 1]
        is_pair = first.text == last.text and first.i > sentence.start
        goes_on = last.i + 1 < sentence.end and last.nbor().pos_ not in ("DET", "PRON", "NUM")
        goes_on &= not re.match(r"or\b|as well as|(?:ranging )?from\b", phrase[1:].text)
        if is_pair and goes_on and scope.main_verb(sentence):
            yield phrase


def _solid(sentence: Tokens, head: Token) -> Tokens | None:
    """The phrase of `head`, without the marks around it."""
    inner = [t.i for t in head.subtree if t.text not in _MARKS and t.i < sentence.end - 1]
    return sentence.doc[inner[0] : inner[-1] + 1] if inner else None


def _set_off(sentence: Tokens) -> Iterator[Tokens]:
    """Non-restrictive clauses, appositions and examples, after a comma or a dash."""
    doc, last = sentence.doc, sentence.end - 1
    for token in sentence:
        phrase = _solid(sentence, token)
        if phrase is None or token.head.i > token.i or phrase.start <= sentence.start + 1:
            continue
        opening, closing = doc[phrase.start - 1], doc[phrase.end]
        if opening.text not in (",", "—", "–") or not _is_aside(token, phrase):
            continue
        if scope.is_enclosed(sentence, opening) or _has_second_part(phrase):
            continue
        if closing.i == last:
            yield doc[opening.i : closing.i]
        elif closing.text == opening.text:
            after = closing.nbor()
            is_subject = token.head.dep_ in SUBJECTS or any(
                t.dep_ in SUBJECTS and t.right_edge.i in (closing.i, closing.i - 1)
                for t in token.ancestors
            )
            if is_subject and after.pos_ in ("VERB", "AUX", "ADV") and after.tag_ != "VBG":
                yield doc[opening.i : closing.i + 1]
            elif closing.text == "," and after.pos_ == "CCONJ" and after.head.dep_ == "ROOT":
                yield doc[opening.i : closing.i]


def _is_aside(head: Token, phrase: Tokens) -> bool:
    if _EXAMPLES.match(phrase.text):
        return head.dep_ in ("prep", "acl", "advcl", "appos")
    if head.dep_ in ("relcl", "advcl") and _RELATIVE.match(phrase.text):
        return True
    if head.dep_ == "relcl" and phrase[0].lower_ == "where":
        return head.head.pos_ == "PROPN" or head.tag_ == "VBD"
    if head.dep_ == "appos":
        in_list = head.conjuncts or head.head.conjuncts or head.head.dep_ == "appos"
        is_one_of_many = sum(child.dep_ == "appos" for child in head.head.children) > 1
        is_role = head.head.ent_type_ == "PERSON" and head.pos_ == "NOUN"
        is_description = is_role or phrase[0].lower_ in ("a", "an", "the", "one")
        return is_description and not (in_list or is_one_of_many)
    if head.lower_ == "with" and head == phrase[0]:  # "..., with most living in towns"
        return any(child.tag_ == "VBG" for child in head.rights)
    is_participle = (
        phrase[0] == head and head.tag_ == "VBG" and head.lemma_ not in ("use", "follow")
    )
    return head.dep_ == "advcl" and is_participle and head.head.dep_ == "ROOT"


def _opening(sentence: Tokens) -> Iterator[Tokens]:
    """What happened in May happened; but what is free in May is not simply free."""
    verb = scope.main_verb(sentence)
    for child in verb.lefts if verb else ():
        phrase = _solid(sentence, child)
        if not phrase or phrase.start != sentence.start or phrase[-1].nbor().text != ",":
            continue
        rest = sentence.doc[phrase.end + 1 : sentence.end]
        points_back = any(token.lower_ in _POINTERS for token in rest)
        has_name = any(t.pos_ == "PROPN" and t.ent_type_ != "DATE" for t in phrase)
        is_dated = _is_time(child) and not has_name and _is_event(child.head, rest)
        is_background = phrase[0].tag_ == "VBN" or phrase[0].lower_ == "because"
        if is_dated or (not points_back and (is_background or _is_setting(child, rest))):
            yield sentence.doc[phrase.start : rest.start]


def _settings(sentence: Tokens) -> Iterator[Tokens]:
    """When and where something happened, at the end of the sentence."""
    verb = scope.main_verb(sentence)
    for child in verb.rights if verb else ():
        phrase = _solid(sentence, child)
        if phrase and phrase.end == sentence.end - 1:
            rest = sentence.doc[sentence.start : phrase.start]
            if _is_setting(child, rest) and _can_end(rest):
                yield sentence.doc[phrase.start - (rest[-1].text == ",") : phrase.end]


def _tails(sentence: Tokens) -> Iterator[Tokens]:
    """A last clause, a reason, a purpose or examples, after a statement that is whole without."""
    doc, last = sentence.doc, sentence.end - 1
    for token in sentence[_FEWEST_WORDS:-2]:
        rest, tail = doc[sentence.start : token.i], doc[token.i : last]
        match = _TAIL.match(tail.text)
        verb = match and _own_verb(rest)
        if not (match and verb and _can_end(rest)) or scope.is_enclosed(sentence, token):
            continue
        if ";" in rest.text or _OPEN_PAIR.search(rest.text.lower()):
            continue
        after = doc[token.i + len(match[0].replace(",", " , ").split()) : last]
        if not after:
            continue
        head = after.root
        is_top = head.head in (verb, *verb.conjuncts) or head == verb.head
        is_clause = scope.main_verb(after) is not None
        if match["mark"]:
            is_whole_without = not _ANNOUNCES.search(rest.text) and tail.text.count(match[0]) == 1
            is_optional = is_whole_without and (is_clause or match[0] != ";")
            is_optional &= after[0].lower_ != "or"
        elif match["joined"]:
            is_optional = is_top and head.pos_ in ("VERB", "AUX") and not _ends_in_a_list(rest)
            is_optional &= is_clause or (
                after[0].pos_ in ("VERB", "AUX", "ADV") and head.dep_ == "conj"
            )
            is_optional &= not _has_complement(rest) and after[0].tag_ not in ("WDT", "WP", "IN")
        elif match["examples"]:
            is_optional = rest[-1].tag_ == "NNS" and not _qualifies(rest)
            is_optional &= after[0].nbor(-1).right_edge.i >= last - 1
        else:
            is_purpose = after[0].tag_ == "VB" and (
                "in order" in match[0] or (head.dep_ == "advcl" and is_top)
            )
            is_needed = _NEEDS.search(rest.text)
            is_optional = is_purpose and not is_needed if match[0].endswith("to") else is_clause
            is_optional &= not (_has_complement(rest) or _has_second_part(after))
            is_optional &= (is_clause and match[0][0] == ",") or not _qualifies(rest)
        if is_optional:
            yield tail


_FINDERS = (_enclosed, _set_off, _opening, _settings, _tails)


def _own_verb(clause: Tokens) -> Token | None:
    """The main verb, unless the parser made `clause` a part of what follows."""
    verb = scope.main_verb(clause)
    return verb if verb and verb.dep_ in ("ROOT", "ccomp") else None


def _can_end(rest: Tokens) -> bool:
    last = rest[-2] if rest[-1].text == "," else rest[-1]
    return (
        rest[-1].text not in ("and", ";")
        and (last.pos_ in ("NOUN", "PROPN", "NUM", "ADJ") or last.text == ")")
        and (last.dep_ not in ("amod", "compound", "poss", "nummod") or last.head.i < last.i)
    )


def _is_event(verb: Token, rest: Tokens) -> bool:
    """Whether `rest` tells of something that took place, and is not true only of its time."""
    tensed = next((child for child in verb.lefts if child.dep_.startswith("aux")), verb)
    is_relative = any(
        t.tag_ in ("JJS", "RBS", "JJR") or t.lower_ in ("first", "last") for t in rest
    )
    is_state = verb.lemma_ in ("be", "have")
    return tensed.tag_ == "VBD" and not (is_state or is_relative or _qualifies(rest))


def _is_setting(head: Token, rest: Tokens) -> bool:
    kinds = {child.ent_type_ for child in head.rights if child.dep_ == "pobj"}
    is_place = head.lower_ in ("in", "at", "near") and bool(kinds & {"GPE", "LOC", "FAC"})
    return (is_place or _is_time(head)) and _is_event(head.head, rest)


def _is_time(head: Token) -> bool:
    if head.lower_ in ("after", "during", "following", "before", "upon"):
        return True
    is_dated = any(c.dep_ == "pobj" and c.ent_type_ in ("DATE", "TIME") for c in head.rights)
    return is_dated and head.lower_ in ("in", "on", "at")
