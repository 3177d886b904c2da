"""A person's decisions on the changes of a sentence. Each gives a new state, for undoing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import product

from ctrlsimp_cli.differences import word_edits
from ctrlsimp_cli.edits import Edit, Span, apply_edits, collide
from ctrlsimp_cli.errors import UsageError
from ctrlsimp_cli.pipeline.results import Change, SentenceResult
from ctrlsimp_cli.splitting.draft import Draft

REJECTED = "it was rejected in review"
REPLACED = "another wording was chosen in review"
UNSEEN = "the review ended before it"


@dataclass(frozen=True)
class Review:
    """A change that is applied in `sentence` has been accepted, unless it is still `pending`."""

    sentence: SentenceResult
    pending: tuple[Change, ...]  # in reading order; the first is the one in question

    @classmethod
    def of(cls, sentence: SentenceResult) -> "Review":
        applied = (change for change in sentence.changes if change.applied and change.edits)
        return cls(sentence, tuple(sorted(applied, key=lambda c: min(e.span for e in c.edits))))

    @property
    def accepted(self) -> list[Change]:
        return [c for c in self.sentence.changes if c.applied and c not in self.pending]

    def wordings(self) -> list[Change]:
        """The change in question, and then its rivals, the surest first."""
        current, accepted = self.pending[0], self.accepted
        rivals = [
            change
            for change in self.sentence.changes
            if not change.applied and not change.overruled
            if change.operation == current.operation and _clash(change, current)
            if not any(_clash(change, other) for other in accepted)
        ]
        rivals.sort(key=lambda change: 1 if change.risk is None else change.risk)
        by_text: dict[str, Change] = {}
        for change in (current, *rivals):
            by_text.setdefault(self.preview(change), change)
        return list(by_text.values())

    def preview(self, wording: Change) -> str:
        """The sentence with what has been accepted so far, and `wording`."""
        return apply_edits(self.sentence.source, _edits([*self.accepted, wording]))

    def accept(self, wording: Change) -> "Review":
        """`wording` is one of `wordings`."""
        losers = [c for c in self.pending if c != wording and _clash(c, wording)]
        changes = _refusing(self.sentence.changes, losers, REPLACED)
        changes = [replace(c, refused_because=None) if c is wording else c for c in changes]
        return self._with(changes, settled=[wording, *losers])

    def accept_rest(self) -> "Review":
        return Review(self.sentence, ())

    def reject(self) -> "Review":
        current = self.pending[:1]
        return self._with(_refusing(self.sentence.changes, current, REJECTED), settled=current)

    def rewrite(self, wording: Change, text: str, protected: Iterable[Span]) -> "Review":
        """Accept `text`, which is the `preview` of `wording` as the person edited it.

        `protected` counts from the start of the sentence.
        """
        if not text.strip():
            raise UsageError("The sentence cannot be empty.")
        source, taken = self.sentence.source, self.accept(wording)
        draft = Draft(source, _edits(taken.accepted))
        for edit in reversed(word_edits(draft.text, text)):
            draft = draft.fold(edit)
        theirs = tuple(edit for edit in draft.edits if edit not in _edits(taken.accepted))
        for span, edit in product(protected, theirs):
            if span.overlaps(edit.span):
                raise UsageError(
                    f'"{span.of(source)}" is tied to the formatting. Leave it as it is.'
                )

        altered = [c for c in taken.accepted if not set(c.edits) <= set(draft.edits)]
        intact = _edits(c for c in taken.accepted if c not in altered)
        operation = next((c.operation for c in altered if c.operation != "paraphrase"), None)
        own = Change(operation or "paraphrase", tuple(e for e in draft.edits if e not in intact))
        losers = [*altered, *(change for change in taken.pending if _clash(change, own))]
        changes = _refusing(taken.sentence.changes, losers, REPLACED)
        return taken._with(changes + [own] * bool(own.edits), settled=losers)

    def result(self) -> SentenceResult:
        """The sentence with only what was accepted."""
        return self._with(_refusing(self.sentence.changes, self.pending, UNSEEN), ()).sentence

    def _with(self, changes: Iterable[Change], settled: Sequence[Change]) -> "Review":
        pending = tuple(change for change in self.pending if change not in settled)
        return Review(replace(self.sentence, changes=tuple(changes)), pending)


def _edits(changes: Iterable[Change]) -> list[Edit]:
    return [edit for change in changes for edit in change.edits]


def _refusing(changes: Iterable[Change], losers: Sequence[Change], reason: str) -> list[Change]:
    return [replace(c, refused_because=reason) if c in losers else c for c in changes]


def _clash(first: Change, second: Change) -> bool:
    return any(collide(a, b) for a, b in product(first.edits, second.edits))
