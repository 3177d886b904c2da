"""The outline of plain text, from its layout: what a conversion gives styles to."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from textwrap import dedent

from ctrlsimp_cli.documents.inline import FixedRun
from ctrlsimp_cli.documents.outline import Marker, Numerals, Paragraph, Run
from ctrlsimp_cli.documents.paragraphs import Line, can_move_break, find_paragraphs, is_prose
from ctrlsimp_cli.documents.plain import ROMAN

_RULE = re.compile(r"([-=_*~])(?: ?\1){2,}")
_LABEL = re.compile(r"\w[\w ]{0,30}:\s")  # "Children: one tablet"
_NUMBER = re.compile(r"(\(?(?:\d+\.)*)(\w+)([.)]?)")


def outline_of(lines: list[Line]) -> Iterator[Paragraph]:
    prose = {index: found for found in find_paragraphs(lines) for index in found}
    lists = _Lists()
    for has_text, group in groupby(range(len(lines)), lambda index: bool(lines[index].body)):
        indices = list(group) if has_text else []
        if len(indices) > 1 and all(_is_address_line(lines[index]) for index in indices):
            texts = [str(lines[index]).strip() for index in indices]
            yield Paragraph((FixedRun("\n".join(texts)),))
            continue
        if len(indices) == 2 and _RULE.fullmatch(rule := str(lines[indices[1]]).strip()):
            title = FixedRun(str(lines[indices[0]]).strip())
            yield Paragraph((title,), "heading", 1 if rule[0] == "=" else 2)
            continue
        for found, run in groupby(indices, prose.get):
            own = [lines[index] for index in run]
            leads = own[0] is lines[indices[0]] and all(lines[n].is_item for n in indices[1:2])
            if found and not _RULE.fullmatch(str(own[0]).strip()):
                yield lists.paragraph(own[0], Run(_unwrapped(own)))
            else:
                yield _other(own, may_be_heading=leads)


def _is_address_line(line: Line) -> bool:
    is_short = len(line.body) < 45 and not line.body.endswith(tuple(".:;?!"))
    return is_short and is_prose(line) and not line.is_item and not _RULE.fullmatch(line.body)


def _unwrapped(lines: Sequence[Line]) -> str:
    """A break stays where the writer chose it: before a label, or with room to spare."""
    width, parts = max(line.width for line in lines), [lines[0].body]
    for line, following in pairwise(lines):
        had_room = line.width + 1 + len(following.body.split()[0]) < width - 5
        if can_move_break(line, following):
            gap = " "
        elif line.body.endswith("-"):
            gap = " " if following.body.startswith(("and ", "or ")) else ""  # "pre- and post-"
        else:
            gap = "\n" if had_room or _LABEL.match(following.body) else " "
        parts += [gap, following.body]
    return "".join(parts)


def _other(lines: Sequence[Line], *, may_be_heading: bool) -> Paragraph:
    """A heading, a rule, quoted mail, or what only a fixed-width font keeps in shape."""
    text = dedent("\n".join(line.prefix + line.body for line in lines))
    if _RULE.fullmatch(text):
        return Paragraph(kind="rule")
    if len(lines) == 1 and is_prose(lines[0]) and not text[0].islower():
        if not may_be_heading:
            return Paragraph((FixedRun(text),))
        level = len(re.findall(r"\d+", lines[0].prefix))
        return Paragraph((FixedRun(text),), "heading", max(level, 1))
    return Paragraph((FixedRun(text),), "quote" if text.startswith(">") else "code")


class _Lists:
    """An item's level comes from its indent, among those of the items around it."""

    def __init__(self) -> None:
        self._indents: list[int] = []
        self._letter = 0  # of the last item that had one

    def paragraph(self, first: Line, run: Run) -> Paragraph:
        label = first.prefix.strip().lstrip("\ufeff")
        indent = first.prefix.expandtabs().find(label) if first.is_item else first.indent
        self._indents = [outer for outer in self._indents if outer < indent]
        if not first.is_item:
            return Paragraph((run,), level=len(self._indents))
        self._indents.append(indent)
        marker = None
        if (match := _NUMBER.fullmatch(label)) and label != "o":
            marker = self._marker(*match.groups())
            if marker is None:  # Word could not count to it, so it is typed
                return Paragraph((Run(f"{label} {run.text}"),), level=len(self._indents))
        return Paragraph((run,), "item", len(self._indents), marker)

    def _marker(self, before: str, name: str, after: str) -> Marker | None:
        pattern, lower = f"{before}{{}}{after}", name.lower()
        if name.isdigit():
            return Marker(int(name), "1", pattern) if str(int(name)) == name else None
        letter = ord(lower) - ord("a") + 1 if len(name) == 1 else 0
        numerals: Numerals
        if lower in ROMAN and letter != self._letter + 1:  # "(i)" is a letter only after "(h)"
            numerals = "I" if name.isupper() else "i"
            return Marker(ROMAN.index(lower) + 1, numerals, pattern)
        self._letter, numerals = letter, "A" if name.isupper() else "a"
        return Marker(letter, numerals, pattern) if letter else None
