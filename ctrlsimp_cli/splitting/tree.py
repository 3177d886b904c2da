"""Apply the rules again and again, into a tree of core and context sentences.

Each new sentence is parsed afresh. That is how the rules reach it, and it is also a check: a cut
is thrown away unless all that it yields parses as a whole sentence.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice

from spacy.tokens import Span as Tokens

from ctrlsimp_cli.edits import Piece, Span, join_pieces
from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.clause import Clause, word_count
from ctrlsimp_cli.splitting.compose import compose
from ctrlsimp_cli.splitting.cut import Cut, Words
from ctrlsimp_cli.splitting.rules import RULES

Parse = Callable[[Iterable[str]], Iterable[Tokens]]

_BRANCHES = (4, 2, 2, 1)  # the most cuts tried on one sentence, at each depth
_BRANCHES_WITH_DELETION = (5, 3, 3, 2)
_FEWEST_WORDS = 3
SHORT_SENTENCE = 7  # words; a sentence this short is not cut


@dataclass(frozen=True)
class Wanted:
    split: bool = True
    delete: bool = False
    last_resorts: bool = False


@dataclass(eq=False)
class Node:
    """One sentence, and the ways to part it."""

    pieces: tuple[Piece, ...]  # offsets refer to the source
    text: str
    is_whole: bool = True
    branches: list["Branch"] = field(default_factory=list)


@dataclass(frozen=True)
class Branch:
    rule: str
    cut: Cut
    parts: tuple[Node, ...]  # two, or none if the context can only be dropped
    core: Node | None  # None if the context cannot be dropped


def grow_trees(
    sentences: Sequence[Tokens], keeps: Sequence[Sequence[Span]], parse: Parse, wanted: Wanted
) -> list[Node]:
    """A tree for each sentence. All grow together, so that the parser gets whole batches."""
    trees = [
        _Tree(sentence.text, keep, wanted) for sentence, keep in zip(sentences, keeps, strict=True)
    ]
    level = [(tree, tree.root, tokens) for tree, tokens in zip(trees, sentences, strict=True)]
    for most in _BRANCHES_WITH_DELETION if wanted.delete else _BRANCHES:
        new = [
            (tree, part) for tree, node, tokens in level for part in tree.grow(node, tokens, most)
        ]
        level = []
        for (tree, node), tokens in zip(new, parse(node.text for _, node in new), strict=True):
            node.is_whole = _clause_of(tokens) is not None
            level.append((tree, node, tokens))
    return [tree.root for tree in trees]


def _clause_of(sentence: Tokens) -> Clause | None:
    """Not of a question, a list item or a fragment."""
    text = sentence.text
    if not text.rstrip("\"'”’").endswith(".") or text[0].islower():
        return None
    body = sentence[:-1] if sentence[-1].text == "." else sentence
    return Clause.of(body) if word_count(body) >= _FEWEST_WORDS else None


class _Tree:
    def __init__(self, source: str, keep: Sequence[Span], wanted: Wanted) -> None:
        self._source, self._keep, self._wanted = source, keep, wanted
        self.root = Node((Span(0, len(source)),), source)
        self._nodes = {source: self.root}
        self._new: list[Node] = []

    def grow(self, node: Node, tokens: Tokens, most: int) -> list[Node]:
        """Give `node` its branches, and return the sentences that are new to the tree."""
        self._new = []
        if word_count(tokens) > SHORT_SENTENCE and (clause := _clause_of(tokens)):
            cuts = [(name, cut) for name, rule in RULES.items() for cut in rule(clause)]
            cuts.sort(key=lambda found: found[1].last_resort)
            branches = (self._branch(node, tokens, name, cut) for name, cut in cuts)
            node.branches = list(islice(filter(None, branches), most))
        return self._new

    def _branch(self, node: Node, tokens: Tokens, rule: str, cut: Cut) -> Branch | None:
        def worded(words: Words) -> tuple[Piece, ...] | None:
            pieces = compose(words, tokens)
            pieces = pieces and tuple(p for piece in pieces for p in _in_source(piece, node))
            return pieces if pieces and self._is_intact(pieces) else None

        parts: tuple[Node, ...] = ()
        is_wanted = self._wanted.split and (self._wanted.last_resorts or not cut.last_resort)
        if cut.parts and is_wanted:
            first, second = map(worded, cut.parts)
            if first and second:
                parts = (self._node(first), self._node(second))
        core = None
        if cut.core and self._wanted.delete and _loses_nothing_vital(tokens, cut.core):
            core = self._node(pieces) if (pieces := worded(cut.core)) else None
        return Branch(rule, cut, parts, core) if parts or core else None

    def _node(self, pieces: tuple[Piece, ...]) -> Node:
        text = join_pieces(self._source, pieces)
        if text not in self._nodes:
            self._nodes[text] = Node(pieces, text)
            self._new.append(self._nodes[text])
        return self._nodes[text]

    def _is_intact(self, pieces: Sequence[Piece]) -> bool:
        """Whether each span to keep is in the sentence whole, or not at all."""
        spans = [piece for piece in pieces if isinstance(piece, Span)]
        return all(
            span.start <= kept.start and kept.end <= span.end
            for kept in self._keep
            for span in spans
            if span.overlaps(kept)
        )


def _in_source(piece: Piece, node: Node) -> Iterator[Piece]:
    """A piece of `node`'s text as pieces of the source."""
    if isinstance(piece, str):
        yield piece
        return
    position = 0
    for own in node.pieces:
        length = len(own) if isinstance(own, str) else own.length
        part = Span(max(piece.start - position, 0), min(piece.end - position, length))
        if part.length > 0:
            yield part.of(own) if isinstance(own, str) else part.shifted(own.start)
        position += length


def _loses_nothing_vital(sentence: Tokens, core: Words) -> bool:
    items = (item if isinstance(item, Tokens) else [item] for item in core)
    kept = {word.i for item in items for word in item if not isinstance(word, str)}
    runs = (list(run) for is_kept, run in groupby(sentence, lambda t: t.i in kept) if not is_kept)
    return all(scope.can_be_dropped(sentence.doc[run[0].i : run[-1].i + 1]) for run in runs)
