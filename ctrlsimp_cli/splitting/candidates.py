"""The ways in which the rules can split a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from spacy.tokens import Span as Tokens

from ctrlsimp_cli.edits import Group, Span
from ctrlsimp_cli.splitting.coordination import conjunction, semicolon
from ctrlsimp_cli.splitting.draft import Draft
from ctrlsimp_cli.splitting.relative import final_relative, subject_relative
from ctrlsimp_cli.words import length_ratio

RULES = {rule.__name__: rule for rule in (conjunction, semicolon, subject_relative, final_relative)}

_MOST_CUTS = 4  # so at most 16 candidates
_LENGTH_RATIOS = (0.5, 1.5)  # the paper's bounds


@dataclass(frozen=True)
class Candidate:
    rules: tuple[str, ...]  # one name for each cut
    draft: Draft
    deletes: bool = False

    def fits(self) -> bool:
        ratio = length_ratio(self.draft.source, self.draft.text)
        return _LENGTH_RATIOS[0] <= ratio <= _LENGTH_RATIOS[1]


def find_candidates(sentence: Tokens, keep: Sequence[Span] = ()) -> list[Candidate]:
    """The unsplit sentence, then each combination of cuts. No cut touches a span in `keep`."""
    source = sentence.text
    cuts: list[tuple[str, Group]] = []
    if source.endswith(".") and not source[0].islower():  # not a question or a fragment
        taken = list(keep)
        for name, rule in RULES.items():
            for group in rule(sentence):
                is_free = not any(span.overlaps(other) for span in _spans(group) for other in taken)
                # After "9 a.m." a second full stop is wrong, and none would hide the break.
                if is_free and not any(source[: e.span.start].endswith(".") for e in group):
                    cuts.append((name, group))
                    taken += [edit.span for edit in group]

    candidates = []
    for count in range(_MOST_CUTS + 1):
        for chosen in combinations(cuts[:_MOST_CUTS], count):
            draft = Draft(source, (edit for _, group in chosen for edit in group))
            ratio = length_ratio(source, draft.text)
            if not chosen or _LENGTH_RATIOS[0] <= ratio <= _LENGTH_RATIOS[1]:
                candidates.append(Candidate(tuple(name for name, _ in chosen), draft))
    return candidates


def _spans(group: Group) -> list[Span]:
    """What a cut replaces, and what it repeats: a footnote mark must not appear twice."""
    repeated = [piece for edit in group for piece in edit.pieces if isinstance(piece, Span)]
    return [edit.span for edit in group] + repeated
