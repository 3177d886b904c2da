"""A document's content with no format of its own: what a conversion carries across."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["body", "heading", "item", "quote", "code", "rule", "table"]
Numerals = Literal["1", "a", "A", "i", "I"]


@dataclass(frozen=True)
class Run:
    """Text in one style. "\\n" is a line break and "\\t" a tab."""

    text: str
    bold: bool = False
    italic: bool = False
    strike: bool = False
    code: bool = False
    link: str | None = None  # the target


@dataclass(frozen=True)
class Marker:
    """The number of a list item. One that does not follow from the item before starts a list."""

    number: int
    numerals: Numerals = "1"
    pattern: str = "{}."  # or "{})", "({})", "4.2.{}"


Cell = tuple[Run, ...]


@dataclass(frozen=True)
class Paragraph:
    """`level` is a heading's rank, from 1. Otherwise it counts the lists around the paragraph:
    1 for an outermost item and for a further "body", "quote" or "code" paragraph of that item.
    """

    runs: tuple[Run, ...] = ()
    kind: Kind = "body"
    level: int = 0
    marker: Marker | None = None  # an item without one has a bullet
    rows: tuple[tuple[Cell, ...], ...] = ()  # of a table; the first is its header
