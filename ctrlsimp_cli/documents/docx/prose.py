"""Find the blocks of prose in a paragraph, and what in them no edit may touch."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from ctrlsimp_cli.documents.docx.markup import name
from ctrlsimp_cli.documents.docx.reader import ENDS_SENTENCE, Item, Paragraph, Role
from ctrlsimp_cli.edits import Block, Span

_SPACE = re.compile(r"\s+")
_TYPED_MARKER = re.compile(  # but not the start of "2.5 mg is" or "E. coli is"
    r"\s*(?:(?:[-*•‣◦▪·–☐☑☒]|\[[ xX]\]|\(?(?:\d{1,3}|[a-z]|[ivx]{2,5})[.)]|\(?[A-Z]\))\s+"
    r"|(?:[A-Z]\.|\d+(?:\.\d+)+\.?)\s+(?=[A-Z][a-z ]))?"
)
_TWO_WORDS = re.compile(r"[^\W\d]\S{0,40}\s+\S|\s\S{0,3}[^\W\d]")
_LONGEST_HEADING = 100


def find_blocks(paragraph: Paragraph) -> Iterator[tuple[int, Block]]:
    """Each block with its offset. A tab or a line break ends one, unless the sentence runs on."""
    text = paragraph.text
    if paragraph.locked or _looks_like_heading(paragraph):
        return
    protected = protected_spans(paragraph)
    breaks = [gap.end() for gap in _SPACE.finditer(text) if _ends_block(text, gap)]
    for start, end in pairwise([0, *breaks, len(text)]):
        marker = _TYPED_MARKER.match(text, start, end)
        start = marker.end() if marker else start
        words = text[start:end].rstrip().replace("\t", " ").replace("\n", " ")
        end = start + len(words)
        first = bisect_left(protected, start + 1, key=lambda span: span.end)
        last = bisect_left(protected, end, key=lambda span: span.start)
        spans = [Span(max(s.start, start), min(s.end, end)) for s in protected[first:last]]
        if _TWO_WORDS.search(words) and spans != [Span(start, end)]:
            yield start, Block(words, tuple(span.shifted(-start) for span in spans))


def protected_spans(paragraph: Paragraph) -> list[Span]:
    fixed = (item for item in paragraph.items if item.role not in (Role.TEXT, Role.LOOSE))
    merged: list[Span] = []
    for span in sorted(_reach(item, paragraph.text) for item in fixed):
        if merged and span.start <= merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, span.end))
        else:
            merged.append(span)
    return merged


def _reach(item: Item, text: str) -> Span:
    """An item and the word that it belongs to, which then cannot be moved away from it."""
    start, end = item.start, item.end
    if name(item.node) == "fldChar":
        return Span(start, end)
    if item.role is Role.MARK or (item.role is Role.END and end < len(text)):
        earliest = max(start - 50, 0)  # keeps a row of many marks linear
        while start > earliest and not text[start - 1].isalnum():
            start -= 1
        while start > earliest and text[start - 1].isalnum():
            start -= 1
    elif item.role is Role.START and start > 0:
        end = min(end + 1, len(text))
    return Span(start, end)


def _ends_block(text: str, gap: re.Match[str]) -> bool:
    before, after = text[gap.start() - 1 : gap.start()], text[gap.end() : gap.end() + 1]
    runs_on = gap[0].strip(" ") == "\n" and after.islower() and (before.isalnum() or before == ",")
    return ("\t" in gap[0] or "\n" in gap[0]) and not runs_on


def _looks_like_heading(paragraph: Paragraph) -> bool:
    """Many people make a heading by hand: a short line, all bold, with no full stop."""
    is_bold = all(item.look.bold for item in paragraph.items if item.text.strip())
    is_short = len(paragraph.text) <= _LONGEST_HEADING
    return is_bold and is_short and not ENDS_SENTENCE.search(paragraph.text)
