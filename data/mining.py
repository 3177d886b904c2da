"""Gather every substitution that is worth proposing, from the written edits and the lists."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from corpora import Row, cells

from ctrlsimp_cli.edits import Span
from ctrlsimp_cli.paraphrasing.forms import other_forms
from ctrlsimp_cli.paraphrasing.phrases import PhraseTable, key_of
from ctrlsimp_cli.runtime.model_folder import LEXICON, shipped_folder
from ctrlsimp_cli.words import WORD

_LONGEST = 7  # words and marks
_SMALLEST_SHARE = 0.03  # of the phrase's occurrences
_WORDINGS = 4
_IS_WORDS = re.compile(r"[a-z' -]+")
_ARTICLE = re.compile(r"an? ", re.IGNORECASE)


def pair_of(row: Row) -> tuple[str, str] | None:
    """The key of a written edit's old words, and its new ones as they would stand mid-sentence."""
    source, span, new = row[0], Span(int(row[1]), int(row[2])), row[3].strip()
    old = span.of(source).strip()
    if old[:1].isupper() and not WORD.search(source, 0, span.start) and not new[1:2].isupper():
        old, new = old[0].lower() + old[1:], new[:1].lower() + new[1:]
    if _ARTICLE.match(old) and _ARTICLE.match(new):
        old, new = old.split(maxsplit=1)[1], new.split(maxsplit=1)[1]
    key = key_of(old)
    is_plain = old == old.lower() and new.isascii() and not re.search(r"[\d|]", old + new)
    fits = WORD.match(old) and key.count(" ") < _LONGEST and key != key_of(new)
    return (key, new) if is_plain and fits else None


class Mine:
    """`listed` pairs count as if they were written twice, and other forms as half of once."""

    def __init__(self, written: Sequence[Row], listed: Iterable[tuple[str, str]]) -> None:
        self.counts: defaultdict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
        for pair in filter(None, map(pair_of, written)):
            self.counts[pair[0]][pair[1]] += 1
        self._listed = {(key_of(old), new) for old, new in listed}
        for old, new in sorted(self._listed):
            self.counts[old][new] += 2
        common = [
            (o, n) for o, news in self.counts.items() for n, count in news.items() if count >= 2
        ]
        for old, new in sorted({form for pair in common for form in other_forms(*pair)}):
            self.counts[old][new] += 0.5
        table = PhraseTable({old: old for old in self.counts})
        sources = {row[0] for row in written}
        self._seen = Counter(old for source in sources for _, old in table.find(source))

    def wordings(self, old: str) -> list[str]:
        """The best first."""
        counts = self.counts[old]
        least = max(_SMALLEST_SHARE * self._seen[old], 0.5)
        good = (n for n, c in counts.items() if c >= least or (c > 0 and (old, n) in self._listed))
        return sorted(good, key=lambda new: -counts[new])[:_WORDINGS]


def listed_pairs(data: Path) -> Iterator[tuple[str, str]]:
    """Those of our lexicon and of plainlanguage.gov's list."""
    for path in (shipped_folder() / LEXICON, data / "lexicon/plainlanguage.tsv"):
        for old, *_, news in cells(path):
            wordings = (new.strip() for new in re.split("[|,]", news))
            yield from ((old, new) for new in wordings if _IS_WORDS.fullmatch(new))
