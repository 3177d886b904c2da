"""Lay a sentence and all its edits out as one row, so that the verifier reads the sentence once.

The row is the source's tokens, and then for each edit a summary token and the new tokens. The
source sees only itself. An edit sees itself and the source, so its score owes nothing to the other
edits. The numbers here are part of the model format.
Shapes: B rows, T tokens, E edits in a row.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ctrlsimp_cli.runtime.tokens import pad_rows

_SUMMARY_TOKEN = 0  # <s>
_LOCAL = 6  # tokens; a longer change may have unchanged stretches inside it
_LONGEST_ROW = 256  # tokens; attention costs the square of it


class Role(IntEnum):
    SOURCE = 0
    SUMMARY = 1
    NEW = 2
    NEXT = 3  # the unchanged token after the new ones, which shows whether they join up


class View(IntEnum):
    """What a token is to an edit."""

    HIDDEN = 0
    BEFORE = 1
    OLD = 2
    AFTER = 3
    OWN = 4
    SUMMARY = 5


POOLED = (View.SUMMARY, View.OLD, View.OWN)  # the mean states that an edit is scored by


class Difference(NamedTuple):
    old: range  # in the source's tokens
    new: range  # in the edited sentence's


@dataclass(frozen=True)
class Row:
    tokens: list[int]
    positions: list[int]
    roles: list[int]
    owners: list[int]  # 0 for the source, then each edit's number
    views: NDArray[np.int8]  # [1 + E, T]

    @property
    def edits(self) -> int:
        return len(self.views) - 1


def differences(source: Sequence[int], edited: Sequence[int]) -> list[Difference]:
    """Never empty, and never at the first or the last token, which are <s> and </s>."""
    start, most = 1, min(len(source), len(edited)) - 1
    while start < most and source[start] == edited[start]:
        start += 1
    tail = 1
    while start + tail <= most and source[-tail - 1] == edited[-tail - 1]:
        tail += 1
    old, new = range(start, len(source) - tail), range(start, len(edited) - tail)
    if min(len(old), len(new)) <= _LOCAL:
        return [Difference(old, new)]
    matcher = SequenceMatcher(None, source[start:-tail], edited[start:-tail], autojunk=False)
    return [
        Difference(old[group[0][1] : group[-1][2]], new[group[0][3] : group[-1][4]])
        for group in matcher.get_grouped_opcodes(0)
    ]


def lay_out(source: Sequence[int], versions: Sequence[Sequence[int]]) -> Iterator[Row]:
    """As many rows as the edited `versions` need, in their order."""
    waiting: list[tuple[Sequence[int], list[Difference]]] = []
    length = len(source)
    for edited in versions:
        found = differences(source, edited)
        size = 1 + sum(len(difference.new) + 1 for difference in found)
        if waiting and length + size > max(_LONGEST_ROW, 2 * len(source)):
            yield _row(source, waiting, length)
            waiting, length = [], len(source)
        waiting.append((edited, found))
        length += size
    if waiting:
        yield _row(source, waiting, length)


def _row(
    source: Sequence[int], edits: list[tuple[Sequence[int], list[Difference]]], length: int
) -> Row:
    size = len(source)
    tokens, positions = list(source), list(range(size))
    roles: list[int] = [Role.SOURCE] * size
    owners = [0] * size
    views = np.zeros((1 + len(edits), length), np.int8)
    views[:, :size] = View.BEFORE
    for number, (edited, found) in enumerate(edits, 1):
        first = len(tokens)
        tokens.append(_SUMMARY_TOKEN)
        positions.append(found[0].old.start)
        roles.append(Role.SUMMARY)
        views[number, found[0].old.start : size] = View.AFTER
        for old, new in found:
            tokens += edited[new.start : new.stop + 1]
            positions += range(old.start, old.start + len(new) + 1)
            roles += [*[Role.NEW] * len(new), Role.NEXT]
            views[number, old.start : old.stop] = View.OLD
        owners += [number] * (len(tokens) - first)
        views[number, first : len(tokens)] = View.OWN
        views[number, first] = View.SUMMARY
    return Row(tokens, positions, roles, owners, views)


def stack(rows: Sequence[Row]) -> dict[str, NDArray[np.int64]]:
    """The network's inputs: `views` is [B, 1 + E, T], and the others are [B, T]."""
    tokens = pad_rows([row.tokens for row in rows])
    views = np.zeros((len(rows), max(len(row.views) for row in rows), tokens.shape[1]), np.int64)
    for padded, row in zip(views, rows, strict=True):
        padded[: len(row.views), : len(row.tokens)] = row.views
    return {
        "tokens": tokens,
        "positions": pad_rows([row.positions for row in rows], 0),
        "roles": pad_rows([row.roles for row in rows], 0),
        "owners": pad_rows([row.owners for row in rows], 0),
        "views": views,
    }
