"""Guess how a rewrite goes on: by copying its source from the place that it has reached.

A wrong guess costs time. It can change the output only through greedy.py's `_SAFE_LEAD`.
"""

from collections.abc import Sequence

from ctrlsimp_cli.runtime.tokens import END

_LONGEST_DRAFT = 12  # attention pads every row to the longest draft in the batch
_LONGEST_SKIP = 6  # source tokens that one edit is taken to replace
_AFTER_AN_EDIT = 0.4  # the chance that the next token is the source's again


class Drafter:
    """`copied` is, for each token of the source, the chance that the rewrite has it."""

    def __init__(self, source: Sequence[int], copied: Sequence[float]) -> None:
        self._source, self._copied = source, copied
        self.written = [END]
        self._next = 1  # the source's token that should come next; the first is <s>
        self._editing = False

    def draft(self, least_chance: float, most: int) -> list[int]:
        """One to `most` tokens. All but the last are likely enough to be worth feeding."""
        start = end = self._next
        chance = _AFTER_AN_EDIT if self._editing else 1.0
        stop = min(start + min(most, _LONGEST_DRAFT), len(self._source)) - 1
        while end < stop and (chance := chance * self._copied[end]) >= least_chance:
            end += 1
        return list(self._source[start : end + 1])

    def write(self, token: int) -> None:
        """Take the model's next token, and find the place in the source again."""
        self.written.append(token)
        last = len(self._source) - 1
        ahead = self._source[self._next : self._next + _LONGEST_SKIP]
        if token in ahead:
            self._next, self._editing = min(self._next + ahead.index(token) + 1, last), False
        elif not self._editing:
            self._next, self._editing = min(self._next + 1, last), True
        elif token == self._source[self._next - 1]:  # the edit was an insertion
            self._editing = False
