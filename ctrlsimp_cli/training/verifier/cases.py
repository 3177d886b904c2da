"""What the verifier learns from: edited sentences, each with a verdict."""

from dataclasses import dataclass
from pathlib import Path

from ctrlsimp_cli.documents.corpus import read_lines
from ctrlsimp_cli.errors import FileError

VERDICTS = ("good", "awkward", "wrong")


@dataclass(frozen=True)
class Case:
    source: str
    edited: str
    verdict: str


def read_cases(path: Path) -> list[Case]:
    cases = []
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        case = Case(*[*(cell.strip() for cell in line.split("\t")), "", ""][:3])
        if not (case.source and case.edited and case.verdict in VERDICTS):
            raise FileError(
                f"{path}:{number}: expected a sentence, the same with one edit and a verdict "
                f"({', '.join(VERDICTS)}), with tabs between them."
            )
        cases.append(case)
    return cases
