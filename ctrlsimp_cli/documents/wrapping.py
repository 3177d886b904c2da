"""Wrap an edited paragraph to its own width and indent, moving as few line breaks as possible."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ctrlsimp_cli.documents.paragraphs import FULL, UNBROKEN, Line, can_move_break
from ctrlsimp_cli.edits import Edit, apply_edits


def rewrap(lines: Sequence[Line], source: str, edits: Sequence[Edit]) -> str:
    """`source` is the bodies of `lines`, joined by spaces."""
    text = apply_edits(source, edits)
    if len(lines) == 1:
        return str(replace(lines[0], body=text))

    width = max(line.width for line in lines if line.can_wrap)
    starts = _line_starts(lines, source, edits)
    pinned = {id(after) for line, after in pairwise(lines) if not can_move_break(line, after)}
    output: list[Line] = []
    position = 0
    while word := UNBROKEN.search(text, position):
        start = word.start()
        model = starts.get(start) if output else lines[0]
        if model is None:
            model = replace(lines[1], padding=lines[0].padding)
        position = word.end()
        room = width - model.indent
        while word := UNBROKEN.search(text, position):
            body = text[start:position]
            old_break = starts.get(word.start())
            is_enough = body == model.body or len(body) >= FULL * room
            if word.end() - start > room or (old_break and (is_enough or id(old_break) in pinned)):
                break
            position = word.end()
        output.append(replace(model, body=text[start:position], ending=lines[0].ending))

    last = replace(output.pop(), padding=lines[-1].padding, ending=lines[-1].ending)
    return "".join(map(str, [*output, last]))


def _line_starts(lines: Sequence[Line], source: str, edits: Sequence[Edit]) -> dict[int, Line]:
    """Where each line starts in the edited text, unless an edit swallowed the break before it."""
    pending = sorted(edits, key=lambda edit: edit.span, reverse=True)
    starts, offset, growth = {}, 0, 0
    for line in lines:
        swallowed = False
        while pending and pending[-1].span.start < offset:
            edit = pending.pop()
            growth += len(edit.new_text(source)) - edit.span.length
            swallowed = edit.span.end >= offset
        if not swallowed:
            starts[offset + growth] = line
        offset += len(line.body) + 1
    return starts
