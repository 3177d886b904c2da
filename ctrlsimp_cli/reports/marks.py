"""A sentence cut into what stays and what changes, in whole words, for any view to mark."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ctrlsimp_cli.differences import TOKEN
from ctrlsimp_cli.edits import Edit, Span, apply_edits
from ctrlsimp_cli.words import WORD


class Segment(NamedTuple):
    old: str
    new: str

    @property
    def is_changed(self) -> bool:
        return self.old != self.new


def segments(source: str, edits: Iterable[Edit]) -> list[Segment]:
    """Joined, their `old` is the source, and their `new` is the source with the edits made."""
    found, position = [], 0
    for span, own in _by_word(source, edits):
        moved = (Edit(e.span.shifted(-span.start), (e.new_text(source),)) for e in own)
        old = span.of(source)
        lead, changed, trail = _trimmed(old, apply_edits(old, moved))
        stays = source[position : span.start] + lead
        found += [Segment(stays, stays), changed]
        position = span.end - len(trail)
    found.append(Segment(source[position:], source[position:]))
    return [segment for segment in found if segment.old or segment.new]


def segments_among(source: str, edits: Sequence[Edit], made: Sequence[Edit]) -> list[Segment]:
    """The segments of `edits` in the sentence as it stands once the edits in `made` are made."""
    moved = []
    for edit in edits:
        earlier = (other for other in made if other.span < edit.span)
        growth = sum(len(other.new_text(source)) - other.span.length for other in earlier)
        moved.append(Edit(edit.span.shifted(growth), (edit.new_text(source),)))
    return segments(apply_edits(source, made), moved)


def in_brief(source: str, edits: Iterable[Edit]) -> Segment:
    """Only the words that change, with an ellipsis where others stand between them."""
    changed = [segment for segment in segments(source, edits) if segment.is_changed]
    old = " … ".join(segment.old.strip() for segment in changed if segment.old.strip())
    new = " … ".join(segment.new.strip() for segment in changed if segment.new.strip())
    return Segment(old, new)


def percent(risk: float) -> str:
    return "under 1%" if risk < 0.005 else f"{risk:.0%}"


def _by_word(source: str, edits: Iterable[Edit]) -> Iterator[tuple[Span, list[Edit]]]:
    """A split changes one letter to a capital, which a reader would see as half a word."""
    words = [Span(*match.span()) for match in WORD.finditer(source)]
    reach, own = Span(0, 0), list[Edit]()
    for edit in sorted(edits, key=lambda edit: edit.span):
        span = edit.span
        start = next((w.start for w in words if w.start < span.start <= w.end), span.start)
        end = next((w.end for w in words if w.start <= span.end < w.end), span.end)
        if own and start > reach.end:
            yield reach, own
            own = []
        reach = Span(reach.start if own else start, end)
        own.append(edit)
    if own:
        yield reach, own


def _trimmed(old: str, new: str) -> tuple[str, Segment, str]:
    """The words that both begin with, the rest, and the words that both end with."""
    before, after = TOKEN.findall(old), TOKEN.findall(new)
    lead = trail = ""
    while before and after and before[0] == after[0]:
        lead += before.pop(0)
        after.pop(0)
    while before and after and before[-1] == after[-1]:
        trail = before.pop() + trail
        after.pop()
    return lead, Segment("".join(before), "".join(after)), trail
