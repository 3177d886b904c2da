"""What a writer did with the words of a proposed edit: the same, something other, or nothing."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ctrlsimp_cli.edits import Edit, Group, apply_edits, collide
from ctrlsimp_cli.paraphrasing.alignment import Alignment, phrase_of
from ctrlsimp_cli.paraphrasing.lexicon import Lexicon
from ctrlsimp_cli.paraphrasing.proposals import single_edits
from ctrlsimp_cli.training.verifier.cases import Case

_NEAR = 8  # characters between two edits that may only work together


def model_edits(source: str, rewrites: Iterable[str], lexicon: Lexicon) -> Iterator[Group]:
    """Needs no parser: neighbours stand in for the groups that the pipeline forms."""
    for rewrite in rewrites:
        alignment = Alignment(source, rewrite)
        yield from (proposal.edits for proposal in single_edits(alignment, lexicon))
        pairs = pairwise(alignment.edits(alignment.hunks()))
        yield from ((a, b) for a, b in pairs if b.span.start - a.span.end <= _NEAR)


def edit_cases(source: str, offered: Iterable[Group], written: Sequence[Edit] | None) -> list[Case]:
    """`written` is None for a sentence that no writer saw."""
    made = [edit for edit in written or () if edit.span.length or edit.new_text(source)]
    theirs = [*((edit,) for edit in made), *pairwise(made)]
    same = {phrase_of(apply_edits(source, edits)) for edits in theirs}
    cases = {}
    for edits in (*offered, *theirs[: len(made)]):
        edited = apply_edits(source, edits)
        is_touched = all(any(collide(edit, other) for other in made) for edit in edits)
        choice = "same" if phrase_of(edited) in same else "other" if is_touched else "left"
        cases[edited] = Case(source, edited, choice="" if written is None else choice)
    cases.pop(source, None)
    return list(cases.values())


def split_cases(source: str, offered: Iterable[str], written: Sequence[str] | None) -> list[Case]:
    """`written` is empty where the writer found no split, and None if none saw the sentence."""
    texts = dict.fromkeys(text for text in (*offered, *(written or ())) if text != source)
    if written is None:
        return [Case(source, text) for text in texts]
    otherwise = "other" if written else "left"
    return [Case(source, text, choice="same" if text in written else otherwise) for text in texts]
