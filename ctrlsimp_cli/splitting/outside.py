"""Another system's sentences as candidates: edits of the source, checked if the guards are on."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import accumulate, pairwise

from spacy.lang.en.stop_words import STOP_WORDS
from spacy.language import Language
from spacy.tokens import Span as Tokens

from ctrlsimp_cli.edits import Edit, Piece, Span, apply_edits
from ctrlsimp_cli.paraphrasing.alignment import phrase_of
from ctrlsimp_cli.parse import SUBJECTS, span_of
from ctrlsimp_cli.pipeline.sentences import parse_each
from ctrlsimp_cli.splitting import faithful, scope
from ctrlsimp_cli.splitting.candidates import Candidate
from ctrlsimp_cli.splitting.dissim.tree import Selection
from ctrlsimp_cli.splitting.draft import SENTENCE_BREAK, Draft
from ctrlsimp_cli.words import WORD_OR_MARK, words

_PLAIN_MARKS = str.maketrans("‘’“”–—", "''\"\"--")
_STEM = 5  # letters: enough to match "reduces" with "reducing"
_MOST_DELETED = 0.45  # of the words, to stay inside the paper's bounds
_SHARE_GONE = 0.5  # of a phrase's content words, for the phrase to count as deleted


def draft_of(source: str, sentences: Sequence[str], keep: Sequence[Span]) -> Draft | None:
    """`sentences` as minimal edits of `source`, unless they harm a span in `keep`."""
    sentences = [sentence.strip() for sentence in sentences]
    if not (sentences and all(sentences) and all(s.endswith(".") for s in sentences[:-1])):
        return None
    draft = Draft(source, _Diff(source, sentences).edits())
    if any(not " " <= character <= "~" for character in set(draft.text) - set(source)):
        return None
    moved = [piece for edit in draft.edits for piece in edit.pieces if isinstance(piece, Span)]
    touched = [*moved, *(edit.span for edit in draft.edits)]
    for span in keep:
        text = span.of(source)
        is_repeated = text.strip() and draft.text.count(text) > source.count(text)
        if is_repeated or any(span.overlaps(other) for other in touched):
            return None
    return draft


class _Diff:
    def __init__(self, source: str, sentences: Sequence[str]) -> None:
        self._source, self._output = source, " ".join(sentences)
        self._old, self._new = _spans(source), _spans(self._output)
        self._stops = {end - 2 for end in accumulate(len(s) + 1 for s in sentences[:-1])}
        self._old_keys = [span.of(source).translate(_PLAIN_MARKS) for span in self._old]
        self._new_keys = [
            SENTENCE_BREAK
            if span.start in self._stops
            else span.of(self._output).translate(_PLAIN_MARKS)
            for span in self._new
        ]

    def edits(self) -> Iterator[Edit]:
        # Left free, the final stop would be matched with that of an initial.
        end = -1 if self._old_keys[-1:] == self._new_keys[-1:] else None
        matcher = SequenceMatcher(None, self._old_keys[:end], self._new_keys[:end], autojunk=False)
        for tag, a, b, c, d in matcher.get_opcodes():
            if tag == "equal":
                continue
            old, new = (
                _around(self._old, a, b, self._source),
                _around(self._new, c, d, self._output),
            )
            before, after = old.of(self._source), new.of(self._output)
            # Keep the source's own space at either end, unless the break brings one.
            if before[-1:].isspace() and after[-1:].isspace() and new.end - 2 not in self._stops:
                before, after = before.rstrip(), after.rstrip()
            old, new = (
                Span(old.start, old.start + len(before)),
                Span(new.start, new.start + len(after)),
            )
            if before[:1].isspace() and after[:1].isspace():
                old = Span(old.end - len(before.lstrip()), old.end)
                new = Span(new.end - len(after.lstrip()), new.end)
            yield Edit(old, tuple(self._pieces(new, range(c, d))))

    def _pieces(self, new: Span, tokens: range) -> Iterator[Piece]:
        """Text that the source has elsewhere is given as a span, so that it keeps its markup."""
        position, index = new.start, tokens.start
        while index < tokens.stop:
            start = self._new[index].start
            at, size = self._longest_run(index, tokens.stop)
            piece: Piece | None = None
            if start in self._stops:
                piece, end = SENTENCE_BREAK, start + len(SENTENCE_BREAK)
            elif size:
                run = Span(self._old[at].start, self._old[at + size - 1].end)
                piece = run if _content(run.of(self._source)) else None
                end = self._new[index + size - 1].end
            if piece is not None:
                yield from _plain(self._output[position:start])
                yield piece
                position = end
            index += max(size, 1)
        yield from _plain(self._output[position : new.end])

    def _longest_run(self, start: int, stop: int) -> tuple[int, int]:
        """Where the source has the most of the output's tokens from `start` on, and how many."""

        def size(at: int) -> int:
            pairs = list(zip(self._old_keys[at:], self._new_keys[start:stop], strict=False))
            return next((i for i, (old, new) in enumerate(pairs) if old != new), len(pairs))

        at = max(range(len(self._old)), key=size, default=0)
        return at, size(at)


def _spans(text: str) -> list[Span]:
    return [Span(*match.span()) for match in WORD_OR_MARK.finditer(text)]


def _around(tokens: Sequence[Span], start: int, stop: int, text: str) -> Span:
    """The tokens and the space on both sides of them."""
    return Span(
        tokens[start - 1].end if start else 0,
        tokens[stop].start if stop < len(tokens) else len(text),
    )


def _plain(text: str) -> tuple[str, ...]:
    """New text, in pieces of which none is taken for a break."""
    return tuple(text) if text == SENTENCE_BREAK else (text,) if text else ()


def _content(text: str) -> list[str]:
    return [word[:_STEM] for word in words(text) if word not in STOP_WORDS]


def parse_with(parser: Language) -> faithful.Parse:
    """Outputs of one beam share most of their sentences, so each is parsed once."""
    return cache(lambda text: next(parse_each(parser, [text])))


def faithful_split(
    sentence: Tokens, sentences: Sequence[str], keep: Sequence[Span], parse: faithful.Parse
) -> list[str]:
    """The source, cut at those of the breaks between `sentences` that are safe."""
    source = sentence.text
    done: list[str] = []
    rest = sentence
    for offset, said in _breaks(source, sentences):
        # A cut changes nothing after it, so the next one is found by counting from the end.
        parts = faithful.split_at(rest, len(rest.text) - len(source) + offset, said, parse)
        if parts and draft_of(source, [*done, *parts], keep):
            done.append(parts[0])
            rest = parse(parts[1])
    return [*done, rest.text]


def _breaks(source: str, sentences: Sequence[str]) -> Iterator[tuple[int, tuple[str, ...]]]:
    """Where in the source each sentence but the last ends, and how the next one starts."""
    old, places = phrase_of(source), _spans(source)
    phrases = [phrase_of(sentence)[:-1] for sentence in sentences]
    new = [word for phrase in phrases for word in phrase]
    blocks = SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
    pairs = [
        (-1, -1),
        *((a + k, b + k) for a, b, size in blocks for k in range(size)),
        (len(old), len(new)),
    ]
    for end, following in zip(accumulate(map(len, phrases)), phrases[1:], strict=False):
        for (a, b), (next_a, next_b) in pairwise(pairs):
            if b < end <= next_b:
                # Where the last words before the break were reworded, a mark or a link shows it.
                gap = range(a + 1, min(next_a + 1, len(old)))
                links = (i for i in gap if old[i] in (",", ";", "and", "but", "because"))
                index = a + 1 if b + 1 == end else next(links, next_a)
                if index < len(old):
                    yield places[index].start, (*following, "", "", "")


def faithful_deletion(sentence: Tokens, output: str, keep: Sequence[Span]) -> list[Span]:
    """The optional phrases that `output` leaves out."""
    source, kept = sentence.text, set(_content(output))
    chosen: list[Span] = []
    for span in faithful.optional_phrases(sentence):
        own = set(_content(span.of(source))) - set(
            _content(source[: span.start] + " " + source[span.end :])
        )
        is_gone = own and len(own - kept) >= _SHARE_GONE * len(own)
        deleted = sum(len(words(other.of(source))) for other in (span, *chosen))
        is_free = not any(span.overlaps(other) for other in (*keep, *chosen))
        if is_gone and is_free and deleted <= _MOST_DELETED * len(words(source)):
            chosen.append(span)
    return chosen


def without(source: str, spans: Sequence[Span]) -> str:
    """The words on either side of "—an aside—" need a space between them."""
    joins = [span.start and source[span.end : span.end + 1].isalnum() for span in spans]
    text = apply_edits(
        source, (Edit(s, (" ",) * join) for s, join in zip(spans, joins, strict=True))
    )
    return re.sub(r"\.\.$", ".", faithful.capitalised(text)) if spans else text


def dissim_candidates(
    sentence: Tokens,
    selections: Sequence[Selection],
    keep: Sequence[Span],
    *,
    guards: bool,
    parser: Language,
) -> list[Candidate]:
    """With the guards on, a selection is refused whole, or taken with its links put back."""
    parse = parse_with(parser)
    candidates: dict[str, Candidate] = {}
    for selection in selections:
        sentences = _checked(sentence, selection, parse) if guards else selection.sentences
        if (draft := draft_of(sentence.text, sentences, keep)) and draft.edits:
            rules = ("dissim",) * len(selection.relations)
            candidates.setdefault(draft.text, Candidate(rules, draft, selection.deletes))
    return [candidate for candidate in candidates.values() if candidate.fits()]


def _checked(sentence: Tokens, selection: Selection, parse: faithful.Parse) -> list[str]:
    """The selection in the source's words, or nothing if any step of it is unsafe."""
    asides = {s: span for s in selection.sentences if (span := _aside(sentence, s))}
    gone = list(asides.values())
    if selection.deletes:
        gone += faithful_deletion(sentence, " ".join(selection.sentences), gone)
    others = [s for s in selection.sentences if s not in asides]
    if len(set(gone)) < len(gone) or not others or (selection.deletes and len(gone) == len(asides)):
        return []
    ours = faithful_split(parse(without(sentence.text, gone)), others, (), parse)
    if len(ours) != len(others):
        return []
    if any(set(_content(a)) - set(_content(b)) for a, b in zip(ours, others, strict=True)):
        return []
    return [s if s in asides else ours.pop(0) for s in selection.sentences]


def _aside(sentence: Tokens, statement: str) -> Span | None:
    """The phrase between commas after the subject that `statement` says as a sentence."""
    verb = scope.main_verb(sentence)
    if verb is None or scope.is_reported(sentence) or scope.is_conditional(sentence):
        return None
    noun = next(child for child in verb.lefts if child.dep_ in SUBJECTS)
    subject = faithful.repeated(sentence.doc[noun.left_edge.i : noun.i + 1])
    for span in faithful.optional_phrases(sentence):
        phrase = span.of(sentence.text)
        if subject and span.start == span_of(sentence, noun).end and phrase.startswith(","):
            first, *rest = words(phrase)
            starts = [[be, first] for be in ("is", "was") if first in ("a", "an", "the")]
            starts += [[]] if first in ("which", "who") else []
            if any(words(statement) == [*words(subject), *start, *rest] for start in starts):
                return span
    return None
