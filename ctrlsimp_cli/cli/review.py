"""`--review`: step through the changes of a file, as `git add -p` steps through hunks."""

from dataclasses import dataclass

from rich.text import Text

from ctrlsimp_cli.cli.terminal import Terminal
from ctrlsimp_cli.documents.document import Document
from ctrlsimp_cli.errors import UsageError
from ctrlsimp_cli.pipeline.results import Change, SentenceResult, block_edits
from ctrlsimp_cli.pipeline.review import Review
from ctrlsimp_cli.reports.diff import marked, visible
from ctrlsimp_cli.reports.marks import Segment, percent, segments_among

_KEYS = {
    "y": "accept this change",
    "n": "reject it, and keep the source's words",
    "e": "edit the sentence yourself",
    "o": "show another wording",
    "u": "undo your last decision",
    "a": "accept this change and the rest of this file",
    "q": "quit, and write only what you have accepted",
    "?": "show this help",
}
_OPERATIONS = {"split": "split", "delete": "deletion", "paraphrase": "rewording"}

Results = list[list[SentenceResult]]  # the sentences of each block


class Reviewer:
    """One for a run: once the person has quit, later files get no changes."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self.has_quit = False
        self._has_helped = False

    def review(self, name: str, document: Document, results: Results) -> Results:
        """`results` with only the changes that the person accepts."""
        session = _Session(self._terminal, name, document, results)
        if session.has_more and not self.has_quit:
            if not self._has_helped:
                self._terminal.show(_help("".join(_KEYS)))
                self._has_helped = True
            try:
                session.run()
            except EOFError:
                self.has_quit = True
        return session.results()


@dataclass
class _Item:
    block: int
    index: int  # of the sentence in the block
    review: Review


class _Session:
    def __init__(self, terminal: Terminal, name: str, document: Document, results: Results) -> None:
        self._terminal, self._name, self._document = terminal, name, document
        self._results, self._lines = results, document.line_numbers()
        self._items = [
            _Item(block, index, Review.of(sentence))
            for block, sentences in enumerate(results)
            for index, sentence in enumerate(sentences)
            if sentence.edits
        ]
        self._at = 0
        self._history: list[tuple[int, Review]] = []

    @property
    def has_more(self) -> bool:
        return self._at < len(self._items)

    def run(self) -> None:
        """Raises EOFError if the person quits."""
        shown = 0
        while self.has_more:
            review = self._items[self._at].review
            wordings = review.wordings()
            shown %= len(wordings)
            wording = wordings[shown]
            self._show(wording, shown, len(wordings))
            key = self._ask(has_others=len(wordings) > 1)
            if key == "q":
                raise EOFError
            if key == "u":
                self._at, earlier = self._history.pop()
                self._items[self._at].review = earlier
            elif key == "n":
                self._decide(review.reject())
            elif key in "ya":
                self._decide(review.accept(wording))
            elif key == "e":
                if not (edited := self._edited(wording)):
                    continue
                self._decide(edited)
            if key == "a":
                for item in self._items[self._at :]:
                    item.review = item.review.accept_rest()
                return
            shown = shown + 1 if key == "o" else 0

    def results(self) -> Results:
        results = [list(sentences) for sentences in self._results]
        for item in self._items:
            results[item.block][item.index] = item.review.result()
        return results

    def _decide(self, review: Review) -> None:
        item = self._items[self._at]
        self._history.append((self._at, item.review))
        item.review = review
        self._at += not review.pending

    def _show(self, wording: Change, shown: int, wordings: int) -> None:
        item = self._items[self._at]
        place = self._lines[item.block] if self._lines else item.block + 1
        facts = [_OPERATIONS[wording.operation]]
        facts += [f"risk {percent(wording.risk)}"] if wording.risk is not None else []
        facts += [f"wording {shown + 1} of {wordings}"] if wordings > 1 else []
        heading = Text.assemble((visible(f"{self._name}:{place}"), "cyan"), "  ", ", ".join(facts))
        self._terminal.show(Text(), heading, marked(self._segments(wording)))

    def _segments(self, wording: Change) -> list[Segment]:
        review = self._items[self._at].review
        made = [edit for change in review.accepted for edit in change.edits]
        return segments_among(review.sentence.source, wording.edits, made)

    def _ask(self, *, has_others: bool) -> str:
        absent = "o" * (not has_others) + "u" * (not self._history)
        keys = "".join(key for key in _KEYS if key not in absent)
        done = len(self._history)
        total = done + sum(len(item.review.pending) for item in self._items[self._at :])
        prompt = f"({done + 1:,}/{total:,}) Make this change [{','.join(keys)}]? "
        while (key := self._terminal.key(prompt, keys)) == "?":
            self._terminal.show(_help(keys))
        return key

    def _edited(self, wording: Change) -> Review | None:
        item, parts = self._items[self._at], self._segments(wording)
        review, start = item.review, item.review.sentence.span.start
        protected = [span.shifted(-start) for span in self._document.blocks[item.block].protected]
        text: str | None = review.preview(wording)
        cursor = sum(len(part.new) for part in parts[: len(parts) - (not parts[-1].is_changed)])
        self._terminal.show(Text("Enter accepts the sentence. Ctrl-C goes back.", "dim"))
        while (text := self._terminal.edit(text or "", cursor)) is not None:
            try:
                edited = review.rewrite(wording, text, protected)
                self._check_writable(item.block, edited)
                return edited
            except UsageError as error:
                self._terminal.show(Text(visible(str(error)), "red"))
            text = text or review.preview(wording)
            cursor = len(text)
        return None

    def _check_writable(self, block: int, review: Review) -> None:
        """Found only when the file is written, it would cost the paragraph all its changes."""
        edits = block_edits([review.result()])
        trial = [edits if index == block else () for index in range(len(self._results))]
        if self._document.write(trial).kept:
            raise UsageError("The file's formatting or encoding cannot hold that. Try other words.")


def _help(keys: str) -> Text:
    return Text("\n").join(Text.assemble((key, "bold"), f"  {_KEYS[key]}") for key in keys)
