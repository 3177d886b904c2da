"""Write the verifier's lists, `suggestions.tsv`, `priors.tsv` and `ratings.tsv`, from the labels.

python data/lists.py ../shared/data exported_models
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from corpora import HERE, WRITTEN, Labels, cells, edits_of, lexicon_edits, write
from mining import Mine, listed_pairs

from ctrlsimp_cli.edits import apply_edits
from ctrlsimp_cli.guards.priors import Pair, pair_between
from ctrlsimp_cli.guards.verifier import softmax
from ctrlsimp_cli.paraphrasing.alignment import phrase_of
from ctrlsimp_cli.paraphrasing.phrases import PhraseTable
from ctrlsimp_cli.runtime.model_folder import (
    LEXICON,
    PRIORS,
    RATINGS,
    SUGGESTIONS,
    UNSAFE,
    shipped_folder,
)
from ctrlsimp_cli.training.verifier.cases import VERDICTS
from ctrlsimp_cli.training.verifier.fitting import regression

_LEAST_GOOD = 0.55  # a wording that is good less often is not worth the verifier's time
_WORST_RATING = 2
_UNSAFE = {"awkward": 1, "wrong": 2}
_WORDINGS = 2
_LONGEST = 6  # words and marks


def pair_of(source: str, edited: str) -> Pair:
    return pair_between(phrase_of(source), phrase_of(edited))


class Record:
    """The counts for each pair."""

    def __init__(self, written: list[tuple[str, str]], judged: list[tuple[Pair, int]]) -> None:
        self.written = Counter(pair_of(*texts) for texts in written)
        self.verdicts: defaultdict[Pair | str, Counter[int]] = defaultdict(Counter)
        for pair, verdict in judged:
            self.verdicts[pair][verdict] += 1
            self.verdicts[pair[0]][verdict] += 1
        rows = cells(shipped_folder() / LEXICON)
        self.classes = {pair_of(o, n): kind for o, kind, news in rows for n in news.split("|")}
        olds = {old: old for old, _ in (*self.written, *(p for p, _ in judged), *self.classes)}
        table = PhraseTable({old: old for old in olds if 0 < len(old.split()) <= _LONGEST})
        self.seen = Counter(old for text in dict(written) for _, old in table.find(text))

    def may_recur(self, pair: Pair) -> bool:
        uses = self.written[pair] + self.verdicts[pair].total() + 2 * (pair in self.classes)
        return max(len(side.split()) for side in pair) <= (_LONGEST if uses > 1 else _LONGEST // 2)

    def features(self, pair: Pair, own: int | None = None) -> list[float]:
        """`own` is the verdict that is to be predicted, which must not count."""
        counts, of_old = (
            [self.verdicts[key][verdict] - (verdict == own) for verdict in range(len(VERDICTS))]
            for key in (pair, pair[0])
        )
        written, kind = self.written[pair], self.classes.get(pair)
        return [
            *np.log1p([*counts, written]),
            np.log((of_old[2] + 1) / (of_old[0] + 3)),
            np.log((written + 0.1) / (max(self.seen[pair[0]], written) + 2)),
            *(kind == "A", kind == "B", not pair[0], not pair[1], written > 0, 1),
        ]


def ratings() -> dict[Pair, float]:
    """The raters' mean. A place on the unsafe list counts as one more, strict, rating."""
    given: defaultdict[Pair, list[int]] = defaultdict(list)
    for old, new, grades in cells(HERE / "rated_pairs.tsv"):
        given[pair_of(old, new)] += map(int, grades)
    for old, verdict, new in cells(shipped_folder() / UNSAFE):
        if (pair := pair_of(old, new)) in given:
            given[pair].append(max(*given[pair], _UNSAFE[verdict]))
    return {pair: sum(grades) / len(grades) for pair, grades in sorted(given.items())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    labels = Labels(arguments.data)
    rows = [*labels(*WRITTEN), *lexicon_edits()]
    written = [(row[0], apply_edits(row[0], edits_of(row[1:4]))) for row in rows]
    early, late = (
        [(pair_of(source, edited), VERDICTS.index(verdict)) for source, edited, verdict in found]
        for found in (labels.early_verdicts(), labels.verdicts("verdicts_edits.tsv"))
    )
    record = Record(written, [*early, *late])
    # Only the later verdicts are a fair sample of what is proposed today.
    features = np.array([record.features(*case) for case in late], np.float32)
    weights = regression(features, [verdict for _, verdict in late])

    mine = Mine(rows, listed_pairs(arguments.data))
    olds = (o for o, news in mine.counts.items() if o.count(" ") < 2 or sum(news.values()) > 1)
    listed = {old: mine.wordings(old) for old in sorted(olds)}
    pairs = {pair for pair, _ in (*early, *late)} | set(record.written)
    pairs |= {pair_of(old, new) for old, news in listed.items() for new in news}
    short = sorted(pair for pair in pairs if any(pair) and record.may_recur(pair))
    logits = np.array([record.features(pair) for pair in short], np.float32) @ weights
    odds = logits[:, 1:] - logits[:, :1]
    lines = ((*pair, f"{a:.1f}", f"{w:.1f}") for pair, (a, w) in zip(short, odds, strict=True))
    arguments.output.mkdir(parents=True, exist_ok=True)
    write(arguments.output / PRIORS, lines)

    good = defaultdict(float, zip(short, softmax(logits)[:, 0].tolist(), strict=True))
    rated, suggestions = ratings(), []
    write(arguments.output / RATINGS, ((*pair, f"{mean:.2g}") for pair, mean in rated.items()))
    for old, news in listed.items():
        chances = {
            new: good[pair_of(old, new)]
            for new in news
            if rated.get(pair_of(old, new), 0) <= _WORST_RATING
        }
        best = [
            new for new in sorted(chances, key=lambda n: -chances[n]) if chances[new] >= _LEAST_GOOD
        ]
        suggestions += [(old, "|".join(best[:_WORDINGS]))] if best else []
    write(arguments.output / SUGGESTIONS, suggestions)


if __name__ == "__main__":
    main()
