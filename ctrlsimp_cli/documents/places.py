"""Where a paragraph stands among lists, quotes and tables, in the names that HTML gives them."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import cast

from ctrlsimp_cli.documents.outline import Kind, Marker, Numerals, Paragraph

HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())


@dataclass
class Place:
    """An open element. All but `tag`, `attributes` and `count` pass to its children."""

    tag: str = ""
    attributes: Mapping[str, str] = field(default_factory=dict)
    count: int = 0  # the number of its next item or cell
    kind: Kind = "body"
    level: int = 0  # as in an outline
    item: list[Marker | None] = field(default_factory=list)  # until a first paragraph takes it
    cell: tuple[int, ...] = ()  # the table, the row and the column, as far as they are open
    locked: bool = False
    hidden: bool = False
    foreign: bool = False

    def child(self, tag: str, attributes: Mapping[str, str], serial: int) -> "Place":
        """`serial` is any number that no other element has."""
        place = replace(self, tag=tag, attributes=attributes, count=0)
        if tag in HEADINGS:
            place.kind, place.level, place.locked = "heading", int(tag[1]), True
        elif tag == "pre":
            place.kind, place.locked = "code", True
        elif tag == "blockquote":
            place.kind = "quote"
        elif tag in ("ul", "ol"):
            place.level, place.count = self.level + 1, _number(attributes.get("start"), 1)
        elif tag == "li":
            number = _number(attributes.get("value"), self.count)
            numerals = self.attributes.get("type", "1")
            numerals = numerals if numerals in ("a", "A", "i", "I") else "1"
            place.item = [Marker(number, cast(Numerals, numerals)) if self.tag == "ol" else None]
            self.count = number + 1
        elif tag in ("table", "tr"):
            place.cell = (*self.cell[: tag == "tr"], serial)
        elif tag in ("td", "th"):
            place.cell, place.locked = (*self.cell, self.count), self.locked or tag == "th"
            self.count += min(max(_number(attributes.get("colspan"), 1), 1), 50)
        return place

    def next_paragraph(self) -> Paragraph:
        markers, self.item[:] = self.item[:], []
        if markers and self.kind in ("body", "quote"):
            return Paragraph(kind="item", level=max(self.level, 1), marker=markers[0])
        return Paragraph(kind=self.kind, level=self.level)


def _number(value: str | None, default: int) -> int:
    with suppress(ValueError):
        return int(value or default)
    return default
