"""Where two versions of a text differ, by word or by line."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate

from ctrlsimp_cli.edits import Edit, Span
from ctrlsimp_cli.words import WORD

TOKEN = re.compile(rf"{WORD.pattern}|.", re.DOTALL)
_WINDOW = 100  # items; on a whole long text with many changes, difflib takes quadratic time


def differences(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[Span, Span]]:
    """Each stretch of `old` that `new` lacks, in order, and the stretch of `new` in its place."""
    i = j = 0
    for at_old, at_new, size in (*_matches(old, new), (len(old), len(new), 0)):
        if (at_old, at_new) != (i, j):
            yield Span(i, at_old), Span(j, at_new)
        i, j = at_old + size, at_new + size


def word_edits(old: str, new: str) -> list[Edit]:
    """Edits of whole words that turn `old` into `new`."""
    before, after = TOKEN.findall(old), TOKEN.findall(new)
    offsets = list(accumulate(map(len, before), initial=0))
    return [
        Edit(Span(offsets[out.start], offsets[out.end]), ("".join(after[put.start : put.end]),))
        for out, put in differences(before, after)
    ]


def _matches(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    i = j = 0
    while i < len(old) and j < len(new):
        windows = old[i : i + _WINDOW], new[j : j + _WINDOW]
        *found, _ = SequenceMatcher(None, *windows, autojunk=False).get_matching_blocks()
        # A match near the window's end may only stand in for a better one beyond it.
        sure = [match for match in found if max(match.a, match.b) < _WINDOW / 2] or found[:1]
        yield from ((i + match.a, j + match.b, match.size) for match in sure)
        a, b, size = sure[-1] if sure else (_WINDOW // 2, _WINDOW // 2, 0)
        i, j = i + a + size, j + b + size
