"""Within a document, give one term in one sense one replacement.

The verifier stands in for the sense: where it refused the document's usual replacement, the term
means something else.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from ctrlsimp_cli.edits import Edit, Span, apply_edits, collide
from ctrlsimp_cli.guards.grammar import new_fault
from ctrlsimp_cli.guards.shape import misshapes
from ctrlsimp_cli.pipeline.results import INCONSISTENT, RIVAL, Change, SentenceResult

_ARTICLE = re.compile(r"^an? ")


@dataclass(frozen=True)
class _Use:
    """An applied replacement, and the other wordings that were weighed for the same words."""

    block: int
    sentence: int
    applied: str
    wordings: dict[str, int]  # each with its place among the sentence's changes
    risks: dict[str, float]  # of those that may be applied


def harmonise(blocks: list[list[SentenceResult]]) -> list[list[SentenceResult]]:
    uses: defaultdict[str, list[_Use]] = defaultdict(list)
    for block, sentences in enumerate(blocks):
        for index, sentence in enumerate(sentences):
            for term, use in _uses(block, index, sentence):
                uses[term].append(use)

    blocks = [list(sentences) for sentences in blocks]
    for left in uses.values():
        while len({use.applied for use in left}) > 1:
            usual = _usual(left)
            other_sense = [use for use in left if usual in use.wordings.keys() - use.risks.keys()]
            for use in left:
                if usual in use.risks or usual not in use.wordings:
                    sentences = blocks[use.block]
                    sentences[use.sentence] = _reworded(sentences[use.sentence], use, usual)
            left = other_sense
    return blocks


def _uses(block: int, index: int, sentence: SentenceResult) -> list[tuple[str, _Use]]:
    places: defaultdict[tuple[str, int], dict[str, int]] = defaultdict(dict)
    for place, change in enumerate(sentence.changes):
        if change.operation == "paraphrase" and change.risk is not None and len(change.edits) == 1:
            (edit,) = change.edits
            old, new = _plain(edit.span.of(sentence.source)), _plain(edit.new_text(sentence.source))
            wordings = places[old, _last_word_end(edit.span, sentence.source)]
            if old and (change.applied or new not in wordings):
                wordings[new] = place
    found = []
    for (term, _), wordings in places.items():
        changes = {new: sentence.changes[place] for new, place in wordings.items()}
        risks = {new: change.risk or 0.0 for new, change in changes.items() if _may_apply(change)}
        applied = (new for new, change in changes.items() if change.applied)
        found += [(term, _Use(block, index, new, wordings, risks)) for new in applied]
    return found


def _plain(text: str) -> str:
    return _ARTICLE.sub("", " ".join(text.lower().split()))


def _last_word_end(span: Span, source: str) -> int:
    return span.start + len(span.of(source).rstrip())


def _may_apply(change: Change) -> bool:
    return change.refused_because in (None, RIVAL)


def _usual(uses: list[_Use]) -> str:
    """The wording that fits the most uses, and of those the one applied most, then the safest."""
    scores: defaultdict[str, list[float]] = defaultdict(lambda: [0, 0, 0])
    for use in uses:
        for wording, risk in use.risks.items():
            score = scores[wording]
            score[:] = score[0] + 1, score[1] + (wording == use.applied), score[2] - risk
    return max(scores, key=lambda wording: scores[wording])


def _reworded(sentence: SentenceResult, use: _Use, wording: str) -> SentenceResult:
    """Where `wording` was never verified, the source's words stand."""
    if wording == use.applied:
        return sentence
    changes = list(sentence.changes)
    old = use.wordings[use.applied]
    changes[old] = replace(changes[old], refused_because=INCONSISTENT)
    if (new := use.wordings.get(wording)) is not None:
        others = [edit for change in changes if change.applied for edit in change.edits]
        if _suits(sentence.source, others, changes[new].edits[0]):
            changes[new] = replace(changes[new], refused_because=None)
    return replace(sentence, changes=tuple(changes))


def _suits(source: str, others: list[Edit], edit: Edit) -> bool:
    if any(collide(edit, other) for other in others):
        return False
    before, after = apply_edits(source, others), apply_edits(source, [*others, edit])
    return not (new_fault(before, after) or misshapes(source, others, [edit], any_length=True))
