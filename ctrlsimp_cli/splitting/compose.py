"""Make a sentence of a rule's words: spaces, commas, capitals and the final stop."""

import re

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.edits import Piece, Span, join_pieces
from ctrlsimp_cli.splitting.cut import Words

_LOOSE_MARKS = frozenset({",", ";", ":", "—", "–", "-", "--"})
_CLOSING_QUOTES = "\"'”’"
_HAS_STOP = re.compile(rf"[.!?][{_CLOSING_QUOTES}]$")
_CAN_OPEN = re.compile(r"(?:[\"'“‘][^\Wa-z]|[^a-z\W]|[$£€]\d|[a-z]+(?:[-'’]\w+)*(?![\w./(]))")

_Word = str | Token


def compose(words: Words, sentence: Tokens) -> tuple[Piece, ...] | None:
    """Pieces with offsets into `sentence`, or None if the words cannot make a tidy sentence."""
    flat = _without_loose_marks(words)
    if not flat or _text(flat[-1]) in ("and", "or", "but", "the", "a"):
        return None
    source = sentence.text
    pieces: list[Piece] = []
    for previous, word in zip([None, *flat], flat, strict=False):
        start = word.idx - sentence.start_char if isinstance(word, Token) else -1
        last = pieces[-1] if pieces else None
        if isinstance(word, Token) and isinstance(last, Span) and _adjoin(previous, word):
            pieces[-1] = Span(last.start, start + len(word))
            continue
        if pieces and _text(word)[0] not in ",;:)":
            pieces.append(" ")
        if isinstance(word, str):
            pieces.append(word)
        elif pieces and start == 0 and _loses_capital(word):
            pieces += [word.text[0].lower(), Span(1, len(word))]
        else:
            pieces.append(Span(start, start + len(word)))
    if not _CAN_OPEN.match(join_pieces(source, pieces)):  # "pH" and "config.ini" take no capital
        return None
    return _with_stop(_with_capital(pieces, source), source)


def _text(word: _Word) -> str:
    return word if isinstance(word, str) else word.text


def _adjoin(previous: _Word | None, word: Token) -> bool:
    if not isinstance(previous, Token) or previous.i >= word.i:
        return False
    return all(token.is_space for token in word.doc[previous.i + 1 : word.i])


def _without_loose_marks(words: Words) -> list[_Word]:
    """Drop the commas and dashes that a cut has left at either end, or side by side."""
    flat: list[_Word] = []
    for item in words:
        for word in item if isinstance(item, Tokens) else [item]:
            is_loose = _text(word) in _LOOSE_MARKS and (not flat or _text(flat[-1])[-1] in ",;")
            if _text(word).strip() and not is_loose:
                flat.append(word)
    while flat and _text(flat[-1]) in _LOOSE_MARKS:
        flat.pop()
    return flat


def _loses_capital(word: Token) -> bool:
    is_name = word.pos_ == "PROPN" or word.ent_type_ in ("NORP", "LANGUAGE", "PERSON", "GPE", "ORG")
    return word.is_title and word.text != "I" and (word.pos_ == "DET" or not is_name)


def _with_capital(pieces: list[Piece], source: str) -> list[Piece]:
    first, text = pieces[0], join_pieces(source, pieces[:1])
    if not text[0].islower():
        return pieces
    rest = text[1:] if isinstance(first, str) else Span(first.start + 1, first.end)
    return [text[0].upper(), rest, *pieces[1:]]


def _with_stop(pieces: list[Piece], source: str) -> tuple[Piece, ...] | None:
    text, last = join_pieces(source, pieces), pieces[-1]
    if _HAS_STOP.search(text):
        return tuple(pieces)
    if text[-1] in ".!?":  # after "9 a.m." a second stop is wrong, and none would hide the break
        return tuple(pieces) if isinstance(last, Span) and last.end == len(source) else None
    if text[-1] in _CLOSING_QUOTES and text[-2] == "," and isinstance(last, Span):
        quote = Span(last.end - 1, last.end)  # the stop goes where the source has its comma
        return (*pieces[:-1], Span(last.start, last.end - 2), ".", quote)
    return (*pieces, ".")
