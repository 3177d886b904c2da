"""Cut a very long sentence into chunks for the model, and put their rewrites together."""

import re
from collections.abc import Sequence

# The training sentences have at most 53 words. Given more, the model drops whole clauses.
_MOST_WORDS = 55
_FEWEST_WORDS = 8
_END_MARKS = ".!?:;,"


def cut_chunks(sentence: str) -> list[str]:
    """Halve the sentence at a semicolon, else a comma, until each chunk is short enough."""
    words = sentence.split()
    if len(words) > _MOST_WORDS:
        inner = range(_FEWEST_WORDS, len(words) - _FEWEST_WORDS)
        for marks in ((";", ":"), (",",)):
            if places := [index for index in inner if words[index - 1].endswith(marks)]:
                middle = min(places, key=lambda index: abs(2 * index - len(words)))
                return cut_chunks(" ".join(words[:middle])) + cut_chunks(" ".join(words[middle:]))
    return [" ".join(words)]


def join_rewrites(chunks: Sequence[str], rewrites: Sequence[str]) -> str:
    return " ".join(map(_with_ends_of, chunks, rewrites))


def _with_ends_of(source: str, rewrite: str) -> str:
    """The model writes whole sentences, but a chunk or a list item gains no capital or stop."""
    rewrite = rewrite.strip()
    if source[0].islower() and not re.match(r"I\b|.[A-Z]", rewrite):
        rewrite = rewrite[:1].lower() + rewrite[1:]
    if source[-1] in _END_MARKS or source[-1].isalnum():
        rewrite = rewrite.rstrip(_END_MARKS) + source[len(source.rstrip(_END_MARKS)) :]
    return rewrite
