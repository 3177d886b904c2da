"""BART's tokenizer and special tokens."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from ctrlsimp_cli.edits import Span

PAD = 1
END = 2  # also the decoder's first input
MAX_TOKENS = 192  # about 140 words, which is far past the sentences that the model learnt from


def load_tokenizer(path: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.encode_special_tokens = True  # "</s>" in a user's text is text
    return tokenizer


def pad_rows(rows: Sequence[Sequence[int]], fill: int = PAD) -> NDArray[np.int64]:
    padded = np.full((len(rows), max(map(len, rows))), fill, dtype=np.int64)
    for padded_row, row in zip(padded, rows, strict=True):
        padded_row[: len(row)] = row
    return padded


def tokens_within(encoding: Encoding, spans: Sequence[Span]) -> list[bool]:
    """For each token, whether it reaches into one of the spans."""
    return [any(Span(*place).overlaps(span) for span in spans) for place in encoding.offsets]
