"""The substitutions that are offered to the verifier wherever their phrase stands."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Self

from ctrlsimp_cli.edits import Edit
from ctrlsimp_cli.paraphrasing.alignment import phrase_of
from ctrlsimp_cli.paraphrasing.lexicon import Lexicon
from ctrlsimp_cli.paraphrasing.phrases import PhraseTable, substitution
from ctrlsimp_cli.runtime.model_folder import SUGGESTIONS, ModelFolder


class Suggestions:
    """`wordings` are keyed by `key_of`. An empty wording drops the phrase."""

    def __init__(self, wordings: Mapping[str, Sequence[str]]) -> None:
        self._table = PhraseTable(wordings)
        self.lexicon: Lexicon = {
            (tuple(old.split()), phrase_of(new)) for old, news in wordings.items() for new in news
        }

    @classmethod
    def of(cls, model: ModelFolder) -> Self:
        rows = model.file(SUGGESTIONS).read_text(encoding="utf-8").splitlines()
        return cls({old: news.split("|") for old, news in (row.split("\t") for row in rows)})

    def edits(self, text: str) -> Iterator[Edit]:
        for span, news in self._table.find(text):
            yield from (substitution(text, span, new) for new in news)
