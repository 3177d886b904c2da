"""The numbers that Word puts before list items and clauses, which the file does not hold."""

import re

from ctrlsimp_cli.documents.docx.markup import Element, child, children, value
from ctrlsimp_cli.documents.docx.styles import Look

_ROMAN = [
    ["", *digits.split()]
    for digits in (
        "m mm mmm",
        "c cc ccc cd d dc dcc dccc cm",
        "x xx xxx xl l lx lxx lxxx xc",
        "i ii iii iv v vi vii viii ix",
    )
]


class Numbering:
    """Ask for the label of every paragraph, in order."""

    def __init__(self, root: Element | None) -> None:
        self._lists = {value(n, attribute="numId"): n for n in children(root, "num")}
        self._schemes = {
            value(s, attribute="abstractNumId"): s for s in children(root, "abstractNum")
        }
        self._counts: dict[str, dict[int, int]] = {}  # lists of one scheme count on together
        self._restarted: set[Element] = set()

    def label(self, look: Look) -> str:
        listing, depth = self._lists.get(look.list_id), _integer(look.list_level)
        scheme = value(listing, "abstractNumId")
        overrides = _by_level(children(listing, "lvlOverride"))
        levels = _by_level(children(self._schemes.get(scheme), "lvl"))
        levels |= _by_level([lvl for o in overrides.values() for lvl in children(o, "lvl")])
        if depth not in levels or depth > 8:
            return ""
        earlier = self._counts.get(scheme, {})
        counts = {
            n: earlier.get(n, _integer(value(levels.get(n), "start"))) for n in range(depth + 1)
        }
        counts[depth] += depth in earlier
        restart = child(overrides.get(depth), "startOverride")
        if restart is not None and restart not in self._restarted:
            self._restarted.add(restart)
            counts[depth] = _integer(value(restart))
        self._counts[scheme] = counts

        def numeral(match: re.Match[str]) -> str:
            level = int(match[1]) - 1
            is_legal = child(levels[depth], "isLgl") is not None
            form = "decimal" if is_legal else value(levels.get(level), "numFmt")
            return _numeral(counts.get(level, 1), form)

        is_bullet = value(levels[depth], "numFmt") == "bullet"
        label = "-" if is_bullet else re.sub(r"%(\d)", numeral, value(levels[depth], "lvlText"))
        return f"{'  ' * depth}{label} " if label else ""


def _by_level(elements: list[Element]) -> dict[int, Element]:
    return {_integer(value(element, attribute="ilvl")): element for element in elements}


def _integer(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def _numeral(number: int, form: str) -> str:
    text = {"none": "", "decimalZero": f"{number:02}"}.get(form, str(number))
    if form.endswith("Letter") and 0 < number < 4000:
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif form.endswith("Roman") and 0 < number < 4000:
        text = "".join(row[int(digit)] for row, digit in zip(_ROMAN, f"{number:04}", strict=True))
    return text.upper() if form.startswith("upper") else text
