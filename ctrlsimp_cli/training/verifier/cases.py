"""What the verifier learns from: edited sentences, with whatever is known of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ctrlsimp_cli.documents.corpus import read_lines
from ctrlsimp_cli.errors import FileError
from ctrlsimp_cli.runtime.tokens import MAX_TOKENS

VERDICTS = ("good", "awkward", "wrong")
# What a writer who made every worthwhile edit did with these words. This costs no verdict, and
# says what a verdict does not: whether the edit is worth making.
CHOICES = ("same", "other", "left")


@dataclass(frozen=True)
class Case:
    source: str
    edited: str
    verdict: str = ""
    choice: str = ""


@dataclass(frozen=True)
class Encoded:
    """The cases that fit the model. `labels` is [N, 2, 3], with zeros for what is not known."""

    cases: list[Case]
    sources: list[list[int]]
    versions: list[list[int]]
    labels: NDArray[np.float32]


def read_cases(path: Path) -> list[Case]:
    cases = []
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        case = Case(*[*(cell.strip() for cell in line.split("\t")), ""][:4])
        if (
            not case.edited
            or case.verdict not in ("", *VERDICTS)
            or case.choice not in ("", *CHOICES)
        ):
            raise FileError(
                f"{path}:{number}: expected a sentence, the same with one edit and a verdict "
                f"({', '.join(VERDICTS)}, or none), with tabs between them."
            )
        cases.append(case)
    return cases


def encode(cases: Sequence[Case], tokenizer: Tokenizer) -> Encoded:
    texts = list(dict.fromkeys(text for case in cases for text in (case.source, case.edited)))
    encodings = tokenizer.encode_batch_fast(texts)
    ids = {text: encoding.ids for text, encoding in zip(texts, encodings, strict=True)}
    fitting = [c for c in cases if max(len(ids[c.source]), len(ids[c.edited])) <= MAX_TOKENS]
    labels = [
        [[case.verdict == name for name in VERDICTS], [case.choice == name for name in CHOICES]]
        for case in fitting
    ]
    return Encoded(
        fitting,
        [ids[case.source] for case in fitting],
        [ids[case.edited] for case in fitting],
        np.array(labels, np.float32).reshape(-1, 2, 3),
    )
