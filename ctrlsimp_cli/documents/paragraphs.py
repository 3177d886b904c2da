"""Find the paragraphs of prose in plain text, from its layout alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

_BULLET = r"[-*+•‣◦▪·–]|o(?= {2})"
_NUMBER = r"\(?(?:\d{1,3}|[A-Za-z]|[ivx]{2,5})[.)]|\d{1,3}(?:\.\d{1,3}){1,6}(?:\.|(?=\s+[A-Z]))"
_PREFIX = re.compile(rf"[\s\ufeff]*((?:{_BULLET}|{_NUMBER})\s+(?=\S))?")
# A word, with any that follow it which at the start of a line would open an item or a quotation.
UNBROKEN = re.compile(rf"[^ ]+(?: +(?:(?:{_BULLET}|{_NUMBER})(?= )|>[^ ]*))*")
_LINE = re.compile(r"([^\r\n]*)(\r\n|\r|\n|\Z)")
# Columns, rules, tables of contents, boxes, quoted mail and lines of code.
_NOT_PROSE = re.compile(r"[^.!?:\s](?: {3}|\t)|[-=_*~#]{4}|\.{5}|[|\u2500-\u257f]|^>|[{}]$|\);$")
_ENDS_SENTENCE = re.compile(r"[.!?:][\"'”’)\]]*$")
_NEVER_LAST = frozenset("a an and by for from in is of on or that the to with".split())

_WRAP_WIDTHS = range(30, 133)  # narrower is a list or an address; wider is a paragraph to a line
FULL = 0.75  # people who wrap by hand leave lines this share of the width
_LONGEST_HEADING = 60


@dataclass(frozen=True)
class Line:
    """The four parts, joined, are the line as it was."""

    prefix: str  # the indent, and any bullet or clause number
    body: str
    padding: str
    ending: str
    is_item: bool

    @property
    def indent(self) -> int:
        return len(self.prefix.expandtabs())

    @property
    def width(self) -> int:
        return len((self.prefix + self.body).expandtabs())

    @property
    def can_wrap(self) -> bool:
        """A line with no space, such as a URL, may overhang the paragraph's width."""
        return " " in self.body

    def __str__(self) -> str:
        return self.prefix + self.body + self.padding + self.ending


def split_lines(text: str) -> list[Line]:
    lines = []
    for match in _LINE.finditer(text):
        if match[0] and (prefix := _PREFIX.match(match[1])):
            rest = match[1][prefix.end() :]
            body = rest.rstrip()
            lines.append(Line(prefix[0], body, rest[len(body) :], match[2], bool(prefix[1])))
    return lines


def find_paragraphs(lines: list[Line]) -> Iterator[range]:
    """The lines of each paragraph. Headings, tables and the like are in none."""
    last = max((index for index, line in enumerate(lines) if line.body), default=0)
    for has_prose, group in groupby(range(len(lines)), lambda index: is_prose(lines[index])):
        if not has_prose:
            continue
        indices = list(group)
        start = indices[0]
        for index, joined in enumerate([*_joins([lines[i] for i in indices]), False], start + 1):
            if not joined:
                line = lines[start]
                is_heading = start < last and _is_heading(line, alone=len(indices) == 1)
                if index - start > 1 or not (is_heading or _is_command(line)):
                    yield range(start, index)
                start = index


def can_move_break(line: Line, following: Line) -> bool:
    """Whether the break is surely mere wrapping. Before "Children: one tablet" it may not be."""
    if line.body[-1] == "-" and line.body[-2:-1].isalpha():  # a word that is cut in two
        return False
    return not following.body[0].isupper() or line.body.split()[-1] in _NEVER_LAST


def is_prose(line: Line) -> bool:
    if len(line.body) >= _WRAP_WIDTHS.stop and _ENDS_SENTENCE.search(line.body):
        return not line.body.startswith(">")  # a whole paragraph, whatever tabs or blanks it holds
    return bool(line.body) and not _NOT_PROSE.search(line.body)


def _is_heading(line: Line, *, alone: bool) -> bool:
    """A numbered line is a heading only between blank lines; otherwise it is in a list."""
    is_numbered = any(map(str.isdigit, line.prefix))
    if line.is_item and not (alone and is_numbered):
        return False
    body = line.body
    return body[-1].isalnum() and not body[0].islower() and len(body) <= _LONGEST_HEADING


def _is_command(line: Line) -> bool:
    is_bare = line.body[0].islower() and line.body[-1].isalnum()
    return is_bare and line.indent >= 2 and not line.is_item


def _joins(run: list[Line]) -> list[bool]:
    """For each line break in a run of lines, whether the paragraph goes on after it."""
    width = max((line.width for line in run if line.can_wrap), default=0)
    if width not in _WRAP_WIDTHS:
        return [False] * (len(run) - 1)

    joins, is_wrapped = [], False
    for line, following in pairwise(run):
        needed = line.width + 1 + len(following.body.split(maxsplit=1)[0])
        finished = bool(_ENDS_SENTENCE.search(line.body))
        opens_paragraph = following.is_item or (finished and following.indent > line.indent)
        joins.append(needed >= FULL * width and not opens_paragraph)
        is_wrapped |= joins[-1] and not finished and can_move_break(line, following)
    # Lines that each begin a sentence of their own are not wrapped, however even their lengths.
    return joins if is_wrapped else [False] * len(joins)
