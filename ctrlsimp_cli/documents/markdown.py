"""CommonMark and GFM, with footnotes, front matter and math."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.parser_inline import RuleFuncInlineType
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from ctrlsimp_cli.documents import html
from ctrlsimp_cli.documents.inline import FixedRun, LeafBuilder, Role
from ctrlsimp_cli.documents.markup import MarkupDocument, Part, Reading, too_deep
from ctrlsimp_cli.documents.outline import Paragraph
from ctrlsimp_cli.documents.places import Place
from ctrlsimp_cli.documents.templates import mask, unmask

DEEPEST = 100  # a list takes two levels

Offsets = Callable[[int], int]  # from an inline token's content to the source

_LOOKS = {"strong": "bold", "em": "italic", "s": "strike"}
_ADMONITION = re.compile(r':::|!!! |\?\?\?\+? \w|===[+!]? "')
_DECLARATION = re.compile(  # MDX's JavaScript, and the definition of an abbreviation
    r"""import (?:[{*'"]|\w+(?:, *[{*]| from ['"]))"""
    r"|export (?:[{*]|(?:const|let|default|function) (?:[^\n]*[=({;]|\w+$))"
    r"|\*\[[^\]\n]+\]:"
)


class MarkdownDocument(MarkupDocument):
    _tight = True

    def _read(self, text: str) -> Reading:
        return _Reader(text, self._name).reading

    def _escape(self, token: str, line: str) -> str:
        opens_block = token in ".)" if line.isdigit() else not line and token in "#+-:=>"
        return f"\\{token}" if opens_block else re.sub(r"[\\`*_\[\]<&~|${]", r"\\\g<0>", token)


class _Parser(MarkdownIt):
    """A link is a link whatever its target, and its text stays as long as its source."""

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link


@cache
def _parser() -> MarkdownIt:
    parser = _Parser("commonmark", {"maxNesting": DEEPEST + 2, "tasklists": True, "alerts": True})
    parser.enable(["table", "strikethrough"]).disable(["text_join", "fragments_join"])
    parser.use(front_matter_plugin)
    parser.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    parser.use(  # "$5 or $10" is not math
        dollarmath_plugin,
        allow_space=False,
        allow_digits=False,
        allow_blank_lines=False,
        double_inline=True,
    )
    interrupts = ["paragraph", "blockquote"]
    parser.block.ruler.before("fence", "admonition", _admonition, {"alt": interrupts})
    ruler = parser.inline.ruler
    for name, rule in zip(ruler.get_active_rules(), ruler.getRules(""), strict=True):
        if name not in ("text", "emphasis", "strikethrough"):  # their tokens show their length
            ruler.at(name, _noting_end(rule))
    return parser


def _admonition(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """The line is no prose. MkDocs indents the prose under `!!! note`, which is then no code."""
    title = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]
    if state.is_code_block(line) or not _ADMONITION.match(title):
        return False
    if not silent:
        state.push("admonition_open", "div", 1)
        state.push("alert_title_open", "p", 1)
        inline = state.push("inline", "", 0)
        inline.content, inline.children = title.rstrip(), []
        state.push("alert_title_close", "p", -1)
        state.line = line + 1
        if not title.startswith(":::"):
            state.blkIndent += 4
            state.md.block.tokenize(state, line + 1, end)
            state.blkIndent -= 4
        state.push("admonition_close", "div", -1)
    return True


def _noting_end(rule: RuleFuncInlineType) -> RuleFuncInlineType:
    """The parser keeps no offsets for inline tokens."""

    def noting(state: StateInline, silent: bool) -> bool:
        count = len(state.tokens)
        matched = rule(state, silent)
        if matched and len(state.tokens) > count:
            state.tokens[-1].meta["end"] = state.pos
        return matched

    return noting


class _Reader:
    def __init__(self, text: str, name: str) -> None:
        self.reading = Reading()
        self._name, self._masked = name, mask(text)
        breaks = re.finditer(r"\r\n?|\n", self._masked.text)
        self._lines = [0, *(match.end() for match in breaks), len(text)]
        self._cells_end = 0
        self._label = ""  # a footnote's name or a task's box, until a paragraph takes it
        self._fences: list[str] = []  # raw HTML such as <pre> that is open around the Markdown
        places = [Place()]
        for serial, token in enumerate(_parser().parse(self._masked.text)):
            content = None if token.type == "inline" else token.content
            self.reading.skeleton.append((token.type, token.markup, token.hidden, content))
            if token.nesting > 0:
                attributes = {name: str(value) for name, value in token.attrs.items()}
                places.append(places[-1].child(token.tag, attributes, serial))
                self._enter(token, places)
            elif token.nesting < 0:
                places.pop()
            elif token.type == "inline":
                self._paragraph(token, places[-1])
            else:
                self._verbatim(token, places[-1])

    def _enter(self, token: Token, places: list[Place]) -> None:
        if len(places) > DEEPEST:
            raise too_deep(self._name, DEEPEST)
        if token.type == "footnote_reference_open":
            self._label = f"[{token.meta['label']}] "
        elif "checked" in token.meta:
            self._label = "[x] " if token.meta["checked"] else "[ ] "
        elif token.type == "alert_title_open":
            places[-1].locked = True

    def _verbatim(self, token: Token, place: Place) -> None:
        content, parts = unmask(token.content), self.reading.parts
        if token.type == "html_block":
            self.reading.notice(content)
            for _, kind, tag, attributes in html.events(token.content):
                self._track(kind, tag, attributes)
            inner = html.read_html(content, self._name).outline({})
            parts += (Part(paragraph) for paragraph in inner)
        elif token.type == "hr":
            parts.append(Part(Paragraph(kind="rule")))
        elif token.type != "front_matter":
            parts.append(Part(Paragraph((FixedRun(content.strip("\n")),), "code", place.level)))

    def _track(self, kind: str, tag: str, attributes: html.Attributes) -> None:
        if self._fences[-1:] == [tag] and kind == "end":
            self._fences.pop()
        elif kind == "start":
            place = html.restricted(Place().child(tag, attributes, 0))
            opens = (place.locked or place.hidden) and tag != "th" and not self._fences
            self._fences += [tag] if opens or tag in self._fences[-1:] else []

    @property
    def _role(self) -> Role:
        return "fixed" if self.reading.off or self._fences else "text"

    def _paragraph(self, token: Token, place: Place) -> None:
        is_locked = place.locked or _DECLARATION.match(token.content)
        offsets = None if is_locked else self._locate(token, is_cell=bool(place.cell))
        if offsets:
            builder = LeafBuilder(self._masked, offsets(0))
        else:
            builder = LeafBuilder(mask(unmask(token.content)), 0)
        start = builder.position if offsets else None
        depth = len(self._fences)
        self._inline(token.children or [], builder, offsets or int)
        del self._fences[depth:]  # an element that opens in a paragraph ends with it
        self.reading.add(builder, start, place, self._label)
        self._label = ""

    def _locate(self, token: Token, *, is_cell: bool) -> Offsets | None:
        """Each line of a paragraph ends a line of the source; a cell follows the cell before."""
        assert token.map
        text, line = self._masked.text, token.map[0]
        if is_cell:
            raw = token.content.replace("|", "\\|")
            start = text.find(raw, max(self._cells_end, self._lines[line]), self._lines[line + 1])
            self._cells_end = start + len(raw)
            pipes = [match.end() for match in re.finditer(r"\|", token.content)]
            return None if start < 0 else lambda at: start + at + bisect_right(pipes, at)
        starts, shifts, position = [], [], 0
        for number, content in enumerate(token.content.split("\n"), line):
            body = content.lstrip(" \t")
            found = text.rfind(body, self._lines[number], self._lines[number + 1])
            if found < 0:
                return None
            starts.append(position)
            position += len(content) + 1
            shifts.append(found + len(body) + 1 - position)
        return lambda at: at + shifts[bisect_right(starts, at) - 1]

    def _inline(self, tokens: Sequence[Token], builder: LeafBuilder, offsets: Offsets) -> None:
        position, link = 0, ""
        elements: dict[str, html.Attributes] = {}
        for token in tokens:
            kind, content = token.type, unmask(token.content)
            role = self._role
            if kind == "text":
                position += len(content)
                continue
            builder.literal(offsets(position), role)
            position = token.meta.get(
                "end", position + (1 if token.tag == "a" else len(token.markup))
            )
            end = offsets(position)
            if kind == "text_special":
                builder.add(end, content, role)
            elif kind == "softbreak":
                builder.add(end, " ", role)
            elif kind == "hardbreak":
                html.add_empty(builder, "br", {}, end)
            elif kind == "image":
                html.add_empty(builder, "img", {"alt": content}, end)
            elif kind == "footnote_ref":
                builder.add(end, role="mark", shown=FixedRun(f"[{token.meta['label']}]"))
            elif kind == "html_inline":
                self._raw_html(content, builder, end, elements)
            elif token.nesting > 0:
                link = unmask(str(token.attrs.get("href", link)))
                builder.open(f"*{token.tag}", end)
            elif token.nesting < 0:
                look = {"link": link} if token.tag == "a" else {_LOOKS[token.tag]: True}
                builder.close(f"*{token.tag}", end, look, fixed=token.tag in ("a", "s"))
            else:  # code or math
                builder.add(end, content, "fixed", FixedRun(content, code=True))
            if len(builder.opened) > DEEPEST:
                raise too_deep(self._name, DEEPEST)
        builder.literal(offsets(position), self._role)

    def _raw_html(
        self, raw: str, builder: LeafBuilder, end: int, elements: dict[str, html.Attributes]
    ) -> None:
        """An element stays whole, with the words in it."""
        self.reading.notice(raw)
        _, kind, tag, attributes = next(html.events(raw), (0, "other", "", {}))
        self._track(kind, tag, attributes)
        if kind == "start":
            elements[tag] = attributes
            builder.open(tag, end)
        elif kind == "end":
            html.close_element(builder, tag, elements.get(tag, {}), end, fixed=True)
        else:
            html.add_empty(builder, tag, attributes, end)
