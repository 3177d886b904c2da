"""The parts of a sentence that commas, dashes or brackets set apart."""

from collections.abc import Iterator
from dataclasses import dataclass

from spacy.tokens import Span as Tokens
from spacy.tokens import Token

from ctrlsimp_cli.splitting import scope
from ctrlsimp_cli.splitting.clause import Clause, has_comma, in_brackets
from ctrlsimp_cli.splitting.cut import Words

_LONGEST_LINK = 4  # tokens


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
    return [a for a in found if len(a.before) and len(a.body) and not _goes_on(a)]


def _goes_on(aside: Aside) -> bool:
    """Whether the aside has a second half, as in ", who came, and who left"."""
    after = aside.after
    is_joined = len(after) > 0 and after[0].pos_ == "CCONJ"
    return is_joined and any(word.tag_ in ("WDT", "WP", "WP$", "WRB") for word in after[1:3])


def opening_phrase(clause: Clause) -> tuple[Tokens, Tokens, Tokens] | None:
    """The link ("However,"), the one phrase that a comma sets before the subject, and the rest."""
    opening, doc = clause.opening, clause.tokens.doc
    if len(opening) > 2 and opening[-1].lower_ == "then":
        opening = opening[:-1]
    if len(opening) < 2 or opening[-1].text != ",":
        return None
    lengths = range(min(_LONGEST_LINK + 1, len(opening) - 1))
    link_end = max(n for n in lengths if scope.is_mere_link(opening[:n]))
    body = opening[link_end:-1]
    heads = [t for t in body if not body.start <= t.head.i < body.end and not t.is_punct]
    if len(heads) != 1:
        return None
    return opening[:link_end], body, doc[opening.end : clause.tokens.end]


def _between_commas(clause: Clause) -> Iterator[Aside]:
    for comma in clause.tokens[1:-1]:
        if comma.text != "," or _is_enclosed(clause, comma):
            continue
        if aside := _after_comma(clause, comma):
            yield aside


def _is_enclosed(clause: Clause, comma: Token) -> bool:
    """Not after a range, nor after a dash or colon in brackets that have closed."""
    tokens = clause.tokens
    if not scope.is_enclosed(tokens, comma):
        return False
    marks = [t for t in clause.before(comma) if t.text == ":" or is_dash(t) or "—" in t.text]
    return in_brackets(tokens, comma) or not all(in_brackets(tokens, mark) for mark in marks)


def _after_comma(clause: Clause, comma: Token) -> Aside | None:
    is_in_quotation = comma.nbor().text in '"”’' and not comma.whitespace_
    mark = comma.nbor() if is_in_quotation else comma
    if not len(clause.after(mark)):
        return None
    before = clause.before(mark.nbor() if is_in_quotation else mark)
    head, doc = _head_after(mark), comma.doc
    if head.dep_ == "ROOT" or head == clause.verb:
        return None
    end = min(head.right_edge.i + 1, clause.tokens.end)
    if doc[end - 1].text == ",":
        end -= 1
    rest = doc[end : clause.tokens.end]
    if has_comma(rest) or mark.i <= clause.verb.i:
        return _closed_by_comma(clause, before, mark, rest)
    body = clause.after(mark)
    is_whole = not any(word.dep_ == "conj" and word.head.i < mark.i for word in rest)
    return Aside(before, mark, body, rest[:0]) if is_whole and not _may_resume(body) else None


def _head_after(mark: Token) -> Token:
    """The head of the largest phrase that starts at `mark`, give or take a token."""
    head = mark.nbor()
    while head.dep_ != "ROOT" and head.head.left_edge.i >= mark.i - 1 and head.head.i > mark.i:
        head = head.head
    return head


def _closed_by_comma(clause: Clause, before: Tokens, mark: Token, rest: Tokens) -> Aside | None:
    if len(rest) < 2 or rest[0].text != ",":
        return None
    body, after = mark.doc[mark.i + 1 : rest.start], rest[1:]
    if after.start == clause.subject.start:
        return Aside(before, mark, body, after, keeps_comma=True)
    if after.start <= clause.verb.i and after[0].pos_ in ("VERB", "AUX", "ADV"):
        return Aside(before, mark, body, after)
    if after[0].pos_ == "CCONJ" and after[0].head == clause.verb:
        joins_clause = len(after) > 1 and after[1].pos_ != "VERB"
        return Aside(before, mark, body, after, keeps_comma=joins_clause)
    if _resumes_after_noun_phrase(clause, body, after):
        return Aside(before, mark, body, after)
    return None  # anything else that follows could as well belong to the aside


def _resumes_after_noun_phrase(clause: Clause, body: Tokens, after: Tokens) -> bool:
    """As in "She sold Acme, a small firm, to Lee": the aside has no verb to claim "to Lee"."""
    is_verbless = len(body) > 0 and all(word.pos_ not in ("VERB", "AUX") for word in body)
    goes_on = after[0].pos_ == "ADP" and after[0].head == clause.verb and not has_comma(after)
    return is_verbless and goes_on and body.root.dep_ == "appos" and after[0].lower_ != "with"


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
        if closing := _closing_bracket(clause.after(bracket)):
            body = tokens.doc[bracket.i + 1 : closing.i]
            yield Aside(clause.before(bracket), bracket, body, clause.after(closing))


def _closing_bracket(following: Tokens) -> Token | None:
    depth = 1
    for word in following:
        depth += word.text.count("(") - word.text.count(")")
        if depth == 0:
            return word if word.text == ")" else None
    return None
