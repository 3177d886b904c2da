"""The way of a batch of sentences: split or delete, paraphrase, guard."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from spacy.tokens import Span as Tokens

from ctrlsimp_cli.edits import Edit, Span
from ctrlsimp_cli.guards.checks import damages, may_change_meaning
from ctrlsimp_cli.guards.language import is_foreign
from ctrlsimp_cli.guards.shape import misshapes
from ctrlsimp_cli.paraphrasing.proposals import propose
from ctrlsimp_cli.pipeline.context import Sentence
from ctrlsimp_cli.pipeline.models import Models
from ctrlsimp_cli.pipeline.options import Options
from ctrlsimp_cli.pipeline.results import NOT_ENGLISH, TOO_LONG, UNFINISHED, Change, SentenceResult
from ctrlsimp_cli.pipeline.sentences import parse_each
from ctrlsimp_cli.pipeline.structure import restructure
from ctrlsimp_cli.splitting.draft import Draft


@dataclass
class _Work:
    sentence: Sentence
    draft: Draft
    kept_because: str | None = None
    deletes: bool = False
    changes: list[Change] = field(default_factory=list)  # offsets refer to the draft


@dataclass(frozen=True)
class _Part:
    """One sentence of a draft. The spans count from its `start` there."""

    work: _Work
    start: int
    tokens: Tokens
    protected: list[Span]
    verbatim: list[Span]  # reworded only with the guards off


def run_stages(
    sentences: Sequence[Sentence],
    models: Models,
    options: Options,
    advance: Callable[[float], None],
) -> list[SentenceResult]:
    texts = [sentence.tokens.text for sentence in sentences]
    works = [
        _Work(sentence, Draft(text), _why_kept(text, models, options))
        for sentence, text in zip(sentences, texts, strict=True)
    ]
    live = [work for work in works if not work.kept_because]
    chosen = restructure([work.sentence for work in live], models, options)
    for work, candidate in zip(live, chosen, strict=True):
        work.draft, work.deletes = candidate.draft, candidate.deletes
    if options.paraphrase:
        parts = list(_parts(live, models))
        rewrites = models.paraphraser.rewrite(
            [part.tokens.text for part in parts],
            models.calibration.controls_for(options.copy, guarded=options.guards),
            advance,
            beam=options.beam,
            keeps=[part.protected + part.verbatim * options.guards for part in parts],
        )
        for part, rewrite in zip(parts, rewrites, strict=True):
            if rewrite is not None:
                part.work.changes += _judge(part, rewrite, models, options)
            elif not part.work.draft.edits:
                part.work.kept_because = UNFINISHED
    return [_result(work) for work in works]


def _why_kept(source: str, models: Models, options: Options) -> str | None:
    if options.guards and is_foreign(source):
        return NOT_ENGLISH
    return TOO_LONG if options.paraphrase and not models.paraphraser.fits(source) else None


def _parts(works: Sequence[_Work], models: Models) -> Iterator[_Part]:
    """Each sentence of each draft. Reworded apart, they cannot be joined again."""
    yield from (_part(work, 0, work.sentence.tokens) for work in works if not work.draft.edits)
    new = [(work, span) for work in works if work.draft.edits for span in work.draft.sentences()]
    parses = parse_each(models.parser, (span.of(work.draft.text) for work, span in new))
    for (work, span), tokens in zip(new, parses, strict=True):
        yield _part(work, span.start, tokens)


def _part(work: _Work, start: int, tokens: Tokens) -> _Part:
    def in_part(spans: Sequence[Span]) -> list[Span]:
        return [place.shifted(-start) for span in spans for place in work.draft.locate(span)]

    sentence = work.sentence
    # A subject that the split repeats must read the same both times.
    verbatim = in_part([*sentence.quoted, *sentence.terms, *work.draft.repeated()])
    return _Part(work, start, tokens, in_part(sentence.protected), verbatim)


def _judge(part: _Part, rewrite: str, models: Models, options: Options) -> Iterator[Change]:
    tokens = part.tokens
    accepted: list[Edit] = []
    for proposal in propose(tokens, rewrite, models.lexicon_for(options.risk)):
        reason = damages(tokens, proposal, part.protected)
        if options.guards and not reason:
            reason = may_change_meaning(tokens, proposal, part.verbatim, accepted)
        reason = reason or misshapes(tokens.text, accepted, proposal.edits)
        if not reason:
            accepted += proposal.edits
        edits = tuple(edit.shifted(part.start) for edit in proposal.edits)
        yield Change("paraphrase", edits, reason, overruled=bool(reason))


def _result(work: _Work) -> SentenceResult:
    """Take the edits back to the source's offsets. One that rewords a cut becomes part of it."""
    draft, changes = work.draft, []
    at_cuts: list[Edit] = []
    for change in work.changes:
        lifted = tuple(edit for edit in map(draft.lift, change.edits) if edit)
        if len(lifted) == len(change.edits):
            changes.append(replace(change, edits=lifted))
        elif change.applied:
            at_cuts += change.edits
    for edit in sorted(at_cuts, key=lambda edit: edit.span, reverse=True):
        draft = draft.fold(edit)
    if draft.edits:
        changes.insert(0, Change("delete" if work.deletes else "split", draft.edits))
    return SentenceResult(work.sentence.span, draft.source, tuple(changes), work.kept_because)
