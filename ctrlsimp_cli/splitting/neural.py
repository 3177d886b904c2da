"""The paper's second source of candidates: the paraphraser, asked to split or to shorten."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from spacy.lang.en.stop_words import STOP_WORDS
from spacy.language import Language
from spacy.tokens import Span as Tokens

from ctrlsimp_cli.edits import Span, apply_edits
from ctrlsimp_cli.guards.splits import changes_more_than_the_joint, is_joinery
from ctrlsimp_cli.paraphrasing.alignment import Alignment
from ctrlsimp_cli.paraphrasing.controls import Controls
from ctrlsimp_cli.paraphrasing.paraphraser import Paraphraser
from ctrlsimp_cli.splitting.candidates import Candidate
from ctrlsimp_cli.splitting.draft import Draft
from ctrlsimp_cli.splitting.joints import is_sound
from ctrlsimp_cli.splitting.outside import draft_of
from ctrlsimp_cli.splitting.suggested_deletions import checked_deletion
from ctrlsimp_cli.splitting.suggested_splits import checked_splits
from ctrlsimp_cli.words import SENTENCE_END, WORD, is_negation, jaccard, words

SPLIT = Controls(copy=1.0, length=1.05, added_sentences=1)
# The model overshoots the length by about 0.15, and ignores it if asked to copy every word.
DELETE = Controls(copy=0.6, length=0.5, added_sentences=0)

NEURAL_SPLIT = "neural_split"  # in place of a rule's name

_WIDE_BEAM = 10  # the paper's, for each kind
_JOINT = 5  # words after a new stop
_FEWEST_WORDS = 4
_LEAST_JACCARD = 0.5
_SMALL_FACTS = frozenset("if unless until except only may might must or".split())


def neural_candidates(
    sentences: Sequence[Tokens],
    keeps: Sequence[Sequence[Span]],
    paraphraser: Paraphraser,
    parser: Language,
    *,
    split: bool,
    delete: bool,
    beam: int,
    guards: bool,
    to_verify: bool = False,
) -> list[list[Candidate]]:
    """A list for each sentence, splits first. No candidate touches a span in its `keeps`.

    With `guards`, a split must pass the rules' checks of scope, unless it is `to_verify`.
    """
    texts = [sentence.text for sentence in sentences]

    def outputs(controls: Controls, wanted: bool) -> list[list[str]]:
        if not (wanted and texts):
            return [[] for _ in texts]
        return paraphraser.alternatives(texts, controls, 1 if beam == 1 else _WIDE_BEAM)

    found = []
    for sentence, keep, splits, deletions in zip(
        sentences, keeps, outputs(SPLIT, split), outputs(DELETE, delete), strict=True
    ):
        candidates = [
            *(
                _at_joints(sentence, keep, splits, parser)
                if to_verify
                else _splits(sentence, keep, splits, parser, guards)
            ),
            *_deletions(sentence, keep, deletions, parser, guards),
        ]
        usable = {
            candidate.draft.text: candidate
            for candidate in candidates
            if (delete or not candidate.deletes) and candidate.fits() and _is_close(candidate.draft)
        }
        found.append(list(usable.values()))
    return found


def _at_joints(
    sentence: Tokens, keep: Sequence[Span], outputs: Sequence[str], parser: Language
) -> Iterator[Candidate]:
    source = sentence.text
    for output in outputs:
        parts = _sentences(source, _only_the_joints(source, output))
        if len(parts) == 1 or min(len(words(part)) for part in parts) < _FEWEST_WORDS:
            continue
        draft = draft_of(source, parts, keep)
        if not draft or changes_more_than_the_joint(source, draft.text):
            continue
        if is_sound(sentence, draft, parser):
            yield Candidate((NEURAL_SPLIT,), draft)


def _only_the_joints(source: str, output: str) -> str:
    """The model rewords as it splits. Take back all that is not at a new stop or at the start."""
    alignment, kept, reach = Alignment(source, output), [], 0
    hunks = alignment.hunks()
    for hunk, edit in zip(hunks, alignment.edits(hunks), strict=True):
        old, new = alignment.phrases(hunk)
        if "." in new:
            reach = hunk.new.start + new.index(".") + _JOINT
        if "." in new or (hunk.new.start <= reach and is_joinery(source, old, new)):
            kept.append(edit)
    return apply_edits(source, kept)


def _splits(
    sentence: Tokens, keep: Sequence[Span], outputs: Sequence[str], parser: Language, guards: bool
) -> Iterator[Candidate]:
    splits = [_sentences(sentence.text, output) for output in outputs]
    if guards:
        for checked in checked_splits(sentence, splits, keep, parser):
            yield Candidate((NEURAL_SPLIT,), checked)
        return
    for parts in splits:
        if len(parts) > 1 and (draft := draft_of(sentence.text, parts, keep)):
            yield Candidate((NEURAL_SPLIT,), draft, _drops_a_fact(draft))


def _deletions(
    sentence: Tokens, keep: Sequence[Span], outputs: Sequence[str], parser: Language, guards: bool
) -> Iterator[Candidate]:
    source = sentence.text
    for output in outputs:
        draft = None
        if guards:
            draft = checked_deletion(sentence, output, keep, parser)
        elif len(words(output)) < len(words(source)) and len(_sentences(source, output)) == 1:
            draft = draft_of(source, [output], keep)
        if draft:
            yield Candidate(("neural_delete",), draft, deletes=True)


def _sentences(source: str, output: str) -> list[str]:
    """Cut at the stops that the model added, and not at the source's "Dr." or "U.S."."""
    ends = [
        match.end()
        for match in SENTENCE_END.finditer(output)
        if f"{output[: match.start() + 1].split()[-1]} " not in source
    ]
    return [output[start:end].strip() for start, end in pairwise([0, *ends, len(output)])]


def _is_close(draft: Draft) -> bool:
    return jaccard(draft.source, draft.text) > _LEAST_JACCARD


def _drops_a_fact(draft: Draft) -> bool:
    """Whether a number, negation or condition is gone, or a word with none in its place."""
    alignment = Alignment(draft.source, draft.text)
    for hunk in alignment.hunks():
        old, new = alignment.phrases(hunk)
        lost = [word for word in old if WORD.match(word) and word not in alignment.new]
        if any(word in _SMALL_FACTS or is_negation(word) or word[0].isdigit() for word in lost):
            return True
        gained = [word for word in new if WORD.match(word) and word not in alignment.old]
        if sum(word not in STOP_WORDS for word in lost) > len(gained):
            return True
    return False
