"""Restrictive clauses, split only from a noun that the sentence itself brings in.

"We found a trial that ran for a year" says that there is such a trial. "Trials that run for a year
are costly" does not, and gives no candidate. Nor is a restrictive clause ever dropped.
"""

from collections.abc import Iterator

from spacy.tokens import Span as Tokens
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
from ctrlsimp_cli.splitting.rules.participial import tensed_predicate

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
_SHORTEST = 4  # words, on either side


def restrictive_relative(clause: Clause) -> Iterator[Cut]:
    """Gout is a common disease that hurts the toes. → Gout is a common disease. It hurts …"""
    for noun, verb, name in _modified(clause, "relcl"):
        first, left = verb.left_edge, [clause.before(verb.left_edge)]
        if first.text in ("that", "which", "who") and first.dep_ in ("nsubj", "nsubjpass"):
            tensed = [*auxiliaries(verb), verb][0]
            agrees = tensed.tag_ != ("VBZ" if is_plural(noun) else "VBP")
            agrees &= noun.dep_ != "attr" or is_plural(noun) == has_plural_subject(clause)
            if not agrees or first.head != verb or (first.text == "who" and name == ["it"]):
                continue
            context = [*name, clause.after(first)]
        elif first.tag_ == "PRP" and not child(verb, "dobj", "xcomp", "ccomp", "conj", "attr"):
            if verb.tag_ != "VBD" or clause.tokens[-1].pos_ == "ADP":
                continue  # with no pronoun: "a house she built in May"
            this = ["them" if is_plural(noun) else "it"]
            context = [clause.tokens.doc[first.i : verb.i + 1], *this, clause.after(verb)]
        elif (
            noun.dep_ != "attr"
            and first.text == "in"
            and first.nbor().text == "which"
            and Clause.of(clause.after(first.nbor()))
        ):
            context = [
                "in",
                *(["them"] if name == ["they"] else name),
                ",",
                clause.after(first.nbor()),
            ]
        else:
            continue
        yield _cut(clause, noun, left, context)


def restrictive_participle(clause: Clause) -> Iterator[Cut]:
    """Ely is a small city built on a hill. → Ely is a small city. It was built on a hill."""
    for noun, verb, name in _modified(clause, "acl"):
        if (
            verb.tag_ not in ("VBN", "VBG")
            or auxiliaries(verb)
            or (verb.lemma_ in ("call", "name") and not child(verb, "prep"))
        ):
            continue
        body = clause.since(verb.left_edge)
        plural = has_plural_subject(clause) if noun.dep_ == "attr" else is_plural(noun)
        predicate = tensed_predicate(clause, body, verb, plural=plural)
        if predicate and not child(verb, "mark", "nsubj") and verb.lemma_ not in _RESULTING:
            yield _cut(clause, noun, [clause.before(verb.left_edge)], [*name, *predicate])


def _cut(clause: Clause, noun: Token, left: Words, context: Words) -> Cut:
    anchor = Anchor.SUBJECT if noun.dep_ == "attr" else Anchor.LAST_WORDS
    is_telling = word_count(noun.doc[noun.left_edge.i : noun.i]) > 1
    return Cut("elaboration", (left, context), None, anchor, last_resort=not is_telling)


def _modified(clause: Clause, label: str) -> Iterator[tuple[Token, Token, Words]]:
    """A newly introduced noun, the verb of the clause that ends the sentence, and a new name."""
    for verb in clause.after(clause.verb):
        start, noun = verb.left_edge, verb.head
        is_last = verb.right_edge.i >= clause.tokens.end - 1 or not has_comma(clause.after(verb))
        if verb.dep_ != label or start.i <= noun.i or not is_last or _goes_on(clause, verb):
            continue
        left = Clause.of(clause.before(start))
        if left is None or not left.is_plain_fact or scope.has_open_clause(left.tokens, left.verb):
            continue
        noun = _head_meant(clause, verb)
        between = noun.doc[noun.i + 1 : start.i]
        is_near = noun.lemma_ in _KINDS or not _has_rival(noun, between, start)
        if (
            not _is_introduced(left, noun)
            or any(word.text == "," or (word.dep_ == "pobj" and not is_near) for word in between)
            or min(word_count(phrase(verb)) + 1, word_count(left.tokens)) < _SHORTEST
            or any(word.dep_ == "conj" for word in between) > (noun.dep_ == "attr")
            or any(
                word.text in ("which", "that") and word.nbor(-1).text == ","
                for word in phrase(verb)[1:]
            )
            or scope.is_enclosed(clause.tokens, start)
            or (clause.has_frame and not clause.is_past)
        ):
            continue
        is_same = noun.dep_ == "attr" and left.subject.text.lower() != "there"
        name = refer_to_subject(left, between[:0]) if is_same else refer_to(noun)
        if name and not (is_same and may_be_person(noun) and name == ["it"]):
            yield noun, verb, name


def _head_meant(clause: Clause, verb: Token) -> Token:
    """In "a breed of dog that" and "a town in Kent named after", it is the breed and the town."""
    noun, kind = verb.head, child(clause.verb, "attr")
    if kind is None or not kind.is_ancestor(noun):
        return noun
    is_place = noun.ent_type_ in ("GPE", "LOC") and verb.dep_ == "acl"
    return kind if is_place or (kind.lemma_ in _KINDS and noun.head.head == kind) else noun


def _goes_on(clause: Clause, verb: Token) -> bool:
    """Whether the main clause is taken up again after that of `verb`."""
    rest = clause.after(verb.right_edge)
    return any(word.head == clause.verb and not word.is_punct for word in rest)


def _has_rival(noun: Token, between: Tokens, start: Token) -> bool:
    """Whether the clause may belong to a nearer noun. A place is not narrowed down by one."""
    others = [word for word in between if word.dep_ == "pobj"]
    if start.text == "who":
        return any(map(may_be_person, others))
    return noun.dep_ != "attr" or not others or others[-1].ent_type_ not in ("GPE", "LOC")


def _is_introduced(left: Clause, noun: Token) -> bool:
    article = noun.left_edge.lower_
    if noun.pos_ != "NOUN" or (noun.lemma_ in _EMPTY_NOUNS and not child(noun, "prep")):
        return False
    if noun.dep_ == "attr":
        is_definition = left.subject[0].lower_ in ("a", "an")
        is_bare = noun.tag_ == "NNS" and not child(noun, "det", "poss", "nummod", "conj")
        return (article in ("a", "an") or is_bare) and not is_definition
    is_wanted = any(word.lemma_ in _NOT_INTRODUCING or word.tag_ == "TO" for word in left.tokens)
    # In "sat in a chair in a room that", the clause may belong to either.
    has_rival = any(
        other.left_edge.lower_ in ("a", "an") for other in possible_antecedents(noun)[1:]
    )
    is_generic = left.subject[0].lower_ in ("a", "an") or (
        left.noun is not None and left.noun.tag_ == "NNS"
    )
    is_object = (
        noun.dep_ in ("dobj", "pobj")
        and noun.head.lower_ != "with"
        and not child(noun, "conj")
        and article in ("a", "an")
    )
    return is_object and not (is_wanted or has_rival or (is_generic and not left.is_past))
