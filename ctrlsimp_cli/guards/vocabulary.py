"""What an edit does to the words themselves: none may vanish or blur, and they must get easier."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from spacy.tokens import Span as Tokens
from tokenizers import Tokenizer

from ctrlsimp_cli.edits import Edit
from ctrlsimp_cli.parse import tokens_in
from ctrlsimp_cli.readability import syllables
from ctrlsimp_cli.words import words

_CONTENT = ("NOUN", "VERB", "ADJ", "ADV")
_TERM_TOKENS = 3  # a noun or adjective that the tokenizer cuts so small is a term of some trade


def exchanged(source: str, edits: Sequence[Edit]) -> tuple[list[str], list[str]]:
    """The words that the edits take out, and those that they put in."""
    old = Counter(word for edit in edits for word in words(edit.span.of(source)))
    new = Counter(word for edit in edits for word in words(edit.new_text(source)))
    return list((old - new).elements()), list((new - old).elements())


def gain(source: str, edits: Sequence[Edit]) -> float:
    """How much plainer the edits make the sentence, from 1 for a short word up to 3."""
    old, new = exchanged(source, edits)
    saved = sum(map(syllables, old)) - sum(map(syllables, new))
    return min(max(len(old) + (saved - 1) / 2, 1), 3)


class Vocabulary:
    """BART numbers its tokens from the most frequent down, which tells how rare a word is."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer = tokenizer
        self._rarity = lru_cache(maxsize=20_000)(self._find_rarity)

    def loses_a_word(self, sentence: Tokens, edits: Sequence[Edit]) -> str | None:
        """For edits that no list vouches for, as one does for "in the event that → if"."""
        old, new = exchanged(sentence.text, edits)
        touched = (token for edit in edits for token in tokens_in(sentence, edit.span))
        content = [t for t in touched if t.pos_ in _CONTENT and t.lower_ in old and not t.is_stop]
        if len(content) > (len(new) + 1 if new else 0):
            return "it drops a word"
        terms = (token for token in content if token.pos_ in ("NOUN", "ADJ"))
        if any(self._rarity(token.lower_)[0] >= _TERM_TOKENS for token in terms):
            return "it rewords a technical term"
        return None

    def is_easier(self, source: str, edits: Sequence[Edit]) -> bool:
        """Whether the new words are shorter to say, or the hardest of them is more common."""
        old, new = exchanged(source, edits)
        if sum(map(syllables, new)) < sum(map(syllables, old)):
            return True
        return bool(old) and max(map(self._rarity, new)) < max(map(self._rarity, old))

    def _find_rarity(self, word: str) -> tuple[int, int]:
        ids = self._tokenizer.encode(f" {word}", add_special_tokens=False).ids
        return len(ids), max(ids)
