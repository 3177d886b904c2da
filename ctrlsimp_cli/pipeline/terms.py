"""The user's own words: terms that must stay, and terms to replace their way."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from string import capwords

from ctrlsimp_cli.edits import Edit, Span
from ctrlsimp_cli.paraphrasing.forms import other_forms, plural_of
from ctrlsimp_cli.paraphrasing.phrases import PhraseTable, key_of, substitution

# Plain text marks none of these, so no reader has protected them.
_CODE = re.compile(r"`[^`]+`|\{[^{}]+\}|(?<!\S)\S*?(?:://|\w@|\w\.[a-z]{2})\S*")


class Terms:
    """A term matches in any case and in its other forms. One in capitals, such as "IT", only so."""

    def __init__(self, keep: Sequence[str], glossary: Sequence[tuple[str, str]]) -> None:
        self._kept = _table([(term, term) for term in keep])
        self._replaced = _table(glossary)

    def kept(self, text: str) -> list[Span]:
        return [span for span, _ in _uses(self._kept, text)]

    def replacements(self, text: str, protected: Sequence[Span]) -> list[Edit]:
        """The leftmost and longest first. A longer term that is kept wins over its parts."""
        edits: list[Edit] = []
        kept, code = self.kept(text), [Span(*match.span()) for match in _CODE.finditer(text)]
        for span, new in _uses(self._replaced, text):
            edit = substitution(text, span, new)
            taken = [*protected, *code, *(other.span for other in edits)]
            taken += (other for other in kept if other.length >= span.length)
            if not any(map(edit.span.overlaps, taken)):
                edits.append(edit)
        return edits


@lru_cache(maxsize=4)
def terms_of(keep: tuple[str, ...], glossary: tuple[tuple[str, str], ...]) -> Terms:
    return Terms(keep, glossary)


def _table(pairs: Sequence[tuple[str, str]]) -> PhraseTable[tuple[str, str]]:
    """What the user wrote wins over a form that we derive."""
    derived = [form for pair in pairs for form in _forms(*pair)]
    both = [
        form for old, new in (*derived, *pairs) for form in ((f"{old}'s", f"{new}'s"), (old, new))
    ]
    return PhraseTable({key_of(old): (old, new) for old, new in both})


def _forms(old: str, new: str) -> list[tuple[str, str]]:
    plural = plural_of(old), plural_of(new)
    is_noun = plural[0] != old and (plural[1] != new or old == new)
    return [plural] * is_noun + list(other_forms(old, new))


def _uses(table: PhraseTable[tuple[str, str]], text: str) -> Iterator[tuple[Span, str]]:
    for span, (old, new) in table.find(text):
        found = span.of(text)
        if not old.removesuffix("s").isupper() or found.replace("’", "'") == old:
            new = new.replace("'", "’") if "’" in found else new
            yield span, _cased_like(found, new) if old.islower() and new.islower() else new


def _cased_like(found: str, new: str) -> str:
    if len(found) > 1 and found.isupper():
        return new.upper()
    if found.istitle() and " " in found:
        return capwords(new)
    return new[0].upper() + new[1:] if found[0].isupper() else new
