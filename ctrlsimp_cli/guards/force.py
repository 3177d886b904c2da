"""Limits, conditions, duties, hedges and attribution may change their words, not their force."""

import re
from collections import Counter
from collections.abc import Sequence

from ctrlsimp_cli.edits import Edit, Span, apply_edits
from ctrlsimp_cli.words import NEGATIONS, words

_AMOUNT = (
    r"(?:[$£€\d]|(?:(?:an?|the|that|this|such|next|first|last|same|few|reasonable) )+"
    r"(?:\w+ )?(?:second|minute|hour|day|week|fortnight|month|year|time|period|hundred|thousand)"
    r"|(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|half|\w+teen|\w+ty"
    r"|minutes|hours|days|weeks|months|years)\b)"
)
_MUST = r"must|ha(?:s|ve|d|ving) to|(?:required|obliged|obligated) to|mandatory|compulsory"
_PREFIX = (
    r"(?!under|until|includ|inform|increas|indicat|initia|individ|inten|inter|involv|import|implem"
    r"|improv|discuss|display|disclos|distribut)(?:un|in|im|il|ir|dis|non-?)"
)
_DENIAL = r"unable|fail(?:s|ed|ing)? to|lack\w*|prohibit\w*|forbid\w*|refrain\w*|refus\w+"
_NEGATIVE = (
    rf"{_PREFIX}[\w-]{{3,}}|\w+less|fail\w*|lack\w*|absen\w+|prohibit\w*|forbid\w*"
    r"|refrain\w*|declin\w+|den(?:y|i)\w*|omit\w*|neglect\w*|exempt\w*|free|void|devoid|regardless"
    r"|exclud\w+|refus\w+|abnormal\w*"
)
# For each force: the words that have it, and further words that may stand in for them.
_FORCES = {
    "a duty": (
        rf"{_MUST}|shall",
        r"need\w*|requir\w+|necess\w+|oblig\w+|mandat\w+|dut(?:y|ies)|forc\w+|compel\w*|essential"
        r"|imperative|incumbent|(?:is|are) to|responsib\w+|ma(?:ke|de)s?",
    ),
    "advice": (r"should|ought to", r"if|recommend\w*|advis\w+|best|supposed|suggest\w*"),
    "a permission or a hedge": (
        r"may|might|could|can|perhaps|possibly|maybe",
        r"cannot|allow\w*|permi\w+|let\w*|\w+ble|abilit\w+|entitl\w+|right|option\w*|free|capa\w+"
        r"|potential\w*|possib\w+|authori\w+|opportunit\w+|chance|discretion|power|enabl\w+",
    ),
    "a hedge": (
        r"(?:un)?likely|probabl[ey]|presumably|apparently|seem\w*|appear\w* to|tend\w* to",
        r"appear\w*|look\w*|often|usually|chance\w*|expect\w*|prone|apt|inclined|suscept\w+|likel\w+"
        r"|tend\w*|thought|predispos\w+",
    ),
    "how often": (
        r"usually|generally|typically|normally|ordinarily|often|frequently|sometimes|occasionally"
        r"|rarely|seldom|mostly|mainly|primarily|largely",
        r"most|many|much|main|lot|common\w*|general|principally|predominant\w*|chiefly|tend\w*"
        r"|routinely|regularly|customar\w+|traditionally|times?|cases|part|rule|\w*frequen\w+"
        r"|overall|usual|typical|essentially|widely|periodic\w*|intermittent\w*|occasion\w*"
        r"|often\w+|substantially|broadly",
    ),
    "an upper limit": (
        rf"within(?= {_AMOUNT})|at most|up to(?= {_AMOUNT})|(?:less|fewer) than|maximum",
        r"under|below|most|\w+est|limit|top|peak|up to|as \w+ as|in(?= (?:less|under))",
    ),
    "a lower limit": (
        r"at least|(?:more|greater) than|in excess of|minimum",
        r"over|above|exceed\w*|least|\w+est|or more|\w+er than|beyond|surpass\w*|multiple",
    ),
    "an estimate": (
        rf"approximately|roughly|nearly|almost|(?:about|around)(?= {_AMOUNT})",
        r"about|around|close to|estimated|virtually|practically|some|order of|circa|essentially",
    ),
    "a limit": (
        r"only|solely|exclusively",
        r"just|merely|alone|sole|simply|limited|restricted|purely|exclusive|mere|single|confined",
    ),
    "an order in time": (
        r"before|prior to|until",
        r"prior|previous\w*|advance|ahead|preced\w+|earlier|beforehand|formerly|pending|up to|ago"
        r"|pre-?\w+|till|past|already",
    ),
    "a condition": (
        r"if|provided that|(?:as|so) long as|in the event|to the extent|on condition",
        r"whe(?:n|re|ther)\w*|should|provided|case\w*|as (?:far|much) as|assuming|upon|subject to"
        r"|as|event|contingent|depend\w*|though|albeit|were|had|providing|option|discretion",
    ),
    "a denial": (
        _DENIAL,
        rf"{_NEGATIVE}|no|not|cannot|never|without|\w+n['’]t|ba[nr]\w*|stop\w*|prevent\w*|avoid\w*"
        r"|miss\w*|short\w*|little|reject\w*|turn\w* down|outlaw\w*|block\w*|preclud\w+|defici\w+",
    ),
    "an exception": (
        r"unless|except|other than|apart from|excluding",
        r"besides|but|exception\w*|aside|save|beyond|not|without|leav\w+ out|in addition",
    ),
    "an inference": (
        r"therefore|thus|hence|consequently",
        r"so|result\w*|way|because|mean\w*|accordingly|thereby|then|reason|why|yet|now|like this",
    ),
    "who says it": (
        r"according to(?= (?-i:[A-Z]))|alleged\w*|reportedly|supposedly|purported\w*",
        r"sa(?:y|id)\w*|claim\w*|supposed|according",
    ),
}
_PATTERNS = {
    name: tuple(re.compile(rf"\b(?:{p})\b", re.IGNORECASE) for p in (has, f"{has}|{stands_in}"))
    for name, (has, stands_in) in _FORCES.items()
}
_NEGATION = re.compile(rf"\b(?:{'|'.join(sorted(NEGATIONS))}|\w+n['’]t)\b", re.IGNORECASE)
_IMPLIED_NEGATION = re.compile(rf"\b(?:{_NEGATIVE})\b", re.IGNORECASE)
_PREFIXED = re.compile(rf"\b{_PREFIX}(\w{{4,}})")


def shifts_force(source: str, edits: Sequence[Edit]) -> str | None:
    """Why the edits say more or less than the source, or None."""
    output = apply_edits(source, edits)
    old, new = [edit.span for edit in edits], _places(source, edits)
    before, after = (Counter(_NEGATION.findall(text.lower())) for text in (source, output))
    if before - after or (after - before).total() > _count(_IMPLIED_NEGATION, source, old):
        return "it changes a negation"
    if before == after and any(_loses_a_prefix(source, edit) for edit in edits):
        return "it changes a negation"
    for name, (has, may_have) in _PATTERNS.items():
        is_lost = _count(has, source, old) and not _count(may_have, output, new)
        if is_lost or (_count(has, output, new) and not _count(may_have, source, old)):
            return f"it changes {name}"
    return None


def _loses_a_prefix(source: str, edit: Edit) -> bool:
    """As "unsafe → safe" does."""
    stems = _PREFIXED.findall(edit.span.of(source).lower())
    return not set(stems).isdisjoint(words(edit.new_text(source)))


def _places(source: str, edits: Sequence[Edit]) -> list[Span]:
    """Where the new words stand in the output."""
    places, growth = [], 0
    for edit in sorted(edits, key=lambda edit: edit.span):
        length = len(edit.new_text(source))
        places.append(Span(0, length).shifted(edit.span.start + growth))
        growth += length - edit.span.length
    return places


def _count(pattern: re.Pattern[str], text: str, spans: Sequence[Span]) -> int:
    """The matches that reach into one of the spans, or that an empty one touches."""
    spans = [span if span.length else Span(span.start - 1, span.end + 1) for span in spans]
    start, end = min(span.start for span in spans), max(span.end for span in spans)
    near = pattern.finditer(text, text.rfind(" ", 0, max(start - 15, 0)) + 1, end + 40)
    return sum(any(map(Span(*match.span()).overlaps, spans)) for match in near)
