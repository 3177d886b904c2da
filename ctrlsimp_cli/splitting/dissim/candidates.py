"""DisSim's selections as candidates. With the guards on, it says where to cut and we say how."""

from collections.abc import Iterator, Sequence

from spacy.language import Language
from spacy.tokens import Span as Tokens

from ctrlsimp_cli.edits import Span
from ctrlsimp_cli.splitting.candidates import Candidate, rule_candidates
from ctrlsimp_cli.splitting.dissim.tree import Selection
from ctrlsimp_cli.splitting.draft import Draft
from ctrlsimp_cli.splitting.outside import content, draft_of
from ctrlsimp_cli.splitting.suggested_splits import checked_splits
from ctrlsimp_cli.splitting.tree import Wanted


def dissim_candidates(
    sentence: Tokens,
    selections: Sequence[Selection],
    keep: Sequence[Span],
    *,
    guards: bool,
    parser: Language,
) -> list[Candidate]:
    safe = list(_safe(sentence, selections, keep, parser)) if guards and selections else []
    found: dict[str, Candidate] = {}
    for selection in selections:
        if guards:
            draft = next((c.draft for c in safe if _cuts_alike(selection, c)), None)
        else:
            draft = draft_of(sentence.text, selection.sentences, keep)
        if draft and draft.edits:
            rules = ("dissim",) * len(selection.relations)
            found.setdefault(draft.text, Candidate(rules, draft, selection.deletes))
    return [candidate for candidate in found.values() if candidate.fits()]


def _safe(
    sentence: Tokens, selections: Sequence[Selection], keep: Sequence[Span], parser: Language
) -> Iterator[Candidate]:
    splits = [s.sentences for s in selections if len(s.sentences) == 2 and not s.deletes]
    for draft in checked_splits(sentence, splits, keep, parser):
        yield Candidate((), draft)
    # Asked for all at once, deletions would crowd the fuller splits out of the rules' list.
    for delete in (False, True):
        wanted = Wanted(split=True, delete=delete, last_resorts=True)
        yield from rule_candidates([sentence], [keep], parser, wanted)[0][1:]


def _cuts_alike(selection: Selection, ours: Candidate) -> bool:
    """Whether both drop the same words and group the others alike, in whatever order."""
    theirs = [content(sentence) for sentence in selection.sentences]
    own = _contents(ours.draft)
    if (len(theirs), selection.deletes) != (len(own), ours.deletes):
        return False
    source = content(ours.draft.source)
    if selection.deletes and source - set().union(*theirs) != source - set().union(*own):
        return False
    # One side may repeat a subject for which the other has a pronoun.
    once = {w for w in source if sum(w in s for s in theirs) == sum(w in s for s in own) == 1}
    return {frozenset(s & once) for s in theirs} == {frozenset(s & once) for s in own}


def _contents(draft: Draft) -> list[set[str]]:
    return [content(span.of(draft.text)) for span in draft.sentences()]
