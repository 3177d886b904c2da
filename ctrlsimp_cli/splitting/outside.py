"""Another system's sentences as edits of the source."""

from collections.abc import Iterator, Sequence

from spacy.lang.en.stop_words import STOP_WORDS

from ctrlsimp_cli.edits import Piece, Span
from ctrlsimp_cli.paraphrasing.alignment import PLAIN_MARKS
from ctrlsimp_cli.splitting.draft import Draft, draft_from, is_intact
from ctrlsimp_cli.words import WORD_OR_MARK, words

_STEM = 5  # letters: enough to match "reduces" with "reducing"


def draft_of(source: str, sentences: Sequence[str], keep: Sequence[Span]) -> Draft | None:
    """`sentences` in the source's spelling, unless they harm a span in `keep`."""
    sentences = [sentence.strip() for sentence in sentences]
    if not (sentences and all(sentences) and all(s.endswith(".") for s in sentences[:-1])):
        return None
    pieces = [[*_pieces(source, sentence[:-1]), "."] for sentence in sentences[:-1]]
    draft = draft_from(source, [*pieces, _pieces(source, sentences[-1])])
    if any(not " " <= character <= "~" for character in set(draft.text) - set(source)):
        return None
    copied = (text for span in keep if (text := span.of(source).strip()))
    is_repeated = any(draft.text.count(text) > source.count(text) for text in copied)
    return draft if is_intact(draft, keep) and not is_repeated else None


def content(text: str) -> set[str]:
    """The stems of the words that carry meaning."""
    return {word[:_STEM] for word in words(text) if word not in STOP_WORDS}


def _pieces(source: str, sentence: str) -> Iterator[Piece]:
    """Text that the source has is given as a span, so that it keeps its markup."""
    old = list(WORD_OR_MARK.finditer(source.translate(PLAIN_MARKS)))
    new = list(WORD_OR_MARK.finditer(sentence.translate(PLAIN_MARKS)))
    old_words, new_words = [match[0] for match in old], [match[0] for match in new]
    index = position = 0
    while index < len(new):
        at, size = _longest_run(old_words, new_words[index:], position)
        yield sentence[new[index - 1].end() if index else 0 : new[index].start()]
        # A lone "the" from elsewhere in the source is no quotation of it.
        if size and (at == position or content(" ".join(old_words[at : at + size]))):
            yield Span(old[at].start(), old[at + size - 1].end())
            index, position = index + size, at + size
        else:
            yield sentence[new[index].start() : new[index].end()]
            index += 1


def _longest_run(old: list[str], new: list[str], position: int) -> tuple[int, int]:
    """Where `old` has the most of `new`'s first words, and how many. Ties go to `position` on."""

    def size(at: int) -> int:
        pairs = list(zip(old[at:], new, strict=False))
        return next((i for i, (a, b) in enumerate(pairs) if a != b), len(pairs))

    at = max([*range(position, len(old)), *range(position)], key=size, default=0)
    return at, size(at)
