"""The way of a batch of sentences: split or delete, then reword each part."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from spacy.tokens import Span as Tokens

from ctrlsimp_cli.edits import Edit, Span
from ctrlsimp_cli.guards.language import is_foreign
from ctrlsimp_cli.parse import parse_each
from ctrlsimp_cli.pipeline.context import Sentence
from ctrlsimp_cli.pipeline.models import Models
from ctrlsimp_cli.pipeline.options import Options
from ctrlsimp_cli.pipeline.results import NOT_ENGLISH, TOO_LONG, UNFINISHED, Change, SentenceResult
from ctrlsimp_cli.pipeline.structure import restructure
from ctrlsimp_cli.pipeline.terms import Terms, terms_of
from ctrlsimp_cli.pipeline.wording import Part, reword
from ctrlsimp_cli.splitting.candidates import Candidate
from ctrlsimp_cli.splitting.draft import Draft


@dataclass
class _Work:
    sentence: Sentence
    chosen: Candidate
    kept_because: str | None = None
    changes: list[Change] = field(default_factory=list)  # offsets refer to the chosen draft

    def add(self, changes: Sequence[Change], start: int) -> None:
        self.changes += (
            replace(change, edits=tuple(edit.shifted(start) for edit in change.edits))
            for change in changes
        )


def run_stages(
    sentences: Sequence[Sentence],
    models: Models,
    options: Options,
    advance: Callable[[float], None],
) -> list[SentenceResult]:
    texts = [sentence.tokens.text for sentence in sentences]
    works = [
        _Work(sentence, Candidate((), Draft(text)), _why_kept(text, models, options))
        for sentence, text in zip(sentences, texts, strict=True)
    ]
    live = [work for work in works if not work.kept_because]
    chosen = restructure([work.sentence for work in live], models, options)
    for work, candidate in zip(live, chosen, strict=True):
        work.chosen = candidate
    if options.paraphrase or options.glossary:
        terms = terms_of(options.keep, options.glossary)
        placed = [(w, start, _part(w, start, t, terms)) for w, start, t in _parts(live, models)]
        for work, start, part in placed:
            work.add([Change("paraphrase", (edit,)) for edit in part.made], start)
        if options.paraphrase:
            reworded = reword([part for _, _, part in placed], models, options, advance)
            for (work, start, _), changes in zip(placed, reworded, strict=True):
                work.add(changes or (), start)
                if changes is None and not (work.chosen.draft.edits or work.changes):
                    work.kept_because = UNFINISHED
    return [_result(work) for work in works]


def _why_kept(source: str, models: Models, options: Options) -> str | None:
    if options.guards and is_foreign(source):
        return NOT_ENGLISH
    return TOO_LONG if options.paraphrase and not models.paraphraser.fits(source) else None


def _parts(works: Sequence[_Work], models: Models) -> Iterator[tuple[_Work, int, Tokens]]:
    """Each sentence of each draft, and its start there. Reworded apart, they cannot be rejoined."""
    yield from ((work, 0, work.sentence.tokens) for work in works if not work.chosen.draft.edits)
    cut = (work for work in works if work.chosen.draft.edits)
    new = [(work, span) for work in cut for span in work.chosen.draft.sentences()]
    parses = parse_each(models.parser, (span.of(work.chosen.draft.text) for work, span in new))
    for (work, span), tokens in zip(new, parses, strict=True):
        yield work, span.start, tokens


def _part(work: _Work, start: int, tokens: Tokens, terms: Terms) -> Part:
    sentence, draft = work.sentence, work.chosen.draft

    def in_part(spans: Sequence[Span]) -> list[Span]:
        return [place.shifted(-start) for span in spans for place in draft.locate(span)]

    protected = in_part(sentence.protected)
    made = terms.replacements(tokens.text, protected)
    protected += [*terms.kept(tokens.text), *(edit.span for edit in made)]
    # A subject that the split repeats must read the same both times.
    verbatim = in_part([*sentence.quoted, *sentence.terms, *draft.repeated()])
    return Part(tokens, protected, verbatim, made)


def _result(work: _Work) -> SentenceResult:
    """Take the edits back to the source's offsets. One that rewords a cut becomes part of it."""
    draft, risk, changes = work.chosen.draft, work.chosen.risk, []
    at_cuts: list[Edit] = []
    for change in work.changes:
        lifted = tuple(edit for edit in map(draft.lift, change.edits) if edit)
        if len(lifted) == len(change.edits):
            changes.append(replace(change, edits=lifted))
        elif change.applied:
            at_cuts += change.edits
            if risk is not None and change.risk is not None:
                risk += (1 - risk) * change.risk
    for edit in sorted(at_cuts, key=lambda edit: edit.span, reverse=True):
        draft = draft.fold(edit)
    if draft.edits:
        changes.insert(
            0, Change("delete" if work.chosen.deletes else "split", draft.edits, risk=risk)
        )
    return SentenceResult(work.sentence.span, draft.source, tuple(changes), work.kept_because)
