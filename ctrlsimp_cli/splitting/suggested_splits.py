"""Split where another system did, in the source's own words, if the rules' scope checks agree.

The rules miss a cut when the parse of a long sentence is bad, so each half is parsed on its own.
"""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from spacy.language import Language
from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.edits import Span, join_pieces
from ctrlsimp_cli.parse import SUBJECTS, parse_each
from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.asides import Aside
from ctrlsimp_cli.splitting.clause import TENSED, Clause, child, opens_with, word_count
from ctrlsimp_cli.splitting.compose import compose
from ctrlsimp_cli.splitting.cut import Words
from ctrlsimp_cli.splitting.describing import is_asserted
from ctrlsimp_cli.splitting.draft import Draft, draft_from, is_intact
from ctrlsimp_cli.splitting.reference import refer_to_subject
from ctrlsimp_cli.splitting.rules import coordination
from ctrlsimp_cli.splitting.rules.verb_phrases import can_be_shared
from ctrlsimp_cli.words import words

_JOINTS = ("and", "but", "so", ";", ":", "which")
_REACH = 3  # tokens from the last word before the other system's stop to the joint


def checked_splits(
    sentence: Tokens, splits: Sequence[Sequence[str]], keep: Sequence[Span], parser: Language
) -> Iterator[Draft]:
    """The source in two sentences, for each safe break in any of `splits`."""
    if sentence[-1].text != "." or sentence.text[0].islower():
        return
    body = sentence.as_doc()[:-1]  # from offset 0, as its first half will be when parsed alone
    for joint in sorted({joint for parts in splits for joint in _joints(body, parts)}):
        draft = _split(sentence.text, body, joint, parser)
        if draft and is_intact(draft, keep):
            yield draft


def parsed_clause(part: Words, sentence: Tokens, parser: Language) -> Clause | None:
    """`part` parsed as a sentence of its own, if it is a whole statement."""
    if not (pieces := compose(part, sentence)):
        return None
    (tokens,) = parse_each(parser, [join_pieces(sentence.text, pieces)])
    clause = Clause.of(tokens[:-1])
    return clause if clause and clause.noun is not None else None


def _joints(body: Tokens, parts: Sequence[str]) -> Iterator[Token]:
    """The link or mark at which each of `parts` but the last ends."""
    source = [token.lower_ for token in body]
    for count in range(1, len(parts)):
        said = words(" ".join(parts[:count]))
        *blocks, _ = SequenceMatcher(None, source, said, autojunk=False).get_matching_blocks()
        if not blocks:
            continue
        end, reworded = blocks[-1].a + blocks[-1].size, len(said) - blocks[-1].b - blocks[-1].size
        near = body[:-2][end : end + reworded + _REACH]
        yield from [token for token in near if token.text in _JOINTS][:1]


def _split(source: str, body: Tokens, joint: Token, parser: Language) -> Draft | None:
    has_mark = joint.nbor(-1).text in (",", ";") or joint.is_punct
    before, after = body[: joint.i], body[joint.i + 1 :]
    left = parsed_clause([before], body, parser)
    if not left or scope.is_enclosed(body, joint) or ";" in left.tokens.text:
        return None
    if coordination.reaches_back(after, joint.text) or after[0].text in _JOINTS:
        return None
    link, _ = coordination.LINKS.get(joint.text, ("", ""))
    subject: Words | None = None
    if joint.text == "which":
        subject = _relative(left, joint, after)
    elif after[0].tag_ in TENSED:
        subject = _shared_subject(left, joint, after[0])
    elif right := parsed_clause([after], body, parser):
        subject = [] if _are_independent(left, right, joint.text, has_mark) else None
    if subject is None or not parsed_clause([*subject, after], body, parser):
        return None
    first, second = compose([before], body), compose([link, *subject, after], body)
    return draft_from(source, [first, second]) if first and second else None


def _are_independent(left: Clause, right: Clause, joint: str, has_mark: bool) -> bool:
    """It rained, but we left. → It rained. But we left."""
    if scope.is_enclosed(right.tokens, right.verb) or opens_with(right.tokens, "that", "provided"):
        return False
    if coordination.is_misparsed(left, right, has_mark):
        return False
    if joint == ":" and coordination.introduces(left, right):
        return False
    if joint == "and" and coordination.may_end_a_list(left, right):
        return False
    if joint == "so" and (not has_mark or right.tensed.lower_ in ("can", "could")):
        return False  # it may give an aim
    if scope.is_reported(right.tokens) and joint != ";":
        return False
    if not coordination.reaches_forward(left, right, joint, has_mark):
        return True
    # In a plain story, the only doubt is where a relative clause ends, and a comma settles that.
    is_story = left.is_past and right.is_past and left.is_plain_fact
    is_story = is_story and not scope.is_hedged(left.tokens)
    has_subclause = any(word.dep_ == "mark" or word.tag_ == "WRB" for word in left.tokens)
    others = {word.dep_ for word in left.after(left.verb) if child(word, *SUBJECTS)}
    is_closed = "ccomp" not in others and (has_mark or not others)
    return is_story and is_closed and not has_subclause


def _relative(left: Clause, which: Token, after: Tokens) -> Words | None:
    """We charge a fee, which covers heating. → We charge a fee. This covers heating."""
    comma, verb = which.nbor(-1), after[0]
    joined = [word for word in after[1:] if word.nbor(-1).text in (",", "and", "but")]
    resumes = any(word.tag_ in (*TENSED, "WDT") for word in joined)  # the aside may end early
    if comma.text != "," or verb.tag_ not in TENSED or resumes:
        return None
    if not is_asserted(left, Aside(left.tokens, comma, after, after[:0])):
        return None
    return ["these" if verb.tag_ == "VBP" or verb.text == "were" else "this"]


def _shared_subject(left: Clause, joint: Token, verb: Token) -> Words | None:
    """The bank opened a branch and hired staff. → The bank opened a branch. It hired staff."""
    predicate = left.after(left.verb)
    needs_no_auxiliary = verb.pos_ == "AUX" or verb.tag_ == left.verb.tag_
    if joint.text not in ("and", "but") or not needs_no_auxiliary or not can_be_shared(left):
        return None
    if word_count(predicate) < 2 or any(word.tag_ in TENSED for word in predicate):
        return None  # the two verbs may share an object, or have different subjects
    if not left.is_plain_fact or scope.is_hedged(left.tokens):
        return None
    return refer_to_subject(left, predicate) if left.is_past or not left.has_frame else None
