"""Clauses of purpose."""

from collections.abc import Iterator

from spacy.tokens import Token

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.asides import opening_phrase
from ctrlsimp_cli.splitting.clause import Clause, child, has_comma, opens_with, word_count
from ctrlsimp_cli.splitting.cut import Cut, Words, followed_by
from ctrlsimp_cli.splitting.reference import may_be_person

# A bare "to" marks a purpose before these verbs. Elsewhere it often completes another word.
_AIMS = frozenset(
    "accommodate achieve allow assess assist avoid determine enable encourage enhance ensure "
    "evaluate facilitate help identify improve increase keep maintain make minimize prevent "
    "promote protect provide reduce save see support address attract boost celebrate combat "
    "commemorate compare confirm control detect diagnose discourage escape examine explore gain "
    "honor honour investigate measure monitor obtain preserve pursue raise relieve strengthen "
    "study test treat verify".split()
)
_TAKE_INFINITIVE = frozenset(
    "able aim allow ask attempt be cause choose continue decide design enable encourage "
    "expect fail force get have help intend lead need order permit plan push require seek "
    "take tend try urge use want work".split()
)
_JOURNEYS = frozenset("come fly go leave move return sail travel".split())
_REMARKS = frozenset("be begin conclude put say sum tell".split())  # "To put it another way"
_NEEDS = frozenset("essential have must necessary need require shall".split())
_DEGREES = ("best", "enough", "for", "too", "utmost")  # "did her best to help"
_SHORTEST = 5  # words


def closing_purpose(clause: Clause) -> Iterator[Cut]:
    """We test the alarms in order to keep you safe. → We test the alarms. The aim is to keep …"""
    for word in clause.after(clause.verb)[1:-3]:
        if not (context := _aim(clause, word)):
            continue
        left, rest = clause.before(word), clause.since(word)
        may_resume = has_comma(rest) or any(verb.i > word.i for verb in clause.verb.conjuncts)
        is_last = word.head.right_edge.i >= clause.tokens.end - 1 or not may_resume
        if is_last and word_count(rest) >= _SHORTEST and holds_alone(Clause.of(left)):
            yield followed_by([left], context, "purpose", last_resort=word.tag_ == "TO")
        return


def _aim(clause: Clause, word: Token) -> Words | None:
    """The purpose that starts at `word`, as a sentence."""
    rest = clause.since(word)
    if opens_with(rest, "in order to", "so as to"):
        return ["the aim", clause.be(), rest[2:]]
    if opens_with(rest, "so that"):
        outcome = Clause.of(rest[2:])
        return ["that way,", outcome.tokens] if outcome and outcome.modal else None
    if word.tag_ == "TO" and _is_bare_purpose(clause, word):
        return ["the aim", clause.be(), rest]
    return None


def _is_bare_purpose(clause: Clause, to: Token) -> bool:
    if to.head.dep_ != "advcl" or to.head.head != clause.verb:
        return False
    before = clause.tokens.doc[clause.verb.i : to.i]
    if any(w.lemma_ in _TAKE_INFINITIVE or w.lower_ in _DEGREES for w in before):
        return False
    if any(word.pos_ == "VERB" for word in before[1:]) or has_comma(clause.since(to)):
        return False
    # One can urge a person to do something, but not a thing.
    thing = child(clause.verb, "dobj")
    is_done_to_thing = thing is not None and thing.pos_ == "NOUN" and not may_be_person(thing)
    return to.head.lemma_ in _AIMS or (
        clause.is_past and (is_done_to_thing or _is_errand(clause, to))
    )


def _is_errand(clause: Clause, to: Token) -> bool:
    """As in "She moved to Rome to teach", but not "She returned home to find it empty"."""
    is_outcome = to.head.lemma_ in ("be", "become", "discover", "find", "win")
    return clause.verb.lemma_ in _JOURNEYS and to.nbor(-1).pos_ == "PROPN" and not is_outcome


def opening_purpose(clause: Clause) -> Iterator[Cut]:
    """To save heat, we shut the hall. → We shut the hall. The aim was to save heat."""
    if not (found := opening_phrase(clause)):
        return
    link, body, rest = found
    aim = body[2:] if opens_with(body, "in order to") else body
    if word_count(aim) < _SHORTEST or aim[0].tag_ != "TO" or aim[1].lemma_ in _REMARKS:
        return
    if not clause.modal and holds_alone(Clause.of(rest)):
        yield followed_by([link, rest], ["the aim", clause.be(), aim], "purpose")


def holds_alone(main: Clause | None) -> bool:
    """In "You must be 18 in order to vote", the purpose is a condition."""
    if main is None or main.noun is None or scope.is_enclosed(main.tokens, main.tokens[-1]):
        return False
    words = main.tokens
    if _requires_or_permits(main) or words[-1].pos_ in ("CCONJ", "AUX", "ADV"):
        return False
    if scope.is_negated(words) or scope.is_conditional(words) or scope.is_reported(words):
        return False
    return not scope.has_open_clause(words, main.verb)


def _requires_or_permits(main: Clause) -> bool:
    if main.modal is not None and main.modal.lower_ == "may":
        return True
    # The "have" of "have built" states no need.
    return any(w.lemma_ in _NEEDS for w in main.tokens if w.dep_ != "aux" or w.tag_ == "MD")
