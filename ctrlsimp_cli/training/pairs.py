"""What the paraphraser learns from: pairs of sentences, and sentences with judged edits."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sacrebleu import BLEU

from ctrlsimp_cli.documents.corpus import read_lines, read_rows
from ctrlsimp_cli.edits import Edit, Span, apply_edits, collide
from ctrlsimp_cli.errors import FileError
from ctrlsimp_cli.training.verifier.cases import VERDICTS

_BLEU_RANGE = (10, 90)  # the paper's: below it the two say different things, above it the same


class Pair(NamedTuple):
    source: str
    rewrite: str


@dataclass(frozen=True)
class Judged:
    """A sentence, the edits to make in it, and those to avoid. Each edit stands by itself."""

    source: str
    good: tuple[Edit, ...]  # disjoint
    bad: tuple[Edit, ...] = ()


@dataclass(frozen=True)
class Corpus:
    pairs: Sequence[Pair]
    judged: Sequence[Judged] = ()
    dev: Sequence[Pair] = ()  # chooses the checkpoint
    augmented: Sequence[Pair] = ()  # made from the pairs

    def checksums(self) -> dict[str, str | None]:
        parts = {"pairs": list(map(tuple, self.pairs)), "edits": self.judged, "dev": self.dev}
        return {
            name: hashlib.sha256(repr(part).encode()).hexdigest() if part else None
            for name, part in parts.items()
        }

    def all_pairs(self) -> list[Pair]:
        edited = (Pair(one.source, apply_edits(one.source, one.good)) for one in self.judged)
        return [*self.pairs, *edited]


def read_corpus(
    pairs_file: Path, edits: Path | None, dev: Path | None, *, bleu_filter: bool = False
) -> Corpus:
    pairs = _read_pairs(pairs_file)
    if bleu_filter and not (pairs := without_noise(pairs)):
        raise FileError(f"{pairs_file}: --bleu-filter drops every pair. Train without it.")
    return Corpus(pairs, read_judged(edits) if edits else (), _read_pairs(dev) if dev else ())


def without_noise(pairs: Iterable[Pair]) -> list[Pair]:
    """Drop the pairs that an automatic alignment got wrong, and those that hardly differ."""
    bleu, (low, high) = BLEU(effective_order=True, lowercase=True), _BLEU_RANGE
    return [p for p in pairs if low <= bleu.sentence_score(p.rewrite, [p.source]).score <= high]


def read_judged(path: Path) -> list[Judged]:
    """Rows of a sentence, start, end, replacement and verdict. Of good rivals, the first wins.

    A good edit that changes nothing brings in a sentence that should stay as it is.
    """
    found: dict[str, tuple[list[Edit], list[Edit]]] = {}
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        cells = line.split("\t")
        edit = _edit_in(cells)
        if edit is None:
            raise FileError(
                f"{path}:{number}: expected a sentence, a start and an end within it, a "
                f"replacement and a verdict ({', '.join(VERDICTS)}), with tabs between them."
            )
        good, bad = found.setdefault(cells[0], ([], []))
        if cells[4].strip() != "good":
            bad.append(edit)
        elif (edit.span.length or cells[3]) and not any(collide(edit, other) for other in good):
            good.append(edit)
    return [Judged(source, tuple(good), tuple(bad)) for source, (good, bad) in found.items()]


def _read_pairs(path: Path) -> list[Pair]:
    return [Pair(row[0], row[1]) for row in read_rows(path)]


def _edit_in(cells: Sequence[str]) -> Edit | None:
    if len(cells) < 5 or not cells[0].strip() or cells[4].strip() not in VERDICTS:
        return None
    if not (cells[1].isdecimal() and cells[2].isdecimal()):
        return None
    span = Span(int(cells[1]), int(cells[2]))
    return Edit(span, (cells[3],)) if span.start <= span.end <= len(cells[0]) else None
