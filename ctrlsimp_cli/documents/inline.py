"""A paragraph of Markdown or HTML as leaves: stretches of source, and what a reader sees there."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ctrlsimp_cli.documents.outline import Run
from ctrlsimp_cli.documents.templates import HIDDEN, Masked
from ctrlsimp_cli.edits import Block, Span

# Only "text" may be edited. A "mark", such as a footnote's, belongs to the word before it.
# No words may move across a "barrier", such as {% else %} or a tag that is never closed.
Role = Literal["text", "fixed", "mark", "barrier"]
Look = Mapping[str, Any]  # fields of a Run

_SPACES = re.compile(r"[ \t\r\n\f]+")
_LETTER = re.compile(r"\w")
_UNSEEN = re.compile("[\xad\u200b\u2060\ufeff]")
_SPECIAL = (
    r"(?P<address>\b(?:https?://|www\.)[^\s<>]*[\w/]|(?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)+)"
    rf"|(?P<tag>[{HIDDEN}])|[ \t\r\n\f]{{2,}}|[\t\r\n\f]|{_UNSEEN.pattern}"
)
# A bullet or a clause's number that was typed as text. It is no part of the first sentence.
_LABEL = re.compile(r"\s*(•|\(?(?:\d{1,3}|[a-z]|[ivx]{2,5})\)|\d[\d.]*\.(?=\s+[A-Z]))\s+")
_IN_MARKDOWN = re.compile(
    rf"{_SPECIAL}|\\\|"  # a cell's pipe is unescaped before it is parsed
    r"|(?P<name>\[\[[^\[\]\r\n]+\]\]|\[-?@[^\[\]\r\n]+\]|\{[^{}\r\n]+\})"  # [[Page]], [@cite], {x}
)
_IN_HTML = re.compile(rf"{_SPECIAL}|(?P<entity>&#?[A-Za-z0-9]{{1,32}};?)")


class FixedRun(Run):
    """Text that must stay as it is after a conversion too."""


@dataclass(frozen=True, eq=False)
class Style:
    """One pair of tags or of emphasis marks."""

    opening: str
    closing: str
    look: Look
    once: bool = False  # it has an id, so can be neither repeated nor dropped


@dataclass(frozen=True, eq=False, slots=True)
class Leaf:
    raw: str
    text: str
    role: Role = "text"
    styles: tuple[Style, ...] = ()  # the outermost first
    shown: tuple[Run, ...] | None = None  # what a conversion gets, if not `text`

    def runs(self) -> Iterator[Run]:
        look = {name: value for style in self.styles for name, value in style.look.items()}
        own = Run if self.role == "text" else FixedRun
        for run in (own(self.text),) if self.shown is None else self.shown:
            yield replace(run, **look) if look else run


@dataclass
class LeafBuilder:
    """Takes a paragraph from left to right. Each call consumes the source up to `end`."""

    masked: Masked
    position: int
    leaves: list[Leaf] = field(default_factory=list)
    opened: list[tuple[str, int]] = field(default_factory=list)  # a name and its leaf's index

    def add(self, end: int, text: str = "", role: Role = "text", shown: Run | None = None) -> None:
        raw, self.position = self.masked.source[self.position : end], end
        text = _SPACES.sub(" ", _UNSEEN.sub("", text))
        if role == "text" and len(text) > 1 and text != raw:  # no edit could take half of it
            role = "fixed"
        self.leaves.append(Leaf(raw, text, role, shown=(shown,) if shown else None))

    def literal(self, end: int, role: Role, *, entities: bool = False) -> None:
        """Source without markup. `role` is that of its ordinary words."""
        is_first = len(self.leaves) < 9 and not any(leaf.text.strip() for leaf in self.leaves)
        if is_first and (label := _LABEL.match(self.masked.text, self.position, end)):
            self.add(label.end(), role="barrier", shown=FixedRun(f"{label[1]} "))
        special = _IN_HTML if entities else _IN_MARKDOWN
        while match := special.search(self.masked.text, self.position, end):
            self._words(match.start(), role)
            raw = self.masked.source[match.start() : match.end()]
            if match.lastgroup == "tag":
                self._template(*self.masked.tags.get(match.start(), (Span(*match.span()), "value")))
            elif match.lastgroup in ("address", "name"):
                self.add(match.end(), html.unescape(raw) if entities else raw, "fixed")
            else:
                text = html.unescape(raw.removeprefix("\\"))
                is_unknown = text == raw and raw.endswith(";")  # an XML entity is never expanded
                self.add(match.end(), text, "fixed" if is_unknown else role)
        self._words(end, role)

    def open(self, name: str, end: int) -> None:
        self.opened.append((name, len(self.leaves)))
        self.add(end, role="barrier")  # until it is closed

    def close(self, name: str, end: int, look: Look, *, fixed: bool, once: bool = False) -> bool:
        """True if the whole element became the last leaf: it is `fixed`, or holds no words."""
        self.add(end, role="barrier")
        if not any(name == other for other, _ in reversed(self.opened)):
            return False
        while (found := self.opened.pop())[0] != name:
            pass
        opening, *inner, closing = self.leaves[found[1] :]
        style = Style(opening.raw, closing.raw, look, once)
        inner = [replace(leaf, styles=(style, *leaf.styles)) for leaf in inner]
        text = _SPACES.sub(" ", "".join(leaf.text for leaf in inner))
        # A name around a few words would not survive their rewording. Around sentences it does.
        is_whole = fixed or not text.strip() or (once and not re.search(r"[.!?]\W{0,3}$", text))
        if is_whole:
            is_mark = not text.strip() and any(leaf.role == "mark" for leaf in inner)
            raw = source_of(inner) if inner else opening.raw + closing.raw
            shown = tuple(FixedRun(**vars(run)) for leaf in inner for run in leaf.runs())
            inner = [Leaf(raw, text, "mark" if is_mark else "fixed", shown=shown)]
        self.leaves[found[1] :] = inner
        return is_whole

    def finish(self) -> list[Leaf]:
        """The leaves, with spaces that a reader would not see taken out of their text."""
        leaves, after_space = [], True
        for leaf in self.leaves:
            leaves.append(_reading(leaf, leaf.text.lstrip(" ")) if after_space else leaf)
            after_space = leaf.text.endswith(" ") if leaf.text else after_space
        for index in reversed(range(len(leaves))):
            leaves[index] = _reading(leaves[index], leaves[index].text.rstrip(" "))
            if leaves[index].text:
                break
        return leaves

    def _words(self, end: int, role: Role) -> None:
        """A space at either end is a leaf of its own, since it may collapse into a neighbour."""
        raw = self.masked.source[self.position : end]
        for stop in (self.position + raw.startswith(" "), end - raw.endswith(" "), end):
            if stop > self.position:
                self.add(stop, self.masked.source[self.position : stop], role)

    def _template(self, span: Span, kind: str) -> None:
        raw = span.of(self.masked.source)
        if kind == "value":
            self.add(span.end, raw, "fixed")
        else:
            self.add(span.end, role="barrier", shown=FixedRun(raw if kind == "logic" else ""))


def block_of(leaves: Iterable[Leaf]) -> Block:
    parts: list[str] = []
    protected: list[Span] = []
    position = word_end = 0
    for leaf in leaves:
        start, position = position, position + len(leaf.text)
        parts.append(leaf.text)
        if last := _LETTER.search(leaf.text[::-1]):
            word_end = position - last.start()
        if leaf.role == "text":
            continue
        is_mark = leaf.role == "mark"
        if is_mark:  # an empty span would let the words before it move away
            start = max(word_end - 1, 0)
        while protected and protected[-1].end >= start + is_mark:
            start = min(start, protected.pop().start)
        protected.append(Span(start, position))
    return Block("".join(parts), tuple(protected))


def source_of(leaves: Iterable[Leaf]) -> str:
    """Leaves as markup. Those that a builder gave come back as the source that it read."""
    parts: list[str] = []
    current: tuple[Style, ...] = ()
    for leaf in [*leaves, Leaf("", "")]:
        if leaf.styles != current:
            depth = len(shared_styles(current, leaf.styles))
            parts += [style.closing for style in reversed(current[depth:])]
            parts += [style.opening for style in leaf.styles[depth:]]
            current = leaf.styles
        parts.append(leaf.raw)
    return "".join(parts)


def shared_styles(first: tuple[Style, ...], second: tuple[Style, ...]) -> tuple[Style, ...]:
    return tuple(a for a, b in zip(first, second, strict=False) if a is b)


def _reading(leaf: Leaf, text: str) -> Leaf:
    return leaf if text == leaf.text else replace(leaf, text=text, shown=tuple(leaf.runs()))
