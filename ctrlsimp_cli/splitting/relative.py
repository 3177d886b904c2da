"""Split off a non-restrictive relative clause: one that a comma sets apart."""

from collections.abc import Iterator

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.edits import Edit, Group, Piece, Span
from ctrlsimp_cli.parse import SUBJECTS, span_of
from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.draft import SENTENCE_BREAK

_DEFINITE = frozenset("the this these our your my his her its their".split())
_LONGEST_REPEATED_SUBJECT = 5  # tokens


def subject_relative(sentence: Tokens) -> Iterator[Group]:
    """The fee, which rose in May, is due. → The fee rose in May. The fee is due."""
    root = scope.main_verb(sentence)
    if root is None or scope.is_reported(sentence) or scope.is_conditional(sentence):
        return
    for pronoun, verb in _relative_clauses(sentence):
        subject = sentence.doc[sentence.start : pronoun.i - 1]
        if verb.head.dep_ not in SUBJECTS or verb.head.head != root or verb.head != subject[-1]:
            continue
        first_verb = next((c for c in root.lefts if c.dep_.startswith("aux")), root)
        comma = first_verb.nbor(-1)
        if comma.text != "," or verb.right_edge.i not in (comma.i, comma.i - 1):
            continue
        if _can_be_repeated(subject) and not scope.is_enclosed(sentence, comma):
            repeated = span_of(sentence, subject[0], subject[-1])
            yield (
                Edit(Span(repeated.end, span_of(sentence, pronoun).end)),
                Edit(_with_space_before(sentence, comma, comma), (SENTENCE_BREAK, repeated)),
            )


def final_relative(sentence: Tokens) -> Iterator[Group]:
    """We charge a fee, which covers heating. → We charge a fee. This covers heating."""
    for pronoun, verb in _relative_clauses(sentence):
        comma = pronoun.nbor(-1)
        left = sentence.doc[sentence.start : comma.i]
        root = scope.main_verb(left)
        clause = sentence.doc[pronoun.i : sentence.end]
        # After another comma, the main clause may be going on.
        if root is None or verb.right_edge.i < sentence.end - 2 or _has_break(clause):
            continue
        if (
            scope.is_negated(left)
            or scope.is_conditional(left)
            or scope.is_reported(left)
            or scope.has_open_clause(left, root)
            or _may_be_a_term_of_permission(left, root)
            or any(token.lower_ in scope.QUANTIFIERS for token in left if token.i > root.i)
        ):
            continue
        if subject := _new_subject(sentence, pronoun, verb):
            yield (Edit(_with_space_before(sentence, comma, pronoun), (SENTENCE_BREAK, subject)),)


def _relative_clauses(sentence: Tokens) -> Iterator[tuple[Token, Token]]:
    """Each ", which" or ", who" that is the subject of its clause, with that clause's verb."""
    for pronoun in sentence[2:-2]:
        verb = pronoun.head
        if (
            pronoun.text in ("which", "who")
            and pronoun.nbor(-1).text == ","
            and pronoun.dep_ in SUBJECTS
            and verb.dep_ in ("relcl", "advcl")
            and sum(child.dep_ in SUBJECTS for child in verb.children) == 1
            and not scope.is_enclosed(sentence, pronoun)
        ):
            yield pronoun, verb


def _may_be_a_term_of_permission(left: Tokens, root: Token) -> bool:
    """In "You may keep a dog, which is on a lead", the lead is a condition, not a fact."""
    has_modal = any(child.lower_ in ("may", "must", "shall", "should") for child in root.lefts)
    return has_modal and any(token.lower_ in ("a", "an") for token in left if token.i > root.i)


def _can_be_repeated(subject: Tokens) -> bool:
    """Said twice, "the fee" is still one fee; "a fee" would be two."""
    is_name = all(token.tag_ == "NNP" for token in subject)
    is_simple = all(token.pos_ not in ("ADP", "CCONJ") and token.text != "," for token in subject)
    is_definite = is_name or (subject[0].lower_ in _DEFINITE and is_simple)
    return is_definite and len(subject) <= _LONGEST_REPEATED_SUBJECT


def _new_subject(sentence: Tokens, pronoun: Token, verb: Token) -> Piece | None:
    """What takes the pronoun's place, if anything points as clearly as the pronoun did."""
    noun = pronoun.nbor(-2)
    tensed = next((child for child in verb.lefts if child.dep_.startswith("aux")), verb)
    is_plural = tensed.tag_ == "VBP" or tensed.lower_ == "were"
    is_singular = tensed.tag_ == "VBZ" or tensed.lower_ == "was"
    if pronoun.text == "who":
        return None if is_plural or noun != verb.head else _name_ending_in(sentence, noun)
    if is_plural:
        return "These"
    # "This", like "which", may stand for a noun or for the whole clause.
    near = [token for token in (noun, verb.head) if token.tag_ in ("NNS", "NNPS")]
    return "This" if is_singular or not (near or noun.dep_ == "conj") else None


def _name_ending_in(sentence: Tokens, noun: Token) -> Span | None:
    # In "the aunt of Ann Lee, who ...", the parser can only guess which of the two is meant.
    if noun.dep_ == "conj" or (noun.dep_ == "pobj" and noun.head.nbor(-1).pos_ != "VERB"):
        return None
    for name in sentence.ents:
        if name.label_ == "PERSON" and name[-1] == noun and name.text[0].isupper():
            return span_of(sentence, name[0], name[-1])
    return None


def _has_break(clause: Tokens) -> bool:
    return any(token.text in (",", ";") for token in clause)


def _with_space_before(sentence: Tokens, first: Token, last: Token) -> Span:
    return Span(span_of(sentence, first.nbor(-1)).end, span_of(sentence, last).end)
