"""DisSim's discourse tree, and the orderly selections from it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Any, Self

from ctrlsimp_cli.splitting.dissim.detokenising import Source

_MOST_SELECTIONS = 32

# By the first word of DisSim's name. The others are "elaboration", or "list" between equals.
_RELATIONS = {
    "ATTRIBUTION": "attribution",
    "BACKGROUND": "time",
    "CAUSE": "cause",
    "CONDITION": "condition",
    "CONTRAST": "contrast",
    "PURPOSE": "purpose",
    "RESULT": "cause",
    "TEMPORAL": "time",
}
_NEVER_DROPPED = {"attribution", "condition"}
# DisSim labels only some conditions: "provided that" and "subject to" pass as elaborations.
_CONDITION = re.compile(
    r"\b(?:if|unless|until|except|provid(?:ed|ing)(?: ,)? that|(?:as|so) long as|subject to"
    r"|on (?:the )?condition|in the event|to the extent)\b",
    re.IGNORECASE,
)
# These often limit the claim too, though the relation keeps DisSim's name.
_LIMIT = re.compile(r"\b(?:when|whenever|once|only|without|according to)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Selection:
    sentences: tuple[str, ...]
    relations: tuple[str, ...]  # one for each split or drop
    deletes: bool


@dataclass(frozen=True)
class Node:
    text: str | None  # tokenised and unsplit; None where DisSim regrouped the clauses below
    relation: str = ""  # DisSim's name for it
    children: tuple["Node", ...] = ()
    context: int | None = None  # which of two children is the context; None between equals

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        children = tuple(map(cls.from_json, fields.get("children", ())))
        return cls(fields["text"], fields.get("relation", ""), children, fields.get("context"))


def select(tree: Node, sentence: str) -> list[Selection]:
    """The full split, then the selections that change least."""
    source = Source(sentence)
    unsplit = {(sentence,), (source.detokenise(tree.text or ""),)}
    return [
        selection
        for selection in _selections(tree, source, is_root=True)
        if selection.relations and selection.sentences not in unsplit
    ]


def _selections(node: Node, source: Source, *, is_root: bool = False) -> list[Selection]:
    text = source.detokenise(node.text or "")
    whole = [Selection((text,), (), False)] if text and not is_root else []
    below = [_selections(child, source) for child in node.children]
    if not below or not all(below):  # a rule can leave a piece with no words in it
        return whole

    relation = _relation(node)
    splits = below[0]
    for following in below[1:]:
        splits = _shortlist(_join(a, relation, b) for a in splits for b in following)
    drops = []
    if node.context is not None and _is_droppable(node, node.context):
        cores = below[1 - node.context]
        drops = [Selection(core.sentences, (*core.relations, relation), True) for core in cores]
    return _shortlist(whole + splits + drops)


def _join(first: Selection, relation: str, second: Selection) -> Selection:
    return Selection(
        first.sentences + second.sentences,
        (*first.relations, relation, *second.relations),
        first.deletes or second.deletes,
    )


def _shortlist(selections: Iterable[Selection]) -> list[Selection]:
    """Splits, deletions and mixtures take turns, so that no preset is left without a choice."""
    distinct: dict[tuple[str, ...], Selection] = {}
    for selection in sorted(selections, key=lambda s: (len(s.relations), s.deletes)):
        distinct.setdefault(selection.sentences, selection)
    *splits, full = (s for s in distinct.values() if not s.deletes)
    deletions = [s for s in distinct.values() if s.deletes and len(s.sentences) == 1]
    mixtures = [s for s in distinct.values() if s.deletes and len(s.sentences) > 1]
    turns = chain.from_iterable(zip_longest(splits, deletions, mixtures))
    return [full, *filter(None, turns)][:_MOST_SELECTIONS]


def _relation(node: Node) -> str:
    if _loses(_CONDITION, node, node.children):
        return "condition"
    default = "list" if node.context is None else "elaboration"
    return _RELATIONS.get(node.relation.partition("_")[0], default)


def _is_droppable(node: Node, context: int) -> bool:
    core = [node.children[1 - context]]
    return not (
        _relation(node) in _NEVER_DROPPED
        or _holds_scope(node.children[context])
        or any(_loses(cues, node, core) for cues in (_CONDITION, _LIMIT))
    )


def _holds_scope(node: Node) -> bool:
    """Whether there is a condition or an attribution at or below `node`."""
    return _relation(node) in _NEVER_DROPPED or any(map(_holds_scope, node.children))


def _loses(cues: re.Pattern[str], node: Node, parts: Iterable[Node]) -> bool:
    kept = sum(len(cues.findall(_text(part))) for part in parts)
    return len(cues.findall(_text(node))) > kept


def _text(node: Node) -> str:
    return node.text or " ".join(map(_text, node.children))
