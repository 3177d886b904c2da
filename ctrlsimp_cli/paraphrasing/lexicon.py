"""The substitutions that are known to be good: listed in the lexicon, or often attested."""

from pathlib import Path
from typing import Self

from ctrlsimp_cli.paraphrasing.alignment import Phrase, phrase_of


class Lexicon:
    def __init__(self, pairs: set[tuple[Phrase, Phrase]]) -> None:
        self._pairs = pairs

    @classmethod
    def read(cls, *paths: Path) -> Self:
        """Rows are `phrase TAB class or count TAB replacement | replacement`."""
        pairs = set()
        for path in paths:
            for row in path.read_text(encoding="utf-8").splitlines():
                phrase, _, replacements = row.split("\t")
                old = phrase_of(phrase)
                pairs |= {(old, phrase_of(new)) for new in replacements.split("|")}
        return cls(pairs)

    def __contains__(self, pair: tuple[Phrase, Phrase]) -> bool:
        return pair in self._pairs
