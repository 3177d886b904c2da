"""The candidates for a sentence: the orderly selections from its tree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import product

from spacy.language import Language
from spacy.tokens import Span as Tokens

from ctrlsimp_cli.edits import Span
from ctrlsimp_cli.parse import parse_each
from ctrlsimp_cli.runtime.parser import load_parser
from ctrlsimp_cli.splitting.cut import Anchor, Relation
from ctrlsimp_cli.splitting.draft import Draft, draft_from, is_intact
from ctrlsimp_cli.splitting.rules import RULES
from ctrlsimp_cli.splitting.tree import Branch, Node, Wanted, grow_trees
from ctrlsimp_cli.words import length_ratio

__all__ = ["MOST_CANDIDATES", "RULES", "Candidate", "find_candidates", "rule_candidates"]

MOST_CANDIDATES = 32
_LENGTH_RATIOS = (0.5, 1.5)  # the paper's bounds

_default_parser = cache(load_parser)


@dataclass(frozen=True)
class Candidate:
    rules: tuple[str, ...]  # one name for each cut
    draft: Draft
    deletes: bool = False
    relations: tuple[Relation, ...] = ()  # one for each cut that a rule of ours made
    risk: float | None = None  # once the verifier has read it

    @property
    def splits(self) -> bool:
        return len(self.draft.sentences()) > 1

    def fits(self) -> bool:
        ratio = length_ratio(self.draft.source, self.draft.text)
        return _LENGTH_RATIOS[0] <= ratio <= _LENGTH_RATIOS[1]


def rule_candidates(
    sentences: Sequence[Tokens], keeps: Sequence[Sequence[Span]], parser: Language, wanted: Wanted
) -> list[list[Candidate]]:
    """For each sentence: itself, then the rest. None moves, repeats or drops a span to keep."""
    trees = grow_trees(sentences, keeps, partial(parse_each, parser), wanted)
    return [_candidates(tree, keep) for tree, keep in zip(trees, keeps, strict=True)]


def find_candidates(sentence: Tokens, keep: Sequence[Span] = ()) -> list[Candidate]:
    """`rule_candidates` for one sentence, with the default parser and the default splits."""
    return rule_candidates([sentence], [keep], _default_parser(), Wanted())[0]


@dataclass(frozen=True)
class _Selection:
    sentences: tuple[Node, ...]
    branches: tuple[Branch, ...] = ()
    deletes: bool = False
    anchors: frozenset[Anchor] = frozenset(Anchor)  # what a next sentence can still point at


def _candidates(root: Node, keep: Sequence[Span]) -> list[Candidate]:
    candidates = [Candidate((), Draft(root.text))]
    for selection in _selections(root, {})[1:]:
        draft = draft_from(root.text, (node.pieces for node in selection.sentences))
        rules = tuple(branch.rule for branch in selection.branches)
        relations = tuple(branch.cut.relation for branch in selection.branches)
        candidate = Candidate(rules, draft, selection.deletes, relations)
        if candidate.fits() and is_intact(draft, keep):
            candidates.append(candidate)
    return candidates


def _selections(node: Node, known: dict[Node, list[_Selection]]) -> list[_Selection]:
    """The node left whole, then the selections that cut it, those with the fewest cuts first."""
    if node not in known:
        known[node] = [_Selection((node,))] if node.is_whole else []
        found = (s for branch in node.branches for s in _through(node, branch, known))
        distinct: dict[tuple[Node, ...], _Selection] = {}
        for selection in sorted(found, key=lambda selection: len(selection.branches)):
            distinct.setdefault(selection.sentences, selection)
        known[node] = [*known[node], *distinct.values()][:MOST_CANDIDATES]
    return known[node]


def _through(
    node: Node, branch: Branch, known: dict[Node, list[_Selection]]
) -> Iterator[_Selection]:
    cut = branch.cut
    if branch.core:
        anchors = {Anchor.SUBJECT, Anchor.MAIN_CLAUSE} | _same_ending(node, branch.core)
        for core in _selections(branch.core, known):
            yield _Selection(core.sentences, (branch, *core.branches), True, core.anchors & anchors)
    if branch.parts:
        anchors = _same_ending(node, branch.parts[1])
        if cut.context_first:
            anchors |= {Anchor.SUBJECT, Anchor.MAIN_CLAUSE}
        elif cut.points_at is Anchor.SUBJECT:
            anchors.add(Anchor.SUBJECT)
        for first, second in product(*(_selections(part, known) for part in branch.parts)):
            if cut.points_at is None or cut.points_at in first.anchors:
                yield _Selection(
                    first.sentences + second.sentences,
                    (branch, *first.branches, *second.branches),
                    first.deletes or second.deletes,
                    second.anchors & anchors,
                )


def _same_ending(node: Node, part: Node) -> set[Anchor]:
    return {Anchor.LAST_WORDS} if node.text.split()[-2:] == part.text.split()[-2:] else set()
