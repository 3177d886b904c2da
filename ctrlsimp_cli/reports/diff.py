"""Show what changed: word by word for people, as a unified diff for tools."""

import difflib
import re
from collections.abc import Iterator

from rich.text import Text

from ctrlsimp_cli.pipeline.results import Result, SentenceResult

_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f]|\r(?!\n)")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")  # `patch` knows no other line end


def visible(text: str) -> str:
    """`text` for a terminal: an escape character in a document must be shown, not obeyed."""
    return _CONTROLS.sub(lambda match: "\n" if match[0] == "\r" else ascii(match[0])[1:-1], text)


def word_diff(result: Result) -> Iterator[Text]:
    """Each changed sentence, marked as `git diff --word-diff` does, so it reads without colour."""
    return (_marked(sentence) for sentence in result.sentences if sentence.edits)


def unified_diff(result: Result, name: str) -> str:
    old, new = _LINE.findall(result.source), _LINE.findall(result.text)
    return "".join(
        line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"
        for line in difflib.unified_diff(old, new, f"{name}\tsource", f"{name}\tsimplified")
    )


def _marked(sentence: SentenceResult) -> Text:
    text, position = Text(), 0
    for edit in sentence.edits:
        text.append(visible(sentence.source[position : edit.span.start]))
        if old := edit.span.of(sentence.source):
            text.append(f"[-{visible(old)}-]", "red")
        if new := edit.new_text(sentence.source):
            text.append(f"{{+{visible(new)}+}}", "green")
        position = edit.span.end
    return text.append(visible(sentence.source[position:]))
