"""Give each edit of a sentence its chances of being awkward or wrong."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ctrlsimp_cli.guards.priors import Priors
from ctrlsimp_cli.guards.reading import Row, lay_out, stack
from ctrlsimp_cli.paraphrasing.alignment import phrase_of
from ctrlsimp_cli.runtime.batching import run_in_batches
from ctrlsimp_cli.runtime.model_folder import ADAPTER, FITTING, READER, ModelFolder
from ctrlsimp_cli.runtime.reader import Reader
from ctrlsimp_cli.runtime.tokens import MAX_TOKENS

_BATCH_TOKENS = {"cpu": 512, "cuda": 32768}

Floats = NDArray[np.float32]


class Version(NamedTuple):
    """A sentence with one change made."""

    text: str
    is_proposed: bool = False  # a rewording of the paraphraser's, which is evidence of its own
    is_split: bool = False


class Verdict(NamedTuple):
    awkward: float
    wrong: float

    @property
    def risk(self) -> float:
        return self.awkward + self.wrong

    def blurred(self, chance: float) -> Self:
        """With a further, independent chance of being wrong."""
        wrong = self.wrong + chance * (1 - self.wrong)
        return self._replace(awkward=self.awkward * (1 - chance), wrong=wrong)


@dataclass(frozen=True)
class Fitting:
    """A logistic regression from `evidence` to good, awkward and wrong, for one paraphraser."""

    models: str  # the digest of the two adapters that it was fitted to
    weights: list[list[float]]

    @classmethod
    def of(cls, model: ModelFolder) -> Self | None:
        """None if the folder has no verifier, or one that was fitted to another paraphraser."""
        if FITTING not in model.sha256:
            return None
        fitting = cls(**json.loads(model.file(FITTING).read_bytes()))
        return fitting if fitting.models == cls.digest(model) else None

    @staticmethod
    def digest(model: ModelFolder) -> str:
        return model.digest([ADAPTER, READER])


class Verifier:
    def __init__(self, reader: Reader, priors: Priors, fitting: Fitting, threads: int) -> None:
        self._reader, self._priors, self._threads = reader, priors, threads
        self._weights = np.array(fitting.weights, np.float32)

    def judge(
        self, sources: Sequence[str], versions: Sequence[Sequence[Version]]
    ) -> list[list[Verdict]]:
        """A verdict on each version of each source. No verdict depends on the other versions."""
        fits = [len(_tokens(self._reader, source)) <= MAX_TOKENS for source in sources]
        readable = [own if fit else () for own, fit in zip(versions, fits, strict=True)]
        logits = read(self._reader, sources, readable, self._threads)
        chances = softmax(evidence(logits, sources, readable, self._priors) @ self._weights)
        verdicts = map(Verdict, chances[:, 1].tolist(), chances[:, 2].tolist())
        return [
            [next(verdicts) if fit else Verdict(awkward=0, wrong=1) for _ in own]
            for own, fit in zip(versions, fits, strict=True)
        ]


def _tokens(reader: Reader, text: str) -> list[int]:
    return list(reader.tokenizer.encode(" ".join(text.split())).ids)


def read(
    reader: Reader, sources: Sequence[str], versions: Sequence[Sequence[Version]], threads: int
) -> Floats:
    """The logits of all the versions in order, [N, 3]: good, awkward and wrong."""
    rows: list[Row] = []
    for source, own in zip(sources, versions, strict=True):
        if own:
            rows += lay_out(_tokens(reader, source), [_tokens(reader, v.text) for v in own])

    def run(batch: list[int]) -> list[Floats]:
        logits = reader.read(stack([rows[index] for index in batch]))
        return [found[: rows[index].edits] for found, index in zip(logits, batch, strict=True)]

    device, lengths = reader.device.kind, [len(row.tokens) for row in rows]
    found = run_in_batches(
        lengths, run, device=device, threads=threads, tokens=_BATCH_TOKENS[device]
    )
    return np.concatenate([np.zeros((0, 3), np.float32), *found])


def evidence(
    logits: Floats, sources: Sequence[str], versions: Sequence[Sequence[Version]], priors: Priors
) -> Floats:
    """[N, 8]. The layout is part of the model format."""
    marks = [
        (*priors.features(source, phrase_of(v.text)), v.is_proposed, v.is_split, 1)
        for source, own in zip(map(phrase_of, sources), versions, strict=True)
        for v in own
    ]
    return np.hstack([logits[:, 1:] - logits[:, :1], np.array(marks, np.float32).reshape(-1, 6)])


def softmax(logits: Floats) -> Floats:
    powers: Floats = np.exp(logits - logits.max(axis=1, keepdims=True))
    powers /= powers.sum(axis=1, keepdims=True)
    return powers
