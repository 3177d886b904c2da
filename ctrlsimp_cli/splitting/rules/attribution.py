"""Reported speech. Each new sentence keeps its speaker, and no speaker is ever dropped."""

import re
from collections.abc import Iterator

from spacy.tokens import Span as Tokens

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.clause import Clause, auxiliaries, opens_with, word_count
from ctrlsimp_cli.splitting.cut import Anchor, Cut, Words
from ctrlsimp_cli.splitting.reference import refer_to_subject

_SAYING = frozenset(
    "add agree allege announce argue believe claim conclude explain find indicate insist note "
    "predict report say show state suggest think warn write".split()
)
_QUOTED = re.compile(r"[\"“][^\"“”]+,[\"”]")
_SHORTEST_TAG = 5  # words, in the speaker and the verb together


def reported_clauses(clause: Clause) -> Iterator[Cut]:
    """Critics say that A and that B. → Critics say that A. They also say that B."""
    if not _is_plain_report(clause):
        return
    verb = clause.verb
    for joint in clause.after(verb)[3:-3]:
        if joint.text not in ("and", "but") or scope.is_enclosed(clause.tokens, joint):
            continue
        rest = clause.after(joint)
        # Without a second "that", what follows may be the writer's own remark.
        if not opens_with(rest, "that") or not _statement(rest):
            continue
        first = _statement(rest.doc[verb.i + 1 : joint.i])
        if not first or scope.has_open_clause(first.tokens, first.verb):
            continue
        if speaker := refer_to_subject(clause, first.tokens):
            lent = [word.lower_ for word in auxiliaries(verb)]
            link = "but" if joint.text == "but" else ""
            second = [link, *speaker, *lent[:1], "also", *lent[1:], verb.lower_, rest]
            yield Cut("attribution", ([clause.before(joint)], second), None, Anchor.SUBJECT)


def _is_plain_report(clause: Clause) -> bool:
    if clause.verb.lemma_ not in _SAYING or not clause.noun or clause.modal or clause.is_passive:
        return False
    if scope.is_negated(clause.before(clause.verb)) or scope.is_conditional(clause.tokens):
        return False
    return clause.is_past or not clause.has_frame


def _statement(words: Tokens) -> Clause | None:
    said = Clause.of(words[1:] if opens_with(words, "that") else words)
    return said if said and said.noun else None


def quotation(clause: Clause) -> Iterator[Cut]:
    """“We are shut,” the manager said. → “We are shut.” That is what the manager said."""
    quoted = _QUOTED.match(clause.tokens.text)
    if not quoted or clause.verb.lemma_ != "say":
        return
    end = clause.tokens.start_char + quoted.end()
    first = next((word for word in clause.tokens if word.idx >= end), None)
    if first is None or first.i > clause.verb.i or first == clause.tensed:
        return
    tag = clause.since(first)
    if word_count(tag) >= _SHORTEST_TAG and not re.search('["“]', tag.text):
        parts: tuple[Words, Words] = [clause.before(first)], ["that is what", tag]
        yield Cut("attribution", parts, None, Anchor.MAIN_CLAUSE, last_resort=True)
