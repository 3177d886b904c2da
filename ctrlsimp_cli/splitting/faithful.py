"""Which of another system's cuts and deletions leave a sentence grammatical and true.

The other system only says where to cut and how it would go on. The words are the source's own,
apart from a closed set at the cut.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.edits import Span
from ctrlsimp_cli.parse import SUBJECTS, span_of
from ctrlsimp_cli.splitting import scope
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
_LIMITS = re.compile(
    r"\b(?:at (?:least|most)|up to|within|other than|rather than|instead|exclud\w+|regardless|but"
    r"|despite|although|though|however|just|solely|limited|prior to|pursuant|under|based|per"
    r"|applicable|appropriate|necessary|required|defined|described|specified|provided|permitted"
    r"|compared|depending|evidence|quality|certainty|estimated?|less|minimum|maximum|respectively)\b"
)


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
    if scope.is_conditional(left[: verb.i]) or _reports(left):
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
    first = clause[0]
    return (
        scope.main_verb(clause) is not None
        and len(words(clause.text)) >= _FEWEST_WORDS
        and first.lower_ not in ("that", "which", "who", "whose", "whether", "how", "why", "what")
        and not re.match(r"\(|\S+ of (?:which|whom)\b", clause.text)
    )


def _reports(clause: Tokens) -> bool:
    """As `scope.is_reported`, but "the report" and "a claim" report nothing."""
    return any(
        scope.is_reported(clause.doc[token.i : token.i + 1]) and token.pos_ not in ("NOUN", "PROPN")
        for token in clause
    )


def _has_complement(clause: Tokens) -> bool:
    """Whether a that-clause or a condition is under way, which may reach past the cut."""
    return any(
        token.dep_ == "ccomp"
        or token.lower_ in ("if", "unless", "whether", "until", "except")
        or (token.dep_ == "mark" and token.lower_ == "that")
        for token in clause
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
    if cut.mark in _DASHES and any(token.text in _DASHES and token.whitespace_ for token in right):
        return None
    if link in ("because", "so that"):
        is_qualified = left[-2].pos_ == "ADV" or _is_hedged(left) or cut.tensed.tag_ == "MD"
        is_open = scope.has_open_clause(left, cut.verb) or not _is_plain(cut)
        if is_open or (is_qualified and not cut.mark) or _has_second_part(cut.right):
            return None
    elif link == "and":
        if _has_scope_opening(cut) or not _is_coordinated(cut) or _is_in_a_list(cut):
            return None
    elif link in ("so", "yet") and not cut.mark:
        return None
    return _joined(opener, cut.right.text)


def _is_coordinated(cut: _Cut) -> bool:
    """Whether what follows "and" is joined to the main clause, and shares nothing with it."""
    if cut.right.root.pos_ not in ("VERB", "AUX"):
        return False
    is_top = cut.hangs_on_verb or cut.right.root.dep_ == "ROOT"
    if cut.mark:
        return is_top or not scope.has_open_clause(cut.left, cut.verb)
    return is_top and not scope.has_open_clause(cut.left, cut.verb) and not _conditions(cut.right)


def _is_in_a_list(cut: _Cut) -> bool:
    """Without its last member, "A, B, and C" would be left as "A, B"."""
    return any(
        token.dep_ in ("conj", "appos", "dep", "ccomp")
        and cut.left[token.left_edge.i - 1].text in ",;"
        and not any(t.dep_ == "cc" for t in cut.left[token.i :])
        for token in cut.left
    )


def _conditions(clause: Tokens) -> bool:
    return any(t.lower_ in ("if", "unless", "when", "until", "provided", "except") for t in clause)


def _verb_phrase(cut: _Cut, parse: Parse) -> str | None:
    """The bank opened in May and lends to farms. → The bank opened in May. It lends to farms."""
    verb = next((token for token in cut.right if token.pos_ != "ADV"), cut.right[0])
    if cut.link not in ("and", "but") or verb.pos_ not in ("VERB", "AUX") or not cut.hangs_on_verb:
        return None
    shares_object = cut.left[-2].pos_ in ("VERB", "AUX", "ADP") or len(cut.left) - cut.verb.i < 4
    if shares_object or _has_complement(cut.left) or _is_in_a_list(cut):
        return None
    if cut.link == "and" and (_has_scope_opening(cut) or _conditions(cut.right)):
        return None
    if scope.has_open_clause(cut.left, cut.verb) or _is_hedged(cut.left[: cut.verb.i + 1]):
        return None
    shared = " ".join(token.text for token in cut.auxiliaries)
    if verb.tag_ in _TENSED:
        # "was built and opened": the tagger cannot tell whether "was" is shared.
        if verb.tag_ == "VBD" and verb.pos_ == "VERB" and _COPULAS & set(cut.said[1:3]):
            return None
        shared = ""
    elif not (
        verb.tag_ == cut.verb.tag_
        and re.fullmatch(r"[a-z ]+", shared)
        and cut.tensed.lower_ in cut.said[1:4]
        and not scope.is_negated(cut.left)
        and not any(t.tag_ == verb.tag_ for t in cut.left[cut.verb.i + 1 :])
    ):
        return None
    subject = _subject_again(cut)
    return subject and _joined(_CLAUSE_LINKS[cut.link], subject, shared, cut.right.text)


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
    return (
        noun.dep_ == "attr"
        and noun.head.i == cut.verb.i + cut.sentence.start
        and noun.left_edge.lower_ in ("a", "an")
        and not cut.auxiliaries
        and (first.lower_ in _DEFINITE or cut.subject.tag_ in ("NNP", "PRP"))
        and not (_qualifies(cut.left) or cut.subject.lower_ == "there")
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
    elif cut.mark == "," and cut.link != "that" and not _has_complement(cut.left):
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
        or (token.text == "," and following.pos_ in ("ADP", "SCONJ", "PART", "VERB", "AUX"))
        or (token.text == "," and following.pos_ == "CCONJ" and following.head.i < right.start)
        or (token.dep_ == "cc" and token.head.i < right.start)
        for token, following in zip(right, right[1:], strict=False)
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
    if re.search(r"(?:,|\band|\bor) (?:\w+ly |thus |then )?\w+ing\b", rest.text):
        return None
    subject = "This" if cut.said[0] == "this" else None
    if not subject and cut.hangs_on_verb and cut.is_past:
        subject = _subject_again(cut)
    if not subject or _is_hedged(cut.left):
        return None
    if cut.tensed.tag_ == "MD":
        is_forecast = cut.tensed.lower_ in ("can", "could", "may", "might", "will", "would")
        form = f"{cut.tensed.lower_} {verb.lemma_}"
        return _joined(subject, form, rest.text) if is_forecast else None
    form = cut.said[1]
    tensed = parse(_joined(subject, form, rest.text))[len(subject.split())]
    if tensed.lemma_ != verb.lemma_ or tensed.tag_ != ("VBD" if cut.is_past else "VBZ"):
        return None
    return tensed.doc.text


def _examples(cut: _Cut, parse: Parse) -> str | None:
    """We sell tools, including saws. → We sell tools. These include saws."""
    if cut.link not in ("including", "such as") or cut.mark != ",":
        return None
    if _has_second_part(cut.right) or cut.right[0].pos_ in ("ADP", "SCONJ", "PART", "ADV"):
        return None
    if cut.link == "such as":
        return _joined("Examples include", cut.right.text) if _is_plain(cut) else None
    is_plural = cut.said[0] in ("these", "they")
    verb = "included" if cut.is_past else "include" if is_plural else "includes"
    return _joined("These" if is_plural else "This", verb, cut.right.text)


def _apposition(cut: _Cut, parse: Parse) -> str | None:
    """She has gout, a disease of the joints. → She has gout. This is a disease of the joints."""
    pronoun, copula = cut.said[:2]
    if cut.link or not cut.mark or copula not in _COPULAS or _has_second_part(cut.right):
        return None
    noun = cut.right.root
    if noun.pos_ not in ("NOUN", "PROPN") or not _is_plain(cut):
        return None
    if cut.mark == ":" and pronoun in ("these", "they") and copula in ("are", "were"):
        is_announced = "following" in words(cut.left.text) or "follows" in words(cut.left.text)
        return None if is_announced else _joined("These", copula, cut.right.text)
    is_one = cut.right[0].lower_ in ("a", "an", "the", "one") and copula in ("is", "was")
    if not is_one or pronoun not in ("this", "it") or noun.dep_ != "appos" or noun.conjuncts:
        return None
    if noun.head.ent_type_ == "PERSON" or _is_in_a_list(cut):
        return None
    is_subject = noun.head.dep_ == "attr" and pronoun == "it"
    return _joined("It" if is_subject else "This", copula, cut.right.text)


def _purpose(cut: _Cut, parse: Parse) -> str | None:
    """We dim the lights to save power. → We dim the lights. This is to save power."""
    is_said = cut.said[0] == "this" and cut.said[1] in ("is", "was") and cut.said[2] == "to"
    if not (cut.link == "in order to" or (cut.link == "to" and is_said)):
        return None
    # In "You must be 18 to vote", the purpose is a condition.
    is_needed = re.search(
        r"\b(?:must|need|requir|necessary|ha(?:ve|s|d) to|enough|too|us(?:e|ing))", cut.left.text
    )
    if is_needed or cut.right.root.dep_ != "advcl" or not cut.hangs_on_verb:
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
    for phrase in (*_enclosed(sentence), *_set_off(sentence), *_adjuncts(sentence)):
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
    """Brackets, but not "(b)" in a list, a short form that the text goes on to use, or "(or ...)"."""
    for match in re.finditer(r"(?<= )\(((?:[^()]|\([^()]*\))+)\)(?=[ ,.;:])", sentence.text):
        is_label = re.fullmatch(
            r"\w{1,3}|\S*[A-Z]\S*[A-Z]\S*|(?:or|and|the [\"“]|[\"“]).*", match[1]
        )
        if not is_label and (phrase := sentence.char_span(*match.span())):
            yield phrase


def _set_off(sentence: Tokens) -> Iterator[Tokens]:
    """Non-restrictive clauses, appositions and examples, after a comma or a dash."""
    doc, last = sentence.doc, sentence.end - 1
    for token in sentence:
        inner = [t for t in token.subtree if t.text not in _MARKS and t.i < last]
        if not inner or token.head.i > token.i or inner[0].i <= sentence.start + 1:
            continue
        phrase = doc[inner[0].i : inner[-1].i + 1]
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
    if re.match(
        r"(?:such as|including|especially|particularly|also (?:known|called))\b", phrase.text
    ):
        return head.dep_ in ("prep", "acl", "advcl", "appos")
    if head.dep_ in ("relcl", "advcl") and re.match(
        r"(?:\w+ )?(?:which|who|whom|whose)\b", phrase.text
    ):
        return True
    if head.dep_ == "appos":
        in_list = head.conjuncts or head.head.conjuncts or head.head.dep_ == "appos"
        is_one_of_many = sum(child.dep_ == "appos" for child in head.head.children) > 1
        return phrase[0].lower_ in ("a", "an", "the", "one") and not (in_list or is_one_of_many)
    is_participle = (
        phrase[0] == head and head.tag_ == "VBG" and head.lemma_ not in ("use", "follow")
    )
    return head.dep_ == "advcl" and is_participle and head.head.dep_ == "ROOT"


def _adjuncts(sentence: Tokens) -> Iterator[Tokens]:
    """Phrases on the main verb. What happened in May happened; what is free in May is not free."""
    doc, last, verb = sentence.doc, sentence.end - 1, scope.main_verb(sentence)
    if verb is None or _reports(sentence):
        return
    tensed = next((child for child in verb.lefts if child.dep_.startswith("aux")), verb)
    for child in verb.children:
        inner = [t for t in child.subtree if t.text not in _MARKS and t.i < last]
        if not inner:
            continue
        phrase = doc[inner[0].i : inner[-1].i + 1]
        rest = doc[sentence.start : phrase.start] if child.i > verb.i else doc[phrase.end : last]
        is_event = (
            tensed.tag_ == "VBD"
            and verb.lemma_ not in ("be", "have")
            and not (
                _qualifies(rest)
                or any(t.tag_ in ("JJS", "RBS") or t.lower_ == "first" for t in rest)
            )
        )
        if phrase.start == sentence.start:
            is_frame = child.dep_ in ("prep", "advcl", "npadvmod") and is_event
            is_frame &= not any(
                t.tag_ in ("PRP", "PRP$") or t.lower_ in ("this", "these") for t in rest
            ) or _is_time(child)
            if doc[phrase.end].text == "," and is_frame:
                yield doc[phrase.start : phrase.end + 1]
        elif child.i > verb.i and phrase.end == last:
            start = phrase.start - (doc[phrase.start - 1].lower_ == "and")
            is_joined = start < phrase.start and child.dep_ == "conj" and len(verb.conjuncts) == 1
            is_bare = doc[start - 1].pos_ in ("VERB", "AUX", "ADP", "ADV") or start - verb.i < 3
            is_reason = re.match(r"because|so that|in order to", phrase.text) and not _qualifies(
                rest
            )
            start -= doc[start - 1].text == ","
            if (
                is_bare
                or scope.is_enclosed(sentence, doc[start])
                or _OPEN_PAIR.search(rest.text.lower())
            ):
                continue
            if (
                (is_joined and not _has_complement(rest))
                or is_reason
                or (is_event and _is_time(child))
            ):
                yield doc[start:last]


def _is_time(preposition: Token) -> bool:
    if preposition.lower_ in ("after", "during", "following", "before"):
        return True
    is_dated = any(c.dep_ == "pobj" and c.ent_type_ in ("DATE", "TIME") for c in preposition.rights)
    return is_dated and preposition.lower_ in ("in", "on", "at")
