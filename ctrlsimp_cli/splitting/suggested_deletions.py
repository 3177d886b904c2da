"""Drop the adjuncts that another system left out, where the rest stays true without them."""

from collections.abc import Iterator, Sequence

from spacy.language import Language
from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.edits import Span
from ctrlsimp_cli.parse import span_of
from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.clause import Clause, child, opens_with, phrase
from ctrlsimp_cli.splitting.compose import compose
from ctrlsimp_cli.splitting.draft import Draft, draft_from, is_intact
from ctrlsimp_cli.splitting.outside import content
from ctrlsimp_cli.splitting.rules.phrases import is_event, tells_time
from ctrlsimp_cli.splitting.rules.purpose import holds_alone
from ctrlsimp_cli.splitting.suggested_splits import parsed_clause

_SHARE_GONE = 0.5  # of a phrase's content words, for the phrase to count as left out


def checked_deletion(
    sentence: Tokens, output: str, keep: Sequence[Span], parser: Language
) -> Draft | None:
    clause = Clause.of(sentence[:-1]) if sentence[-1].text == "." else None
    if clause is None or sentence.text[0].islower():
        return None
    gone: set[Token] = set()
    for adjunct in _adjuncts(clause):
        is_kept = any(map(span_of(sentence, adjunct[0], adjunct[-1]).overlaps, keep))
        if _is_left_out(adjunct, sentence, output) and not is_kept:
            gone.update(adjunct)
    rest = [token for token in clause.tokens if token not in gone]
    if not gone or not parsed_clause(rest, sentence, parser):
        return None
    draft = draft_from(sentence.text, [compose(rest, sentence) or ()])
    return draft if is_intact(draft, keep) else None


def _is_left_out(adjunct: Tokens, sentence: Tokens, output: str) -> bool:
    others = " ".join(token.text for token in sentence if token not in adjunct)
    own = content(adjunct.text) - content(others)
    return bool(own) and len(own - content(output)) >= _SHARE_GONE * len(own)


def _adjuncts(clause: Clause) -> Iterator[Tokens]:
    """The main verb's optional phrases. An opening one comes with its comma."""
    for head in clause.verb.children:
        words = phrase(head)
        if head.dep_ not in ("prep", "advcl") or len(words) < 2:
            continue
        if not scope.can_be_dropped(words) or scope.is_hedged(words):
            continue
        if words.end < clause.subject.start and words[-1].nbor().text == ",":
            is_optional = _is_background(clause, words) or _is_setting(clause, words)
            if is_optional and not _may_be_pointed_at(clause, words):
                yield words.doc[words.start : words.end + 1]
        elif _is_spare(clause, words) and (_is_setting(clause, words) or _is_means(clause, words)):
            yield words


def _is_background(clause: Clause, opening: Tokens) -> bool:
    """A reason or a comparison, but not a role: "As a member, you park free"."""
    is_role = opening[0].lower_ == "as" and opening[0].dep_ == "prep"
    return clause.is_plain_fact and not (scope.sets_bounds(opening) or is_role)


def _is_setting(clause: Clause, words: Tokens) -> bool:
    """What happened in May happened; but what is free in May is not simply free."""
    noun = child(words[0], "pobj")
    is_place = noun is not None and noun.ent_type_ in ("GPE", "LOC", "FAC")
    is_time = opens_with(words, "in", "on", "during", "after", "before") and tells_time(words)
    return is_event(clause) and (is_time or (is_place and opens_with(words, "in", "at", "near")))


def _is_means(clause: Clause, words: Tokens) -> bool:
    is_means = opens_with(words, "using") or (opens_with(words, "by") and words[1].tag_ == "VBG")
    return is_means and clause.is_plain_fact and holds_alone(Clause.of(clause.before(words[0])))


def _may_be_pointed_at(clause: Clause, opening: Tokens) -> bool:
    rest = clause.after(opening[-1])
    has_pronoun = any(w.tag_ in ("PRP", "PRP$") or w.lower_ in ("this", "these") for w in rest)
    return has_pronoun and any(word.ent_type_ != "DATE" for word in opening[1:])


def _is_spare(clause: Clause, words: Tokens) -> bool:
    """Whether the verb has its object before `words`, and no comma or modifier depends on them."""
    has_object = any(w.dep_ in ("dobj", "agent") and w.i < words.start for w in clause.verb.rights)
    if not has_object or scope.is_enclosed(clause.tokens, words[0]):
        return False
    is_closed = words.end >= clause.tokens.end or words[-1].nbor().pos_ == "CCONJ"
    return is_closed and words[0].nbor(-1).pos_ in ("NOUN", "PROPN", "PRON", "PUNCT")
