"""Where a sentence can be cut: between a whole statement and what hangs on its end.

These checks are looser than the rules', so only a split that the verifier reads may rest on them.
"""

from spacy.language import Language
from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.parse import parse_each, span_of
from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.clause import Clause, in_brackets, opens_with
from ctrlsimp_cli.splitting.draft import SENTENCE_BREAK, Draft

_STOPS = (";", ":")
_CONTRASTS = ("but", "although", "though", "whereas")
# What these open stays true on its own, whichever clause it hangs on.
_LOOSE = ("although", "though", "whereas", "because", "including", "such as", "in order to")
_BOUNDS = ("if", "when", "whenever", "where", "whether", "unless", "until", "before", "after")


def is_sound(sentence: Tokens, draft: Draft, parser: Language) -> bool:
    """Whether `draft` is two whole sentences, cut at a joint that can bear it."""
    breaks = [edit.span.start for edit in draft.edits if SENTENCE_BREAK in edit.pieces]
    if len(breaks) != 1:
        return False
    cut = sum(span_of(sentence, token).start < breaks[0] for token in sentence)
    return is_joint(sentence[:cut], sentence[cut:]) and are_whole(draft, parser)


def are_whole(draft: Draft, parser: Language) -> bool:
    parts = [span.of(draft.text) for span in draft.sentences()]
    return len(parts) == 2 and all(Clause.of(part[:-1]) for part in parse_each(parser, parts))


def is_joint(left: Tokens, right: Tokens) -> bool:
    if len(right) < 2 or in_brackets(left, right[1]):
        return False
    has_mark = right[0].is_punct
    rest = right[has_mark:]
    if opens_with(right, ", but") and (clause := Clause.of(left)):  # wherever the parser hangs it
        is_open = scope.has_open_clause(left, clause.verb) or scope.is_conditional(left)
        if not (is_open or scope.is_enclosed(left, right[0])):
            return True
    if backward := [t.dep_ for t in left if t.head.i >= right.start and not t.is_punct]:
        # Of two clauses that a stop joins, the parser hangs the first on the second.
        return backward == ["ccomp"] and right[0].text in _STOPS
    hanging = [t for t in right if t.head.i < right.start and t.dep_ not in ("punct", "cc")]
    if not hanging or opens_with(rest, "or", "nor"):
        return False
    head = hanging[0]
    if head.dep_ == "conj":
        is_bound = scope.is_conditional(left) or scope.is_hedged(left) or scope.is_reported(left)
        return _is_on_the_spine(head) and (not is_bound or opens_with(rest, *_CONTRASTS))
    if head.dep_ == "relcl":
        return has_mark
    if opens_with(rest, "because") and not has_mark and scope.is_negated(left):
        return False  # it may be the reason that is denied
    if opens_with(rest, *_LOOSE):
        return True
    return head.dep_ == "advcl" and _is_on_the_spine(head) and not opens_with(rest, *_BOUNDS)


def _is_on_the_spine(token: Token) -> bool:
    """Whether it hangs on the main verb, and not within a clause that the main verb governs."""
    return all(above.dep_ in ("conj", "ROOT") for above in token.ancestors)
