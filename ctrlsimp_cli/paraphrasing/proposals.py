"""Cut a rewrite into the smallest groups of edits that can be applied on their own."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.edits import Edit, Group, apply_edits
from ctrlsimp_cli.paraphrasing.alignment import Alignment, Hunk
from ctrlsimp_cli.paraphrasing.lexicon import Lexicon
from ctrlsimp_cli.paraphrasing.suggestions import Suggestions
from ctrlsimp_cli.parse import SUBJECTS, span_of, tokens_in

_LONGEST_PHRASE = 5  # tokens
_CONTEXT = range(3)  # unchanged words on either side: "in [accordance → line] with"
_CLAUSES = ("xcomp", "ccomp", "advcl", "acl")


@dataclass(frozen=True)
class Proposal:
    edits: Group
    known: bool  # the lexicon has every one of the edits
    by_model: bool = True  # if not, only the list of suggestions made it


def propose(sentence: Tokens, rewrite: str, lexicon: Lexicon) -> list[Proposal]:
    alignment = Alignment(sentence.text, rewrite)
    hunks = [part for hunk in alignment.hunks() for part in _cut(hunk, alignment, lexicon)]
    edits = alignment.edits(hunks)
    return [
        Proposal(
            tuple(edits[index] for index in members),
            all(_is_known(hunks[index], alignment, lexicon) for index in members),
        )
        for members in _working_together(sentence, edits)
    ]


def propose_widely(
    sentence: Tokens, rewrites: Sequence[str], suggestions: Suggestions
) -> list[Proposal]:
    """Rivals for a verifier: each rewrite's groups, their edits alone, and the listed edits."""
    source, lexicon = sentence.text, suggestions.lexicon
    found: dict[str, Proposal] = {}
    for rewrite in rewrites:
        alignment = Alignment(source, rewrite)
        groups = propose(sentence, rewrite, lexicon)
        for proposal in (*groups, *single_edits(alignment, lexicon)):
            found.setdefault(apply_edits(source, proposal.edits), proposal)
    for edit in suggestions.edits(source):
        output = apply_edits(source, [edit])
        found[output] = Proposal(
            (edit,), known=True, by_model=output in found and found[output].by_model
        )
    found.pop(source, None)
    return list(found.values())


def single_edits(alignment: Alignment, lexicon: Lexicon) -> list[Proposal]:
    """Each stretch that differs, both whole and in the parts that the lexicon shows."""
    whole = alignment.hunks()
    parts = [part for hunk in whole for part in _cut(hunk, alignment, lexicon)]
    return [
        Proposal((edit,), _is_known(hunk, alignment, lexicon))
        for hunks in ([whole] if parts == whole else [parts, whole])
        for hunk, edit in zip(hunks, alignment.edits(hunks), strict=True)
    ]


def _is_known(hunk: Hunk, alignment: Alignment, lexicon: Lexicon) -> bool:
    old, new = alignment.phrases(hunk)
    for left, right in product(_CONTEXT, _CONTEXT):
        before = alignment.old[max(hunk.old.start - left, 0) : hunk.old.start]
        after = alignment.old[hunk.old.stop : hunk.old.stop + right]
        if (before + old + after, before + new + after) in lexicon:
            return True
    return False


def _cut(hunk: Hunk, alignment: Alignment, lexicon: Lexicon) -> list[Hunk]:
    """ "shall furnish → must give" is two edits. Peel known ones off either end of a hunk.

    Each half keeps words on both sides: "provide → give you" is not "give" and a stray "you".
    """
    if _is_known(hunk, alignment, lexicon):
        return [hunk]
    old, new = hunk.old, hunk.new
    old_sizes = range(min(len(old) - 1, _LONGEST_PHRASE), 0, -1)
    new_sizes = range(min(len(new) - 1, _LONGEST_PHRASE), 0, -1)
    for end, i, j in product((1, -1), old_sizes, new_sizes):
        head, tail = Hunk(old[: end * i], new[: end * j]), Hunk(old[end * i :], new[end * j :])
        peeled = head if end == 1 else tail
        can_cut = alignment.can_cut(tail.old.start, tail.new.start)
        if can_cut and _is_known(peeled, alignment, lexicon):
            return _cut(head, alignment, lexicon) + _cut(tail, alignment, lexicon)
    return [hunk]


def _working_together(sentence: Tokens, edits: list[Edit]) -> list[list[int]]:
    """Indices of edits, joined where one changes a word and another a word that it governs.

    "notify us of" becomes "tell us about": "tell" is no good without "about".
    """
    touched = [set(tokens_in(sentence, edit.span)) for edit in edits]
    governed = [{word for token in tokens for word in _governed_by(token)} for tokens in touched]

    def needs(first: int, second: int) -> bool:
        if governed[first] & touched[second]:
            return True
        # An insertion touches no token. It belongs to the word whose object it adjoins.
        if touched[second]:
            return False
        point = edits[second].span.start
        objects = (c for t in touched[first] for c in t.rights if c.dep_ in ("dobj", "dative"))
        spans = (span_of(sentence, word.left_edge, word.right_edge) for word in objects)
        return any(span.start - 1 <= point <= span.end + 1 for span in spans)

    labels = list(range(len(edits)))
    for a, b in combinations(range(len(edits)), 2):
        if needs(a, b) or needs(b, a):
            labels = [labels[a] if label == labels[b] else label for label in labels]
    return [
        [index for index, label in enumerate(labels) if label == wanted]
        for wanted in dict.fromkeys(labels)
    ]


def _governed_by(token: Token) -> list[Token]:
    """The words whose choice or form depends on `token`."""
    words = []
    for child in token.children:
        if child.dep_ in ("prt", "agent", "auxpass", "det") or (
            child.dep_ in ("prep", "dative") and child.i > token.i
        ):
            words.append(child)
        elif child.dep_ in _CLAUSES:
            words += [word for word in child.lefts if word.tag_ == "TO"]
    if token.dep_ in SUBJECTS:
        verbs = [token.head, *token.head.lefts]
        words += [verb for verb in verbs if verb.lemma_ in ("be", "have", "do")]
    return words
