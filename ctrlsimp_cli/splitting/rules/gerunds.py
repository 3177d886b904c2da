"""A preposition and an -ing form, whose doer is the sentence's subject."""

from collections.abc import Iterator

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.asides import opening_phrase
from ctrlsimp_cli.splitting.clause import Clause, has_comma, opens_with, word_count
from ctrlsimp_cli.splitting.cut import Anchor, Cut, Relation, Words, followed_by
from ctrlsimp_cli.splitting.reference import has_plural_subject, refer_to_subject
from ctrlsimp_cli.splitting.rules.participial import tensed_predicate

_CLOSING_LINKS: dict[str, tuple[str, Relation]] = {
    "before": ("later,", "time"),
    "after": ("before that,", "time"),
    "while": ("at the same time,", "time"),
}
_OPENING_LINKS: dict[str, tuple[str, Relation]] = {
    "after": ("after that,", "time"),
    "before": ("before that,", "time"),
    "upon": ("at that point,", "time"),
    "while": ("at the same time,", "time"),
    "in addition to": ("in addition,", "list"),
    "as well as": ("in addition,", "list"),
    "besides": ("in addition,", "list"),
    "despite": ("even so,", "contrast"),
    "by": ("in this way,", "cause"),
}
_ONLY_IN_THE_PAST = ("after", "before", "by", "upon", "while")  # elsewhere they set terms
_STAGES_OF_LIFE = frozenset(
    "attend coach compete grow live play practice practise serve spend stay study teach tour "
    "train work".split()
)
_UNITS = ("minute", "hour", "day", "week", "month", "year")
_SHORTEST = 4  # words
_LONGEST_SUBJECT = 8  # words


def sequence(clause: Clause) -> Iterator[Cut]:
    """She taught in Leeds before moving to York. → She taught in Leeds. Later, she moved …"""
    if not _has_doer(clause) or clause.verb.lemma_ == "die":
        return
    for word, left, body in _closing_gerunds(clause):
        if word.text not in _CLOSING_LINKS or not _took_place(clause, word):
            continue
        link, relation = _CLOSING_LINKS[word.text]
        subject = refer_to_subject(clause, left.doc[clause.verb.i + 1 : left.end])
        if subject and (predicate := _tensed(clause, body)):
            context = [link, *subject, *predicate]
            yield followed_by([left], context, relation, Anchor.SUBJECT)


def _took_place(clause: Clause, link: Token) -> bool:
    """Whether the sentence says that what follows `link` is really done."""
    if not clause.is_past:  # "Staff wash before eating" only sets terms
        return link.text == "while" and link.nbor(-1).text == "," and not clause.has_frame
    # "Left before paying" does not say that anyone paid; "taught before moving" does say so.
    return link.lower_ != "before" or clause.verb.lemma_ in _STAGES_OF_LIFE


def means(clause: Clause) -> Iterator[Cut]:
    """We saved heat by fitting new doors. → We saved heat. We did this by fitting new doors."""
    if not _has_doer(clause) or clause.is_passive or clause.verb.lemma_ in ("be", "begin", "start"):
        return
    for word, left, body in _closing_gerunds(clause):
        predicate = left.doc[clause.verb.i + 1 : left.end]
        if word.text != "by" or word_count(predicate) < 2 or scope.is_hedged(left):
            continue
        if clause.tensed == clause.verb and (subject := refer_to_subject(clause, predicate)):
            yield followed_by([left], [*subject, _do(clause), "this", word, body], last_resort=True)


def _do(clause: Clause) -> str:
    if clause.is_past:
        return "did"
    return "do" if has_plural_subject(clause) else "does"


def opening_gerund(clause: Clause) -> Iterator[Cut]:
    """After leaving school, she sold cars. → She left school. After that, she sold cars."""
    found = opening_phrase(clause)
    if not found or not _has_doer(clause):
        return
    earlier_link, phrase, main = found
    if len(earlier_link) or word_count(clause.subject) > _LONGEST_SUBJECT:
        return
    opener = next((words for words in _OPENING_LINKS if opens_with(phrase, words)), None)
    if opener is None or (opener in _ONLY_IN_THE_PAST and not clause.is_past):
        return
    if opener == "before" and not _took_place(clause, phrase[0]):
        return
    body = phrase[len(opener.split()) :]
    is_specific = clause.subject[0].lower_ not in ("a", "an", "it", "there")
    predicate = _tensed(clause, body) if word_count(body) >= _SHORTEST else None
    again = refer_to_subject(clause, body)
    # In "After mixing the paste, the wall was filled", someone else did the mixing.
    is_doer = not clause.is_passive or clause.subject.text.lower() in ("he", "she", "i", "we")
    if is_specific and predicate and again and is_doer and not has_comma(clause.subject):
        link, relation = _OPENING_LINKS[opener]
        second = [link, *again, main.doc[clause.subject.end : main.end]]
        first = [clause.subject, *predicate]
        yield Cut(relation, (first, second), None, Anchor.SUBJECT, context_first=True)


def _has_doer(clause: Clause) -> bool:
    """Whether the subject simply does what the clause says."""
    is_stated = not (scope.is_reported(clause.tokens) or scope.is_conditional(clause.tokens))
    is_affirmed = not scope.is_negated(clause.tokens) and not clause.modal
    return clause.noun is not None and is_stated and is_affirmed and not clause.verb.conjuncts


def _closing_gerunds(clause: Clause) -> Iterator[tuple[Token, Tokens, Tokens]]:
    """Each word that hangs an -ing phrase on the main verb, and what stands on either side."""
    for word in clause.after(clause.verb)[1:-_SHORTEST]:
        left, body = clause.before(word), clause.after(word)
        head = word.head if word.dep_ == "mark" else word
        if body[0].tag_ != "VBG" or head.head != clause.verb or has_comma(body):
            continue
        has_other_verb = any(t.pos_ == "VERB" for t in left.doc[clause.verb.i + 1 : left.end])
        is_last = head.right_edge.i >= clause.tokens.end - 1
        if is_last and not has_other_verb and not _binds_next_word(left[-1]):
            yield word, left, body


def _binds_next_word(word: Token) -> bool:
    """As in "shortly before", "and by" and "two years after", but not "for two years after"."""
    return word.pos_ in ("ADV", "CCONJ") or (word.lemma_ in _UNITS and word.head.text != "for")


def _tensed(clause: Clause, body: Tokens) -> Words | None:
    if body[0].tag_ != "VBG" or body[0].lemma_ == "have":
        return None
    return tensed_predicate(clause, body, body[0], plural=has_plural_subject(clause))
