"""Reported speech. Each new sentence keeps its speaker, and no speaker is ever dropped."""

import re
from collections.abc import Iterator

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.clause import Clause, auxiliaries, opens_with, word_count
from ctrlsimp_cli.splitting.cut import Anchor, Cut
from ctrlsimp_cli.splitting.reference import refer_to_subject

_SAYING = frozenset(
    "add agree allege announce argue believe claim conclude explain find indicate insist note "
    "predict report say show state suggest think warn write".split()
)
_QUOTED = re.compile(r"[\"“][^\"“”]+,[\"”]")


def reported_clauses(clause: Clause) -> Iterator[Cut]:
    """Critics say that A and that B. → Critics say that A. They also say that B."""
    verb, before = clause.verb, clause.before(clause.verb)
    if verb.lemma_ not in _SAYING or not clause.noun or clause.modal or clause.is_passive:
        return
    if (
        scope.is_negated(before)
        or scope.is_conditional(clause.tokens)
        or clause.has_frame > clause.is_past
    ):
        return
    for joint in clause.after(verb)[3:-3]:
        rest = clause.after(joint)
        if joint.text not in ("and", "but") or scope.is_enclosed(clause.tokens, joint):
            continue
        said = rest[1:] if opens_with(rest, "that") else rest
        first = clause.before(joint)[verb.i + 1 - clause.tokens.start :]
        first = first[1:] if opens_with(first, "that") else first
        one, other = Clause.of(first), Clause.of(said)
        # Without a second "that", what follows may be the writer's own remark.
        if said.start == rest.start or not (one and one.noun and other and other.noun):
            continue
        speaker = refer_to_subject(clause, first)
        if speaker and not scope.has_open_clause(first, one.verb):
            lent = [word.lower_ for word in auxiliaries(verb)]
            link = "but" if joint.text == "but" else ""
            second = [link, *speaker, *lent, "also", verb.lower_, rest]
            yield Cut("attribution", ([clause.before(joint)], second), None, Anchor.SUBJECT)


def quotation(clause: Clause) -> Iterator[Cut]:
    """ "We are shut," the manager said. → "We are shut." That is what the manager said."""
    quoted = _QUOTED.match(clause.tokens.text)
    if not quoted or clause.verb.lemma_ != "say":
        return
    end = clause.tokens.start_char + quoted.end()
    first = next((word for word in clause.tokens if word.idx >= end), None)
    if first is not None and first.i <= clause.verb.i:
        speaker = clause.since(first)
        if first == clause.tensed or word_count(speaker) < 5 or re.search('["“]', speaker.text):
            return
        yield Cut(
            "attribution",
            ([clause.before(first)], ["that is what", speaker]),
            None,
            Anchor.MAIN_CLAUSE,
            last_resort=True,
        )
