"""How a new sentence names something from the one before: a pronoun only where it is clear."""

import re

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.splitting.clause import Clause, child, word_count
from ctrlsimp_cli.splitting.cut import Words

_PRONOUNS = {word: word for word in "he it she they we you".split()}
_PRONOUNS |= {"i": "I", "this": "it", "that": "it", "these": "they", "those": "they"}
_GENDERS = {
    "he": frozenset("brother he himself his king man prince son".split()),
    "she": frozenset("actress daughter her herself princess queen she sister woman".split()),
}
_PEOPLE = frozenset(
    "bride gentleman grandchild lady maid nephew niece servant widow "
    "adult agent applicant athlete aunt author baby boy brother captain chair chef chief "
    "child citizen claimant client coach colleague consultant cousin critic daughter "
    "deputy employee expert father friend girl guard guest head husband individual infant "
    "judge king landlord lead lessee lord man midwife monarch mother nurse official "
    "parent participant partner patient people person pilot poet president priest prince "
    "pupil queen raja recipient relative resident secretary sister son spouse spy staff "
    "student subject surgeon suspect tenant thief uncle victim wife witness woman".split()
)
_AGENT_NOUN = re.compile(r"\w{2,}(?:er|or|ist|ian|ee|man|ess|ant|ect)$")
_THINGS = frozenset(
    "access album answer aspect behavior book border cancer car center chapter city club "
    "color company computer disorder effect error factor fee film game genus grant island "
    "layer letter list matter novel number order paper plant power process project "
    "quarter river school sector series server song species success tower town tree tumor "
    "village water weather".split()
)
_TITLES = frozenset("Dr Miss Mr Mrs Ms Mx Professor".split())
_NAMED_THINGS = frozenset("EVENT FAC GPE LAW LOC".split())
_NOT_REFERRING = frozenset("another few fewer neither no nobody none nothing only".split())
_DISTRIBUTIVE = frozenset("all any both each every".split())
_INDEFINITE = frozenset("a an many most one several some".split())
_LONGEST_REPEAT = 4  # words
_LONGEST_COMMON_REPEAT = 2  # words: "the hall", but not "the old town hall"
_LONGEST_NAME = 5  # tokens
_SHORTEST_SURNAME = 4  # letters: not the "V" of "Charles V"


def is_plural(noun: Token) -> bool:
    has_and = any(word.dep_ == "cc" and word.lower_ == "and" for word in noun.rights)
    is_joined = has_and and any(other.pos_ != "VERB" for other in noun.conjuncts)
    return is_joined or noun.tag_ in ("NNS", "NNPS") or noun.lower_ in ("we", "you", "they")


def has_plural_subject(clause: Clause) -> bool:
    if clause.tensed.tag_ in ("VBZ", "VBP") or clause.tensed.lemma_ == "be":
        return clause.tensed.tag_ == "VBP" or clause.tensed.lower_ == "were"
    return clause.noun is not None and is_plural(clause.noun)


def may_be_person(noun: Token) -> bool:
    if noun.pos_ == "PROPN" and not child(noun, "det"):
        return noun.ent_type_ not in _NAMED_THINGS
    lemma = noun.lemma_.lower()
    return lemma in _PEOPLE or (lemma not in _THINGS and bool(_AGENT_NOUN.match(lemma)))


def refer_to_subject(clause: Clause, predicate: Tokens) -> Words | None:
    """The subject again, after a sentence that ends in `predicate`. Nothing, for a command."""
    noun, subject = clause.noun, clause.subject
    if noun is None:
        return []
    between = noun.doc[noun.right_edge.i + 1 : clause.tensed.i]
    if not len(subject) or any(word.pos_ in ("VERB", "ADP") for word in between):
        return None  # the parser has cut the subject short
    if len(subject) == 1 and noun.lower_ in _PRONOUNS:
        return [_PRONOUNS[noun.lower_]]
    if noun.pos_ not in ("NOUN", "PROPN") or any(t.lower_ in _NOT_REFERRING for t in subject):
        return None
    is_joined = child(noun, "conj") is not None
    if subject[0].lower_ in _DISTRIBUTIVE or (is_joined and not is_plural(noun)):
        return [subject] if _is_short(subject) else None
    if pronoun := _clear_pronoun(clause, noun, predicate):
        return [pronoun]
    if surname := _surname(noun):
        return surname
    if _bears_repeating(subject, noun):
        return refer_to(noun) if subject[0].like_num else [subject]
    return None if is_joined or has_plural_subject(clause) != is_plural(noun) else refer_to(noun)


def _is_short(subject: Tokens) -> bool:
    return word_count(subject) <= _LONGEST_REPEAT and not any(t.text == "," for t in subject)


def _bears_repeating(subject: Tokens, noun: Token) -> bool:
    if not _is_short(subject) or subject[0].lower_ in _INDEFINITE or subject[-1].text == ")":
        return False
    is_needed_whole = noun.pos_ == "PROPN" or child(noun, "conj") is not None
    return is_needed_whole or word_count(subject) <= _LONGEST_COMMON_REPEAT


def _clear_pronoun(clause: Clause, noun: Token, predicate: Tokens) -> str | None:
    plural = has_plural_subject(clause)
    rivals = [
        word
        for word in predicate
        if word.dep_ in ("dobj", "nsubj", "nsubjpass") or word.head.dep_ == "agent"
        if word.pos_ in ("NOUN", "PROPN") and is_plural(word) == plural
    ]
    if plural and noun.tag_ == "NNPS" and not (child(noun, "det") or child(noun, "conj")):
        return None  # "Rollins" only looks plural
    if plural:
        has_rival = any(may_be_person(word) == may_be_person(noun) for word in rivals)
        return None if has_rival and not child(noun, "conj") else "they"
    kind = child(clause.verb, "attr") if noun.pos_ == "PROPN" else None
    label = kind if kind is not None and kind.pos_ == "NOUN" else noun
    is_thing = label != noun and label.lemma_ in _THINGS  # whatever the name looks like
    if not is_thing and (_names_someone(clause, noun) or may_be_person(label)):
        return _he_or_she(clause, noun, kind, predicate)
    return None if rivals and clause.verb.lemma_ != "have" else "it"


def _names_someone(clause: Clause, noun: Token) -> bool:
    has_sign = any(word.lower_ in ("born", "he", "she") for word in clause.tokens)
    return noun.pos_ == "PROPN" and (noun.ent_type_ == "PERSON" or has_sign)


def _he_or_she(clause: Clause, noun: Token, kind: Token | None, predicate: Tokens) -> str | None:
    """A name does not tell a person's gender; only the sentence's own words can."""
    people = (word for word in predicate if word.ent_type_ == "PERSON" or word.lemma_ in _PEOPLE)
    is_named = noun.pos_ == "PROPN" or any(noun.text in forms for forms in _GENDERS.values())
    if not is_named or any(word != kind for word in people):
        return None
    own = (w for w in clause.after(clause.verb) if w.tag_ == "PRP$" or w.lower_.endswith("self"))
    said = {word.text for word in (*own, kind or noun, noun)}
    genders = [pronoun for pronoun, forms in _GENDERS.items() if said & forms]
    return genders[0] if len(genders) == 1 else None


def refer_to(noun: Token) -> Words | None:
    """A name again, or "the" and the noun."""
    if surname := _surname(noun):
        return surname
    start = noun.i
    while start > noun.left_edge.i and _is_part_of_name(noun.doc[start - 1], noun):
        start -= 1
    name = noun.doc[start : noun.i + 1]
    is_hyphenated = start > 0 and not noun.doc[start - 1].whitespace_
    if noun.pos_ not in ("NOUN", "PROPN") or is_hyphenated or len(name) > _LONGEST_NAME:
        return None
    return _common_noun(noun, name) if noun.pos_ == "NOUN" else _proper_name(noun, name)


def _common_noun(noun: Token, name: Tokens) -> Words | None:
    if noun.ent_type_ == "DATE" or noun.lemma_ in ("half", "part", "rest"):
        return None
    if noun.left_edge.tag_ == "PRP$":
        return [noun.left_edge.lower_, name]
    if noun.tag_ == "NNS":
        return ["these", name]
    is_one_of_several = any(w.ent_type_ == "ORDINAL" or w.lower_ == "other" for w in noun.lefts)
    return ["this" if is_one_of_several else "the", name]


def _proper_name(noun: Token, name: Tokens) -> Words | None:
    if (of := child(noun, "prep")) is not None and of.lower_ == "of" and of.i == noun.i + 1:
        owner = child(of, "pobj")
        if owner is None or owner.pos_ != "PROPN":
            return None
        name = noun.doc[name.start : owner.i + 1]
    has_role = any(word.pos_ == "NOUN" for word in noun.lefts)  # "the composer Ann Lee"
    return ["the", name] if child(noun, "det", "poss") and not has_role else [name]


def _surname(noun: Token) -> Words | None:
    """A full name is not said twice, unless two people share the surname. A title stays."""
    name = next((entity for entity in noun.sent.ents if entity[-1] == noun), None)
    if name is None or name.label_ != "PERSON" or len(name) < 2 or child(noun, "conj", "det"):
        return None
    is_plain = all(w.is_title for w in name) and noun.is_alpha and len(noun) >= _SHORTEST_SURNAME
    if not is_plain or sum(word.text == noun.text for word in noun.sent) > 1:
        return None
    opening = noun.doc[max(name.start - 1, 0) : name.start + 1]
    return [*(word for word in opening if word.text.rstrip(".") in _TITLES), noun]


def _is_part_of_name(word: Token, noun: Token) -> bool:
    if noun.pos_ == "PROPN":
        return word.pos_ == "PROPN" or word.text in ("-", "de", "van", "von", "&")
    return word.dep_ == "compound" or word.text == "-"


def possible_antecedents(noun: Token) -> list[Token]:
    """In "the aunt of Ann Lee, who", the parser can only guess which of the two is meant."""
    nouns = [noun]
    while noun.dep_ == "conj" or (noun.dep_ == "pobj" and noun.head.i > 0):
        if noun.dep_ == "pobj" and noun.head.dep_ in ("agent", "dative"):
            break
        noun = noun.head if noun.dep_ == "conj" else noun.head.nbor(-1)
        if noun.pos_ not in ("NOUN", "PROPN", "NUM", "PRON"):
            break
        nouns.append(noun)
    return nouns
