"""Restrictive clauses, split only from a noun that the sentence itself brings in.

"We found a trial that ran for a year" says that there is such a trial. "Trials that run for a year
are costly" does not, and gives no candidate. Nor is a restrictive clause ever dropped.
"""

from collections.abc import Iterator

from spacy.tokens import Token

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.clause import Clause, auxiliaries, child, has_comma, phrase, word_count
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
_KINDS = frozenset("breed form genus group kind species type variety".split())
_RESULTING = frozenset("follow include lead result use".split())  # their subject is unsure
_PLACES = ("GPE", "LOC")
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
            context = _as_setting(clause, noun, first, name)
        if context:
            yield _cut(clause, noun, verb, context)


def _as_subject(clause: Clause, noun: Token, verb: Token, name: Words) -> Words | None:
    """… a trial that ran for a year. → The trial ran for a year."""
    pronoun, tensed, plural = verb.left_edge, [*auxiliaries(verb), verb][0], is_plural(noun)
    if pronoun.head != verb or tensed.tag_ == ("VBZ" if plural else "VBP"):
        return None
    if noun.dep_ == "attr" and plural != has_plural_subject(clause):
        return None
    return None if pronoun.text == "who" and name == ["it"] else [*name, clause.after(pronoun)]


def _as_object(clause: Clause, noun: Token, verb: Token) -> Words | None:
    """… a house she built in May. → She built it in May."""
    if verb.tag_ != "VBD" or clause.tokens[-1].pos_ == "ADP":
        return None
    upto = verb.doc[verb.left_edge.i : verb.i + 1]
    return [upto, "them" if is_plural(noun) else "it", clause.after(verb)]


def _as_setting(clause: Clause, noun: Token, first: Token, name: Words) -> Words | None:
    """… a film in which she plays a spy. → In the film, she plays a spy."""
    if noun.dep_ == "attr" or first.text != "in" or first.nbor().text != "which":
        return None
    rest = clause.after(first.nbor())
    return ["in", *(["them"] if name == ["they"] else name), ",", rest] if Clause.of(rest) else None


def restrictive_participle(clause: Clause) -> Iterator[Cut]:
    """Ely is a small city built on a hill. → Ely is a small city. It was built on a hill."""
    for noun, verb, name in _modified(clause, "acl"):
        only_names = verb.lemma_ in ("call", "name") and not child(verb, "prep")
        if not is_bare_participle(verb) or only_names or verb.lemma_ in _RESULTING:
            continue
        plural = has_plural_subject(clause) if noun.dep_ == "attr" else is_plural(noun)
        if predicate := tensed_predicate(clause, clause.since(verb.left_edge), verb, plural=plural):
            yield _cut(clause, noun, verb, [*name, *predicate])


def _cut(clause: Clause, noun: Token, verb: Token, context: Words) -> Cut:
    anchor = Anchor.SUBJECT if noun.dep_ == "attr" else Anchor.LAST_WORDS
    is_telling = word_count(noun.doc[noun.left_edge.i : noun.i]) > 1
    parts = ([clause.before(verb.left_edge)], context)
    return Cut("elaboration", parts, None, anchor, last_resort=not is_telling)


def _modified(clause: Clause, label: str) -> Iterator[tuple[Token, Token, Words]]:
    """A newly introduced noun, the verb of the clause that ends the sentence, and a new name."""
    if clause.has_frame and not clause.is_past:
        return
    for verb in clause.after(clause.verb):
        if verb.dep_ != label or not _closes_sentence(clause, verb):
            continue
        left = Clause.of(clause.before(verb.left_edge))
        if left is None or not left.is_plain_fact or scope.has_open_clause(left.tokens, left.verb):
            continue
        if min(word_count(phrase(verb)) + 1, word_count(left.tokens)) < _SHORTEST:
            continue
        noun = _head_meant(clause, verb)
        if not _is_introduced(left, noun) or not _is_attached(noun, verb.left_edge):
            continue
        if name := _new_name(left, noun):
            yield noun, verb, name


def _closes_sentence(clause: Clause, verb: Token) -> bool:
    start = verb.left_edge
    if start.i <= verb.head.i or _goes_on(clause, verb) or scope.is_enclosed(clause.tokens, start):
        return False
    if any(w.text in ("which", "that") and w.nbor(-1).text == "," for w in phrase(verb)[1:]):
        return False
    return verb.right_edge.i >= clause.tokens.end - 1 or not has_comma(clause.after(verb))


def _is_attached(noun: Token, start: Token) -> bool:
    """Whether nothing stands between `noun` and its clause that could claim the clause."""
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
    return noun.dep_ == "attr" and others[-1].ent_type_ in _PLACES  # no clause narrows "Kent" down


def _new_name(left: Clause, noun: Token) -> Words | None:
    if noun.dep_ != "attr" or left.subject.text.lower() == "there":
        return refer_to(noun)
    name = refer_to_subject(left, left.tokens[:0])
    return None if name == ["it"] and may_be_person(noun) else name


def _head_meant(clause: Clause, verb: Token) -> Token:
    """In "a breed of dog that" and "a town in Kent named after", it is the breed and the town."""
    noun, kind = verb.head, child(clause.verb, "attr")
    if kind is None or not kind.is_ancestor(noun):
        return noun
    is_place = noun.ent_type_ in _PLACES and verb.dep_ == "acl"
    return kind if is_place or (kind.lemma_ in _KINDS and noun.head.head == kind) else noun


def _goes_on(clause: Clause, verb: Token) -> bool:
    """Whether the main clause is taken up again after that of `verb`."""
    rest = clause.after(verb.right_edge)
    return any(word.head == clause.verb and not word.is_punct for word in rest)


def _is_introduced(left: Clause, noun: Token) -> bool:
    if noun.pos_ != "NOUN" or (noun.lemma_ in _EMPTY_NOUNS and not child(noun, "prep")):
        return False
    if noun.dep_ != "attr":
        return _is_new_object(noun) and _tells_of_real_case(left)
    is_definition = left.subject[0].lower_ in ("a", "an")
    is_bare = noun.tag_ == "NNS" and not child(noun, "det", "poss", "nummod", "conj")
    return (_is_indefinite(noun) or is_bare) and not is_definition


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
