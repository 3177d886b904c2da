"""The way of a batch of sentences: split, rank, paraphrase, guard."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from spacy.tokens import Span as Tokens

from ctrlsimp_cli.edits import Edit, Span
from ctrlsimp_cli.guards.checks import damages, may_change_meaning
from ctrlsimp_cli.guards.language import is_foreign
from ctrlsimp_cli.paraphrasing.paraphraser import controls_for
from ctrlsimp_cli.paraphrasing.proposals import propose
from ctrlsimp_cli.pipeline.context import Sentence
from ctrlsimp_cli.pipeline.models import Models
from ctrlsimp_cli.pipeline.options import Options
from ctrlsimp_cli.pipeline.results import NOT_ENGLISH, TOO_LONG, UNFINISHED, Change, SentenceResult
from ctrlsimp_cli.pipeline.sentences import parse_each
from ctrlsimp_cli.splitting.candidates import find_candidates
from ctrlsimp_cli.splitting.draft import Draft


@dataclass
class _Work:
    sentence: Sentence
    draft: Draft
    kept_because: str | None = None
    changes: list[Change] = field(default_factory=list)  # offsets refer to the draft


def run_stages(
    sentences: Sequence[Sentence],
    models: Models,
    options: Options,
    advance: Callable[[float], None],
) -> list[SentenceResult]:
    works = [_split(sentence, models, options) for sentence in sentences]
    if options.paraphrase:
        parts = [part for work in works if not work.kept_because for part in _parts(work, models)]
        texts = [tokens.text for _, _, tokens in parts]
        rewrites = models.paraphraser.rewrite(texts, controls_for(options.copy), advance)
        for (work, start, tokens), rewrite in zip(parts, rewrites, strict=True):
            if rewrite is not None:
                work.changes += _judge(work, start, tokens, rewrite, models, options)
            elif not work.draft.edits:
                work.kept_because = UNFINISHED
    return [_result(work) for work in works]


def _split(sentence: Sentence, models: Models, options: Options) -> _Work:
    source = sentence.tokens.text
    if options.guards and is_foreign(source):
        return _Work(sentence, Draft(source), NOT_ENGLISH)
    if options.paraphrase and not models.paraphraser.fits(source):
        return _Work(sentence, Draft(source), TOO_LONG)
    if not options.split or sentence.goes_on:
        return _Work(sentence, Draft(source))
    candidates = find_candidates(sentence.tokens, [*sentence.protected, *sentence.quoted])
    return _Work(sentence, models.ranker.choose(candidates).draft)


def _parts(work: _Work, models: Models) -> Iterator[tuple[_Work, int, Tokens]]:
    """Each sentence of the draft and its offset. Reworded apart, they cannot be joined again."""
    if not work.draft.edits:
        yield work, 0, work.sentence.tokens
        return
    spans = work.draft.sentences()
    parses = parse_each(models.parser, (span.of(work.draft.text) for span in spans))
    for span, tokens in zip(spans, parses, strict=True):
        yield work, span.start, tokens


def _judge(
    work: _Work, start: int, tokens: Tokens, rewrite: str, models: Models, options: Options
) -> Iterator[Change]:
    def in_part(spans: Sequence[Span]) -> list[Span]:
        return [place.shifted(-start) for span in spans for place in work.draft.locate(span)]

    sentence = work.sentence
    # A subject that the split repeats must read the same both times.
    repeated = [p for edit in work.draft.edits for p in edit.pieces if isinstance(p, Span)]
    protected = in_part(sentence.protected)
    verbatim = in_part([*sentence.quoted, *sentence.terms, *repeated])
    accepted: list[Edit] = []
    for proposal in propose(tokens, rewrite, models.lexicon):
        reason = damages(tokens, proposal, protected)
        if options.guards and not reason:
            reason = may_change_meaning(tokens, proposal, verbatim, accepted)
        if not reason:
            accepted += proposal.edits
        yield Change("paraphrase", tuple(edit.shifted(start) for edit in proposal.edits), reason)


def _result(work: _Work) -> SentenceResult:
    """Take the edits back to the source's offsets. One that rewords a cut becomes part of it."""
    draft, changes = work.draft, []
    at_cuts: list[Edit] = []
    for change in work.changes:
        lifted = tuple(edit for edit in map(draft.lift, change.edits) if edit)
        if len(lifted) == len(change.edits):
            changes.append(Change(change.operation, lifted, change.refused_because))
        elif change.applied:
            at_cuts += change.edits
    for edit in sorted(at_cuts, key=lambda edit: edit.span, reverse=True):
        draft = draft.fold(edit)
    if draft.edits:
        changes.insert(0, Change("split", draft.edits))
    return SentenceResult(work.sentence.span, draft.source, tuple(changes), work.kept_because)
