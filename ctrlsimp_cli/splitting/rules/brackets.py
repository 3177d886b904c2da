"""Parentheses and dashes. Other families take those that hold a relative clause or examples."""

import re
from collections.abc import Iterator

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.asides import Aside, asides, is_dash
from ctrlsimp_cli.splitting.clause import Clause, child, has_comma, opens_with, word_count
from ctrlsimp_cli.splitting.cut import Anchor, Cut, Words, followed_by
from ctrlsimp_cli.splitting.reference import may_be_person, refer_to_subject
from ctrlsimp_cli.splitting.rules.coordination import dash_between_clauses

# An abbreviation or a defined term, which later sentences may need; or the "(b)" of a list.
_NEEDED_LATER = re.compile(r"[\"“]|^\w{1,4}$|^[^\s]*[A-Z]\w*[A-Z]\S*$|^\w{1,4}\)|here(?:in)?after")
_CITATION = re.compile(r"^[A-Z].*, (?:1\d|20)\d\d\w?$")
_DAY = r"(?:\d\d? [A-Z][a-z]+,? |[A-Z][a-z]+ \d\d?, ?)"
_BIRTH = re.compile(rf"born (?:(?:on|in) )?(?P<day>{_DAY})?\d{{4}}(?:,? in [A-Z][\w ,]+)?")
_LIFE = re.compile(rf"({_DAY}\d{{4}}) ?[-–—] ?({_DAY}\d{{4}})")
_LINKS = ("or", "and", "but", "as", "for")
_LIMITS = ("other than", "excluding", "up to", "at least", "within")
_SHORTEST_REFERRAL = 4  # words: "see the map below"


def parenthesis(clause: Clause) -> Iterator[Cut]:
    """The hall is shut (the roof leaks). → The hall is shut. The roof leaks."""
    if scope.is_reported(clause.tokens):
        return
    found = [aside for aside in asides(clause) if aside.mark.text == "("]
    for aside in found:
        if _is_referral(aside):
            yield followed_by(aside.rest, [aside.body], points_at=None)
        elif life := _life_dates(clause, aside):
            yield followed_by(aside.rest, life, points_at=Anchor.SUBJECT)
        elif _is_sentence(aside) and len(found) == 1:
            yield from _own_sentence(clause, aside)
    # All at once, so that no list is left with a note on only some of its items.
    if notes := [aside for aside in found if _is_mere_note(clause, aside)]:
        starts = [clause.tokens.start, *(aside.after.start for aside in notes)]
        ends = [*(aside.mark.i for aside in notes), clause.tokens.end]
        yield followed_by([clause.tokens.doc[a:b] for a, b in zip(starts, ends, strict=True)], None)


def _life_dates(clause: Clause, aside: Aside) -> Words | None:
    """Ann Lee (born 3 May 1950) is a poet → Lee was born on 3 May 1950."""
    if aside.noun != clause.noun or aside.noun.pos_ != "PROPN":
        return None
    named = Clause(clause.tokens, clause.verb, clause.noun, aside.mark.i)
    body, kind = aside.body, child(clause.verb, "attr")
    if not (subject := refer_to_subject(named, aside.after)) or subject in (["it"], ["they"]):
        return None
    if birth := _BIRTH.fullmatch(body.text):
        link = "" if body[1].text in ("on", "in") else "on" if birth["day"] else "in"
        return [*subject, "was born", link, body[1:]]
    # Bare years may be those of a reign, and a war has days too.
    is_person = kind is not None and (may_be_person(kind) or aside.noun.ent_type_ == "PERSON")
    if is_person and (life := _LIFE.fullmatch(body.text)):
        return [*subject, "was born on", life[1], "and died on", life[2]]
    return None


def _is_referral(aside: Aside) -> bool:
    is_long = word_count(aside.body) >= _SHORTEST_REFERRAL
    return opens_with(aside.body, "see") and is_long and not len(aside.after)


def _is_mere_note(clause: Clause, aside: Aside) -> bool:
    body = aside.body
    if _NEEDED_LATER.search(body.text) or not scope.can_be_dropped(body):
        return False
    if opens_with(body, *_LINKS, *_LIMITS) or body[0].pos_ == "ADP":
        return False
    if _CITATION.search(body.text):
        return True
    # In advice or a rule, "(aged 12)" and "(500 mg)" are limits; so is "(rash)" after a "no".
    is_gloss = all(word.pos_ in ("NOUN", "PROPN", "ADJ", "DET", "PUNCT") for word in body)
    return (clause.is_past or is_gloss) and not scope.is_negated(aside.before)


def dash(clause: Clause) -> Iterator[Cut]:
    """The hall is shut — the roof leaks. → The hall is shut. The roof leaks."""
    yield from dash_between_clauses(clause)
    for aside in asides(clause):
        if not (is_dash(aside.mark) and len(aside.after)) or scope.is_reported(clause.tokens):
            continue
        if _is_sentence(aside):
            yield from _own_sentence(clause, aside)
        elif _is_mere_note(clause, aside):
            yield followed_by(aside.rest, None)


def _is_sentence(aside: Aside) -> bool:
    body = aside.body[1:] if opens_with(aside.body, "but") else aside.body
    if not len(body) or not body[0].is_alpha:
        return False
    if body[0].pos_ in ("SCONJ", "CCONJ") or body[0].tag_ in ("WDT", "WP", "WRB", "FW", "IN"):
        return False
    inner = Clause.of(body)
    if inner is None or inner.noun is None or opens_with(body, "that is", "i.e.", "e.g."):
        return False
    # The tagger reads "a condition called goiter" as a clause in the past tense.
    is_sure = inner.tensed.tag_ != "VBD" or inner.tensed.pos_ == "AUX"
    return is_sure and not has_comma(inner.subject)


def _own_sentence(clause: Clause, aside: Aside) -> Iterator[Cut]:
    # From the middle of a sentence, "it" and "this" would come to point at something else.
    points_back = any(
        word.pos_ == "PRON" or word.lower_ in ("this", "these") for word in aside.body[:3]
    )
    if not scope.is_conditional(aside.before) and not (points_back and len(aside.after)):
        yield followed_by(aside.rest, [aside.body], points_at=Anchor.LAST_WORDS)
