"""Edits made by hand and at random, and a view of structure that owes nothing to our readers."""

import re

import lxml.html

from ctrlsimp_cli import Edit, Span

EMPHASIS = {"b", "em", "font", "i", "small", "span", "strong", "u"}
AWKWARD = ["*", "_x_", "`", "[a](b)", "<b>", "&amp;", "#", "1.", "-", "|", "\\", "{{ x }}", "$x$"]


def edits_for(document, *changes):
    """Each change is old text and then pieces. A piece in a list is source text that moves."""
    edits = [[] for _ in document.blocks]
    for old, *pieces in changes:
        found = [(own, b.text) for own, b in zip(edits, document.blocks, strict=True)]
        found = [(own, text) for own, text in found if old in text]
        assert found, f"{old!r} is in no block"
        for own, text in found:
            moved = (_span(text, p[0]) if isinstance(p, list) else p for p in pieces)
            own.append(Edit(_span(text, old), tuple(moved)))
    return edits


def rewritten(document, *changes):
    written = document.write(edits_for(document, *changes))
    assert not written.kept
    return written.data.decode()


def protected(document):
    return [span.of(block.text) for block in document.blocks for span in block.protected]


def random_edits(document, random, new_words=("plain", "two words")):
    """Words replaced, dropped, swapped and repeated, clear of the protected spans."""
    edits = []
    for block in document.blocks:
        own = []
        for match in re.finditer(r"(?<!\w)([^\W\d]+),? ([^\W\d]+)(?!\w)", block.text):
            span, first, second = (Span(*match.span(group)) for group in range(3))
            if random.random() < 0.6 and not any(map(span.overlaps, block.protected)):
                new = random.choice(new_words)
                choices = [(new,), (first,), (second, " ", first), (first, ". ", first, " ", new)]
                own.append(Edit(span, random.choice(choices)))
        edits.append(own)
    return edits


def tree(markup):
    return lxml.html.document_fromstring(f"<html><body>{markup}".encode(), _PARSER)


def structure(markup):
    """Every element but emphasis, in order, with its depth, attributes and any fixed text."""
    return [
        (
            str(node.tag),
            dict(node.attrib),
            sum(outer.tag not in EMPHASIS for outer in node.iterancestors()),
            node.text_content() if re.fullmatch(_FIXED, str(node.tag)) else None,
        )
        for node in tree(markup).iter()
        if node.tag not in EMPHASIS or node.get("id")
    ]


def _span(text, part):
    return Span(0, len(part)).shifted(text.index(part))


_PARSER = lxml.html.HTMLParser(encoding="utf-8")
_FIXED = "a|code|pre|script|style|math|h[1-6]"
