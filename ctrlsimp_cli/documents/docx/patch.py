"""Make splices in a paragraph's XML, outright or as Word revisions."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy

from lxml import etree

from ctrlsimp_cli.documents.docx.markup import XML_SPACE, Element, name, qualified
from ctrlsimp_cli.documents.docx.reader import Item, Paragraph, Role, is_plain_run
from ctrlsimp_cli.documents.docx.splices import Splice
from ctrlsimp_cli.edits import Span

AUTHOR = "ctrlsimp"

Ids = Iterator[int] | None  # for revisions; with None, changes are made outright


def patch(paragraph: Paragraph, splices: Sequence[Splice], ids: Ids) -> None:
    items = paragraph.items
    cuts: dict[Element, list[Splice]] = defaultdict(list)  # with offsets into the item's text
    for splice in splices:
        start, end = splice.span.start, splice.span.end
        index = bisect_right(items, start, key=lambda item: item.end)
        if start == end:
            index = _before_what_opens(items, index, start)
        if index == len(items):
            for element in reversed(_inserted(splice, ids)):
                items[-1].top.addnext(element)
        while index < len(items):
            item, index = items[index], index + 1
            part = Span(max(start, item.start), min(end, item.end)).shifted(-item.start)
            if item.end >= end:
                cuts[item.node].append(Splice(part, splice.runs))
                break
            if part.length:
                cuts[item.node].append(Splice(part, []))

    touched = {item.node: item for item in items if item.node in cuts}
    for top in dict.fromkeys(item.top for item in touched.values()):
        if is_plain_run(top):
            _replace(top, list(_cut_run(top, touched, cuts, ids)))
            continue
        for splice in (splice for node in top.iter() for splice in cuts.get(node, ())):
            for element in _inserted(splice, ids):
                top.addprevious(element)


def _before_what_opens(items: Sequence[Item], index: int, offset: int) -> int:
    """New text goes after the marks at its offset, but before a field or range that opens."""
    for earlier in range(index - 1, -1, -1):
        item = items[earlier]
        if item.start < offset or item.role in (Role.MARK, Role.END):
            break
        if item.role is Role.START and (item.top is item.node or name(item.top) == "r"):
            index = earlier
    return index


def _cut_run(
    run: Element, items: dict[Element, Item], cuts: dict[Element, list[Splice]], ids: Ids
) -> Iterator[Element]:
    staying: list[Element] = []
    for node in [node for node in run if name(node) != "rPr"]:
        is_cut = any(splice.span.end for splice in cuts.get(node, ()))
        before, text, after = _margins(items[node]) if is_cut else ("", "", "")
        position = 0
        staying += _text(run, before, preserve=False)
        for splice in cuts.get(node, ()):
            staying += _text(run, text[position : splice.span.start])
            yield from _run_like(run, staying)
            if ids:
                gone = _text(run, splice.span.of(text), "delText")
                yield from _revision("del", _run_like(run, gone), ids)
            yield from _inserted(splice, ids)
            staying, position = [], splice.span.end
        staying += _text(run, text[position:]) if is_cut else [node]
        staying += _text(run, after, preserve=False)
    yield from _run_like(run, staying)


def _margins(item: Item) -> tuple[str, str, str]:
    """Word hides edge spaces that are not marked to be preserved. They stay, and stay unmarked."""
    stored = item.node.text or ""
    return stored.partition(stored if len(stored) == len(item.text) else stored.strip(" \t\r\n"))


def _inserted(splice: Splice, ids: Ids) -> list[Element]:
    runs = [run for text, model in splice.runs for run in _run_like(model, _text(model, text))]
    return _revision("ins", runs, ids) if ids else runs


def _revision(kind: str, runs: list[Element], ids: Iterator[int]) -> list[Element]:
    """Revisions carry no date, so the same input always gives the same file."""
    if not runs:
        return []
    revision = etree.Element(qualified(runs[0], kind))
    revision.set(qualified(revision, "id"), str(next(ids)))
    revision.set(qualified(revision, "author"), AUTHOR)
    revision.extend(runs)
    return [revision]


def _run_like(model: Element, content: list[Element]) -> list[Element]:
    if not content:
        return []
    run = etree.Element(model.tag)
    run.attrib.update(model.attrib)
    run.extend([*map(deepcopy, model.iterchildren("{*}rPr")), *content])
    return [run]


def _text(run: Element, text: str, kind: str = "t", *, preserve: bool = True) -> list[Element]:
    element = etree.Element(qualified(run, kind), {XML_SPACE: "preserve"} if preserve else {})
    element.text = text
    return [element] if text else []


def _replace(old: Element, new: list[Element]) -> None:
    for element in new:
        old.addprevious(element)
    parent = old.getparent()
    assert parent is not None
    parent.remove(old)
