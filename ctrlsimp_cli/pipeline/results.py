"""What a simplification did, sentence by sentence."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from ctrlsimp_cli.edits import Edit, Group, Span, apply_edits

TOO_LONG = "it is too long for the model"
NOT_ENGLISH = "it is not English"
UNFINISHED = "the model did not finish its rewrite"
WOULD_DAMAGE = "the edits would have damaged its paragraph's formatting"
TOO_RISKY = "its risk is too high for this setting"
MAY_BLUR = "it may be less precise"
NO_EASIER = "it is no easier"
RIVAL = "another wording was chosen"
INCONSISTENT = "the document words this term another way"


@dataclass(frozen=True)
class Change:
    """A group of edits and the verdict on it. Offsets refer to the sentence's `source`.

    A "delete" is a change of structure that drops words. It may split the sentence as well.
    `risk` is the verifier's chance that it is wrong or awkward, or None if that was not asked.
    An `overruled` change failed a fixed check, so it is no alternative to offer a reviewer.
    """

    operation: Literal["split", "delete", "paraphrase"]
    edits: Group
    refused_because: str | None = None
    risk: float | None = None
    overruled: bool = False

    @property
    def applied(self) -> bool:
        return self.refused_because is None


@dataclass(frozen=True)
class SentenceResult:
    span: Span  # where the sentence stands in its block
    source: str
    changes: tuple[Change, ...] = ()
    kept_because: str | None = None  # why the sentence could not be worked on at all

    @property
    def edits(self) -> list[Edit]:
        """The edits that were applied, in order."""
        applied = (edit for change in self.changes if change.applied for edit in change.edits)
        return sorted(applied, key=lambda edit: edit.span)

    @property
    def output(self) -> str:
        return apply_edits(self.source, self.edits)

    def undone(self, reason: str) -> "SentenceResult":
        """This sentence with its changes refused after all."""
        if not self.edits:
            return self
        changes = (replace(c, refused_because=c.refused_because or reason) for c in self.changes)
        return replace(self, changes=tuple(changes), kept_because=reason)


@dataclass(frozen=True)
class Result:
    """`source` and `text` hold the markup, unless a Word file or a conversion is involved."""

    source: str
    text: str
    sentences: tuple[SentenceResult, ...]


def block_edits(sentences: Iterable[SentenceResult]) -> list[Edit]:
    """The applied edits of a block's sentences, with offsets into the block."""
    return [edit.shifted(sentence.span.start) for sentence in sentences for edit in sentence.edits]
