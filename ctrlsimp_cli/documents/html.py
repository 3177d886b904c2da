"""HTML and XHTML. The parser only finds offsets: no tree is ever written out."""

import re
from collections.abc import Iterator, Mapping, Set
from dataclasses import replace
from html import escape, unescape
from html.parser import HTMLParser
from itertools import pairwise

from ctrlsimp_cli.documents.inline import FixedRun, LeafBuilder, Look
from ctrlsimp_cli.documents.markup import MarkupDocument, Reading, too_deep
from ctrlsimp_cli.documents.places import HEADINGS, Place
from ctrlsimp_cli.documents.templates import mask

DEEPEST = 250

Attributes = Mapping[str, str]

_VOID = frozenset("area base br col embed hr img input link meta param source track wbr".split())
_BLOCKS = HEADINGS | frozenset(
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form head header hgroup hr html legend li main menu nav noscript ol "
    "p pre section summary table tbody td tfoot th thead tr ul".split()
)
_UNSEEN = frozenset("annotation annotation-xml iframe script style template title".split())
# Code, labels, names, quotations, and text that is struck out or is not a line of prose.
_LOCKED = frozenset(
    "abbr acronym address audio button canvas cite code data del dfn dt hgroup kbd legend listing "
    "math nav object option q ruby s samp select strike sub sup svg textarea time tt var video "
    "xmp".split()
)
_HOLD_BLOCKS = _BLOCKS | _LOCKED | _UNSEEN | {"a"}  # a block in one ends no paragraph outside it
_LOOKS: dict[str, Look] = {
    tag: {look: True}
    for look, tags in {
        "bold": "b strong",
        "italic": "cite em i",
        "strike": "del s strike",
        "code": "code kbd samp tt",
    }.items()
    for tag in tags.split()
}
# End tags that may be left out: what a start tag closes, and where its search stops.
_IMPLIED = {
    "li": ({"li"}, {"ul", "ol", "menu"}),
    **dict.fromkeys(("dd", "dt"), ({"dd", "dt"}, {"dl"})),
    **dict.fromkeys(("td", "th"), ({"td", "th"}, {"table"})),
    "tr": ({"tr"}, {"table"}),
    **dict.fromkeys(("tbody", "tfoot"), ({"tbody", "thead"}, {"table"})),
    "option": ({"option"}, {"select"}),
    "a": ({"a"}, set(_BLOCKS)),
}
_NOT_SHOWN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_STRUCK = re.compile(r"text-decoration[\w-]*\s*:[^;]*line-through", re.IGNORECASE)


class HtmlDocument(MarkupDocument):
    _tight = False

    def _read(self, text: str) -> Reading:
        return read_html(text, self._name)

    def _escape(self, token: str, line: str) -> str:
        return escape(token, quote=False).replace("{", "&#123;")


def read_html(text: str, name: str) -> Reading:
    return _Reader(text, name).reading


class _Tokenizer(HTMLParser):
    """Gives (offset, kind, tag, attributes). Each event lasts until the next begins."""

    CDATA_CONTENT_ELEMENTS = ("script", "style", "textarea", "title", "xmp")  # type: ignore[misc]

    def __init__(self, text: str) -> None:
        super().__init__()
        self._lines = [0, *(match.end() for match in re.finditer("\n", text))]
        self.events: list[tuple[int, str, str, Attributes]] = []
        # Some versions fail at an unknown "<![". And `close` is never called: it would reread
        # a tag that does not end, in quadratic time, as text that no browser shows.
        self.feed(re.sub(r"<!\[(?!CDATA\[)", "<!?", text) + "<!>")
        if not self.events or self.events[-1][0] < len(text):
            self._note("other")

    def _note(self, kind: str, tag: str = "", attributes: Attributes | None = None) -> None:
        line, column = self.getpos()
        self.events.append((self._lines[line - 1] + column, kind, tag, attributes or {}))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._note("empty" if tag in _VOID else "start", tag, {k: v or "" for k, v in attrs})

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._note("empty", tag, {name: value or "" for name, value in attrs})

    def handle_endtag(self, tag: str) -> None:
        self._note("end", tag)

    def handle_data(self, data: str) -> None:
        self._note("text")

    def handle_comment(self, data: str) -> None:
        self._note("other")

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]


def events(text: str) -> Iterator[tuple[int, str, str, Attributes]]:
    """The end of each tag, comment or text, its kind, and a tag's name and attributes."""
    found = _Tokenizer(text).events
    for (_, kind, tag, attributes), (end, *_) in pairwise(found):
        yield min(end, len(text)), kind, tag, attributes


def add_empty(builder: LeafBuilder, tag: str, attributes: Attributes, end: int) -> None:
    if tag == "br":
        builder.add(end, " ", "fixed", FixedRun("\n"))
    elif tag in ("img", "input"):  # these can stand for a word
        description = attributes.get("alt", "").strip()
        builder.add(end, role="mark", shown=FixedRun(description and f"[{description}]"))
    else:
        builder.add(end, role="fixed")


def close_element(
    builder: LeafBuilder, tag: str, attributes: Attributes, end: int, *, fixed: bool
) -> None:
    link = attributes.get("href") if tag == "a" else None
    look = {"link": link} if link else _LOOKS.get(tag, {})
    if _STRUCK.search(attributes.get("style", "")):
        look = {**look, "strike": True}
    is_named = "id" in attributes or "name" in attributes
    if not builder.close(tag, end, look, fixed=fixed, once=is_named):
        return
    leaf = builder.leaves[-1]
    text, before = leaf.text.strip(), "".join(other.text for other in builder.leaves[-3:-1])
    if tag == "sup":  # a footnote's mark, unless it is a power or the end of "21st"
        is_note = "href" in leaf.raw or text.startswith("[") or before.endswith(tuple(".,;:”"))
    else:
        roles = attributes.get("epub:type", "") + attributes.get("role", "")
        is_note = bool(link) and ("noteref" in roles or bool(re.search(r"<sup|>\[\d+]<", leaf.raw)))
    if is_note and 0 < len(text) < 20:
        leaf = replace(leaf, text="", role="mark", shown=(FixedRun(f"[{text.strip('[]')}]"),))
    elif tag == "sup" and text not in ("", "st", "nd", "rd", "th", "®", "™"):
        leaf = replace(leaf, shown=(FixedRun(f"^{text}"),))
    elif tag == "math" and text and attributes.get("alttext"):
        leaf = replace(leaf, shown=(FixedRun(attributes["alttext"]),))
    builder.leaves[-1] = leaf


class _Reader:
    def __init__(self, text: str, name: str) -> None:
        self.reading = Reading()
        self._name, self._masked = name, mask(text)
        self._open = [Place()]
        self._start, self._builder = 0, LeafBuilder(self._masked, 0)
        for end, kind, tag, attributes in events(self._masked.text):
            if kind == "text":
                self._text(end)
            elif kind == "end":
                self._end_tag(tag, end)
            elif kind == "other":
                self.reading.notice(text[self._builder.position : end])
                self._builder.add(end, role="fixed")
            else:
                self._start_tag(tag, attributes, end, is_empty=kind == "empty")
        self._flush("", len(text))

    def _text(self, end: int) -> None:
        place, builder = self._open[-1], self._builder
        if place.hidden:
            builder.add(end, role="fixed")
        elif place.kind == "code":
            code = unescape(self._masked.source[builder.position : end])
            builder.add(end, code, "fixed", FixedRun(re.sub(r"\r\n?", "\n", code)))
        else:
            is_fixed = place.locked or place.foreign or self.reading.off
            builder.literal(end, "fixed" if is_fixed else "text", entities=True)

    def _start_tag(self, tag: str, attributes: Attributes, end: int, *, is_empty: bool) -> None:
        if tag in _BLOCKS:
            self._flush(tag, end)
            self._pop({"p"}, _HOLD_BLOCKS)
        elif is_empty:
            add_empty(self._builder, tag, {} if self._open[-1].hidden else attributes, end)
        else:
            self._builder.open(tag, end)
        if tag in _IMPLIED:
            self._pop(*_IMPLIED[tag])
        if not is_empty:
            self._open.append(restricted(self._open[-1].child(tag, attributes, end)))
        if len(self._open) > DEEPEST:
            raise too_deep(self._name, DEEPEST)

    def _end_tag(self, tag: str, end: int) -> None:
        if tag in _BLOCKS:
            self._flush(f"/{tag}", end)
            self._pop(HEADINGS if tag in HEADINGS else {tag}, {"table", "template"})
        elif place := self._pop({tag}, {"table", "pre"}):
            is_fixed = place.locked or place.hidden or place.foreign
            close_element(self._builder, tag, place.attributes, end, fixed=is_fixed)
        else:
            self._builder.add(end, role="barrier")

    def _pop(self, tags: Set[str], stops: Set[str]) -> Place | None:
        for depth in reversed(range(len(self._open))):
            place = self._open[depth]
            if place.tag in tags:
                del self._open[depth:]
                return place
            if place.tag in stops:
                break
        return None

    def _flush(self, tag: str, end: int) -> None:
        self.reading.add(self._builder, self._start, self._open[-1])
        self.reading.skeleton.append(tag)
        self._start, self._builder = end, LeafBuilder(self._masked, end)


def restricted(place: Place) -> Place:
    """`place` with the limits that its own tag and attributes set."""
    tag, attributes = place.tag, place.attributes
    place.hidden |= tag in _UNSEEN or "hidden" in attributes
    place.hidden |= bool(_NOT_SHOWN.search(attributes.get("style", "")))
    place.locked |= tag in _LOCKED or (tag == "a" and "href" in attributes)
    place.locked |= bool(_STRUCK.search(attributes.get("style", "")))
    place.locked |= attributes.get("translate", "").lower() == "no"
    place.locked |= not {"notranslate", "math"}.isdisjoint(attributes.get("class", "").split())
    language = attributes.get("lang") or attributes.get("xml:lang")
    if language and tag not in ("html", "body"):  # there it is often just an editor's default
        place.foreign = not language.lower().startswith("en")
    return place
