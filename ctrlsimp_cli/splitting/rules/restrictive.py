"""Restrictive clauses, split only from a noun that the sentence itself brings in.

"We found a trial that ran for a year" says that there is such a trial. "Trials that run for a year
are costly" does not, and gives no candidate. Nor is a restrictive clause ever dropped.
"""

import re
from collections.abc import Iterator

from spacy.tokens import Token

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.clause import (
    Clause,
    child,
    first_of_group,
    has_comma,
    opens_with,
    phrase,
    word_count,
)
from ctrlsimp_cli.splitting.cut import Anchor, Cut, Words
from ctrlsimp_cli.splitting.reference import (
    has_plural_subject,
    is_plural,
    may_be_person,
    possible_antecedents,
    refer_to,
    refer_to_subject,
)
from ctrlsimp_cli.splitting.rules.participial import is_bare_participle, tensed_predicate

# What is only wanted may not exist, and what is defined is not thereby described.
_NOT_INTRODUCING = frozenset(
    "ask call choose constitute define describe look mean need prefer refer require seek "
    "want".split()
)
# "X is a thing" says nothing until its clause has been read.
_EMPTY_NOUNS = frozenset(
    "amount area factor fact form individual kind number one part people person place point "
    "situation sort state term thing time type way word".split()
)
_KINDS = frozenset(
    "branch brand breed class family form genre genus group kind series species style subgenre "
    "suite type variety".split()
)
_SITES = frozenset(
    "area building city country district island park region room site town venue village".split()
)
_SETTINGS = frozenset(
    "condition disease disorder experiment film game method procedure process sport study system "
    "technique trial".split()
)
_BEARINGS = re.compile(r"(?:north|south)?-?(?:east|west)?|centre|center|coast|state|region")
_NUMBERS = frozenset("one two three four five six seven eight nine ten several".split())
_RESULTING = frozenset("follow include lead result use".split())  # their subject is unsure
_PLACES = ("GPE", "LOC")
_AMOUNTS = ("DATE", "MONEY", "PERCENT", "QUANTITY", "TIME")
_SHORTEST = 4  # words, on either side


def restrictive_relative(clause: Clause) -> Iterator[Cut]:
    """Gout is a common disease that hurts the toes. → Gout is a common disease. It hurts …"""
    for noun, verb, name in _modified(clause, "relcl"):
        first = verb.left_edge
        if first.text in ("that", "which", "who") and first.dep_ in ("nsubj", "nsubjpass"):
            context = _as_subject(clause, noun, verb, name)
        elif first.tag_ == "PRP" and not child(verb, "dobj", "xcomp", "ccomp", "conj", "attr"):
            context = _as_object(clause, noun, verb)
        else:
            context = _as_setting(clause, noun, first)
        if context:
            yield _cut(clause, noun, verb, context)


def _as_subject(clause: Clause, noun: Token, verb: Token, name: Words) -> Words | None:
    """… a trial that ran for a year. → The trial ran for a year."""
    pronoun, tensed, plural = verb.left_edge, first_of_group(verb), is_plural(noun)
    if pronoun.head != verb or tensed.tag_ == ("VBZ" if plural else "VBP"):
        return None
    if noun.dep_ == "attr" and plural != has_plural_subject(clause):
        return None
    again = _this(noun) if pronoun.text == "who" and name == ["it"] else name
    return [*again, clause.after(pronoun)] if again else None


def _as_object(clause: Clause, noun: Token, verb: Token) -> Words | None:
    """… a house she built in May. → She built it in May."""
    if verb.tag_ != "VBD" or clause.tokens[-1].pos_ == "ADP":
        return None
    upto = verb.doc[verb.left_edge.i : verb.i + 1]
    return [upto, "them" if is_plural(noun) else "it", clause.after(verb)]


def _as_setting(clause: Clause, noun: Token, first: Token) -> Words | None:
    """… a film in which she plays a spy. → In the film, she plays a spy."""
    is_where = first.text == "where"
    if not (is_where or opens_with(clause.since(first), "in which", "during which")):
        return None
    rest = clause.after(first if is_where else first.nbor())
    name = _this(noun) if noun.dep_ == "attr" else refer_to(noun)
    if not name or not Clause.of(rest) or noun.lemma_ in _EMPTY_NOUNS - _SITES:
        return None
    if not is_where:
        return [first, *name, ",", rest]
    if noun.lemma_ in _SITES:
        return ["there,", rest]
    return ["in", *name, ",", rest] if noun.lemma_ in _SETTINGS else None


def _this(noun: Token) -> Words | None:
    """As in "this disorder" and "this type of memory": "this type" alone says too little."""
    kind = child(noun, "prep") if noun.lemma_ in _KINDS else None
    if kind is not None and kind.text == "of" and noun.tag_ == "NN":
        what = child(kind, "pobj")
        is_simple = what is not None and what.tag_ == "NN" and not child(what, "det", "conj")
        return ["this", noun.doc[noun.i : what.i + 1]] if what and is_simple else None
    name = refer_to(noun)
    return ["this", *name[1:]] if name and name[0] == "the" else name


def restrictive_participle(clause: Clause) -> Iterator[Cut]:
    """Ely is a small city built on a hill. → Ely is a small city. It was built on a hill."""
    for noun, verb, name in _modified(clause, "acl"):
        only_names = verb.lemma_ in ("call", "name") and not child(verb, "prep")
        is_unsure = verb.lemma_ in _RESULTING and not (verb.tag_ == "VBN" and noun.dep_ == "attr")
        if not is_bare_participle(verb) or only_names or is_unsure:
            continue
        plural = has_plural_subject(clause) if noun.dep_ == "attr" else is_plural(noun)
        if predicate := tensed_predicate(clause, clause.since(verb.left_edge), verb, plural=plural):
            yield _cut(clause, noun, verb, [*name, *predicate])


def _cut(clause: Clause, noun: Token, verb: Token, context: Words) -> Cut:
    anchor = Anchor.SUBJECT if noun.dep_ == "attr" else Anchor.LAST_WORDS
    is_telling = word_count(noun.doc[noun.left_edge.i : noun.i]) > 1
    # "Found two trials" may be read as the full count, and half a definition as the whole.
    is_stiff = not is_telling or _is_counted(noun) or _is_definition(clause, noun)
    parts = ([clause.before(verb.left_edge)], context)
    return Cut("elaboration", parts, None, anchor, last_resort=is_stiff)


def _modified(clause: Clause, label: str) -> Iterator[tuple[Token, Token, Words]]:
    """A newly introduced noun, the verb of the clause that ends the sentence, and a new name."""
    if clause.has_frame and not clause.is_past:
        return
    for verb in clause.after(clause.verb):
        if verb.dep_ != label:
            continue
        noun = _head_meant(clause, verb)
        if not _closes_sentence(clause, noun, verb):
            continue
        left = Clause.of(clause.before(verb.left_edge))
        if left is None or not left.is_plain_fact or scope.has_open_clause(left.tokens, left.verb):
            continue
        if min(word_count(phrase(verb)) + 1, word_count(left.tokens)) < _SHORTEST:
            continue
        if not _is_introduced(left, noun) or not _is_attached(noun, verb):
            continue
        if name := _new_name(left, noun):
            yield noun, verb, name


def _closes_sentence(clause: Clause, noun: Token, verb: Token) -> bool:
    start = verb.left_edge
    if start.i <= verb.head.i or scope.is_enclosed(clause.tokens, start):
        return False
    if any(w.text in ("which", "that") and w.nbor(-1).text == "," for w in phrase(verb)[1:]):
        return False
    if noun == child(clause.verb, "attr") and _stays_on_subject(clause, noun, verb):
        return True
    if _goes_on(clause, verb):
        return False
    return verb.right_edge.i >= clause.tokens.end - 1 or not has_comma(clause.after(verb))


def _stays_on_subject(clause: Clause, noun: Token, verb: Token) -> bool:
    """In "X is a Y that …", what follows is said of X, whichever verb it hangs on."""
    rest = clause.after(verb.right_edge)
    if verb.tag_ == "VBG" and verb.left_edge == verb and verb.nbor().pos_ in ("NOUN", "ADJ"):
        return False  # "an award winning band"
    has_second_noun = any(_is_indefinite(other) and other.i > verb.i for other in noun.conjuncts)
    has_clause = any(word.dep_ in ("nsubj", "nsubjpass") or word.text == ";" for word in rest)
    return not (child(clause.verb, "expl") or has_second_noun or has_clause)


def _is_attached(noun: Token, verb: Token) -> bool:
    """Whether nothing stands between `noun` and its clause that could claim the clause."""
    start = verb.left_edge
    between = noun.doc[noun.i + 1 : start.i]
    if any(word.text == "," for word in between):
        return False
    if noun.dep_ != "attr" and any(word.dep_ == "conj" for word in between):
        return False
    others = [word for word in between if word.dep_ == "pobj"]
    if not others or noun.lemma_ in _KINDS:
        return True
    if start.text == "who":
        return not any(map(may_be_person, others))
    if _only_agrees_with(noun, verb, others):
        return True
    if noun.dep_ != "attr":
        return False
    # No clause narrows a name down.
    return others[-1].ent_type_ in _PLACES or all(map(_is_name, others))


def _is_name(noun: Token) -> bool:
    if noun.pos_ == "NOUN":  # "the south of France"
        return bool(_BEARINGS.fullmatch(noun.lower_)) and child(noun, "prep") is not None
    return noun.pos_ == "PROPN" and (noun.ent_type_ in _PLACES or not child(noun, "det"))


def _only_agrees_with(noun: Token, verb: Token, others: list[Token]) -> bool:
    """In "a disease of the lungs that causes", the verb's number rules out the lungs."""
    tensed = first_of_group(verb)
    is_subject = verb.left_edge.dep_ in ("nsubj", "nsubjpass") and verb.left_edge.tag_ == "WDT"
    is_singular = tensed.tag_ == "VBZ" or tensed.text == "was"
    return is_subject and is_singular and not is_plural(noun) and all(map(is_plural, others))


def _new_name(left: Clause, noun: Token) -> Words | None:
    if noun.dep_ != "attr" or left.subject.text.lower() == "there":
        return refer_to(noun)
    name = refer_to_subject(left, left.tokens[:0])
    is_unclear = name == ["it"] and may_be_person(noun) and left.subject.text.lower() != "it"
    # The tagger takes "Polydor Records" for a person, and "Records" for a surname.
    is_misnamed = name == [left.noun] and len(left.subject) > 1 and not may_be_person(noun)
    return _this(noun) if not name or is_unclear or is_misnamed else name


def _head_meant(clause: Clause, verb: Token) -> Token:
    """In "a breed of dog that" and "a town in Kent named after", it is the breed and the town."""
    noun, kind = verb.head, child(clause.verb, "attr")
    if kind is None or not kind.is_ancestor(noun):
        return noun
    is_place = noun.ent_type_ in _PLACES and verb.dep_ == "acl"
    is_bearing = noun.pos_ == "NOUN" and _is_name(noun) and verb.dep_ == "acl"
    is_of_kind = kind.lemma_ in _KINDS and noun.head.head == kind and noun.head.text == "of"
    others = [word for word in noun.doc[kind.i : verb.left_edge.i] if word.dep_ == "pobj"]
    agrees = bool(others) and _is_indefinite(kind) and _only_agrees_with(kind, verb, others)
    return kind if is_place or is_bearing or is_of_kind or agrees else noun


def _goes_on(clause: Clause, verb: Token) -> bool:
    """Whether the main clause is taken up again after that of `verb`."""
    rest = clause.after(verb.right_edge)
    return any(word.head == clause.verb and not word.is_punct for word in rest)


def _is_introduced(left: Clause, noun: Token) -> bool:
    is_filled = child(noun, "prep") or (noun.dep_ == "attr" and child(noun, "amod", "compound"))
    if noun.pos_ != "NOUN" or (noun.lemma_ in _EMPTY_NOUNS and not is_filled):
        return False
    if noun.dep_ != "attr":
        is_new = _is_new_object(noun) or (left.is_past and _is_counted(noun))
        return is_new and _tells_of_real_case(left)
    if _is_empty_definition(left, noun):
        return False
    is_bare = noun.tag_ == "NNS" and not child(noun, "det", "poss", "nummod", "conj")
    return _is_indefinite(noun) or is_bare


def _is_definition(clause: Clause, noun: Token) -> bool:
    return noun.dep_ == "attr" and opens_with(clause.subject, "a", "an")


def _is_empty_definition(left: Clause, noun: Token) -> bool:
    """As in "a serious breach is a breach", which says nothing without its clause."""
    is_repeated = any(word.lemma_ == noun.lemma_ for word in left.subject)
    is_plain = not child(noun, "amod", "compound")
    if _is_definition(left, noun):
        return is_repeated or is_plain
    return is_repeated and is_plain and not child(noun, "prep")


def _is_counted(noun: Token) -> bool:
    first = noun.left_edge
    has_number = first.lower_ in _NUMBERS or (first.is_digit and noun.tag_ == "NNS")
    is_object = noun.dep_ == "dobj" and noun.head.dep_ == "ROOT" and not child(noun, "conj")
    return has_number and is_object and noun.ent_type_ not in _AMOUNTS


def _is_new_object(noun: Token) -> bool:
    if noun.dep_ not in ("dobj", "pobj") or noun.head.lower_ == "with" or child(noun, "conj"):
        return False
    # In "sat in a chair in a room that", the clause may belong to either.
    return _is_indefinite(noun) and not any(map(_is_indefinite, possible_antecedents(noun)[1:]))


def _tells_of_real_case(left: Clause) -> bool:
    if any(word.lemma_ in _NOT_INTRODUCING or word.tag_ == "TO" for word in left.tokens):
        return False
    is_many = left.noun is not None and left.noun.tag_ == "NNS"
    is_generic = is_many or left.subject[0].lower_ in ("a", "an")
    return left.is_past or not is_generic


def _is_indefinite(noun: Token) -> bool:
    return noun.left_edge.lower_ in ("a", "an")
