"""A bias against copying, which makes the decoder change first the words that it is surest of.

Shapes: B sentences, S source tokens, R rows being decoded, K tokens to choose from.
"""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ctrlsimp_cli.runtime.tokens import END, pad_rows

_PLAIN_WORD = re.compile(r"Ġ[a-z]")  # the start of a word in lower case, as the tokenizer spells it


class Steering:
    """A token is copied if it follows the same token as it does somewhere in the source.

    Negative `boldness` favours every copy. Positive `boldness` spares names, numbers, marks, the
    rest of a word and the tokens at which the gate is set.
    """

    def __init__(
        self,
        sources: Sequence[Sequence[int]],
        gate: NDArray[np.float32],
        boldness: float,
        tokenizer: Tokenizer,
    ) -> None:
        self.boldness = boldness
        self._before = pad_rows([[END, *source[1:-1]] for source in sources], -1)  # [B, S-1]
        self._after = pad_rows([source[1:] for source in sources], -1)
        if boldness > 0:
            spelt = [map(tokenizer.id_to_token, source[1:]) for source in sources]
            plain = pad_rows([[bool(_PLAIN_WORD.match(t or "")) for t in row] for row in spelt], 0)
            self._after[(plain == 0) | (gate[:, 1:] > 0)] = -1

    def bias(
        self, sentences: NDArray[np.int64], last: NDArray[np.int64], tokens: NDArray[np.int64]
    ) -> NDArray[np.float64]:
        """[R, K] to add to the scores of `tokens`, given each row's sentence and last token."""
        follows = self._before[sentences] == last[:, None]
        copies = (self._after[sentences][:, None, :] == tokens[:, :, None]) & follows[:, None, :]
        return np.where(copies.any(axis=2), -self.boldness, 0.0)
