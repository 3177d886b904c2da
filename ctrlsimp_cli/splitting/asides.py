"""The parts of a sentence that commas, dashes or brackets set apart."""

from collections.abc import Iterator
from dataclasses import dataclass

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.clause import Clause, has_comma, in_brackets
from ctrlsimp_cli.splitting.cut import Words


@dataclass(frozen=True)
class Aside:
    before: Tokens
    mark: Token  # the one that opens it
    body: Tokens
    after: Tokens
    keeps_comma: bool = False  # its closing comma has a second job

    @property
    def rest(self) -> Words:
        """The sentence without the aside."""
        return [self.before, "," if self.keeps_comma else "", self.after]

    @property
    def noun(self) -> Token:
        """The last word before it, brackets aside."""
        words = (t for t in reversed(self.before) if not t.is_punct)
        return next((t for t in words if not in_brackets(self.before, t)), self.before[-1])

    @property
    def head(self) -> Token:
        return self.body.root


def is_dash(token: Token) -> bool:
    """Not the dash of a range such as "9–5" or "1846 – 1923", nor a hyphen."""
    if token.text not in ("—", "--", "–", "-") or not 0 < token.i < len(token.doc) - 1:
        return False
    is_range = token.nbor(-1).like_num and token.nbor().like_num
    is_spaced = bool(token.whitespace_ and token.nbor(-1).whitespace_)
    return not is_range and (is_spaced or token.text in ("—", "--"))


def asides(clause: Clause) -> list[Aside]:
    found = (*_between_commas(clause), *_between_dashes(clause), *_in_brackets(clause))
    return [aside for aside in found if len(aside.before) and len(aside.body)]


def opening_phrase(clause: Clause) -> tuple[Tokens, Tokens, Tokens] | None:
    """The link ("However,"), the one phrase that a comma sets before the subject, and the rest."""
    opening, doc = clause.opening, clause.tokens.doc
    if len(opening) > 2 and opening[-1].lower_ == "then":
        opening = opening[:-1]
    if len(opening) < 2 or opening[-1].text != ",":
        return None
    links = [n for n in range(min(5, len(opening) - 1)) if scope.is_mere_link(opening[:n])]
    body = opening[links[-1] : -1]
    outside = [t for t in body if not body.start <= t.head.i < body.end and not t.is_punct]
    if len(outside) != 1:
        return None
    return opening[: links[-1]], body, doc[opening.end : clause.tokens.end]


def _between_commas(clause: Clause) -> Iterator[Aside]:
    tokens, doc = clause.tokens, clause.tokens.doc
    for comma in tokens[1:-2]:
        if comma.text != "," or scope.is_enclosed(tokens, comma):
            continue
        head = first = comma.nbor()
        if first.text in '"”’' and not comma.whitespace_:  # a comma inside its quotation
            comma, head = first, first.nbor()
        while (
            head.dep_ != "ROOT" and head.head.left_edge.i >= comma.i - 1 and head.head.i > comma.i
        ):
            head = head.head
        end = min(head.right_edge.i + 1, tokens.end)
        end -= doc[end - 1].text == ","
        before = clause.before(comma if comma.text == "," else comma.nbor())
        rest = doc[end : tokens.end]
        if head.dep_ == "ROOT" or head == clause.verb:
            continue
        if not has_comma(rest) and comma.i > clause.verb.i:
            body = clause.after(comma)
            is_whole = not any(t.dep_ == "conj" and t.head.i < comma.i for t in rest)
            if is_whole and not _may_resume(body):
                yield Aside(before, comma, body, rest[:0])
        elif len(rest) > 1 and rest[0].text == ",":
            ends_opening = rest[1].i == clause.subject.start
            is_before_verb = rest[1].i <= clause.verb.i and rest[1].pos_ in ("VERB", "AUX", "ADV")
            # Anything else that follows could as well belong to the aside.
            if (
                ends_opening
                or is_before_verb
                or (rest[1].pos_ == "CCONJ" and rest[1].head == clause.verb)
            ):
                joins_clause = not is_before_verb and len(rest) > 2 and rest[2].pos_ != "VERB"
                keeps_comma = ends_opening or joins_clause
                yield Aside(before, comma, doc[comma.i + 1 : end], rest[1:], keeps_comma)


def _may_resume(body: Tokens) -> bool:
    """Whether the main clause may go on after a comma that the parser put inside the aside."""
    return any(
        word.nbor(-1).text == "," and word.pos_ in ("ADP", "SCONJ") and not in_brackets(body, word)
        for word in body[3:]
        if word.lower_ not in ("like", "where", "with")
    )


def _between_dashes(clause: Clause) -> Iterator[Aside]:
    tokens = clause.tokens
    dashes = [token for token in tokens if is_dash(token) and not in_brackets(tokens, token)]
    if len(dashes) == 1 and dashes[0].text != "-" and dashes[0].i > clause.verb.i:
        yield Aside(clause.before(dashes[0]), dashes[0], clause.after(dashes[0]), tokens[:0])
    elif len(dashes) == 2:
        body = tokens.doc[dashes[0].i + 1 : dashes[1].i]
        yield Aside(clause.before(dashes[0]), dashes[0], body, clause.after(dashes[1]))


def _in_brackets(clause: Clause) -> Iterator[Aside]:
    tokens = clause.tokens
    for bracket in tokens[1:]:
        if bracket.text != "(" or not bracket.nbor(-1).whitespace_ or in_brackets(tokens, bracket):
            continue
        depth = 1
        for word in clause.after(bracket):
            depth += word.text.count("(") - word.text.count(")")
            if depth == 0:
                if word.text == ")":
                    body = tokens.doc[bracket.i + 1 : word.i]
                    yield Aside(clause.before(bracket), bracket, body, clause.after(word))
                break
