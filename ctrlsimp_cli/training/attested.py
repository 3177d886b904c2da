"""Find the substitutions that the training pairs make often."""

from collections import Counter
from collections.abc import Sequence

from ctrlsimp_cli.paraphrasing.alignment import Alignment, Phrase, phrase_of

_LONGEST_PHRASE = 4  # words
_FEWEST_USES = 4
_SMALLEST_SHARE = 0.05  # of the phrase's occurrences


def attested_table(pairs: Sequence[tuple[str, str]], earlier: str = "") -> str:
    """Rows of `phrase TAB count TAB replacement`, added to those of an `earlier` table."""
    uses: Counter[tuple[Phrase, Phrase]] = Counter()
    for source, target in pairs:
        alignment = Alignment(source, target)
        for old, new in map(alignment.phrases, alignment.hunks()):
            if _is_phrase(old) and _is_phrase(new):
                uses[old, new] += 1

    frequent = [pair for pair, count in uses.items() if count >= _FEWEST_USES]
    occurrences = _count_phrases({old for old, _ in frequent}, [source for source, _ in pairs])
    rows = (row.split("\t") for row in earlier.splitlines())
    table = {(old, new): count for old, count, new in rows} | {
        (" ".join(old), " ".join(new)): str(uses[old, new])
        for old, new in frequent
        if uses[old, new] >= _SMALLEST_SHARE * occurrences[old]
    }
    return "".join(f"{old}\t{table[old, new]}\t{new}\n" for old, new in sorted(table))


def _is_phrase(phrase: Phrase) -> bool:
    return 0 < len(phrase) <= _LONGEST_PHRASE and all(word[0].isalpha() for word in phrase)


def _count_phrases(wanted: set[Phrase], texts: Sequence[str]) -> Counter[Phrase]:
    return Counter(
        phrase
        for tokens in map(phrase_of, texts)
        for size in range(1, _LONGEST_PHRASE + 1)
        for start in range(len(tokens) - size + 1)
        if (phrase := tokens[start : start + size]) in wanted
    )
