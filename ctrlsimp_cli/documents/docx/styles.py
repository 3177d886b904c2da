"""What formatting says about text, whether it is applied directly or through a style."""

import re
from typing import NamedTuple

from ctrlsimp_cli.documents.docx.markup import Element, child, children, name, value

# Word stores the names of its own styles in English, whatever its language.
_HEADING = re.compile(r"heading ?\d|^(?:sub)?title$|^toc ?(?:\d|heading)")
_KEPT = re.compile(
    r"(?:\b|source|inline)code(?! ?of)|verbatim|preformatted|^html (?:keyboard|sample|typewriter)"
    r"|^(?:macro|source text|header|footer|index \d|table of (?:figures|authorities))$"
    r"|^bibliography|^placeholder"
)
_MONOSPACE = re.compile(r"courier|consol|menlo|monaco|\bmono\b|\bcode\b", re.IGNORECASE)
_SWITCHES = {"b": "bold", "vanish": "hidden", "strike": "struck", "dstrike": "struck"}


class Look(NamedTuple):
    heading: bool = False
    kept: bool = False  # code, an index and the like
    monospace: bool = False
    bold: bool = False
    hidden: bool = False
    struck: bool = False
    position: str = "baseline"  # or "superscript" or "subscript"
    list_id: str = ""
    list_level: str = "0"


class Styles:
    def __init__(self, root: Element | None) -> None:
        self._styles = {value(s, attribute="styleId"): s for s in children(root, "style")}
        self._known: dict[tuple[str, Look], Look] = {}

    def paragraph(self, properties: Element | None) -> Look:
        return _with(self._styled(value(properties, "pStyle"), Look()), properties)

    def run(self, properties: Element | None, paragraph: Look) -> Look:
        return _with(self._styled(value(properties, "rStyle"), paragraph), properties)

    def _styled(self, style_id: str, look: Look) -> Look:
        key = (style_id, look)
        if key not in self._known:
            chain: dict[str, Element | None] = {}
            while style_id and style_id not in chain:
                chain[style_id] = self._styles.get(style_id)
                style_id = value(chain[style_id], "basedOn")
            for style_id, style in reversed(chain.items()):
                title = (value(style, "name") or style_id).lower()
                look = look._replace(kept=look.kept or bool(_KEPT.search(title)))
                look = _with(_with(look, child(style, "pPr")), child(style, "rPr"))
                look = look._replace(heading=look.heading or bool(_HEADING.search(title)))
            self._known[key] = look
        return self._known[key]


def _with(look: Look, properties: Element | None) -> Look:
    for setting in children(properties):
        kind = name(setting)
        if kind in _SWITCHES:
            is_on = value(setting) not in ("0", "false", "off")
            if is_on or kind != "dstrike":  # LibreOffice writes it, off, beside every strike
                look = look._replace(**{_SWITCHES[kind]: is_on})  # type: ignore[arg-type]
        elif kind == "rFonts" and (font := value(setting, attribute="ascii")):
            look = look._replace(monospace=bool(_MONOSPACE.search(font)))
        elif kind == "vertAlign":
            look = look._replace(position=value(setting))
        elif kind == "outlineLvl":
            look = look._replace(heading=value(setting) != "9")
        elif kind == "numPr":
            list_id = value(setting, "numId") or look.list_id
            look = look._replace(list_id=list_id, list_level=value(setting, "ilvl") or "0")
    return look
